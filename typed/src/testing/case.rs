//! One closure, as Rust code and translated.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use arrow::array::RecordBatch;
use colure_runtime::Failure;
use colure_runtime::check::{Capture, Translation};
use colure_runtime::codec::decode_rows;
use colure_runtime::program::Program;
use colure_runtime::types::Type;

use super::{Agreement, CheckError, Verdict, same};
use crate::{Result, Row};

/// Makes a [`Case`](crate::testing::Case) of a closure whose parameter is annotated as `&Row`.
///
/// A closure that has no exact translation does not compile.
///
/// ```no_run
/// # use colure::prelude::*;
/// let halved = colure::testing::case!(|n: &i32| n / 2);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __case {
    (move $($closure:tt)*) => { $crate::__case!(@[move] $($closure)*) };
    (@[$($capture:tt)?] $($closure:tt)*) => {
        $crate::testing::Case::new(
            ::core::stringify!($($capture)? $($closure)*),
            $crate::Function::translate($crate::expr!($($closure)*)),
            $($capture)? $($closure)*
        )
    };
    ($($closure:tt)*) => { $crate::__case!(@[] $($closure)*) };
}

/// A closure over rows of type `T`, from [`case!`](super::case).
pub struct Case<T> {
    pub(super) source: &'static str,
    pub(super) program: Program,
    pub(super) ty: Type,
    pub(super) rust: Box<dyn Fn(&T) -> Verdict + Send + Sync>,
    pub(super) decode: fn(&RecordBatch) -> Result<Vec<Verdict>>,
    ulps: u64,
}

impl<T: Row + Debug> Case<T> {
    #[doc(hidden)]
    pub fn new<U: Row + Capture>(
        source: &'static str,
        (program, _): Translation<T, U>,
        closure: impl Fn(&T) -> U + Send + Sync + 'static,
    ) -> Self {
        let rust = Box::new(move |row: &T| quietly(&|| closure(row).datum()));
        Self { source, program, ty: U::row_type(), rust, decode: decode::<U>, ulps: 0 }
    }

    /// Lets floats differ by this many units in the last place, as those of `ln` or `powf` may by
    /// 2.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let logarithm = colure::testing::case!(|x: &f64| x.ln()).within_ulps(2);
    /// ```
    #[must_use]
    pub fn within_ulps(self, ulps: u64) -> Self {
        Self { ulps, ..self }
    }

    /// The closure's source.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// println!("{}", colure::testing::case!(|n: &i32| n + 1).source());
    /// ```
    pub fn source(&self) -> &'static str {
        self.source
    }

    pub(super) fn compare(
        &self,
        row: &T,
        engine: Verdict,
        agreement: &mut Agreement,
    ) -> Result<(), CheckError> {
        let rust = (self.rust)(row);
        match (&rust, &engine) {
            (Ok(expected), Ok(actual)) if same(expected, actual, &self.ty, self.ulps) => {
                agreement.values += 1
            }
            (_, Err((Failure::Value, reason))) => {
                agreement.unheld += 1;
                agreement.unheld_reasons.insert(reason.clone());
            }
            (Err((_, expected)), Err((Failure::Panic, actual)))
                if is_same_message(expected, actual) =>
            {
                agreement.panics += 1
            }
            _ => {
                let (row, rust, engine) =
                    (format!("{row:?}"), format!("{rust:?}"), format!("{engine:?}"));
                return Err(CheckError::Disagreement { closure: self.source, row, rust, engine });
            }
        }
        Ok(())
    }
}

impl<T> Debug for Case<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.source)
    }
}

/// Whether two panic messages agree. The engine's only has to be a prefix of Rust's, up to its
/// location or to the first `{…}`, which stands for a value that the engine cannot format.
fn is_same_message(rust: &str, engine: &str) -> bool {
    let engine = engine.rsplit_once(" at ").map_or(engine, |(message, _location)| message);
    rust.starts_with(engine.split("{…}").next().unwrap_or(engine))
}

fn decode<U: Row + Capture>(batch: &RecordBatch) -> Result<Vec<Verdict>> {
    let mut rows: Vec<(Option<(U,)>, Option<String>)> = Vec::new();
    decode_rows(batch, &mut rows)?;
    let verdict = |(value, message): (Option<(U,)>, Option<String>)| {
        let failure =
            message.as_deref().and_then(Failure::find).unwrap_or((Failure::Null, "no value"));
        value.map(|(value,)| value.datum()).ok_or_else(|| (failure.0, failure.1.to_owned()))
    };
    Ok(rows.into_iter().map(verdict).collect())
}

/// Runs the closure and catches its panic, without printing the panic's message.
fn quietly(run: &dyn Fn() -> colure_runtime::types::Datum) -> Verdict {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_EXPECTED.get() {
                previous(info);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    IS_EXPECTED.set(false);
    result.map_err(|payload| {
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        (Failure::Panic, message.unwrap_or_default().to_owned())
    })
}
