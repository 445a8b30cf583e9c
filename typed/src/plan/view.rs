//! Turns a frame into a relation for outside code, which may drop any column and add any filter.

use colure_runtime::Failure;
use colure_runtime::expr::{Expr, Fault};
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;

use super::Frame;
use crate::Result;

impl Frame {
    /// Builds a relation in which each column raises its own faults. If `raises_nulls` is false, an
    /// unexpected NULL is passed on instead, so the column can stay plain and filters on it can be
    /// pushed down.
    pub fn into_view(
        mut self,
        context: &Context,
        ty: &Type,
        raises_nulls: bool,
    ) -> Result<Relation> {
        let mut columns = self.named_columns(ty);
        for (field, (name, column)) in ty.columns().iter().zip(&mut columns) {
            // A decimal must fit its declared digits, so that the view can be read as `ty`. Cast
            // only if needed, since a cast stops pushdown.
            let is_declared = field.ty.contains(&|ty| matches!(ty, Type::Decimal(Some(_))));
            if is_declared && !field.ty.stored().holds(column.ty()) {
                *column = column.stored_as(&field.ty.stored(), name);
            }
            let faults =
                column.faults().filter(|fault| raises_nulls || !passes_null_on(column, fault));
            *column = column.replace_faults(faults);
        }
        let has_faults = columns.iter().any(|(_, column)| !column.faults().is_empty());
        if has_faults || !self.pending.is_empty() {
            let verdict = self.raise_pending(context)?;
            for (_, column) in &mut columns {
                *column = column.raising(&column.faults().under(&verdict));
            }
        }
        self.into_columns(context, columns)
    }

    /// Raises the pending faults in a generator, which no later projection removes and no optimiser
    /// moves below the steps so far. Returns a condition on the generator's column that is always
    /// true. An expression that uses it cannot be moved below the generator either.
    pub fn raise_pending(&mut self, context: &Context) -> Result<Expr> {
        let checked = Expr::from(1).raising(&std::mem::take(&mut self.pending));
        let verdict = self.table(context)?.generate(&checked)?.above(0);
        self.filter(&verdict);
        Ok(verdict)
    }
}

fn passes_null_on(column: &Expr, fault: &Fault) -> bool {
    let failure = fault.message.as_text().and_then(Failure::find);
    matches!(failure, Some((Failure::Null, _))) && fault.occurs().id() == column.is_null().id()
}
