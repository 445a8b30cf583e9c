//! The calls that configure, clone and release a session.

#[derive(Clone, PartialEq, prost::Message)]
pub struct UserContext {
    #[prost(string, tag = 1)]
    pub user_id: String,
    #[prost(string, tag = 2)]
    pub user_name: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct KeyValue {
    #[prost(string, tag = 1)]
    pub key: String,
    #[prost(string, optional, tag = 2)]
    pub value: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ConfigRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 8)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(message, tag = 3)]
    pub operation: Option<config_request::Operation>,
    #[prost(string, optional, tag = 4)]
    pub client_type: Option<String>,
}

pub mod config_request {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Operation {
        #[prost(oneof = "operation::OpType", tags = "1, 2, 4")]
        pub op_type: Option<operation::OpType>,
    }

    pub mod operation {
        #[derive(Clone, PartialEq, prost::Oneof)]
        #[non_exhaustive]
        pub enum OpType {
            #[prost(message, tag = 1)]
            Set(crate::config_request::Set),
            #[prost(message, tag = 2)]
            Get(crate::config_request::Get),
            #[prost(message, tag = 4)]
            GetOption(crate::config_request::GetOption),
        }
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Set {
        #[prost(message, repeated, tag = 1)]
        pub pairs: Vec<crate::KeyValue>,
        #[prost(bool, optional, tag = 2)]
        pub silent: Option<bool>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Get {
        #[prost(string, repeated, tag = 1)]
        pub keys: Vec<String>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct GetOption {
        #[prost(string, repeated, tag = 1)]
        pub keys: Vec<String>,
    }
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ConfigResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 4)]
    pub server_side_session_id: String,
    #[prost(message, repeated, tag = 2)]
    pub pairs: Vec<KeyValue>,
    #[prost(string, repeated, tag = 3)]
    pub warnings: Vec<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ReleaseSessionRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, optional, tag = 3)]
    pub client_type: Option<String>,
    #[prost(bool, tag = 4)]
    pub allow_reconnect: bool,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct ReleaseSessionResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 2)]
    pub server_side_session_id: String,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CloneSessionRequest {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, optional, tag = 5)]
    pub client_observed_server_side_session_id: Option<String>,
    #[prost(message, tag = 2)]
    pub user_context: Option<UserContext>,
    #[prost(string, optional, tag = 3)]
    pub client_type: Option<String>,
    #[prost(string, optional, tag = 4)]
    pub new_session_id: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
pub struct CloneSessionResponse {
    #[prost(string, tag = 1)]
    pub session_id: String,
    #[prost(string, tag = 2)]
    pub server_side_session_id: String,
    #[prost(string, tag = 3)]
    pub new_session_id: String,
    #[prost(string, tag = 4)]
    pub new_server_side_session_id: String,
}
