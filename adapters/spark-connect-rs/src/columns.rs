//! Translates closures into single `Column` expressions. There is no later step to raise their
//! faults, so each expression raises its own.

use std::fmt;
use std::marker::PhantomData;

use colure::__private::check::{Ref, Token};
use colure::__private::expr::{Expr, Fault};
use colure::__private::lower::Lowerer;
use colure::__private::program::Context;
use colure::__private::types::SqlType;
use colure::__private::{Capabilities, dialect, pushdown};
use colure::interop::Binding;
use colure::{Result, Row, Translated};
use spark_connect_rs::column::Column;

use crate::wire::{self, Carried};

/// Turns closures over `T` into `Column`s, from [`Bridge::columns`](crate::Bridge::columns).
///
/// The columns are valid for the frame that this was made from, and for any other frame in which
/// the columns of `T` have the same types and nullability.
pub struct Columns<T> {
    engine: Capabilities,
    source: Binding,
    row: PhantomData<fn(&T)>,
}

impl<T: Row> Columns<T> {
    pub(crate) fn new(engine: Capabilities, source: Binding) -> Self {
        Self { engine, source, row: PhantomData }
    }

    /// The closure's result as a column. Wherever it is used, the query fails if the engine
    /// evaluates it on a row where the closure panics. In a filter, its comparisons are pushed
    /// down.
    ///
    /// It fails with [`Limit`](colure::ErrorKind::Limit) if the older protocol cannot hold the
    /// closure.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(bridge: Bridge, frame: DataFrame) -> Result<(), Box<dyn std::error::Error>> {
    /// let sale = bridge.columns::<Sale>(&frame).await?;
    /// let sold = frame.filter(sale.column(expr!(|s| s.units > 0))?);
    /// # Ok(())
    /// # }
    /// ```
    pub fn column<U: Row>(&self, closure: impl Translated<(Ref<T>,), U>) -> Result<Column> {
        let row = self.source.row(|field| &field.name);
        let program = Token::redeem(closure);
        let (outcome, _) =
            Context::translate(self.engine, |cx| cx.run(&program, vec![row.clone()]));
        let result = outcome.value.pack().with_faults(&outcome.faults);

        let exact = carry(&result.checked())?;
        let mut column = match self.engine.fails_on_lambdas_in_scans() && exact.has_lambda {
            true => wire::kept_out_of_scans(exact.expression),
            false => exact.expression,
        };
        if U::row_type().stored() == SqlType::Boolean && !U::row_type().is_nullable() {
            // A hint that is too deep to send is of no use to a scan either.
            let hints = self.hints(&result).filter_map(|hint| carry(&hint).ok());
            for hint in hints.filter(|hint| !hint.has_lambda).take(MAX_HINTS) {
                column = wire::function("and", vec![hint.expression, column]);
            }
        }
        Ok(column.into())
    }

    /// Extra conditions that the engine may push into a scan. Each is true wherever the predicate
    /// is true or fails, so adding them with `AND` changes no answer and hides no failure.
    fn hints(&self, predicate: &Expr) -> impl Iterator<Item = Expr> {
        predicate.conjuncts().into_iter().flat_map(move |conjunct| {
            // Leave out the faults that Rust reaches only after this conjunct was true, since the
            // hint keeps those rows anyway.
            let is_behind =
                |fault: &Fault| fault.path.iter().any(|step| step.id() == conjunct.id());
            let fails = predicate.faults().filter(|fault| !is_behind(fault)).occurs();
            let parts = pushdown::pushable(&conjunct.without_faults()).conjuncts();
            parts.into_iter().map(move |part| dialect::or_spoiled(self.engine, &part, &fails))
        })
    }
}

/// Each hint may repeat all the faults, so without a limit the expression would grow with the
/// square of the predicate's length.
const MAX_HINTS: usize = 16;

fn carry(expr: &Expr) -> Result<Carried> {
    wire::carry(&Lowerer::standalone(expr)?)
}

impl<T> Clone for Columns<T> {
    fn clone(&self) -> Self {
        Self { engine: self.engine, source: self.source.clone(), row: PhantomData }
    }
}

impl<T> fmt::Debug for Columns<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Columns<{}>", std::any::type_name::<T>())
    }
}
