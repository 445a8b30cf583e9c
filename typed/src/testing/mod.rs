//! Checks closures against the promise, on your own rows and your own engine.
//!
//! ```no_run
//! # use colure::prelude::*;
//! # #[derive(Row, Debug)]
//! # struct Sale { quantity: i32, price: f64 }
//! # async fn test(sales: TypedDataset<Sale>) -> Result<(), Box<dyn std::error::Error>> {
//! use colure::testing::{case, check};
//!
//! let total = case!(|s: &Sale| f64::from(s.quantity) * s.price);
//! let is_bulk = case!(|s: &Sale| s.quantity / 12 > 10);
//! check(&sales.take(10_000), &[total, is_bulk]).await?;
//! # Ok(())
//! # }
//! ```
//!
//! The reference is the closure built with overflow checks, as tests are by default.

mod case;
mod compare;

use std::collections::BTreeSet;
use std::fmt::Debug;

use arrow::array::RecordBatch;
use colure_runtime::Failure;
use colure_runtime::check::Capture;
use colure_runtime::codec::decode_rows;
use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::{Context, Outcome};
use colure_runtime::types::{Datum, Type};
use futures::TryStreamExt;

pub use case::Case;
#[doc(hidden)]
pub use compare::same;

#[doc(inline)]
pub use crate::__case as case;
use crate::plan::Frame;
use crate::{Error, ErrorKind, Result, Row, TypedDataset};

/// How a closure fared, where the engine kept the promise.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agreement {
    /// The rows on which both gave the same value.
    pub values: usize,
    /// The rows on which both failed with the same message.
    pub panics: usize,
    /// The rows on which the engine failed because no column holds a value that Rust computed.
    pub unheld: usize,
    /// The engine's messages for those rows.
    pub unheld_reasons: BTreeSet<String>,
}

/// Why a check did not pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The engine broke the promise.
    #[error("`{closure}` differs on {row}\n  Rust:   {rust}\n  engine: {engine}")]
    Disagreement {
        /// The closure's source.
        closure: &'static str,
        /// The first row on which it does.
        row: String,
        /// What Rust gives.
        rust: String,
        /// What the engine gives.
        engine: String,
    },
    /// The query did not run.
    #[error(transparent)]
    Query(#[from] Error),
}

/// What a closure gives for one row.
type Verdict = Result<Datum, (Failure, String)>;

/// Runs each closure on each row, in Rust and in the engine, and compares values and failures. A
/// closure that gives a `bool` is also run as a filter. All the rows are brought here, so pass a
/// sample.
///
/// It fails with [`CheckError::Disagreement`] on the first row where the two differ, and with
/// [`CheckError::Query`] if the query does not run.
///
/// ```no_run
/// # use colure::prelude::*;
/// # #[derive(Row, Debug)] struct Sale { units: i32 }
/// # async fn example(sales: TypedDataset<Sale>) -> Result<(), Box<dyn std::error::Error>> {
/// use colure::testing::{case, check};
///
/// check(&sales.take(1000), &[case!(|s: &Sale| 100 / s.units > 2)]).await?;
/// # Ok(()) }
/// ```
pub async fn check<T: Row + Debug>(
    rows: &TypedDataset<T>,
    cases: &[Case<T>],
) -> Result<Vec<Agreement>, CheckError> {
    let agreements = check_values(rows, cases).await?;
    for (case, agreement) in cases.iter().zip(&agreements).filter(|(case, _)| case.ty == Type::Bool)
    {
        check_filter(rows, case, agreement).await?;
    }
    Ok(agreements)
}

