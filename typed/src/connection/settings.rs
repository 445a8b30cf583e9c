//! Session settings, and those among them that would change an answer.

use std::sync::PoisonError;

use colure_runtime::Capabilities;
use spark_connect_proto as proto;
use spark_connect_proto::config_request::{GetOption, Operation, Set, operation::OpType};

use super::Connection;
use crate::{Error, ErrorKind, Result};

/// Spark's settings that change answers and that no query can work around: the key, the harmful
/// value, and its effect.
const HARMFUL: [(&str, &str, &str); 4] = [
    ("spark.sql.icu.caseMappings.enabled", "false", "maps letter case differently from Rust"),
    ("spark.sql.files.ignoreCorruptFiles", "true", "silently drops the rows of a damaged file"),
    ("spark.sql.files.ignoreMissingFiles", "true", "silently drops the rows of a missing file"),
    ("spark.sql.files.ignoreInvalidPartitionPaths", "true", "silently drops a misnamed partition"),
];
const HARMFUL_TO_WRITES: [(&str, &str, &str); 2] = [
    ("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MILLIS", "cuts off microseconds"),
    ("spark.sql.storeAssignmentPolicy", "LEGACY", "stores values that do not fit their column"),
];

/// A default to change because an older Spark would refuse valid work under it: the flag that says
/// when, the key, and the better value.
type Improvement = (fn(Capabilities) -> bool, &'static str, &'static str);
const BETTER_DEFAULTS: [Improvement; 3] = [
    (Capabilities::runs_out_of_analysis_rounds, "spark.sql.analyzer.maxIterations", "10000"),
    (
        Capabilities::refuses_to_write_old_dates,
        "spark.sql.parquet.datetimeRebaseModeInWrite",
        "CORRECTED",
    ),
    (
        Capabilities::refuses_to_write_old_dates,
        "spark.sql.parquet.int96RebaseModeInWrite",
        "CORRECTED",
    ),
];

/// Whether the server refused access to a setting, as Databricks does for most of them.
fn is_hidden(error: &Error) -> bool {
    error.error_class().is_some_and(|class| class.starts_with("CONFIG_NOT_AVAILABLE"))
}

impl Connection {
    pub(super) fn config_request(&self, operation: OpType) -> proto::ConfigRequest {
        proto::ConfigRequest {
            session_id: self.session_id.clone(),
            client_observed_server_side_session_id: self.observed_session_id(),
            user_context: self.user_context(),
            operation: Some(Operation { op_type: Some(operation) }),
            client_type: None,
        }
    }

    async fn configure(&self, operation: OpType) -> Result<Vec<proto::KeyValue>> {
        let response: proto::ConfigResponse =
            self.call("Config", self.config_request(operation)).await?;
        for warning in response.warnings {
            tracing::warn!("{}", self.secrets.scrub(&warning));
        }
        Ok(response.pairs)
    }

    pub async fn set_config(&self, key: String, value: String) -> Result<()> {
        self.set_unchecked(key, value).await?;
        self.check_session().await
    }

    pub(super) async fn set_unchecked(&self, key: String, value: String) -> Result<()> {
        self.secrets.add_options([(&key, &value)]);
        let pairs = vec![proto::KeyValue { key, value: Some(value) }];
        self.configure(OpType::Set(Set { pairs, silent: None })).await.map(drop)
    }

    /// The value of a setting. It is `None` if the setting is unset, or if the server hides it.
    pub async fn config(&self, key: String) -> Result<Option<String>> {
        let pairs = self.settings(vec![key.clone()]).await?;
        Ok(pairs.into_iter().find(|pair| pair.key == key).and_then(|pair| pair.value))
    }

    /// Reads these settings, leaving out those that the server hides. Fails if it has lost the
    /// session.
    pub(super) async fn settings(&self, mut keys: Vec<String>) -> Result<Vec<proto::KeyValue>> {
        let hidden = || self.hidden_settings.lock().unwrap_or_else(PoisonError::into_inner);
        keys.retain(|key| !hidden().contains(key));
        keys.extend(self.marker.get().cloned());
        let get = |keys| self.configure(OpType::GetOption(GetOption { keys }));
        let pairs = match get(keys.clone()).await {
            Err(error) if is_hidden(&error) => {
                let mut pairs = Vec::new();
                for key in keys {
                    match get(vec![key.clone()]).await {
                        Err(error) if is_hidden(&error) => hidden().push(key),
                        pair => pairs.extend(pair?),
                    }
                }
                pairs
            }
            pairs => pairs?,
        };
        self.find_marker(&pairs)?;
        Ok(pairs)
    }

    /// Applies [`BETTER_DEFAULTS`]. Failures are ignored, since a query that needs such a setting
    /// fails with an error that names it.
    pub(super) async fn improve_defaults(&self) {
        for (_, key, value) in
            BETTER_DEFAULTS.into_iter().filter(|it| self.has(it.0) && !self.joined)
        {
            self.set_unchecked(key.to_owned(), value.to_owned()).await.ok();
        }
    }

    /// Fails if a harmful setting is on. It runs with each action, since another client of the
    /// session may change a setting at any time.
    pub(super) async fn check_settings(&self, is_write: bool) -> Result<()> {
        let harmful = match self.has(Capabilities::has_harmful_settings) {
            true if is_write => [&HARMFUL[..], &HARMFUL_TO_WRITES].concat(),
            true => HARMFUL.to_vec(),
            false => Vec::new(),
        };
        let keys = harmful.iter().map(|(key, ..)| (*key).to_owned()).collect();
        let pairs = self.settings(keys).await?;
        let is_set = |key: &str, value: &str| {
            pairs
                .iter()
                .any(|pair| pair.key == key && pair.value().trim().eq_ignore_ascii_case(value))
        };
        let problems: Vec<String> = harmful
            .iter()
            .filter(|(key, value, _)| is_set(key, value))
            .map(|(key, value, effect)| format!("{key}={value} {effect}"))
            .collect();
        if problems.is_empty() {
            return Ok(());
        }
        let message = format!(
            "a session setting would change the answer: {}. Change it with `Session::set_config`",
            problems.join("; ")
        );
        Err(Error::new(ErrorKind::Setup, message))
    }
}
