//! Holds a batch back while it has a Parquet file whose types the client has not checked.
//!
//! A stream gives Spark the schema in advance, and Spark then accepts most columns of the same
//! width: the decimal 1.25 would be read as the integer 125. Nor can the client look at a file
//! before Spark does. So a second source reads the same files as bytes, gives no rows, and fails the
//! batch unless each footer starts with a schema that the client has approved.

use std::collections::BTreeSet;

use colure_runtime::expr::Expr;
use colure_runtime::lower::{Lowerer, alias, function};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression, Relation};
use colure_runtime::sql;
use colure_runtime::types::{SqlField, SqlType};

use super::folder::ANY_AGE;
use super::streaming;
use crate::plan::relation;
use crate::read::files::{METADATA, metadata};
use crate::read::peek::tail_of_content;
use crate::storage::{Options, project, scan, view};
use crate::{Error, Result};

/// Spark must hold a file in memory to show its footer. The client checks a larger one itself.
pub(super) const LARGEST: u64 = 64 << 20;
const HELD_BACK: &str = "Colure holds this batch back, to check the columns of ";

/// What a stream may read from one folder.
#[derive(Clone, Default)]
pub(crate) struct Approved {
    /// The URLs of the files that the client has checked.
    pub(super) files: BTreeSet<String>,
    /// The schemas of some of them, as the bytes with which their footers start.
    pub(super) schemas: BTreeSet<Vec<u8>>,
}

impl Approved {
    /// What both approve.
    pub fn and(self, other: &Self) -> Self {
        Self { files: &self.files & &other.files, schemas: &self.schemas & &other.schemas }
    }

    pub fn has_more_than(&self, other: &Self) -> bool {
        !self.files.is_subset(&other.files)
    }

    /// A stream without rows or columns, which fails on a file at `path` that is not approved.
    pub(super) fn guard(&self, path: String, options: &Options) -> Result<Relation> {
        let options = options.clone().with_all([ANY_AGE, ("recursiveFileLookup", "true")]);
        let columns = [
            SqlField::new("path", SqlType::String),
            SqlField::new("modificationTime", SqlType::Timestamp),
            SqlField::new("length", SqlType::Long),
            SqlField::new("content", SqlType::Binary),
        ];
        let files = streaming(scan("binaryFile", vec![path], &options, &columns));

        let about = Expr::column(METADATA, metadata().ty);
        let (url, size) = (about.field(0), about.field(1));
        let lower = |expr: Expr| Lowerer::standalone(&expr);
        let raise =
            function("raise_error", vec![lower(Expr::concat([HELD_BACK.into(), url.clone()]))?]);
        let choose = |condition: Expression, then: bool, otherwise: Expression| {
            Ok::<_, Error>(function("if", vec![condition, lower(then.into())?, otherwise]))
        };

        // Spark lists a file as `file:///a`, and names it `file:/a` in this column. The empty name
        // is there because the list must have one.
        let names =
            self.files.iter().map(|url| url.replacen(":///", ":/", 1)).chain([String::new()]);
        let operands = [url].into_iter().chain(names.map(|name| name.as_str().into()));
        let is_checked = function("in", operands.map(lower).collect::<Result<_, _>>()?);
        // A condition on that column alone is applied to the listing, before any file is read.
        let if_small = choose(lower(size.at_most(LARGEST as i64))?, true, raise.clone())?;
        let unchecked = filter(files, choose(is_checked, false, if_small)?);
        let none = filter(unchecked, choose(lower(self.has_known_schema())?, false, raise)?);
        // Spark would drop this branch from a batch that has no new file for it, and Spark 3.5 then
        // reports no rows for any source. It never drops an observation.
        let metrics = vec![alias(function("count", vec![lower(1.into())?]), "rows")];
        let (input, name) = (Some(none.into()), view::fresh_name());
        let observed =
            RelType::CollectMetrics(proto::CollectMetrics { input, name, metrics }.into());
        Ok(project(relation(observed), Vec::new()))
    }

    fn has_known_schema(&self) -> Expr {
        let digits = sql!(hex(tail_of_content()) -> SqlType::String);
        Expr::any(self.schemas.iter().map(|schema| {
            let start = String::from_iter(schema.iter().map(|byte| format!("{byte:02X}")));
            sql!(startswith(&digits, start.as_str()) -> SqlType::Boolean)
        }))
    }
}

fn filter(input: Relation, condition: Expression) -> Relation {
    let filter = proto::Filter { input: Some(input.into()), condition: Some(condition) };
    relation(RelType::Filter(filter.into()))
}

/// Whether a [guard](Approved::guard) has ended the stream.
pub(crate) fn is_held_back(error: &Error) -> bool {
    error.to_string().contains(HELD_BACK)
}
