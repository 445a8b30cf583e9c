//! Searching a window's frame, whose rows have an order. Searching it from the end fills forward.

use super::{Extent, Rows};
use crate::check::methods;
use crate::expr::Expr;
use crate::ops::group::methods::IsPerRow;
use crate::ops::iter::{InFrame, Iter};
use crate::program::Context;
use crate::value::Value;

methods! {
    impl[T] Iter<T, InFrame> {
        "rev" => |_, rows| rows.rows().reversed().into();
        "next" as Searches => |call, rows| rows.rows().first(call);
        "next_back" as Searches => |call, rows| rows.rows().reversed().first(call);
        "last" as Aggregates => |call, rows| {
            let rows = rows.rows();
            let faults = rows.any_fault(call, &rows.faults);
            rows.reversed().first(call).with_faults(&faults)
        };
        "find" [F](Self, F) as Searches where IsPerRow<(Self, F)> => |call, rows, test| {
            rows.rows().filter(call, &test).first(call)
        };
        "find_map" [F](Self, F) as Searches where IsPerRow<(Self, F)> => |call, rows, change| {
            rows.rows().map(call, &change).present().first(call)
        };
    }
}

impl Rows {
    fn reversed(self) -> Self {
        Self { is_reversed: !self.is_reversed, ..self }
    }

    /// The first item that is kept. Rust stops there, or at a fault before it.
    fn first(&self, context: &mut Context) -> Value {
        let item = self.item.pack();
        let faults = self.faults.union(self.kept.faults()).union(&item.faults().under(&self.kept));
        let stop = Value::tuple([self.item.clone(), Value::text(faults.first_message())]).pack();
        let stop = stop.only_if(&self.kept.or(faults.occurs())).without_faults();
        // On such an engine the plan reverses the sort for a frame with no end, so first and last
        // change places.
        let is_walked_backwards = context.engine.subtracts_from_frames()
            && matches!(
                self.frame,
                Some(Extent::Rows(Some(_), None) | Extent::Range(Some(_), None))
            );
        let function = if self.is_reversed == is_walked_backwards { "first" } else { "last" };
        let call = Expr::call(function, [stop.clone(), true.into()], stop.ty().clone());
        let found = context.aggregates.add(call, false, self.frame);
        let is_found = found.is_not_null();
        let failed = is_found.and(found.field(1).is_not_null()).and(!faults.is_empty());
        let faults = context.record(&failed, &found.field(1));
        Value::unpack(&self.item.ty(), &found.field(0)).some_if(is_found).with_faults(&faults)
    }
}
