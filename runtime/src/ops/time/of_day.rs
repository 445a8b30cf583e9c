//! A `NaiveTime` in a column. It is text there, since few engines and formats have such a type.

use chrono::NaiveTime;

use super::clock::since_midnight;
use super::format::write;
use super::micros::sum;
use crate::check::Described;
use crate::expr::Expr;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// The text that is read as a time of day. The seconds may be left out.
pub(crate) const SHAPE: &str =
    r"\A(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,6}0{0,3})?)?\z";

/// The `Display` text, whose order is that of the times.
pub(crate) fn pack(time: &Value) -> Expr {
    write(time, "%T%.f").with_faults(&time.faults())
}

/// The time in a text of the right [`SHAPE`].
pub(crate) fn unpack(text: &Expr) -> Value {
    let piece = |start: i32, length: i32| sql!(substring(text, start, length) -> SqlType::String);
    let digits = |text: Expr, length: i32| {
        sql!(rpad(text, length, "0") -> SqlType::String).try_cast(SqlType::Int)
    };
    let [hour, minute, second] = [1, 4, 7].map(|start| digits(piece(start, 2), 2));
    let micros = match text.as_literal() {
        Some(crate::expr::Literal::Null) => text.cast(SqlType::Long),
        _ => sum(&since_midnight([&hour, &minute, &second]).0, &digits(piece(10, 6), 6)),
    };
    Value::from_fields(&NaiveTime::ty(), vec![Value::Scalar(Type::TimeDelta, micros)])
}
