//! Finding out which engine a server is, and whether Colure supports its version.

use std::sync::Arc;

use arrow::array::AsArray;
use colure_runtime::{Capabilities, Engine};
use futures::TryStreamExt;
use spark_connect_proto as proto;
use spark_connect_proto::analyze_plan_request::Analyze;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;
use spark_connect_proto::analyze_plan_response::Result as Analysis;
use spark_connect_proto::relation::RelType;

use super::Connection;
use super::calls::protocol_error;
use super::status::{is_transient, retry_delay};
use super::transport::{HEALTH_CHECK, within};
use crate::plan::relation;
use crate::{Error, ErrorKind, Result};

const OLDEST_SPARK: (u32, u32) = (3, 5);
const FIRST_UNKNOWN_SPARK: (u32, u32) = (5, 0);
const OLDEST_SAIL: (u32, u32) = (0, 7);

impl Connection {
    /// The engine's flags, and the Spark version that it reports.
    pub(super) async fn handshake(self: &Arc<Self>) -> Result<(Capabilities, String)> {
        if let Err(status) = self.transport.fetch_token().await {
            return Err(self.error(&status).await);
        }
        // Test the connection with a health check. A call in the session would have to create that,
        // which can take a healthy server longer than the connect timeout.
        let greeting = self.transport.unary::<()>(HEALTH_CHECK, &());
        match within(self.options.connect_timeout, greeting).await {
            // Give up on a network failure, unless it has a retry delay, as that of a starting
            // cluster does.
            Err(status) if is_transient(&status) && retry_delay(&status).is_none() => {
                return Err(self.unreachable(&status));
            }
            _ => {}
        }
        let Analysis::SparkVersion(answer) =
            self.analyze(Analyze::SparkVersion(Default::default())).await?
        else {
            return Err(protocol_error("no version"));
        };
        let refused = |why| Error::new(ErrorKind::Setup, format!("{} {why}", self.server()));
        let range = RelType::Range(proto::Range { end: 1, step: 1, ..Default::default() });
        let plan = self.explain(relation(range), ExplainMode::Extended).await?;
        let engine = identify(&plan).map_err(refused)?;
        let own_version = match engine {
            // Sail reports the version of the PySpark installed with it, so ask SQL for its own.
            Engine::Sail => self.sql_version().await?,
            _ => answer.version.clone(),
        };
        Ok((supported(engine, &own_version).map_err(refused)?, answer.version))
    }

    /// What SQL's `version()` gives.
    async fn sql_version(self: &Arc<Self>) -> Result<String> {
        let query = proto::Sql { query: "SELECT version()".into(), ..Default::default() };
        let batches: Vec<_> = self.batches(relation(RelType::Sql(query))).try_collect().await?;
        let texts = batches.iter().filter_map(|batch| batch.columns().first()?.as_string_opt());
        let version = texts.flat_map(arrow::array::StringArray::iter).flatten().next();
        version.map(Into::into).ok_or_else(|| protocol_error("no version"))
    }
}

/// Tells the engine from its plan for a trivial range, since other servers imitate Spark's version
/// and settings but not its plans. For Spark it matches the logical plan, which stays the same
/// where a vendor has replaced the physical operators.
fn identify(plan_of_range: &str) -> Result<Engine, String> {
    if plan_of_range.contains("RangeExec:") {
        Ok(Engine::Sail)
    } else if plan_of_range.contains("Range (0, 1, step=1") {
        Ok(Engine::Spark)
    } else {
        Err("is neither Apache Spark nor Sail, so Colure cannot know its answers to be exact"
            .into())
    }
}

fn supported(engine: Engine, version: &str) -> Result<Capabilities, String> {
    let (is_supported, range): (fn(_) -> bool, _) = match engine {
        Engine::Sail => (|it| it >= OLDEST_SAIL, "0.7 and later"),
        _ => (|it| (OLDEST_SPARK..FIRST_UNKNOWN_SPARK).contains(&it), "3.5 and 4"),
    };
    let release = release(version).filter(|release| is_supported(*release));
    release
        .map(|release| Capabilities::new(engine, release))
        .ok_or_else(|| format!("runs {engine:?} {version}, and Colure supports {engine:?} {range}"))
}

/// The major and minor version. Vendors append their own, as in `3.5.5-amzn-0`.
fn release(version: &str) -> Option<(u32, u32)> {
    let (major, rest) = version.trim().split_once('.')?;
    let minor = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::Engine::{Sail, Spark};
    use super::*;

    #[test]
    fn versions_are_read_as_vendors_write_them() {
        for (engine, version, release) in [
            (Spark, "3.5.5-amzn-0", Some((3, 5))),
            (Spark, "3.5.1.5.4.20240407.1", Some((3, 5))),
            (Spark, "4.0.0-databricks", Some((4, 0))),
            (Spark, "4.1-SNAPSHOT", Some((4, 1))),
            (Spark, "4.10.0+build 7", Some((4, 10))),
            (Spark, "3.4.4", None),
            (Spark, "5.0.0", None),
            (Spark, "", None),
            (Sail, "0.6.9", None),
            (Sail, "0.7.2", Some((0, 7))),
            (Sail, "1.0.0rc1", Some((1, 0))),
        ] {
            let expected = release.map(|release| Capabilities::new(engine, release));
            assert_eq!(supported(engine, version).ok(), expected, "{version}");
        }
    }
}