/// As [`check`] without the filters, in one query.
///
/// It fails as `check` does.
///
/// ```no_run
/// # use colure::prelude::*;
/// # #[derive(Row, Debug)] struct Sale { units: i32 }
/// # async fn example(sales: TypedDataset<Sale>) -> Result<(), Box<dyn std::error::Error>> {
/// use colure::testing::{case, check_values};
///
/// check_values(&sales.take(1000), &[case!(|s: &Sale| 100 / s.units > 2)]).await?;
/// # Ok(()) }
/// ```
pub async fn check_values<T: Row + Debug>(
    rows: &TypedDataset<T>,
    cases: &[Case<T>],
) -> Result<Vec<Agreement>, CheckError> {
    let probe = |frame: &mut Frame| {
        let columns = cases.iter().flat_map(|case| {
            let outcome = outcome(rows, case, frame);
            outcome_columns(outcome.value.pack(), &outcome.faults)
        });
        columns.collect()
    };
    let mut agreements = vec![Agreement::default(); cases.len()];
    for (rows, results) in fetch(rows, probe).await? {
        for (index, (case, agreement)) in cases.iter().zip(&mut agreements).enumerate() {
            let verdicts = (case.decode)(&columns(&results, 2 * index..2 * index + 2)?)?;
            rows.iter()
                .zip(verdicts)
                .try_for_each(|(row, verdict)| case.compare(row, verdict, agreement))?;
        }
    }
    Ok(agreements)
}

/// Runs the closure as a filter. The engine must keep each row that passes in Rust, and may keep
/// any other row only if that row fails.
async fn check_filter<T: Row + Debug>(
    rows: &TypedDataset<T>,
    case: &Case<T>,
    all: &Agreement,
) -> Result<(), CheckError> {
    let probe = |frame: &mut Frame| {
        let verdict = outcome(rows, case, frame);
        frame.pending = frame.pending.union(&verdict.faults);
        frame.filter(&verdict.value.expr());
        outcome_columns(true.into(), &std::mem::take(&mut frame.pending)).to_vec()
    };
    let mut kept = Agreement::default();
    for (rows, results) in fetch(rows, probe).await? {
        rows.iter()
            .zip((case.decode)(&results)?)
            .try_for_each(|(row, verdict)| case.compare(row, verdict, &mut kept))?;
    }
    let passing =
        rows.collect().await?.iter().filter(|row| (case.rust)(row) == Ok(true.datum())).count();
    if kept.values > passing || kept.values + all.unheld < passing {
        let (rust, engine) =
            (format!("keeps {passing} rows"), format!("keeps {} rows", kept.values));
        return Err(CheckError::Disagreement {
            closure: case.source,
            row: "all rows, as a filter".into(),
            rust,
            engine,
        });
    }
    Ok(())
}

/// Translates the closure in a context of its own, so that the other cases cannot affect it.
fn outcome<T: Row>(rows: &TypedDataset<T>, case: &Case<T>, frame: &Frame) -> Outcome {
    let run = |context: &mut Context| context.run(&case.program, vec![frame.row.clone()]);
    Context::translate(rows.session().capabilities(), run).0
}

/// Two columns: the value, wrapped in a struct that is NULL if the row fails, and the failure's
/// message. No fault is raised, so one failing row does not end the query.
fn outcome_columns(value: Expr, faults: &Faults) -> [Expr; 2] {
    let faults = faults.union(value.faults());
    let wrapped = Expr::structure([("_1", value)]).only_if(&faults.occurs().is_true().not());
    [wrapped.without_faults(), faults.first_message()]
}

/// Runs the query with the extra columns that `probe` gives. Each batch is returned as its decoded
/// rows and those columns.
async fn fetch<T: Row>(
    rows: &TypedDataset<T>,
    probe: impl Fn(&mut Frame) -> Vec<Expr>,
) -> Result<Vec<(Vec<T>, RecordBatch)>> {
    let width = T::row_type().columns().len();
    let run = || async {
        let relation = rows.translate(|context, mut frame| {
            let exprs = [frame.row.columns(), probe(&mut frame)].concat();
            let names: Vec<_> = (0..exprs.len()).map(|index| format!("c{index}")).collect();
            frame.into_columns(context, names.iter().map(String::as_str).zip(exprs).collect())
        })?;
        rows.session().batches(relation).try_collect::<Vec<_>>().await
    };
    let batches = rows.plan().run(run).await?;
    let split = |batch: &RecordBatch| {
        let mut rows = Vec::new();
        decode_rows(&columns(batch, 0..width)?, &mut rows)?;
        Ok((rows, columns(batch, width..batch.num_columns())?))
    };
    batches.iter().map(split).collect()
}

fn columns(batch: &RecordBatch, range: std::ops::Range<usize>) -> Result<RecordBatch> {
    batch
        .project(&range.collect::<Vec<_>>())
        .map_err(|error| Error::caused_by(ErrorKind::Internal, error))
}
