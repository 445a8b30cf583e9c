//! Relations, the nodes of a query's plan.

use crate::{Expression, expression};

#[derive(Clone, PartialEq, prost::Message)]
pub struct Relation {
    #[prost(message, tag = 1)]
    pub common: Option<RelationCommon>,
    #[prost(
        oneof = "relation::RelType",
        tags = "2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16, 17, 20, 21, 24, 29, 33, 37, 41, 200"
    )]
    pub rel_type: Option<relation::RelType>,
}

pub mod relation {
    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum RelType {
        #[prost(message, tag = 2)]
        Read(crate::Read),
        #[prost(message, tag = 3)]
        Project(Box<crate::Project>),
        #[prost(message, tag = 4)]
        Filter(Box<crate::Filter>),
        #[prost(message, tag = 5)]
        Join(Box<crate::Join>),
        #[prost(message, tag = 6)]
        SetOp(Box<crate::SetOperation>),
        #[prost(message, tag = 7)]
        Sort(Box<crate::Sort>),
        #[prost(message, tag = 8)]
        Limit(Box<crate::Limit>),
        #[prost(message, tag = 9)]
        Aggregate(Box<crate::Aggregate>),
        #[prost(message, tag = 10)]
        Sql(crate::Sql),
        #[prost(message, tag = 11)]
        LocalRelation(crate::LocalRelation),
        #[prost(message, tag = 13)]
        Offset(Box<crate::Offset>),
        #[prost(message, tag = 14)]
        Deduplicate(Box<crate::Deduplicate>),
        #[prost(message, tag = 15)]
        Range(crate::Range),
        #[prost(message, tag = 16)]
        SubqueryAlias(Box<crate::SubqueryAlias>),
        #[prost(message, tag = 17)]
        Repartition(Box<crate::Repartition>),
        #[prost(message, tag = 20)]
        ShowString(Box<crate::ShowString>),
        #[prost(message, tag = 21)]
        Drop(Box<crate::Drop>),
        #[prost(message, tag = 24)]
        Hint(Box<crate::Hint>),
        #[prost(message, tag = 29)]
        CollectMetrics(Box<crate::CollectMetrics>),
        #[prost(message, tag = 33)]
        WithWatermark(Box<crate::WithWatermark>),
        #[prost(message, tag = 37)]
        CachedRemoteRelation(crate::CachedRemoteRelation),
        #[prost(message, tag = 41)]
        WithRelations(Box<crate::WithRelations>),
        #[prost(message, tag = 200)]
        Catalog(crate::Catalog),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct RelationCommon {
    #[prost(int64, optional, tag = 2)]
    pub plan_id: Option<i64>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Sql {
    #[prost(string, tag = 1)]
    pub query: String,
    #[prost(map = "string, message", tag = 2)]
    pub args: std::collections::HashMap<String, expression::Literal>,
    #[prost(message, repeated, tag = 3)]
    pub pos_args: Vec<expression::Literal>,
    #[prost(map = "string, message", tag = 4)]
    pub named_arguments: std::collections::HashMap<String, Expression>,
    #[prost(message, repeated, tag = 5)]
    pub pos_arguments: Vec<Expression>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct WithRelations {
    #[prost(message, tag = 1)]
    pub root: Option<Box<Relation>>,
    #[prost(message, repeated, tag = 2)]
    pub references: Vec<Relation>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Read {
    #[prost(bool, tag = 3)]
    pub is_streaming: bool,
    #[prost(oneof = "read::ReadType", tags = "1, 2")]
    pub read_type: Option<read::ReadType>,
}

pub mod read {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct NamedTable {
        #[prost(string, tag = 1)]
        pub unparsed_identifier: String,
        #[prost(map = "string, string", tag = 2)]
        pub options: std::collections::HashMap<String, String>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct DataSource {
        #[prost(string, optional, tag = 1)]
        pub format: Option<String>,
        #[prost(string, optional, tag = 2)]
        pub schema: Option<String>,
        #[prost(map = "string, string", tag = 3)]
        pub options: std::collections::HashMap<String, String>,
        #[prost(string, repeated, tag = 4)]
        pub paths: Vec<String>,
        #[prost(string, repeated, tag = 5)]
        pub predicates: Vec<String>,
        #[prost(string, optional, tag = 6)]
        pub source_name: Option<String>,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum ReadType {
        #[prost(message, tag = 1)]
        NamedTable(NamedTable),
        #[prost(message, tag = 2)]
        DataSource(DataSource),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Project {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(message, repeated, tag = 3)]
    pub expressions: Vec<Expression>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Filter {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(message, tag = 2)]
    pub condition: Option<Expression>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Join {
    #[prost(message, tag = 1)]
    pub left: Option<Box<Relation>>,
    #[prost(message, tag = 2)]
    pub right: Option<Box<Relation>>,
    #[prost(message, tag = 3)]
    pub join_condition: Option<Expression>,
    #[prost(enumeration = "join::JoinType", tag = 4)]
    pub join_type: i32,
    #[prost(string, repeated, tag = 5)]
    pub using_columns: Vec<String>,
    #[prost(message, tag = 6)]
    pub join_data_type: Option<join::JoinDataType>,
}

pub mod join {
    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct JoinDataType {
        #[prost(bool, tag = 1)]
        pub is_left_struct: bool,
        #[prost(bool, tag = 2)]
        pub is_right_struct: bool,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum JoinType {
        Unspecified = 0,
        Inner = 1,
        FullOuter = 2,
        LeftOuter = 3,
        RightOuter = 4,
        LeftAnti = 5,
        LeftSemi = 6,
        Cross = 7,
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct SetOperation {
    #[prost(message, tag = 1)]
    pub left_input: Option<Box<Relation>>,
    #[prost(message, tag = 2)]
    pub right_input: Option<Box<Relation>>,
    #[prost(enumeration = "set_operation::SetOpType", tag = 3)]
    pub set_op_type: i32,
    #[prost(bool, optional, tag = 4)]
    pub is_all: Option<bool>,
    #[prost(bool, optional, tag = 5)]
    pub by_name: Option<bool>,
    #[prost(bool, optional, tag = 6)]
    pub allow_missing_columns: Option<bool>,
}

pub mod set_operation {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum SetOpType {
        Unspecified = 0,
        Intersect = 1,
        Union = 2,
        Except = 3,
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Limit {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(int32, tag = 2)]
    pub limit: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Offset {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(int32, tag = 2)]
    pub offset: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Aggregate {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(enumeration = "aggregate::GroupType", tag = 2)]
    pub group_type: i32,
    #[prost(message, repeated, tag = 3)]
    pub grouping_expressions: Vec<Expression>,
    #[prost(message, repeated, tag = 4)]
    pub aggregate_expressions: Vec<Expression>,
    #[prost(message, tag = 5)]
    pub pivot: Option<aggregate::Pivot>,
    #[prost(message, repeated, tag = 6)]
    pub grouping_sets: Vec<aggregate::GroupingSets>,
}

pub mod aggregate {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Pivot {
        #[prost(message, tag = 1)]
        pub col: Option<crate::Expression>,
        #[prost(message, repeated, tag = 2)]
        pub values: Vec<crate::expression::Literal>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct GroupingSets {
        #[prost(message, repeated, tag = 1)]
        pub grouping_set: Vec<crate::Expression>,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum GroupType {
        Unspecified = 0,
        Groupby = 1,
        Rollup = 2,
        Cube = 3,
        Pivot = 4,
        GroupingSets = 5,
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Sort {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(message, repeated, tag = 2)]
    pub order: Vec<expression::SortOrder>,
    #[prost(bool, optional, tag = 3)]
    pub is_global: Option<bool>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Drop {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(message, repeated, tag = 2)]
    pub columns: Vec<Expression>,
    #[prost(string, repeated, tag = 3)]
    pub column_names: Vec<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Deduplicate {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(string, repeated, tag = 2)]
    pub column_names: Vec<String>,
    #[prost(bool, optional, tag = 3)]
    pub all_columns_as_keys: Option<bool>,
    #[prost(bool, optional, tag = 4)]
    pub within_watermark: Option<bool>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct LocalRelation {
    #[prost(bytes = "bytes", optional, tag = 1)]
    pub data: Option<prost::bytes::Bytes>,
    #[prost(string, optional, tag = 2)]
    pub schema: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CachedRemoteRelation {
    #[prost(string, tag = 1)]
    pub relation_id: String,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct Range {
    #[prost(int64, optional, tag = 1)]
    pub start: Option<i64>,
    #[prost(int64, tag = 2)]
    pub end: i64,
    #[prost(int64, tag = 3)]
    pub step: i64,
    #[prost(int32, optional, tag = 4)]
    pub num_partitions: Option<i32>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct SubqueryAlias {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(string, tag = 2)]
    pub alias: String,
    #[prost(string, repeated, tag = 3)]
    pub qualifier: Vec<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Repartition {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(int32, tag = 2)]
    pub num_partitions: i32,
    #[prost(bool, optional, tag = 3)]
    pub shuffle: Option<bool>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ShowString {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(int32, tag = 2)]
    pub num_rows: i32,
    #[prost(int32, tag = 3)]
    pub truncate: i32,
    #[prost(bool, tag = 4)]
    pub vertical: bool,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct WithWatermark {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(string, tag = 2)]
    pub event_time: String,
    #[prost(string, tag = 3)]
    pub delay_threshold: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Hint {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(message, repeated, tag = 3)]
    pub parameters: Vec<Expression>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CollectMetrics {
    #[prost(message, tag = 1)]
    pub input: Option<Box<Relation>>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(message, repeated, tag = 3)]
    pub metrics: Vec<Expression>,
}
