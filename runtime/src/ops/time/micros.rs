//! Times and durations as exact numbers.

use chrono::NaiveTime;

use super::types::part;
use super::{DAY, SECOND, between};
use crate::Failure;
use crate::check::Described;
use crate::expr::{Expr, Fault};
use crate::program::Context;
use crate::types::{Datum, SqlType, Type};
use crate::value::Value;

/// A duration, or a time since 1970.
#[derive(Clone)]
pub(super) struct Micros {
    /// The microseconds rounded down, or NULL if they overflowed. It has all the faults.
    pub whole: Expr,
    /// The nanoseconds past them.
    pub nanos: Expr,
}

impl From<Expr> for Micros {
    fn from(whole: Expr) -> Self {
        Self { whole, nanos: 0.into() }
    }
}

impl Micros {
    /// A duration, a time of day, or a time, which for an instant is that in UTC.
    pub fn of(value: &Value) -> Self {
        let expr = part(value, 0).expr();
        let (whole, nanos) = expr.split_fraction().unwrap_or((expr, 0.into()));
        let whole = match whole.ty() {
            SqlType::Date => whole.days().times(DAY),
            SqlType::Timestamp | SqlType::TimestampNtz => whole.micros(),
            // A constant that no column holds and that cannot be split. Use a plain zero with its
            // fault, since a comparison would drop the fault from the original literal.
            _ if whole.is_above() => Expr::long(0).with_faults(whole.faults()),
            _ => whole,
        };
        Self { whole, nanos }
    }

    /// The time that a clock in the value's own zone shows.
    pub fn local(value: &Value) -> Self {
        match part(value, 1) {
            Value::Never => Self::of(value),
            offset => Self::of(value).plus(&offset.expr().times(SECOND).into()),
        }
    }

    /// Adds any number of `nanos` to `whole` microseconds, carrying the excess.
    pub fn carrying(whole: &Expr, nanos: &Expr) -> Self {
        let (least, greatest) = nanos.range();
        if 0 <= least && greatest < 1000 {
            return Self { whole: whole.with_faults(nanos.faults()), nanos: nanos.clone() };
        }
        Self { whole: sum(whole, &nanos.floor_quotient(1000)), nanos: nanos.modulo(1000) }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::carrying(&sum(&self.whole, &other.whole), &sum(&self.nanos, &other.nanos))
    }

    pub fn minus(&self, other: &Self) -> Self {
        let nanos = self.nanos.minus(&other.nanos);
        // If `other` is constant, fold the carry into it, so that a comparison can still be pushed
        // down.
        match other.whole.as_integer() {
            Some(_) => self.plus(&other.negated()),
            None => {
                let own = Self::carrying(&self.whole, &nanos);
                Self { whole: own.whole.minus(&other.whole), nanos: own.nanos }
            }
        }
    }

    pub fn negated(&self) -> Self {
        let borrow = self.nanos.equals(0).select(0, -1);
        Self {
            whole: borrow.minus(&self.whole),
            nanos: Expr::long(0).minus(&self.nanos).modulo(1000),
        }
    }

    /// What is left after whole periods of this many microseconds.
    pub fn modulo(&self, period: i64) -> Self {
        Self { whole: self.whole.modulo(period), nanos: self.nanos.clone() }
    }

    /// The nanoseconds past the whole second.
    pub fn subsecond(&self) -> Expr {
        sum(&self.whole.modulo(SECOND).times(1000), &self.nanos)
    }

    /// The microseconds rounded towards zero.
    pub fn truncated(&self) -> Expr {
        let rounds_up = self.whole.below(0).and(self.nanos.above(0));
        sum(&self.whole, &rounds_up.select(1, 0))
    }

    /// Whether the time is in chrono's range.
    pub fn is_time(&self) -> Expr {
        between(&self.whole, Expr::TIMES).is_true()
    }

    /// The value of type `ty`: a duration, a time of day or a timestamp.
    pub fn value(&self, context: &mut Context, ty: &Type) -> Value {
        if *ty == NaiveTime::ty() {
            return Value::from_fields(ty, vec![self.value(context, &Type::TimeDelta)]);
        }
        let whole = match ty {
            Type::TimeDelta => self.whole.cast(SqlType::Long),
            _ => self.whole.time_of_micros(&ty.stored()),
        };
        let expr = match (whole.as_integer(), self.nanos.as_integer()) {
            (_, Some(0)) => whole,
            (Some(micros), Some(nanos)) => {
                let exact = context.constant(&Datum::Nanoseconds(micros * 1000 + nanos), ty);
                exact.expr().with_faults(whole.faults())
            }
            _ => {
                let text = "a time or a duration has nanoseconds, and a column holds microseconds";
                let message = Fault::message(Failure::Value, [text.into(), context.location()]);
                // The fault is attached but not logged, so that a later operation that handles the
                // nanoseconds exactly can drop it.
                let loss = Fault::new(&context.path(), &self.nanos.above(0), &message);
                whole.with_fraction(&self.nanos, loss.into())
            }
        };
        Value::Scalar(ty.clone(), expr)
    }

    /// `Some` of [`Self::value`] where `valid` holds.
    pub fn some_if(&self, context: &mut Context, ty: &Type, valid: &Expr) -> Value {
        context.under(valid, |cx| self.value(cx, ty)).some_if(valid)
    }
}

/// The sum, without a term that is zero.
pub(super) fn sum(a: &Expr, b: &Expr) -> Expr {
    match (a.as_integer(), b.as_integer()) {
        (_, Some(0)) => a.with_faults(b.faults()),
        (Some(0), _) => b.with_faults(a.faults()),
        _ => a.plus(b),
    }
}
