//! The least and the greatest row.

mod digest;

use super::Rows;
use crate::expr::Expr;
use crate::ops::number::float;
use crate::program::Context;
use crate::types::{Int, SqlType, Type};
use crate::value::Value;

/// One end of an order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Least,
    Greatest,
}

impl End {
    fn function(self) -> &'static str {
        if self == Self::Least { "min" } else { "max" }
    }
}

impl Rows {
    /// `Iterator::min` and `max`, or for floats a `reduce` with `f64::min` and `max`.
    pub(super) fn extreme(&self, context: &mut Context, end: End) -> Value {
        match &self.item {
            Value::Scalar(ty @ (Type::F32 | Type::F64), float) => {
                let extreme = self.float_extreme(context, end, float);
                Value::Scalar(ty.clone(), extreme).some_if(self.count(context).above(0))
            }
            Value::Scalar(ty, scalar) if !matches!(scalar.ty(), SqlType::Array(_)) => {
                let (least, greatest) = scalar.range();
                let extreme = self.aggregate(
                    context,
                    end.function(),
                    std::slice::from_ref(scalar),
                    scalar.ty().clone(),
                );
                Value::Scalar(ty.clone(), extreme.within(least, greatest)).some_unless_null()
            }
            item => self.extreme_by_whole_key(context, end, item),
        }
    }

    /// The item with the least or the greatest `key`. Ties are broken by a hash of the item, so
    /// that the result is the same on every run.
    pub(super) fn extreme_by(&self, context: &mut Context, end: End, key: &Value) -> Value {
        let digests = self
            .item
            .digests(context.engine)
            .into_iter()
            .map(|digest| Value::int(Int::I64, digest));
        let key = Value::tuple(std::iter::once(key.clone()).chain(digests));
        self.extreme_by_whole_key(context, end, &key)
    }

    /// As [`Self::extreme_by`], for a key that only equal items share.
    fn extreme_by_whole_key(&self, context: &mut Context, end: End, key: &Value) -> Value {
        if self.slides(context) {
            return self.sliding_extreme_by(context, end, key);
        }
        // Wrap the item in a struct, to tell an item that is `None` from a group without items.
        let wrapped = Value::tuple([self.item.clone()]);
        let (packed, function) = (wrapped.pack(), format!("{}_by", end.function()));
        let found = self.aggregate(
            context,
            &function,
            &[packed.clone(), key.ordinal()],
            packed.ty().clone(),
        );
        Value::unpack(&self.item.ty(), &found.field(0)).some_if(found.is_not_null())
    }

    /// The minimum or maximum of floats, which is NaN only if every value is. Sail starts from the
    /// extreme finite value, and so never returns infinity as a minimum or its negation as a
    /// maximum. That infinity is therefore handled separately.
    fn float_extreme(&self, context: &mut Context, end: End, value: &Expr) -> Expr {
        let far = float::constant(
            if end == End::Least { f64::INFINITY } else { f64::NEG_INFINITY },
            value,
        );
        let numbers = self.keep(&value.is_nan().not());
        let near = numbers.keep(&value.equals(&far).not());
        let extreme = near.aggregate(
            context,
            end.function(),
            std::slice::from_ref(value),
            value.ty().clone(),
        );
        numbers
            .count(context)
            .equals(0)
            .select(float::constant(f64::NAN, value), extreme.or_else(far))
    }
}
