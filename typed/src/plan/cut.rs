//! Cutting a long run of maps and filters into pieces.
//!
//! Each filter in a run inlines the expressions and faults of all the maps before it, so the plan
//! would grow with the square of the number of steps. A cut stores the deep expressions as columns,
//! and later steps refer to those.

use colure_runtime::expr::{Expr, Fault, Faults, IdSet};
use colure_runtime::program::Context;

use super::Frame;
use crate::Result;

/// A frame is cut once an expression of its row is deeper than this.
const DEEP: usize = 100;
/// The minimum number of closures between two cuts. A single deep closure gains nothing from a cut.
const LONG: usize = 8;
/// Expressions up to this depth stay as they are, so that filters on them are still pushed down.
const SHALLOW: usize = 12;

impl Frame {
    pub(super) fn cut_if_deep(&mut self, context: &Context) -> Result<()> {
        let exprs = self.row.exprs();
        if exprs.iter().all(|expr| expr.depth() <= DEEP) || self.closures < LONG {
            return Ok(());
        }
        let carrier = Expr::from(true).with_faults(&self.pending);
        let all = || exprs.iter().chain([&carrier]);
        let is_deep = |expr: &Expr| expr.depth() > SHALLOW;
        let values = exprs.iter().filter(|expr| is_deep(expr)).map(Expr::without_faults);
        let messages = all().map(|expr| expr.faults().first_message()).filter(is_deep);
        let mut held: Vec<_> = values.chain(messages).collect();
        let mut seen = IdSet::default();
        held.retain(|expr| seen.insert(expr.id()));

        let columns = self.table(context)?.add_columns(&held)?;
        let column = |expr: &Expr| {
            let place = held.iter().position(|known| known.id() == expr.id())?;
            Some(columns[place].without_faults().out_of_reach())
        };
        let faults = |faults: &Faults| match column(&faults.first_message()) {
            Some(message) => Fault::new(&[], &message.is_not_null(), &message).into(),
            None => faults.clone(),
        };
        self.pending = faults(&self.pending);
        self.row = self.row.map_exprs(&mut |expr| {
            column(expr).unwrap_or_else(|| expr.clone()).replace_faults(faults(expr.faults()))
        });
        self.closures = 0;
        Ok(())
    }
}
