//! Sums across rows. They never wrap around, and overflow is judged by the final total.

use super::Rows;
use crate::expr::Expr;
use crate::ops::number::{decimal, integer};
use crate::program::Context;
use crate::types::{Digits, Int, SqlType, Type};
use crate::value::Value;
use crate::{dialect, sql};

/// The engines' sum of decimals has this many more digits than its addends.
const HEADROOM: u8 = 10;
/// Addends with at most this many digits leave `HEADROOM` digits free, with two to spare.
const SMALL_DIGITS: u32 = (Digits::MAX_PRECISION - HEADROOM - 2) as u32;

impl Rows {
    pub(super) fn sum(&self, context: &mut Context) -> Value {
        let (addend, ty) = (self.item.expr(), self.item.ty());
        let total = match ty {
            Type::Int(int) => {
                let (total, overflows) = self.integer_sum(context, &addend, int);
                total.with_faults(&context.panic_if(&overflows, "attempt to add with overflow"))
            }
            Type::TimeDelta => {
                let (total, overflows) = self.integer_sum(context, &addend, Int::I64);
                total.with_faults(
                    &context.unheld(
                        &overflows,
                        "a duration is past the microseconds that a column holds",
                    ),
                )
            }
            Type::Decimal(_) => self.decimal_sum(context, &addend),
            _ => self.double_sum(context, &addend.cast(SqlType::Double)).cast(addend.ty().clone()),
        };
        Value::Scalar(ty, total)
    }

    fn double_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        if self.slides(context) {
            return self.sliding_sum(context, addend);
        }
        self.aggregate(context, "sum", std::slice::from_ref(addend), SqlType::Double).or_else(-0.0)
    }

    /// The total, and whether it overflows the type `int`.
    fn integer_sum(&self, context: &mut Context, addend: &Expr, int: Int) -> (Expr, Expr) {
        let (least, greatest) = addend.range();
        // With addends of 32 bits, a 64-bit sum overflows only after billions of rows in one group,
        // so it needs no check.
        let (total, bounds) = if greatest.max(-least) <= 1 << 31 {
            let total = self.or_zero(self.aggregate(
                context,
                "sum",
                &[addend.cast(SqlType::Long)],
                SqlType::Long,
            ));
            (total.clone(), total.range())
        } else if self.frame.is_some() && context.engine.runs_windows_one_by_one() {
            let total = self.plain_sum(context, &addend.cast(SqlType::decimal(20, 0)));
            (total.try_cast(SqlType::Long), (i128::MIN, i128::MAX))
        } else {
            (self.long_sum(context, addend), (i128::MIN, i128::MAX))
        };
        integer::Computed { value: total, bounds }.narrowed(int)
    }

    pub(super) fn plain_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let ty = sum_type(decimal::digits(addend));
        self.or_zero(self.aggregate(context, "sum", std::slice::from_ref(addend), ty))
    }

    /// Replaces NULL, which is the engines' sum of no rows, with zero. That is skipped if there is
    /// always a row.
    pub(super) fn or_zero(&self, total: Expr) -> Expr {
        match self.is_filled && self.kept.as_bool() == Some(true) {
            true => total,
            false => total.or_else(Expr::zero(total.ty())),
        }
    }

    fn decimal_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let own = decimal::digits(addend);
        if own.precision + HEADROOM <= Digits::MAX_PRECISION {
            let is_keyed = self.is_filled && self.frame.is_none();
            let total = match is_keyed && dialect::decimal_sum_is_slow(context.engine, own) {
                true => self.split_decimal_sum(context, addend).cast(sum_type(own)),
                false => self.plain_sum(context, addend),
            };
            return decimal::held_by_rust(context, &total, "Addition overflowed");
        }
        let widest = Digits::with(Digits::MAX_PRECISION - own.scale, own.scale);
        let ty = SqlType::Decimal(widest);
        let (total, overflows) = if context.engine.decimal_sum_wraps() {
            // Detect a wrap by summing the large addends as doubles. The small ones would need
            // billions of rows to overflow. The exact sum already carries the addend's faults.
            let addend_only = addend.without_faults();
            let [low, high] =
                [-1, 1].map(|sign| Expr::decimal(sign * 10i128.pow(SMALL_DIGITS), own.scale));
            let is_large = addend_only.at_most(low).or(addend_only.at_least(high));
            let estimate = self.unchecked().keep(&is_large).aggregate(
                context,
                "sum",
                &[addend_only.cast(SqlType::Double)],
                SqlType::Double,
            );
            let limit = 0.999_999 * 10f64.powi(widest.whole().into());
            let overflows = sql!(abs(estimate) -> SqlType::Double).above(limit).is_true();
            (self.plain_sum(context, addend), overflows)
        } else {
            let total =
                self.aggregate(context, "try_sum", std::slice::from_ref(addend), ty.clone());
            let overflows = total.is_null().and(self.count(context).above(0));
            (self.or_zero(total), overflows)
        };
        let faults = context.unheld(&overflows, &format!("a sum has more digits than {ty} holds"));
        decimal::held_by_rust(context, &total.with_faults(&faults), "Addition overflowed")
    }
}

fn sum_type(addend: Digits) -> SqlType {
    SqlType::Decimal(Digits::with(addend.whole() + HEADROOM, addend.scale))
}
