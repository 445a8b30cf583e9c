//! Instants and their UTC dates, by arithmetic that no session's time zone enters.

use super::Expr;
use crate::sql;
use crate::types::SqlType;

impl Expr {
    /// The microseconds in a day.
    pub const DAY_MICROS: i128 = 86_400_000_000;

    /// A timestamp's microseconds since 1970.
    pub fn micros(&self) -> Expr {
        let micros = match (self.as_integer(), self.arguments_of("timestamp_micros")) {
            (Some(micros), _) => Expr::long(micros),
            (_, Some([micros])) => micros.clone(),
            _ => sql!(unix_micros(self) -> SqlType::Long),
        };
        micros.replace_faults(self.faults().clone())
    }

    /// A timestamp's date in UTC.
    pub fn utc_date(&self) -> Expr {
        let days = self.micros().floor_quotient(Self::DAY_MICROS as i64);
        sql!(date_from_unix_date(days.try_cast(SqlType::Int)) -> SqlType::Date)
    }

    /// The timestamp whose [`Self::utc_date`] this is.
    pub fn instant_of_date(&self) -> Option<Expr> {
        self.arguments_of("date_from_unix_date")?;
        let mut found = None;
        Expr::walk([self], |inner| {
            if let Some([instant]) = inner.arguments_of("unix_micros")
                && instant.utc_date().id() == self.id()
            {
                found = Some(instant.clone());
            }
        });
        found
    }
}
