//! Rust's `Decimal` has a negative zero, which only `format!` shows and which no column holds.
//!
//! Its sign is tracked through expressions, but is lost once the value is stored in a column. If a
//! query formats such a value, it is translated again, with making a negative zero as a fault.

use super::decimal::zero;
use crate::expr::{Expr, Faults, IdMap, Kind};
use crate::program::{Context, NegativeZeros};
use crate::types::SqlType;

const UNHELD: &str = "a `Decimal` is a negative zero, which `format!` would show and no column holds: \
                      write `Decimal::ZERO - x` for `-x`, or a `round_dp_with_strategy` for `trunc` and `ceil`";

impl Context {
    /// Records that the operation gives a negative zero where `condition` holds.
    pub(crate) fn negative_zero_if(&mut self, condition: &Expr) -> Faults {
        self.negative_zeros.are_made |= condition.as_bool() != Some(false);
        match self.negative_zeros.are_faults {
            true => self.unheld(condition, UNHELD),
            false => Faults::default(),
        }
    }

    /// Unary minus, which sets the sign of a zero too.
    pub(crate) fn negated_decimal(&mut self, value: &Expr) -> Expr {
        let negated = match value.as_integer() {
            Some(0) => crate::sql!(negative(value) -> value.ty().clone()),
            _ => super::decimal::negate(value),
        };
        negated.with_faults(&self.negative_zero_if(&value.equals(zero())))
    }

    /// Whether a `Decimal` has its sign set.
    pub(crate) fn has_minus(&mut self, number: &Expr) -> Expr {
        Signs { seen: &mut self.negative_zeros, known: IdMap::default() }
            .of(number)
            .without_faults()
    }
}

/// Marks `result` as being a negative zero only where `operand` is one.
pub(super) fn passing_zero(result: Expr, operand: &Expr) -> Expr {
    match result.id() == operand.id() {
        true => result,
        false => result.signed_as(&operand.equals(zero()).select(operand, zero())),
    }
}

/// Marks `result` as having an unknown sign where it is zero.
pub(crate) fn of_unknown_sign(result: Expr) -> Expr {
    result.signed_as(&Expr::invalid("an unknown sign"))
}

struct Signs<'a> {
    seen: &'a mut NegativeZeros,
    known: IdMap<Expr>,
}

impl Signs<'_> {
    fn of(&mut self, number: &Expr) -> Expr {
        if matches!(number.kind(), Kind::Invalid(_)) {
            return self.missed();
        }
        number.below(zero()).or(number.equals(zero()).and(self.of_zero(number)))
    }

    /// Whether the sign is set, on the rows where the number is zero.
    fn of_zero(&mut self, number: &Expr) -> Expr {
        if let Some(known) = self.known.get(&number.id()) {
            return known.clone();
        }
        let sign = match (number.sign_source(), number.kind(), number.children()) {
            (Some(source), ..) => self.of(source),
            _ if !matches!(number.ty(), SqlType::Decimal(_)) => false.into(),
            (_, Kind::Literal(_), _) => false.into(),
            (_, Kind::Cast | Kind::TryCast, [inner]) => self.of_zero(inner),
            (_, Kind::Call(name), operands) => match (&**name, operands) {
                ("negative", [inner]) => self.of_zero(inner).not(),
                // If both operands are zero, the result has the sign of the second. Any other zero
                // result is positive.
                ("+" | "-", [_, second]) => second.equals(zero()).and(self.of_zero(second)),
                ("*" | "try_multiply" | "%" | "abs", _) => false.into(),
                _ => self.missed(),
            },
            _ => match number.arms() {
                Some((arms, otherwise)) => {
                    let arms = arms.map(|(when, then)| (when.clone(), self.of_zero(then)));
                    Expr::choose(arms.collect(), self.of_zero(otherwise))
                }
                None => self.missed(),
            },
        };
        self.known.insert(number.id(), sign.clone());
        sign
    }

    fn missed(&mut self) -> Expr {
        self.seen.are_missed = true;
        false.into()
    }
}
