//! Expressions, which compute a value from a row.

use crate::DataType;

#[derive(Clone, PartialEq, prost::Message)]
pub struct Expression {
    #[prost(message, tag = 18)]
    pub common: Option<ExpressionCommon>,
    #[prost(
        oneof = "expression::ExprType",
        tags = "1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 19"
    )]
    pub expr_type: Option<expression::ExprType>,
}

pub mod expression {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Window {
        #[prost(message, tag = 1)]
        pub window_function: Option<Box<crate::Expression>>,
        #[prost(message, repeated, tag = 2)]
        pub partition_spec: Vec<crate::Expression>,
        #[prost(message, repeated, tag = 3)]
        pub order_spec: Vec<SortOrder>,
        #[prost(message, tag = 4)]
        pub frame_spec: Option<Box<window::WindowFrame>>,
    }

    pub mod window {
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct WindowFrame {
            #[prost(enumeration = "window_frame::FrameType", tag = 1)]
            pub frame_type: i32,
            #[prost(message, tag = 2)]
            pub lower: Option<Box<window_frame::FrameBoundary>>,
            #[prost(message, tag = 3)]
            pub upper: Option<Box<window_frame::FrameBoundary>>,
        }

        pub mod window_frame {
            #[derive(Clone, PartialEq, prost::Message)]
            pub struct FrameBoundary {
                #[prost(oneof = "frame_boundary::Boundary", tags = "1, 2, 3")]
                pub boundary: Option<frame_boundary::Boundary>,
            }

            pub mod frame_boundary {
                #[derive(Clone, PartialEq, prost::Oneof)]
                pub enum Boundary {
                    #[prost(bool, tag = 1)]
                    CurrentRow(bool),
                    #[prost(bool, tag = 2)]
                    Unbounded(bool),
                    #[prost(message, tag = 3)]
                    Value(Box<crate::Expression>),
                }
            }

            #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
            pub enum FrameType {
                Undefined = 0,
                Row = 1,
                Range = 2,
            }
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct SortOrder {
        #[prost(message, tag = 1)]
        pub child: Option<Box<crate::Expression>>,
        #[prost(enumeration = "sort_order::SortDirection", tag = 2)]
        pub direction: i32,
        #[prost(enumeration = "sort_order::NullOrdering", tag = 3)]
        pub null_ordering: i32,
    }

    pub mod sort_order {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
        pub enum SortDirection {
            Unspecified = 0,
            Ascending = 1,
            Descending = 2,
        }

        #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
        pub enum NullOrdering {
            SortNullsUnspecified = 0,
            SortNullsFirst = 1,
            SortNullsLast = 2,
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Cast {
        #[prost(message, tag = 1)]
        pub expr: Option<Box<crate::Expression>>,
        #[prost(enumeration = "cast::EvalMode", tag = 4)]
        pub eval_mode: i32,
        #[prost(oneof = "cast::CastToType", tags = "2, 3")]
        pub cast_to_type: Option<cast::CastToType>,
    }

    pub mod cast {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
        pub enum EvalMode {
            Unspecified = 0,
            Legacy = 1,
            Ansi = 2,
            Try = 3,
        }

        #[derive(Clone, PartialEq, prost::Oneof)]
        pub enum CastToType {
            #[prost(message, tag = 2)]
            Type(crate::DataType),
            #[prost(string, tag = 3)]
            TypeStr(String),
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Literal {
        #[prost(message, tag = 100)]
        pub data_type: Option<crate::DataType>,
        #[prost(
            oneof = "literal::LiteralType",
            tags = "1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 16, 17, 18, 19"
        )]
        pub literal_type: Option<literal::LiteralType>,
    }

    pub mod literal {
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct Decimal {
            #[prost(string, tag = 1)]
            pub value: String,
            #[prost(int32, optional, tag = 2)]
            pub precision: Option<i32>,
            #[prost(int32, optional, tag = 3)]
            pub scale: Option<i32>,
        }

        #[derive(Clone, Copy, PartialEq, prost::Message)]
        pub struct CalendarInterval {
            #[prost(int32, tag = 1)]
            pub months: i32,
            #[prost(int32, tag = 2)]
            pub days: i32,
            #[prost(int64, tag = 3)]
            pub microseconds: i64,
        }

