//! Times and durations with nanoseconds. No column can store them, but an operation such as a
//! comparison can still use them exactly.
//!
//! Such a value lowers to its whole microseconds, with a fault where that loses precision. Its last
//! child keeps the nanoseconds and that fault, so that an exact operation can drop the fault.

use super::{Comparison, Expr, Faults, Kind, Literal};
use crate::types::{Digits, SqlType};

impl Expr {
    /// A [`Literal::Above`] that remembers its whole value in nanoseconds.
    pub fn exactly(self, nanos: i128) -> Expr {
        if !self.is_above() {
            return self;
        }
        let exact = Expr::integer(nanos, SqlType::decimal(Digits::MAX_PRECISION, 0));
        Self::new(self.kind().clone(), vec![exact.with_faults(self.faults())], self.ty().clone())
    }

    /// Attaches 0 to 999 extra `nanos` to a time or a duration. `loss` is the fault for the rows
    /// where they are not zero.
    pub fn with_fraction(&self, nanos: &Expr, loss: Faults) -> Expr {
        let whole = self.with_faults(nanos.faults());
        Self::new(Kind::Fraction, vec![whole, nanos.replace_faults(loss)], self.ty().clone())
    }

    /// The whole microseconds in the same type, and the nanoseconds past them, if there are any.
    pub fn split_fraction(&self) -> Option<(Expr, Expr)> {
        let (whole, nanos, holder) = match (self.kind(), self.children()) {
            (Kind::Fraction, [whole, nanos]) => (whole.clone(), nanos.without_faults(), nanos),
            (Kind::Literal(Literal::Above(floor)), [exact]) => {
                let nanos = exact.as_integer().filter(|nanos| nanos.div_euclid(1000) == *floor)?;
                let whole = Expr::integer(i64::try_from(*floor).ok()?.into(), self.ty().clone());
                (whole, Expr::long(nanos.rem_euclid(1000)), exact)
            }
            _ => return None,
        };
        let faults = self.faults().filter(|fault| !holder.faults().contains(fault));
        Some((whole.replace_faults(faults), nanos))
    }

    /// The exact comparison, if either side has nanoseconds.
    pub(super) fn compare_fractions(&self, comparison: Comparison, other: &Expr) -> Option<Expr> {
        let (left, right) = (self.split_fraction(), other.split_fraction());
        left.as_ref().or(right.as_ref())?;
        let (a, a_nanos) = left.unwrap_or_else(|| (self.clone(), 0.into()));
        let (b, b_nanos) = right.unwrap_or_else(|| (other.clone(), 0.into()));
        let (tie, strict) = (a_nanos.compare(comparison, &b_nanos), comparison.strict());
        Some(match (strict, tie.as_bool()) {
            (Comparison::Eq, _) => a.equals(b).and(tie),
            (Comparison::Lt, Some(true)) => a.at_most(b),
            (Comparison::Gt, Some(true)) => a.at_least(b),
            _ => a.compare(strict, &b).or(a.equals(&b).and(tie)),
        })
    }
}
