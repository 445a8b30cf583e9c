//! Computes a wide sum by splitting each addend into limbs of a few bits, and summing each limb in
//! 64 bits. The engines do that more than twice as fast as a sum of decimals.

use super::Rows;
use crate::expr::Expr;
use crate::ops::number::bits::{low_bits, without_low_bits};
use crate::ops::number::decimal::{digits, exact_sum};
use crate::program::Context;
use crate::types::SqlType;

/// The width of a limb. It leaves room to sum 2^40 rows in 64 bits.
const LIMB_BITS: u32 = 22;
const LIMB_SUM_LIMIT: i128 = 1 << 62;
/// The maximum digits of an addend that is summed as a decimal. This leaves room to sum 10^12 rows
/// in 18 digits.
const FRACTION_DIGITS: u8 = 6;

impl Rows {
    /// The sum of integers, or NULL if it does not fit an `i64`.
    pub(super) fn long_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let mut sums = self.limb_sums(context, addend);
        for index in 1..sums.len() {
            sums[index] = sums[index].plus(without_low_bits(&sums[index - 1], LIMB_BITS));
            sums[index - 1] = low_bits(&sums[index - 1], LIMB_BITS);
        }
        // After the carries only the highest limb can be negative, so a step of this loop overflows
        // only if the total does.
        let total = sums.into_iter().rev().reduce(|high, low| high.times(1 << LIMB_BITS).plus(low));
        total.unwrap_or(0.into())
    }

    /// Sums the whole parts of decimals as limbs, and the rest as narrow decimals. It is for the
    /// types where [`crate::dialect::decimal_sum_is_slow`] holds.
    pub(super) fn split_decimal_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let own = digits(addend);
        let limit = 10i128.pow(own.whole().into());
        let whole = addend.cast(SqlType::Long).within(-limit, limit);
        // Splitting an addend is slow, so one that already fits in `FRACTION_DIGITS` digits is
        // summed with the fractions as it is.
        let small = 10i64.pow((FRACTION_DIGITS - own.scale).into());
        let is_large = whole.at_most(-small).or(whole.at_least(small)).or(own.scale == 0);
        let sums = self.keep(&is_large).limb_sums(context, &whole).into_iter().zip(0..);
        let terms = sums.map(|(sum, place)| {
            let sum = sum.cast(SqlType::decimal(19, 0));
            let unit = Expr::decimal(1 << (place * LIMB_BITS), 0);
            let ty = SqlType::decimal(20 + digits(&unit).precision, 0);
            if place == 0 { sum } else { Expr::call("*", [sum, unit], ty) }
        });
        let terms: Vec<_> = terms.collect();
        let whole_total = terms.into_iter().reduce(|a, b| exact_sum("+", &a, &b));
        let whole_total = whole_total.unwrap_or(0.into()).try_cast(SqlType::decimal(30, 0));
        if own.scale == 0 {
            return whole_total;
        }
        let fraction = exact_sum("-", addend, &whole.cast(addend.ty().clone()));
        let narrow = |part: &Expr| part.try_cast(SqlType::decimal(8, own.scale));
        let rest = is_large.select(narrow(&fraction), narrow(addend)).without_faults();
        exact_sum("+", &whole_total, &self.unchecked().plain_sum(context, &rest))
    }

    /// The sum of each limb of the addends, lowest limb first. Only the highest can be negative.
    fn limb_sums(&self, context: &mut Context, addend: &Expr) -> Vec<Expr> {
        let (mut rest, mut rows, mut sums) = (addend.clone(), self.clone(), Vec::new());
        loop {
            let (least, greatest) = rest.range();
            let is_last = greatest.max(-least) <= 1 << LIMB_BITS;
            let limb = if is_last { rest.cast(SqlType::Long) } else { low_bits(&rest, LIMB_BITS) };
            let sum = rows.aggregate(context, "sum", &[limb], SqlType::Long);
            sums.push(self.or_zero(sum).within(-LIMB_SUM_LIMIT, LIMB_SUM_LIMIT));
            if is_last {
                return sums;
            }
            (rest, rows) = (without_low_bits(&rest, LIMB_BITS).without_faults(), self.unchecked());
        }
    }
}
