//! Questions and changes to the catalog, which travel as relations.

use crate::DataType;

#[derive(Clone, PartialEq, prost::Message)]
pub struct Catalog {
    #[prost(oneof = "catalog::CatType", tags = "1, 7, 11, 14, 15")]
    pub cat_type: Option<catalog::CatType>,
}

pub mod catalog {
    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum CatType {
        #[prost(message, tag = 1)]
        CurrentDatabase(crate::CurrentDatabase),
        #[prost(message, tag = 7)]
        GetDatabase(crate::GetDatabase),
        #[prost(message, tag = 11)]
        TableExists(crate::TableExists),
        #[prost(message, tag = 14)]
        CreateTable(crate::CreateTable),
        #[prost(message, tag = 15)]
        DropTempView(crate::DropTempView),
    }
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct CurrentDatabase {}

#[derive(Clone, PartialEq, prost::Message)]
pub struct GetDatabase {
    #[prost(string, tag = 1)]
    pub db_name: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct TableExists {
    #[prost(string, tag = 1)]
    pub table_name: String,
    #[prost(string, optional, tag = 2)]
    pub db_name: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CreateTable {
    #[prost(string, tag = 1)]
    pub table_name: String,
    #[prost(string, optional, tag = 2)]
    pub path: Option<String>,
    #[prost(string, optional, tag = 3)]
    pub source: Option<String>,
    #[prost(string, optional, tag = 4)]
    pub description: Option<String>,
    #[prost(message, tag = 5)]
    pub schema: Option<DataType>,
    #[prost(map = "string, string", tag = 6)]
    pub options: std::collections::HashMap<String, String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct DropTempView {
    #[prost(string, tag = 1)]
    pub view_name: String,
}
