//! The types of columns.

#[derive(Clone, PartialEq, prost::Message)]
pub struct DataType {
    #[prost(
        oneof = "data_type::Kind",
        tags = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 25, 23, 26, 27, 24, 28, 29, 30"
    )]
    pub kind: Option<data_type::Kind>,
}

pub mod data_type {
    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Boolean {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Byte {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Short {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Integer {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Long {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Float {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Double {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct String {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
        #[prost(string, tag = 2)]
        pub collation: std::string::String,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Binary {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Null {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Timestamp {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Date {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct TimestampNtz {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Time {
        #[prost(int32, optional, tag = 1)]
        pub precision: Option<i32>,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct TimestampNtzNanos {
        #[prost(int32, optional, tag = 1)]
        pub precision: Option<i32>,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct TimestampLtzNanos {
        #[prost(int32, optional, tag = 1)]
        pub precision: Option<i32>,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct CalendarInterval {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct YearMonthInterval {
        #[prost(int32, optional, tag = 1)]
        pub start_field: Option<i32>,
        #[prost(int32, optional, tag = 2)]
        pub end_field: Option<i32>,
        #[prost(uint32, tag = 3)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct DayTimeInterval {
        #[prost(int32, optional, tag = 1)]
        pub start_field: Option<i32>,
        #[prost(int32, optional, tag = 2)]
        pub end_field: Option<i32>,
        #[prost(uint32, tag = 3)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Char {
        #[prost(int32, tag = 1)]
        pub length: i32,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct VarChar {
        #[prost(int32, tag = 1)]
        pub length: i32,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Decimal {
        #[prost(int32, optional, tag = 1)]
        pub scale: Option<i32>,
        #[prost(int32, optional, tag = 2)]
        pub precision: Option<i32>,
        #[prost(uint32, tag = 3)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct StructField {
        #[prost(string, tag = 1)]
        pub name: std::string::String,
        #[prost(message, tag = 2)]
        pub data_type: Option<crate::DataType>,
        #[prost(bool, tag = 3)]
        pub nullable: bool,
        #[prost(string, optional, tag = 4)]
        pub metadata: Option<std::string::String>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Struct {
        #[prost(message, repeated, tag = 1)]
        pub fields: Vec<StructField>,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Array {
        #[prost(message, tag = 1)]
        pub element_type: Option<Box<crate::DataType>>,
        #[prost(bool, tag = 2)]
        pub contains_null: bool,
        #[prost(uint32, tag = 3)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Map {
        #[prost(message, tag = 1)]
        pub key_type: Option<Box<crate::DataType>>,
        #[prost(message, tag = 2)]
        pub value_type: Option<Box<crate::DataType>>,
        #[prost(bool, tag = 3)]
        pub value_contains_null: bool,
        #[prost(uint32, tag = 4)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Geometry {
        #[prost(int32, tag = 1)]
        pub srid: i32,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Geography {
        #[prost(int32, tag = 1)]
        pub srid: i32,
        #[prost(uint32, tag = 2)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct Variant {
        #[prost(uint32, tag = 1)]
        pub type_variation_reference: u32,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Udt {
        #[prost(string, tag = 1)]
        pub r#type: std::string::String,
        #[prost(string, optional, tag = 2)]
        pub jvm_class: Option<std::string::String>,
        #[prost(string, optional, tag = 3)]
        pub python_class: Option<std::string::String>,
        #[prost(string, optional, tag = 4)]
        pub serialized_python_class: Option<std::string::String>,
        #[prost(message, tag = 5)]
        pub sql_type: Option<Box<crate::DataType>>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Unparsed {
        #[prost(string, tag = 1)]
        pub data_type_string: std::string::String,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum Kind {
        #[prost(message, tag = 1)]
        Null(Null),
        #[prost(message, tag = 2)]
        Binary(Binary),
        #[prost(message, tag = 3)]
        Boolean(Boolean),
        #[prost(message, tag = 4)]
        Byte(Byte),
        #[prost(message, tag = 5)]
        Short(Short),
        #[prost(message, tag = 6)]
        Integer(Integer),
        #[prost(message, tag = 7)]
        Long(Long),
        #[prost(message, tag = 8)]
        Float(Float),
        #[prost(message, tag = 9)]
        Double(Double),
        #[prost(message, tag = 10)]
        Decimal(Decimal),
        #[prost(message, tag = 11)]
        String(String),
        #[prost(message, tag = 12)]
        Char(Char),
        #[prost(message, tag = 13)]
        VarChar(VarChar),
        #[prost(message, tag = 14)]
        Date(Date),
        #[prost(message, tag = 15)]
        Timestamp(Timestamp),
        #[prost(message, tag = 16)]
        TimestampNtz(TimestampNtz),
        #[prost(message, tag = 17)]
        CalendarInterval(CalendarInterval),
        #[prost(message, tag = 18)]
        YearMonthInterval(YearMonthInterval),
        #[prost(message, tag = 19)]
        DayTimeInterval(DayTimeInterval),
        #[prost(message, tag = 20)]
        Array(Box<Array>),
        #[prost(message, tag = 21)]
        Struct(Struct),
        #[prost(message, tag = 22)]
        Map(Box<Map>),
        #[prost(message, tag = 25)]
        Variant(Variant),
        #[prost(message, tag = 23)]
        Udt(Box<Udt>),
        #[prost(message, tag = 26)]
        Geometry(Geometry),
        #[prost(message, tag = 27)]
        Geography(Geography),
        #[prost(message, tag = 24)]
        Unparsed(Unparsed),
        #[prost(message, tag = 28)]
        Time(Time),
        #[prost(message, tag = 29)]
        TimestampNtzNanos(TimestampNtzNanos),
        #[prost(message, tag = 30)]
        TimestampLtzNanos(TimestampLtzNanos),
    }
}
