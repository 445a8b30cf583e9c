//! Integer arithmetic in 64 bits, which gives NULL where it has no answer.

use super::{Expr, Faults, Kind};
use crate::sql;
use crate::types::SqlType;

const LONG: std::ops::RangeInclusive<i128> = i64::MIN as i128..=i64::MAX as i128;

impl Expr {
    /// The sum, or NULL on overflow.
    pub fn plus(&self, other: impl Into<Expr>) -> Self {
        self.arithmetic("+", "try_add", &other.into(), |a, b| a + b)
    }

    /// The difference, or NULL on overflow.
    pub fn minus(&self, other: impl Into<Expr>) -> Self {
        self.arithmetic("-", "try_subtract", &other.into(), |a, b| a - b)
    }

    /// The product, or NULL on overflow.
    pub fn times(&self, other: impl Into<Expr>) -> Self {
        self.arithmetic("*", "try_multiply", &other.into(), |a, b| a * b)
    }

    /// The least and greatest result of `operation`, which is monotone in each operand.
    pub fn bounds(&self, other: &Expr, operation: fn(i128, i128) -> i128) -> (i128, i128) {
        let ((a, b), (c, d)) = (self.range(), other.range());
        let corners = [operation(a, c), operation(a, d), operation(b, c), operation(b, d)];
        corners.into_iter().fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
    }

    fn arithmetic(
        &self,
        plain: &str,
        checked: &str,
        other: &Expr,
        operation: fn(i128, i128) -> i128,
    ) -> Self {
        let (least, greatest) = self.bounds(other, operation);
        if self.as_integer().and(other.as_integer()).is_some() {
            return Self::long(least).with_faults(&Faults::of([self, other]));
        }
        let name = if LONG.contains(&least) && LONG.contains(&greatest) { plain } else { checked };
        let operands = [self.cast(SqlType::Long), other.cast(SqlType::Long)];
        Self::call(name, operands, SqlType::Long).within(least, greatest)
    }

    /// A 64-bit constant, or NULL if `value` does not fit.
    pub fn long(value: i128) -> Self {
        i64::try_from(value).map_or(Self::null(SqlType::Long), Self::from)
    }

    /// The quotient towards zero, or NULL for a zero divisor or on overflow.
    pub fn quotient(&self, divisor: impl Into<Expr>) -> Self {
        let divisor = divisor.into();
        if let (Some(a), Some(b)) = (self.as_integer(), divisor.as_integer()) {
            let quotient = a.checked_div(b).map_or(Self::null(SqlType::Long), Self::long);
            return quotient.with_faults(&Faults::of([self, &divisor]));
        }
        let (low, high) = self.range();
        let (least, greatest) = match divisor.range().0 {
            1.. => self.bounds(&divisor, |a, b| a / b),
            0 => (low.min(0), high.max(0)),
            _ => (low.min(-high), high.max(-low)),
        };
        let overflows = self.equals(i64::MIN).and(divisor.equals(-1));
        let divisor = divisor.unless(&divisor.equals(0).or(overflows));
        sql!(div(self.cast(SqlType::Long), divisor) -> SqlType::Long).within(least, greatest)
    }

    /// The remainder with the dividend's sign, or NULL for a zero divisor.
    pub fn remainder(&self, divisor: impl Into<Expr>) -> Self {
        let divisor = divisor.into();
        if let (Some(a), Some(b)) = (self.as_integer(), divisor.as_integer()) {
            let remainder = a.checked_rem(b).map_or(Self::null(SqlType::Long), Self::long);
            return remainder.with_faults(&Faults::of([self, &divisor]));
        }
        let ((low, high), (least, greatest)) = (self.range(), divisor.range());
        let limit = greatest.max(-least) - 1;
        let operands = [self.cast(SqlType::Long), divisor.unless(&divisor.equals(0))];
        Self::call("%", operands, SqlType::Long)
            .within(low.min(0).max(-limit), high.max(0).min(limit))
    }

    /// The remainder in `0..divisor`, for a positive constant `divisor`.
    pub fn modulo(&self, divisor: i64) -> Self {
        if let Some(value) = self.as_integer() {
            return Self::long(value.rem_euclid(divisor.into())).with_faults(self.faults());
        }
        if self.range().0 >= 0 {
            return self.remainder(divisor);
        }
        sql!(pmod(self.cast(SqlType::Long), divisor) -> SqlType::Long)
            .within(0, i128::from(divisor) - 1)
    }

    /// The quotient towards negative infinity, for a positive constant `divisor`.
    pub fn floor_quotient(&self, divisor: i64) -> Self {
        let (low, high) = self.range();
        let quotient = match low {
            0.. => self.quotient(divisor),
            _ => self.quotient(divisor).minus(self.remainder(divisor).below(0).select(1, 0)),
        };
        quotient.within(low.div_euclid(divisor.into()), high.div_euclid(divisor.into()))
    }

    /// The integer where it is within the bounds, and NULL elsewhere.
    pub fn restricted(&self, least: i128, greatest: i128) -> Self {
        let inside = self.at_least(Self::long(least)).and(self.at_most(Self::long(greatest)));
        self.only_if(&inside).within(least, greatest)
    }

    /// Whether the root gives NULL if any of its operands is NULL.
    pub(super) fn passes_null(&self) -> bool {
        const STRICT: [&str; 9] =
            ["+", "-", "*", "%", "div", "negative", "try_add", "try_subtract", "try_multiply"];
        match self.kind() {
            Kind::Call(name) => STRICT.contains(&&**name),
            other => matches!(other, Kind::Cast | Kind::TryCast),
        }
    }

    fn unless(&self, condition: &Expr) -> Self {
        condition.select(Self::null(SqlType::Long), self.cast(SqlType::Long))
    }
}
