//! Wide sums as several sums of 64 bits, which the engines add more than twice as fast as decimals.

use super::Rows;
use crate::expr::Expr;
use crate::ops::number::bits::{low_bits, without_low_bits};
use crate::ops::number::decimal::{digits, exact_sum};
use crate::program::Context;
use crate::types::SqlType;

/// A sum of limbs this wide holds 2^40 rows.
const LIMB_BITS: u32 = 22;
const LIMB_SUM_LIMIT: i128 = 1 << 62;
/// A sum of decimals this long holds 10^12 rows in 18 digits.
const FRACTION_DIGITS: u8 = 6;

impl Rows {
    /// The total of integers, or NULL if it is past 64 bits.
    pub(super) fn long_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let mut sums = self.limb_sums(context, addend);
        for index in 1..sums.len() {
            sums[index] = sums[index].plus(without_low_bits(&sums[index - 1], LIMB_BITS));
            sums[index - 1] = low_bits(&sums[index - 1], LIMB_BITS);
        }
        // After the carries only the highest limb has a sign, so a step overflows only if the total does.
        let total = sums.into_iter().rev().reduce(|high, low| high.times(1 << LIMB_BITS).plus(low));
        total.unwrap_or(0.into())
    }

    /// The total of decimals that [`crate::dialect::decimal_sum_is_slow`] names.
    pub(super) fn split_decimal_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let own = digits(addend);
        let limit = 10i128.pow(own.whole().into());
        let whole = addend.cast(SqlType::Long).within(-limit, limit);
        // Taking the whole part off is slow, and an addend with no more digits than a fraction needs none.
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

    /// The sum of each limb of the addends, from the lowest. Only the highest has a sign.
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
