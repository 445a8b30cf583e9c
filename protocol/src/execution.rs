//! The calls that analyse, run, resume and interrupt a plan.

use crate::{DataType, UserContext};

#[derive(Clone, PartialEq, prost::Message)]
pub struct Plan {
    #[prost(oneof = "plan::OpType", tags = "1, 2")]
    pub op_type: Option<plan::OpType>,
}

pub mod plan {
    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum OpType {
        #[prost(message, tag = 1)]
        Root(crate::Relation),
        #[prost(message, tag = 2)]
        Command(crate::Command),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct AnalyzePlanRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 17)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, optional, tag = 3)]
    pub client_type: Option<String>,
    #[prost(oneof = "analyze_plan_request::Analyze", tags = "4, 5, 9, 10, 14, 15")]
    pub analyze: Option<analyze_plan_request::Analyze>,
}

pub mod analyze_plan_request {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Schema {
        #[prost(message, tag = 1)]
        pub plan: Option<crate::Plan>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Explain {
        #[prost(message, tag = 1)]
        pub plan: Option<crate::Plan>,
        #[prost(enumeration = "explain::ExplainMode", tag = 2)]
        pub explain_mode: i32,
    }

    pub mod explain {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
        pub enum ExplainMode {
            Unspecified = 0,
            Simple = 1,
            Extended = 2,
            Codegen = 3,
            Cost = 4,
            Formatted = 5,
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct InputFiles {
        #[prost(message, tag = 1)]
        pub plan: Option<crate::Plan>,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct SparkVersion {}

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Persist {
        #[prost(message, tag = 1)]
        pub relation: Option<crate::Relation>,
        #[prost(message, tag = 2)]
        pub storage_level: Option<crate::StorageLevel>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Unpersist {
        #[prost(message, tag = 1)]
        pub relation: Option<crate::Relation>,
        #[prost(bool, optional, tag = 2)]
        pub blocking: Option<bool>,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum Analyze {
        #[prost(message, tag = 4)]
        Schema(Schema),
        #[prost(message, tag = 5)]
        Explain(Explain),
        #[prost(message, tag = 9)]
        InputFiles(InputFiles),
        #[prost(message, tag = 10)]
        SparkVersion(SparkVersion),
        #[prost(message, tag = 14)]
        Persist(Persist),
        #[prost(message, tag = 15)]
        Unpersist(Unpersist),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct AnalyzePlanResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 15)]
    pub server_side_session_id: String,
    #[prost(oneof = "analyze_plan_response::Result", tags = "2, 3, 7, 8, 12, 13")]
    pub result: Option<analyze_plan_response::Result>,
}

pub mod analyze_plan_response {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Schema {
        #[prost(message, tag = 1)]
        pub schema: Option<crate::DataType>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Explain {
        #[prost(string, tag = 1)]
        pub explain_string: String,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct InputFiles {
        #[prost(string, repeated, tag = 1)]
        pub files: Vec<String>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct SparkVersion {
        #[prost(string, tag = 1)]
        pub version: String,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum Result {
        #[prost(message, tag = 2)]
        Schema(Schema),
        #[prost(message, tag = 3)]
        Explain(Explain),
        #[prost(message, tag = 7)]
        InputFiles(InputFiles),
        #[prost(message, tag = 8)]
        SparkVersion(SparkVersion),
        #[prost(message, tag = 12)]
        Persist(Persist),
        #[prost(message, tag = 13)]
        Unpersist(Unpersist),
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Persist {}

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Unpersist {}
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ExecutePlanRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 8)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, optional, tag = 6)]
    pub operation_id: Option<String>,
    #[prost(message, tag = 3)]
    pub plan: Option<Plan>,
    #[prost(string, optional, tag = 4)]
    pub client_type: Option<String>,
    #[prost(message, repeated, tag = 5)]
    pub request_options: Vec<execute_plan_request::RequestOption>,
    #[prost(string, repeated, tag = 7)]
    pub tags: Vec<String>,
}

pub mod execute_plan_request {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct RequestOption {
        #[prost(oneof = "request_option::RequestOption", tags = "1, 2")]
        pub request_option: Option<request_option::RequestOption>,
    }

    pub mod request_option {
        #[derive(Clone, PartialEq, prost::Oneof)]
        #[non_exhaustive]
        pub enum RequestOption {
            #[prost(message, tag = 1)]
            ReattachOptions(crate::ReattachOptions),
            #[prost(message, tag = 2)]
            ResultChunkingOptions(crate::ResultChunkingOptions),
        }
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ExecutePlanResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 15)]
    pub server_side_session_id: String,
    #[prost(string, tag = 12)]
    pub operation_id: String,
    #[prost(string, tag = 13)]
    pub response_id: String,
    #[prost(message, repeated, tag = 6)]
    pub observed_metrics: Vec<execute_plan_response::ObservedMetrics>,
    #[prost(message, tag = 7)]
    pub schema: Option<DataType>,
    #[prost(oneof = "execute_plan_response::ResponseType", tags = "2, 5, 8, 9, 11, 14, 18, 19")]
    pub response_type: Option<execute_plan_response::ResponseType>,
}

pub mod execute_plan_response {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct SqlCommandResult {
        #[prost(message, tag = 1)]
        pub relation: Option<crate::Relation>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ArrowBatch {
        #[prost(int64, tag = 1)]
        pub row_count: i64,
        #[prost(bytes = "bytes", tag = 2)]
        pub data: prost::bytes::Bytes,
        #[prost(int64, optional, tag = 3)]
        pub start_offset: Option<i64>,
        #[prost(int64, optional, tag = 4)]
        pub chunk_index: Option<i64>,
        #[prost(int64, optional, tag = 5)]
        pub num_chunks_in_batch: Option<i64>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ObservedMetrics {
        #[prost(string, tag = 1)]
        pub name: String,
        #[prost(message, repeated, tag = 2)]
        pub values: Vec<crate::expression::Literal>,
        #[prost(string, repeated, tag = 3)]
        pub keys: Vec<String>,
        #[prost(int64, tag = 4)]
        pub plan_id: i64,
        #[prost(int32, optional, tag = 5)]
        pub root_error_idx: Option<i32>,
        #[prost(message, repeated, tag = 6)]
        pub errors: Vec<crate::fetch_error_details_response::Error>,
    }

    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct ResultComplete {}

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ExecutionProgress {
        #[prost(message, repeated, tag = 1)]
        pub stages: Vec<execution_progress::StageInfo>,
        #[prost(int64, tag = 2)]
        pub num_inflight_tasks: i64,
    }

    pub mod execution_progress {
        #[derive(Clone, Copy, PartialEq, prost::Message)]
        pub struct StageInfo {
            #[prost(int64, tag = 1)]
            pub stage_id: i64,
            #[prost(int64, tag = 2)]
            pub num_tasks: i64,
            #[prost(int64, tag = 3)]
            pub num_completed_tasks: i64,
            #[prost(int64, tag = 4)]
            pub input_bytes_read: i64,
            #[prost(bool, tag = 5)]
            pub done: bool,
        }
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    #[non_exhaustive]
    pub enum ResponseType {
        #[prost(message, tag = 2)]
        ArrowBatch(ArrowBatch),
        #[prost(message, tag = 5)]
        SqlCommandResult(SqlCommandResult),
        #[prost(message, tag = 8)]
        WriteStreamOperationStartResult(crate::WriteStreamOperationStartResult),
        #[prost(message, tag = 9)]
        StreamingQueryCommandResult(crate::StreamingQueryCommandResult),
        #[prost(message, tag = 11)]
        StreamingQueryManagerCommandResult(crate::StreamingQueryManagerCommandResult),
        #[prost(message, tag = 14)]
        ResultComplete(ResultComplete),
        #[prost(message, tag = 18)]
        ExecutionProgress(ExecutionProgress),
        #[prost(message, tag = 19)]
        CheckpointCommandResult(crate::CheckpointCommandResult),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct InterruptRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 7)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, optional, tag = 3)]
    pub client_type: Option<String>,
    #[prost(enumeration = "interrupt_request::InterruptType", tag = 4)]
    pub interrupt_type: i32,
    #[prost(oneof = "interrupt_request::Interrupt", tags = "5, 6")]
    pub interrupt: Option<interrupt_request::Interrupt>,
}

pub mod interrupt_request {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, prost::Enumeration)]
    pub enum InterruptType {
        Unspecified = 0,
        All = 1,
        Tag = 2,
        OperationId = 3,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum Interrupt {
        #[prost(string, tag = 5)]
        OperationTag(String),
        #[prost(string, tag = 6)]
        OperationId(String),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct InterruptResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 3)]
    pub server_side_session_id: String,
    #[prost(string, repeated, tag = 2)]
    pub interrupted_ids: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct ReattachOptions {
    #[prost(bool, tag = 1)]
    pub reattachable: bool,
}

#[derive(Clone, Copy, PartialEq, prost::Message)]
pub struct ResultChunkingOptions {
    #[prost(bool, tag = 1)]
    pub allow_arrow_batch_chunking: bool,
    #[prost(int64, optional, tag = 2)]
    pub preferred_arrow_chunk_size: Option<i64>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ReattachExecuteRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 6)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, tag = 3)]
    pub operation_id: String,
    #[prost(string, optional, tag = 4)]
    pub client_type: Option<String>,
    #[prost(string, optional, tag = 5)]
    pub last_response_id: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ReleaseExecuteRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 7)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, tag = 3)]
    pub operation_id: String,
    #[prost(string, optional, tag = 4)]
    pub client_type: Option<String>,
    #[prost(oneof = "release_execute_request::Release", tags = "5, 6")]
    pub release: Option<release_execute_request::Release>,
}

