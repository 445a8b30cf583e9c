//! Values as text that [`parse`](super::parse) reads back, whatever the session's zone.

use colure_runtime::expr::Expr;
pub use colure_runtime::ops::spelled::replaced;
use colure_runtime::sql;
use colure_runtime::types::{Digits, SqlType};

/// The text of a scalar value, or NULL for NULL.
pub fn text(value: &Expr) -> Expr {
    let cast = value.cast(SqlType::String);
    match value.ty() {
        // The default decimal type has 18 places, so trim the trailing zeros.
        SqlType::Decimal(Digits::DEFAULT) => replaced(&cast, r"(\.[0-9]*[1-9])0*\z|\.0*\z", "$1"),
        SqlType::TimestampNtz => sql!(replace(cast, " ", "T") -> SqlType::String),
        SqlType::Timestamp => Expr::concat([utc_clock(value), "Z".into()]),
        // Spark's Base64 has line breaks, which are removed.
        SqlType::Binary => replaced(&sql!(base64(value) -> SqlType::String), r"\s", ""),
        _ => cast,
    }
}

/// An instant's date and time in UTC, without an offset.
fn utc_clock(instant: &Expr) -> Expr {
    let micros = instant.micros().modulo(Expr::DAY_MICROS as i64);
    let digits = |unit: i64, count: i64, width: i32| {
        let number = micros.quotient(unit).remainder(count).cast(SqlType::String);
        sql!(lpad(number, width, "0") -> SqlType::String)
    };
    let fraction = Expr::concat([".".into(), digits(1, 1_000_000, 6)]);
    Expr::concat([
        instant.utc_date().cast(SqlType::String),
        "T".into(),
        digits(3_600_000_000, 24, 2),
        ":".into(),
        digits(60_000_000, 60, 2),
        ":".into(),
        digits(1_000_000, 60, 2),
        replaced(&fraction, r"\.?0*\z", ""),
    ])
}