        #[derive(Clone, PartialEq, prost::Oneof)]
        #[non_exhaustive]
        pub enum LiteralType {
            #[prost(message, tag = 1)]
            Null(crate::DataType),
            #[prost(bytes, tag = 2)]
            Binary(prost::bytes::Bytes),
            #[prost(bool, tag = 3)]
            Boolean(bool),
            #[prost(int32, tag = 4)]
            Byte(i32),
            #[prost(int32, tag = 5)]
            Short(i32),
            #[prost(int32, tag = 6)]
            Integer(i32),
            #[prost(int64, tag = 7)]
            Long(i64),
            #[prost(float, tag = 10)]
            Float(f32),
            #[prost(double, tag = 11)]
            Double(f64),
            #[prost(message, tag = 12)]
            Decimal(Decimal),
            #[prost(string, tag = 13)]
            String(String),
            #[prost(int32, tag = 16)]
            Date(i32),
            #[prost(int64, tag = 17)]
            Timestamp(i64),
            #[prost(int64, tag = 18)]
            TimestampNtz(i64),
            #[prost(message, tag = 19)]
            CalendarInterval(CalendarInterval),
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct UnresolvedAttribute {
        #[prost(string, tag = 1)]
        pub unparsed_identifier: String,
        #[prost(int64, optional, tag = 2)]
        pub plan_id: Option<i64>,
        #[prost(bool, optional, tag = 3)]
        pub is_metadata_column: Option<bool>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct UnresolvedFunction {
        #[prost(string, tag = 1)]
        pub function_name: String,
        #[prost(message, repeated, tag = 2)]
        pub arguments: Vec<crate::Expression>,
        #[prost(bool, tag = 3)]
        pub is_distinct: bool,
        #[prost(bool, tag = 4)]
        pub is_user_defined_function: bool,
        #[prost(bool, optional, tag = 5)]
        pub is_internal: Option<bool>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ExpressionString {
        #[prost(string, tag = 1)]
        pub expression: String,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct UnresolvedStar {
        #[prost(string, optional, tag = 1)]
        pub unparsed_target: Option<String>,
        #[prost(int64, optional, tag = 2)]
        pub plan_id: Option<i64>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct UnresolvedExtractValue {
        #[prost(message, tag = 1)]
        pub child: Option<Box<crate::Expression>>,
        #[prost(message, tag = 2)]
        pub extraction: Option<Box<crate::Expression>>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Alias {
        #[prost(message, tag = 1)]
        pub expr: Option<Box<crate::Expression>>,
        #[prost(string, repeated, tag = 2)]
        pub name: Vec<String>,
        #[prost(string, optional, tag = 3)]
        pub metadata: Option<String>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct LambdaFunction {
        #[prost(message, tag = 1)]
        pub function: Option<Box<crate::Expression>>,
        #[prost(message, repeated, tag = 2)]
        pub arguments: Vec<UnresolvedNamedLambdaVariable>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct UnresolvedNamedLambdaVariable {
        #[prost(string, repeated, tag = 1)]
        pub name_parts: Vec<String>,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum ExprType {
        #[prost(message, tag = 1)]
        Literal(Literal),
        #[prost(message, tag = 2)]
        UnresolvedAttribute(UnresolvedAttribute),
        #[prost(message, tag = 3)]
        UnresolvedFunction(UnresolvedFunction),
        #[prost(message, tag = 4)]
        ExpressionString(ExpressionString),
        #[prost(message, tag = 5)]
        UnresolvedStar(UnresolvedStar),
        #[prost(message, tag = 6)]
        Alias(Box<Alias>),
        #[prost(message, tag = 7)]
        Cast(Box<Cast>),
        #[prost(message, tag = 9)]
        SortOrder(Box<SortOrder>),
        #[prost(message, tag = 10)]
        LambdaFunction(Box<LambdaFunction>),
        #[prost(message, tag = 11)]
        Window(Box<Window>),
        #[prost(message, tag = 12)]
        UnresolvedExtractValue(Box<UnresolvedExtractValue>),
        #[prost(message, tag = 14)]
        UnresolvedNamedLambdaVariable(UnresolvedNamedLambdaVariable),
        #[prost(message, tag = 15)]
        CommonInlineUserDefinedFunction(crate::CommonInlineUserDefinedFunction),
        #[prost(message, tag = 19)]
        MergeAction(Box<crate::MergeAction>),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ExpressionCommon {}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CommonInlineUserDefinedFunction {
    #[prost(string, tag = 1)]
    pub function_name: String,
    #[prost(bool, tag = 2)]
    pub deterministic: bool,
    #[prost(message, repeated, tag = 3)]
    pub arguments: Vec<Expression>,
    #[prost(bool, tag = 7)]
    pub is_distinct: bool,
    #[prost(oneof = "common_inline_user_defined_function::Function", tags = "4")]
    pub function: Option<common_inline_user_defined_function::Function>,
}

pub mod common_inline_user_defined_function {
    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum Function {
        #[prost(message, tag = 4)]
        PythonUdf(crate::PythonUdf),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct PythonUdf {
    #[prost(message, tag = 1)]
    pub output_type: Option<DataType>,
    #[prost(int32, tag = 2)]
    pub eval_type: i32,
    #[prost(bytes = "bytes", tag = 3)]
    pub command: prost::bytes::Bytes,
    #[prost(string, tag = 4)]
    pub python_ver: String,
    #[prost(string, repeated, tag = 5)]
    pub additional_includes: Vec<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct MergeAction {
    #[prost(enumeration = "merge_action::ActionType", tag = 1)]
    pub action_type: i32,
    #[prost(message, tag = 2)]
    pub condition: Option<Box<Expression>>,
    #[prost(message, repeated, tag = 3)]
    pub assignments: Vec<merge_action::Assignment>,
}

pub mod merge_action {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Assignment {
        #[prost(message, tag = 1)]
        pub key: Option<crate::Expression>,
        #[prost(message, tag = 2)]
        pub value: Option<crate::Expression>,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum ActionType {
        Invalid = 0,
        Delete = 1,
        Insert = 2,
        InsertStar = 3,
        Update = 4,
        UpdateStar = 5,
    }
}
