//! The commands that start, watch and stop a streaming query.

use crate::Relation;

#[derive(Clone, PartialEq, prost::Message)]
pub struct WriteStreamOperationStart {
    #[prost(message, tag = 1)]
    pub input: Option<Relation>,
    #[prost(string, tag = 2)]
    pub format: String,
    #[prost(map = "string, string", tag = 3)]
    pub options: std::collections::HashMap<String, String>,
    #[prost(string, repeated, tag = 4)]
    pub partitioning_column_names: Vec<String>,
    #[prost(string, tag = 9)]
    pub output_mode: String,
    #[prost(string, tag = 10)]
    pub query_name: String,
    #[prost(string, repeated, tag = 15)]
    pub clustering_column_names: Vec<String>,
    #[prost(oneof = "write_stream_operation_start::Trigger", tags = "5, 6")]
    pub trigger: Option<write_stream_operation_start::Trigger>,
    #[prost(oneof = "write_stream_operation_start::SinkDestination", tags = "11, 12")]
    pub sink_destination: Option<write_stream_operation_start::SinkDestination>,
}

pub mod write_stream_operation_start {
    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum Trigger {
        #[prost(string, tag = 5)]
        ProcessingTimeInterval(String),
        #[prost(bool, tag = 6)]
        AvailableNow(bool),
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum SinkDestination {
        #[prost(string, tag = 11)]
        Path(String),
        #[prost(string, tag = 12)]
        TableName(String),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct WriteStreamOperationStartResult {
    #[prost(message, tag = 1)]
    pub query_id: Option<StreamingQueryInstanceId>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(string, optional, tag = 3)]
    pub query_started_event_json: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct StreamingQueryInstanceId {
    #[prost(string, tag = 1)]
    pub id: String,
    #[prost(string, tag = 2)]
    pub run_id: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct StreamingQueryCommand {
    #[prost(message, tag = 1)]
    pub query_id: Option<StreamingQueryInstanceId>,
    #[prost(oneof = "streaming_query_command::Command", tags = "2, 3, 4, 5, 6, 8, 9")]
    pub command: Option<streaming_query_command::Command>,
}

pub mod streaming_query_command {
    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct AwaitTerminationCommand {
        #[prost(int64, optional, tag = 2)]
        pub timeout_ms: Option<i64>,
    }

    #[derive(Clone, Copy, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum Command {
        #[prost(bool, tag = 2)]
        Status(bool),
        #[prost(bool, tag = 3)]
        LastProgress(bool),
        #[prost(bool, tag = 4)]
        RecentProgress(bool),
        #[prost(bool, tag = 5)]
        Stop(bool),
        #[prost(bool, tag = 6)]
        ProcessAllAvailable(bool),
        #[prost(bool, tag = 8)]
        Exception(bool),
        #[prost(message, tag = 9)]
        AwaitTermination(AwaitTerminationCommand),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct StreamingQueryCommandResult {
    #[prost(message, tag = 1)]
    pub query_id: Option<StreamingQueryInstanceId>,
    #[prost(oneof = "streaming_query_command_result::ResultType", tags = "2, 3, 5, 6")]
    pub result_type: Option<streaming_query_command_result::ResultType>,
}

pub mod streaming_query_command_result {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct StatusResult {
        #[prost(string, tag = 1)]
        pub status_message: String,
        #[prost(bool, tag = 2)]
        pub is_data_available: bool,
        #[prost(bool, tag = 3)]
        pub is_trigger_active: bool,
        #[prost(bool, tag = 4)]
        pub is_active: bool,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct RecentProgressResult {
        #[prost(string, repeated, tag = 5)]
        pub recent_progress_json: Vec<String>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ExceptionResult {
        #[prost(string, optional, tag = 1)]
        pub exception_message: Option<String>,
        #[prost(string, optional, tag = 2)]
        pub error_class: Option<String>,
        #[prost(string, optional, tag = 3)]
        pub stack_trace: Option<String>,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct AwaitTerminationResult {
        #[prost(bool, tag = 1)]
        pub terminated: bool,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum ResultType {
        #[prost(message, tag = 2)]
        Status(StatusResult),
        #[prost(message, tag = 3)]
        RecentProgress(RecentProgressResult),
        #[prost(message, tag = 5)]
        Exception(ExceptionResult),
        #[prost(message, tag = 6)]
        AwaitTermination(AwaitTerminationResult),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct StreamingQueryManagerCommand {
    #[prost(oneof = "streaming_query_manager_command::Command", tags = "1, 2")]
    pub command: Option<streaming_query_manager_command::Command>,
}

pub mod streaming_query_manager_command {
    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum Command {
        #[prost(bool, tag = 1)]
        Active(bool),
        #[prost(string, tag = 2)]
        GetQuery(String),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct StreamingQueryManagerCommandResult {
    #[prost(oneof = "streaming_query_manager_command_result::ResultType", tags = "1, 2")]
    pub result_type: Option<streaming_query_manager_command_result::ResultType>,
}

pub mod streaming_query_manager_command_result {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ActiveResult {
        #[prost(message, repeated, tag = 1)]
        pub active_queries: Vec<StreamingQueryInstance>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct StreamingQueryInstance {
        #[prost(message, tag = 1)]
        pub id: Option<crate::StreamingQueryInstanceId>,
        #[prost(string, optional, tag = 2)]
        pub name: Option<String>,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum ResultType {
        #[prost(message, tag = 1)]
        Active(ActiveResult),
        #[prost(message, tag = 2)]
        Query(StreamingQueryInstance),
    }
}
