//! Specs of whole pipelines, with the same pipeline over a `Vec` as the oracle.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use colure::{Engine, ErrorKind, Row, TypedDataset};
use colure_runtime::check::Capture;

use crate::block_on;
use crate::model::Model;

/// Runs a pipeline over slices of rows in Rust, and over Parquet files of them on both engines.
///
/// The first argument names an [`Expect`](crate::pipeline::Expect), as in
/// `pipeline!(Sorted, [a = rows, b = others], a.join(&b, …))`.
#[macro_export]
macro_rules! pipeline {
    ($expect:ident, [$($name:ident = $rows:expr),+], $($chain:tt)+) => {{
        $(let $name = $crate::pipeline::Input::new(&$rows);)+
        // Specs deliberately use spellings that Clippy would simplify.
        #[allow(clippy::all)]
        let expected = $crate::pipeline::outcome(|| {
            $(let $name = $name.model.clone();)+
            $($chain)+
        });
        for engine in $crate::oracle::engines() {
            $(let $name = $name.dataset(engine);)+
            let (query, expect) = (::colure::query!($($chain)+), $crate::pipeline::Expect::$expect);
            if let Some(problem) = $crate::pipeline::compare(&query, &expected, expect) {
                panic!("on {engine:?}, {}\n{problem}", stringify!($($chain)+));
            }
        }
    }};
}

/// What a pipeline must do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expect {
    /// Give Rust's rows, of which there are some, in any order.
    Rows,
    /// Give them in Rust's order.
    Sorted,
    /// Give no rows, as Rust does.
    Empty,
    /// Fail with Rust's panic, in `collect` and in `count`.
    Fails,
    /// Fail with Rust's panic in `collect`. `count` need not compute the failing value.
    FailsToCollect,
}

/// Rows in memory and in a file.
pub struct Input<T> {
    /// The rows.
    pub model: Model<T>,
    table: crate::Table,
}

impl<T: Row + Clone> Input<T> {
    /// Writes the file.
    pub fn new(rows: &[T]) -> Self {
        Self { model: Model(rows.to_vec()), table: crate::Table::of(rows) }
    }

    /// The file on an engine.
    pub fn dataset(&self, engine: Engine) -> TypedDataset<T> {
        block_on(self.table.read(&crate::session(engine)))
    }
}

/// The rows, or the message of the panic.
pub fn outcome<T>(pipeline: impl FnOnce() -> Model<T>) -> Result<Vec<T>, String> {
    catch_unwind(AssertUnwindSafe(pipeline)).map(|model| model.0).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default().to_owned()
    })
}

/// What is wrong with the dataset, if anything.
pub fn compare<T: Row + Capture + Debug>(
    dataset: &TypedDataset<T>,
    expected: &Result<Vec<T>, String>,
    expect: Expect,
) -> Option<String> {
    let actual = block_on(dataset.collect());
    let is_panic = |error: &colure::Error, message: &str| {
        error.kind() == ErrorKind::Panic && error.to_string().starts_with(message)
    };
    let agrees = match (expected, &actual, expect) {
        (Ok(expected), Ok(actual), Expect::Empty) => expected.is_empty() && actual.is_empty(),
        (Ok(expected), Ok(actual), Expect::Rows | Expect::Sorted) => {
            !expected.is_empty() && same_rows(expected, actual, expect == Expect::Sorted)
        }
        (Err(message), Err(error), Expect::FailsToCollect) => is_panic(error, message),
        (Err(message), Err(error), Expect::Fails) => {
            is_panic(error, message)
                && block_on(dataset.count()).is_err_and(|error| is_panic(&error, message))
        }
        _ => false,
    };
    (!agrees).then(|| {
        format!(
            "expected {expect:?}\n  Rust:   {:.900}\n  engine: {:.900}",
            format!("{expected:?}"),
            format!("{actual:?}")
        )
    })
}

/// Whether the rows are the same, by the comparison that `colure::testing` uses.
pub fn same_rows<T: Row + Capture>(expected: &[T], actual: &[T], in_order: bool) -> bool {
    let (ty, mut left) =
        (T::row_type(), actual.iter().map(T::datum).collect::<std::collections::VecDeque<_>>());
    let mut remove = |row: &T| {
        let (row, reach) = (row.datum(), if in_order { 1 } else { usize::MAX });
        let found =
            left.iter().take(reach).position(|other| colure::testing::same(&row, other, &ty, 0));
        found.and_then(|position| left.remove(position)).is_some()
    };
    expected.len() == actual.len() && expected.iter().all(&mut remove)
}