pub mod release_execute_request {
    #[derive(Clone, Copy, PartialEq, prost::Message)]
    pub struct ReleaseAll {}

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct ReleaseUntil {
        #[prost(string, tag = 1)]
        pub response_id: String,
    }

    #[derive(Clone, PartialEq, prost::Oneof)]
    pub enum Release {
        #[prost(message, tag = 5)]
        ReleaseAll(ReleaseAll),
        #[prost(message, tag = 6)]
        ReleaseUntil(ReleaseUntil),
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ReleaseExecuteResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 3)]
    pub server_side_session_id: String,
    #[prost(string, optional, tag = 2)]
    pub operation_id: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct FetchErrorDetailsRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 5)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, tag = 3)]
    pub error_id: String,
    #[prost(string, optional, tag = 4)]
    pub client_type: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct FetchErrorDetailsResponse {
    #[prost(string, tag = 3)]
    pub server_side_session_id: String,
    #[prost(string, tag = 4)]
    pub session_id: String,
    #[prost(int32, optional, tag = 1)]
    pub root_error_idx: Option<i32>,
    #[prost(message, repeated, tag = 2)]
    pub errors: Vec<fetch_error_details_response::Error>,
}

pub mod fetch_error_details_response {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Error {
        #[prost(string, tag = 2)]
        pub message: String,
        #[prost(int32, optional, tag = 4)]
        pub cause_idx: Option<i32>,
    }
}
