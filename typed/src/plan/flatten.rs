//! Flattening: turns each element of a collection into a row.

use colure_runtime::expr::{Expr, Fault, Faults};
use colure_runtime::program::Context;
use colure_runtime::proto::expression::{Alias, ExprType};
use colure_runtime::types::{SqlType, Type};
use colure_runtime::value::{self, SortColumn, Value};
use colure_runtime::{dialect, lower};

use super::Frame;
use super::table::name_of;
use crate::Result;

impl Frame {
    /// Replaces the row by each element of `items`, a list, a set, a map or an `Option`.
    pub fn flatten(&mut self, context: &mut Context, items: &Value, ty: &Type) -> Result<()> {
        // A range must first become a list. So must a set or a map if the rows are sorted, since
        // the order of its elements then matters.
        let is_stored = matches!(items, Value::Scalar(..)) && self.order.is_empty();
        let items = &match is_stored || matches!(items, Value::Option(..)) {
            true => items.clone(),
            false => {
                let (list, faults) = context.for_each(|cx| cx.listed(items));
                list.with_faults(&faults)
            }
        };
        let Value::Scalar(_, collection) = items else {
            let (present, content) = items.option();
            self.filter(&present);
            self.row = content;
            return Ok(());
        };
        let array = match collection.ty() {
            SqlType::Map(..) => value::map_entries(collection),
            _ => value::bytes_as_array(collection),
        };
        let item = Expr::fresh_column(array.ty().element());
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        for fault in array.faults().iter() {
            match as_fault_of_item(fault, &array, &item).filter(|_| !self.pending.contains(fault)) {
                Some(moved) => own.push(moved),
                None => shared.push(fault.clone()),
            }
        }
        let own = Faults::from_iter(own);
        let shared = self.computed_ahead(context, Faults::from_iter(shared))?;
        // An empty array would drop the row and its fault, so a row with a fault gets one NULL
        // element.
        let stand_in = Expr::array([Expr::null(item.ty().clone())], item.ty().clone());
        self.explode(context, &shared.occurs().select(stand_in, &array), &item)?;
        self.pending = self.pending.union(&shared);
        self.row = Value::unpack(ty, &item).with_faults(&shared.union(&own));
        Ok(())
    }

    /// Computes the faults into a column before the explode, if testing for them walks a list.
    /// Otherwise that walk would be repeated for each element.
    fn computed_ahead(&mut self, context: &Context, faults: Faults) -> Result<Faults> {
        let first = faults.iter().next().map(|fault| fault.number);
        let Some(number) = first.filter(|_| faults.occurs().has_lambda()) else {
            return Ok(faults);
        };
        let message = self.table(context)?.add_columns(&[faults.first_message()])?.remove(0);
        self.pending = self.pending.filter(|fault| !faults.contains(fault));
        Ok(Fault { number, ..Fault::new(&[], &message.is_not_null(), &message) }.into())
    }

    fn explode(&mut self, context: &Context, array: &Expr, item: &Expr) -> Result<()> {
        let position = Expr::fresh_column(SqlType::Int);
        let (generator, columns) = match self.order.is_empty() {
            true => ("explode", vec![item]),
            false => ("posexplode", vec![&position, item]),
        };
        let name = columns.into_iter().map(|column| name_of(column).to_owned()).collect();
        // Break ties by the rows' contents, and then by a unique id, so that the elements of each
        // row stay together.
        if !self.order.is_empty() {
            let digests = self.row.digests(context.engine);
            let digests = self.table(context)?.add_columns(&digests)?;
            self.order
                .extend(digests.into_iter().map(|expr| SortColumn { expr, descending: false }));
        }
        let identity = (!self.order.is_empty())
            .then(|| Expr::call("monotonically_increasing_id", [], SqlType::Long));
        let identity = self.table(context)?.add_columns(identity.as_slice())?;
        let expr = Some(Box::new(lower::function(generator, vec![self.table.lower_one(array)?])));
        self.table.extend(vec![lower::expression(ExprType::Alias(Box::new(Alias {
            expr,
            name,
            metadata: None,
        })))]);
        let keys = identity.into_iter().flat_map(|identity| [identity, position.clone()]);
        self.order.extend(keys.map(|expr| SortColumn { expr, descending: false }));
        Ok(())
    }
}

/// Rewrites a fault of the form "some element of `array` is bad" as a test of `item` alone. Returns
/// `None` for any other fault.
fn as_fault_of_item(fault: &Fault, array: &Expr, item: &Expr) -> Option<Fault> {
    fault.message.as_literal()?;
    Some(Fault {
        condition: dialect::element_test(&fault.condition, array, item)?,
        ..fault.clone()
    })
}
