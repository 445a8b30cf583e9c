//! Commands, which change something and return no rows.

use crate::{CachedRemoteRelation, Expression, Relation, expression};

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct StorageLevel {
    #[prost(bool, tag = 1)]
    pub use_disk: bool,
    #[prost(bool, tag = 2)]
    pub use_memory: bool,
    #[prost(bool, tag = 3)]
    pub use_off_heap: bool,
    #[prost(bool, tag = 4)]
    pub deserialized: bool,
    #[prost(int32, tag = 5)]
    pub replication: i32,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct Command {
    #[prost(oneof = "command::CommandType", tags = "2, 3, 4, 5, 6, 7, 9, 14, 15, 16")]
    pub command_type: Option<command::CommandType>,
}

pub mod command {
    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum CommandType {
        #[prost(message, tag = 2)]
        WriteOperation(crate::WriteOperation),
        #[prost(message, tag = 3)]
        CreateDataframeView(crate::CreateDataFrameViewCommand),
        #[prost(message, tag = 4)]
        WriteOperationV2(crate::WriteOperationV2),
        #[prost(message, tag = 5)]
        SqlCommand(crate::SqlCommand),
        #[prost(message, tag = 6)]
        WriteStreamOperationStart(crate::WriteStreamOperationStart),
        #[prost(message, tag = 7)]
        StreamingQueryCommand(crate::StreamingQueryCommand),
        #[prost(message, tag = 9)]
        StreamingQueryManagerCommand(crate::StreamingQueryManagerCommand),
        #[prost(message, tag = 14)]
        CheckpointCommand(crate::CheckpointCommand),
        #[prost(message, tag = 15)]
        RemoveCachedRemoteRelationCommand(crate::RemoveCachedRemoteRelationCommand),
        #[prost(message, tag = 16)]
        MergeIntoTableCommand(crate::MergeIntoTableCommand),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct SqlCommand {
    #[prost(string, tag = 1)]
    pub sql: String,
    #[prost(map = "string, message", tag = 2)]
    pub args: std::collections::HashMap<String, expression::Literal>,
    #[prost(message, repeated, tag = 3)]
    pub pos_args: Vec<expression::Literal>,
    #[prost(map = "string, message", tag = 4)]
    pub named_arguments: std::collections::HashMap<String, Expression>,
    #[prost(message, repeated, tag = 5)]
    pub pos_arguments: Vec<Expression>,
    #[prost(message, tag = 6)]
    pub input: Option<Relation>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CreateDataFrameViewCommand {
    #[prost(message, tag = 1)]
    pub input: Option<Relation>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(bool, tag = 3)]
    pub is_global: bool,
    #[prost(bool, tag = 4)]
    pub replace: bool,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct WriteOperation {
    #[prost(message, tag = 1)]
    pub input: Option<Relation>,
    #[prost(string, optional, tag = 2)]
    pub source: Option<String>,
    #[prost(enumeration = "write_operation::SaveMode", tag = 5)]
    pub mode: i32,
    #[prost(string, repeated, tag = 6)]
    pub sort_column_names: Vec<String>,
    #[prost(string, repeated, tag = 7)]
    pub partitioning_columns: Vec<String>,
    #[prost(message, tag = 8)]
    pub bucket_by: Option<write_operation::BucketBy>,
    #[prost(map = "string, string", tag = 9)]
    pub options: std::collections::HashMap<String, String>,
    #[prost(string, repeated, tag = 10)]
    pub clustering_columns: Vec<String>,
    #[prost(bool, tag = 11)]
    pub with_schema_evolution: bool,
    #[prost(oneof = "write_operation::SaveType", tags = "3, 4")]
    pub save_type: Option<write_operation::SaveType>,
}

pub mod write_operation {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct SaveTable {
        #[prost(string, tag = 1)]
        pub table_name: String,
        #[prost(enumeration = "save_table::TableSaveMethod", tag = 2)]
        pub save_method: i32,
    }

    pub mod save_table {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
        pub enum TableSaveMethod {
            Unspecified = 0,
            SaveAsTable = 1,
            InsertInto = 2,
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct BucketBy {
        #[prost(string, repeated, tag = 1)]
        pub bucket_column_names: Vec<String>,
        #[prost(int32, tag = 2)]
        pub num_buckets: i32,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum SaveMode {
        Unspecified = 0,
        Append = 1,
        Overwrite = 2,
        ErrorIfExists = 3,
        Ignore = 4,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum SaveType {
        #[prost(string, tag = 3)]
        Path(String),
        #[prost(message, tag = 4)]
        Table(SaveTable),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct WriteOperationV2 {
    #[prost(message, tag = 1)]
    pub input: Option<Relation>,
    #[prost(string, tag = 2)]
    pub table_name: String,
    #[prost(string, optional, tag = 3)]
    pub provider: Option<String>,
    #[prost(message, repeated, tag = 4)]
    pub partitioning_columns: Vec<Expression>,
    #[prost(map = "string, string", tag = 5)]
    pub options: std::collections::HashMap<String, String>,
    #[prost(map = "string, string", tag = 6)]
    pub table_properties: std::collections::HashMap<String, String>,
    #[prost(enumeration = "write_operation_v2::Mode", tag = 7)]
    pub mode: i32,
    #[prost(message, tag = 8)]
    pub overwrite_condition: Option<Expression>,
    #[prost(string, repeated, tag = 9)]
    pub clustering_columns: Vec<String>,
    #[prost(bool, tag = 10)]
    pub with_schema_evolution: bool,
}

pub mod write_operation_v2 {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum Mode {
        Unspecified = 0,
        Create = 1,
        Overwrite = 2,
        OverwritePartitions = 3,
        Append = 4,
        Replace = 5,
        CreateOrReplace = 6,
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct RemoveCachedRemoteRelationCommand {
    #[prost(message, tag = 1)]
    pub relation: Option<CachedRemoteRelation>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CheckpointCommand {
    #[prost(message, tag = 1)]
    pub relation: Option<Relation>,
    #[prost(bool, tag = 2)]
    pub local: bool,
    #[prost(bool, tag = 3)]
    pub eager: bool,
    #[prost(message, tag = 4)]
    pub storage_level: Option<StorageLevel>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct MergeIntoTableCommand {
    #[prost(string, tag = 1)]
    pub target_table_name: String,
    #[prost(message, tag = 2)]
    pub source_table_plan: Option<Relation>,
    #[prost(message, tag = 3)]
    pub merge_condition: Option<Expression>,
    #[prost(message, repeated, tag = 4)]
    pub match_actions: Vec<Expression>,
    #[prost(message, repeated, tag = 5)]
    pub not_matched_actions: Vec<Expression>,
    #[prost(message, repeated, tag = 6)]
    pub not_matched_by_source_actions: Vec<Expression>,
    #[prost(bool, tag = 7)]
    pub with_schema_evolution: bool,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CheckpointCommandResult {
    #[prost(message, tag = 1)]
    pub relation: Option<CachedRemoteRelation>,
}
