//! Converts dates and times to and from counts since 1970, independently of the session's zone.

use super::{Expr, Kind};
use crate::sql;
use crate::types::SqlType;

impl Expr {
    /// The microseconds in a day.
    pub const DAY_MICROS: i128 = 86_400_000_000;
    /// chrono's first and last date, in days since 1970.
    pub const DATES: (i128, i128) = (-96_465_292, 95_026_236);
    /// chrono's first and last time, in microseconds since 1970.
    pub const TIMES: (i128, i128) =
        (Self::DATES.0 * Self::DAY_MICROS, (Self::DATES.1 + 1) * Self::DAY_MICROS - 1);

    /// The date that is this many days after 1970.
    pub fn date_of_days(&self) -> Expr {
        let date = match (self.as_literal(), self.arguments_of("unix_date")) {
            (Some(_), _) => self.time_literal(Self::DATES, SqlType::Date),
            (_, Some([date])) => date.clone(),
            _ => sql!(date_from_unix_date(self.try_cast(SqlType::Int)) -> SqlType::Date),
        };
        date.replace_faults(self.faults().clone())
    }

    /// A date's days since 1970.
    pub fn days(&self) -> Expr {
        let days = match (self.as_integer(), self.arguments_of("date_from_unix_date")) {
            (Some(days), _) => Expr::long(days),
            (_, Some([days])) => days.clone(),
            _ => sql!(unix_date(self) -> SqlType::Int),
        };
        days.replace_faults(self.faults().clone())
    }

    /// The timestamp of type `ty` that is this many microseconds after 1970.
    pub fn time_of_micros(&self, ty: &SqlType) -> Expr {
        let micros = self.cast(SqlType::Long);
        let time = match (micros.as_literal(), micros.time_counted()) {
            (Some(_), _) => micros.time_literal(Self::TIMES, ty.clone()),
            (_, Some(time)) if time.ty() == ty => time,
            _ if *ty == SqlType::Timestamp => sql!(timestamp_micros(micros) -> SqlType::Timestamp),
            _ => micros.naive_time(),
        };
        time.replace_faults(self.faults().clone())
    }

    /// Builds a timestamp without a zone from microseconds, as midnight plus an interval. Casting
    /// from an instant would apply the session's zone.
    fn naive_time(&self) -> Expr {
        let (micros, day) = (self.clamped(Self::TIMES), Self::DAY_MICROS as i64);
        let midnight = micros.floor_quotient(day).date_of_days().cast(SqlType::TimestampNtz);
        let factors = [micros.modulo(day).try_cast(SqlType::decimal(11, 0)), Expr::decimal(1, 6)];
        let seconds = Expr::call("*", factors, SqlType::decimal(18, 6));
        let elapsed = sql!(make_dt_interval(0, 0, 0, seconds) -> SqlType::Other("interval".into()));
        Expr::call("+", [midnight, elapsed], SqlType::TimestampNtz)
    }

    /// A timestamp's microseconds since 1970.
    pub fn micros(&self) -> Expr {
        let micros = match (self.as_integer(), self.arguments_of("timestamp_micros")) {
            (Some(micros), _) => Expr::long(micros),
            (_, Some([micros])) => micros.clone(),
            _ if *self.ty() != SqlType::TimestampNtz => sql!(unix_micros(self) -> SqlType::Long),
            _ => (self.preimage("+", &[SqlType::Long], Expr::naive_time))
                .unwrap_or_else(|| self.naive_micros()),
        };
        micros.replace_faults(self.faults().clone())
    }

    fn naive_micros(&self) -> Expr {
        let time = self.clamped(Self::TIMES);
        let part =
            |name, greatest| Expr::call(name, [time.clone()], SqlType::Int).within(0, greatest);
        let days = time.cast(SqlType::Date).days().within(Self::DATES.0, Self::DATES.1);
        let minutes = days.times(24).plus(part("hour", 23)).times(60).plus(part("minute", 59));
        let seconds = sql!(date_part("SECOND", &time) -> SqlType::decimal(8, 6));
        let micros =
            Expr::call("*", [seconds, Expr::decimal(1_000_000, 0)], SqlType::decimal(16, 6));
        minutes.times(60_000_000).plus(micros.cast(SqlType::Long).within(0, 59_999_999))
    }

    /// The date or the timestamp whose [`Self::days`] or [`Self::micros`] this is.
    pub fn time_counted(&self) -> Option<Expr> {
        match self.arguments_of("unix_micros").or(self.arguments_of("unix_date")) {
            Some([time]) => Some(time.clone()),
            _ => self.preimage("+", &[SqlType::TimestampNtz], Expr::naive_micros),
        }
    }

    /// A timestamp's date, which for an instant is that in UTC.
    pub fn utc_date(&self) -> Expr {
        self.micros().date_of_micros()
    }

