//! Runs what `colure-generator` writes.

mod closures;
mod holes;
mod library;
mod partitions;
mod patterns;
mod pipelines;
mod row;

use std::collections::BTreeMap;

use colure::{Engine, Session};

use crate::fresh_session;

/// What generated code refers to.
pub mod prelude {
    pub use std::cmp::{Ordering, Reverse};
    pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

    pub use colure::chrono_tz::Tz;
    pub use colure::prelude::*;
    pub use colure::regex::{Captures, NoExpand};
    pub use colure::testing::{Case, case};
    pub use colure::{Engine, Json, json};
    pub use rust_decimal::prelude::ToPrimitive;
    pub use uuid::Uuid;

    pub use super::library::*;
    pub use super::pipelines::{Pipeline, or_any};
    pub use super::row::{Shape, Status, Wide};
}

/// The results of the generated tests on one engine.
#[derive(Debug, Default)]
pub struct Report {
    /// How often each acceptable outcome occurred.
    pub counts: BTreeMap<String, usize>,
    /// Each disagreement with Rust, with the source code that caused it.
    pub problems: Vec<String>,
}

impl Report {
    fn count(&mut self, outcome: &str, times: usize) {
        *self.counts.entry(outcome.to_owned()).or_default() += times;
    }

    fn count_unheld(&mut self, message: &str) {
        let reason = message.rsplit_once(" at ").map_or(message, |(reason, _location)| reason);
        self.count(&format!("unheld in a closure or pipeline: {reason}"), 1);
    }
}

/// One query in this many runs on Spark with its default settings.
const COMPILED_SHARE: usize = 8;

/// A session with default settings, and one in which Spark interprets expressions. The second is
/// faster on a few rows, where compiling expressions to Java takes most of the time.
async fn sessions(engine: Engine) -> [Session; 2] {
    let interpreted = fresh_session(engine).await;
    if engine == Engine::Spark {
        for (key, value) in [("wholeStage", "false"), ("factoryMode", "NO_CODEGEN")] {
            let key = format!("spark.sql.codegen.{key}");
            interpreted.set_config(key, value).await.expect("a setting");
        }
    }
    [crate::session(engine), interpreted]
}