    /// The date on which this count of microseconds since 1970 falls.
    pub fn date_of_micros(&self) -> Expr {
        match self.time_counted().filter(|time| *time.ty() == SqlType::TimestampNtz) {
            Some(time) => {
                time.clamped(Self::TIMES).cast(SqlType::Date).replace_faults(self.faults().clone())
            }
            None => self.floor_quotient(Self::DAY_MICROS as i64).date_of_days(),
        }
    }

    /// The microseconds whose [`Self::date_of_micros`] this is.
    pub fn micros_of_date(&self) -> Option<Expr> {
        match (self.kind(), self.children()) {
            (Kind::Cast, [time]) if *time.ty() == SqlType::TimestampNtz => {
                Some(time.unclamped().micros()).filter(|_| *self.ty() == SqlType::Date)
            }
            _ => self.preimage("date_from_unix_date", &[SqlType::Long], Expr::date_of_micros),
        }
    }

    /// The value, or the nearer limit. Sail's calendar functions raise beyond chrono's range.
    pub fn clamped(&self, (least, greatest): (i128, i128)) -> Expr {
        let limit = |value| Expr::integer(value, self.ty().clone());
        let raised = sql!(greatest(self, limit(least)) -> self.ty().clone());
        sql!(least(raised, limit(greatest)) -> self.ty().clone()).within(least, greatest)
    }

    /// A date or a timestamp without the [`Self::clamped`] that keeps it in chrono's range.
    pub fn unclamped(&self) -> Expr {
        self.preimage("least", &[self.ty().clone()], |inner| inner.clamped(self.chrono_range()))
            .unwrap_or_else(|| self.clone())
    }

    fn chrono_range(&self) -> (i128, i128) {
        if *self.ty() == SqlType::Date { Self::DATES } else { Self::TIMES }
    }

    /// Whether a date or a timestamp is outside chrono's range, as only a stored one can be.
    pub fn is_beyond_chrono(&self) -> Expr {
        if self.is_computed_time() {
            return false.into();
        }
        let (least, greatest) = self.chrono_range();
        let limit = |value| Expr::integer(value, self.ty().clone());
        self.below(limit(least)).or(self.above(limit(greatest)))
    }

    /// The date or the timestamp whose [`Self::is_beyond_chrono`] this is.
    pub fn tested_for_range(&self) -> Option<&Expr> {
        let time = self.children().first()?.children().first()?;
        let is_time =
            matches!(time.ty(), SqlType::Date | SqlType::Timestamp | SqlType::TimestampNtz);
        (is_time && time.is_beyond_chrono().id() == self.id()).then_some(time)
    }

    /// Whether it is a constant or the result of an operation, which has checked its range.
    fn is_computed_time(&self) -> bool {
        match (self.kind(), self.children()) {
            (Kind::Literal(_) | Kind::Fraction, _) => true,
            (Kind::Call(name), _) => {
                matches!(&**name, "date_from_unix_date" | "timestamp_micros" | "add_months" | "+")
            }
            (Kind::Cast | Kind::TryCast, [from]) => {
                *from.ty() == SqlType::String || self.micros_of_date().is_some()
            }
            (Kind::Case, _) => self.results().all(Expr::is_computed_time),
            _ => false,
        }
    }

    /// Inverts `build`: finds the subexpression `x`, of one of `types`, for which `build(x)` is
    /// this expression. `root` is the function that `build` calls outermost.
    pub fn preimage(
        &self,
        root: &str,
        types: &[SqlType],
        build: impl Fn(&Expr) -> Expr,
    ) -> Option<Expr> {
        const DEEPEST_OPERAND: usize = 14;
        self.arguments_of(root)?;
        let mut level = vec![self];
        for _ in 0..DEEPEST_OPERAND {
            // The operand lies on the longest path, since all the rest is built from it.
            let depth = level.first()?.depth() - 1;
            level = level.iter().flat_map(|expr| expr.children()).collect();
            level.retain(|inner| inner.depth() == depth && inner.as_literal().is_none());
            level.sort_by_key(|inner| inner.id());
            level.dedup_by_key(|inner| inner.id());
            let mut candidates = level.iter().filter(|inner| types.contains(inner.ty()));
            if let Some(found) = candidates.find(|inner| build(inner).id() == self.id()) {
                return Some(found.replace_faults(self.faults().clone()));
            }
        }
        None
    }

    /// The literal for a constant count, or NULL if the count is out of range. Such a count is
    /// garbage anyway, and Sail may reject it as a literal.
    fn time_literal(&self, (least, greatest): (i128, i128), ty: SqlType) -> Expr {
        match self.as_integer().filter(|count| (least..=greatest).contains(count)) {
            Some(count) => Expr::integer(count, ty),
            None => Expr::null(ty),
        }
    }
}
