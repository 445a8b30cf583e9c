//! Fields whose text in a file has the format that `#[row(format = "…")]` states.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};

use super::format::write;
use super::parse::resolve;
use super::plain::Plain;
use super::scan::Scanner;
use crate::Capabilities;
use crate::check::grant;
use crate::expr::Expr;
use crate::program::Context;
use crate::types::Type;
use crate::value::Value;

/// A type that has just the parts that a format reads.
#[diagnostic::on_unimplemented(
    message = "this format does not fit a field of type `{Self}`",
    label = "a part of the value would be lost or made up",
    note = "a `NaiveDate` takes a date, a `NaiveTime` a time of day, a `NaiveDateTime` both, and a \
            `DateTime<Utc>` both with or without an offset; each may be in an `Option`"
)]
pub trait FitsFormat<const DATE: bool, const TIME: bool, const OFFSET: bool> {}

grant!(FitsFormat<true, false, false>: NaiveDate);
grant!(FitsFormat<false, true, false>: NaiveTime);
grant!(FitsFormat<true, true, false>: NaiveDateTime, DateTime<Utc>);
grant!(FitsFormat<true, true, true>: DateTime<Utc>);

#[diagnostic::do_not_recommend]
impl<T, const DATE: bool, const TIME: bool, const OFFSET: bool> FitsFormat<DATE, TIME, OFFSET>
    for Option<T>
where
    T: FitsFormat<DATE, TIME, OFFSET>,
{
}

/// The format of a field of type `T`.
pub const fn format_of<T, const DATE: bool, const TIME: bool, const OFFSET: bool>(
    format: &'static str,
) -> Option<&'static str>
where
    T: FitsFormat<DATE, TIME, OFFSET>,
{
    Some(format)
}

/// The column that stores what chrono's `parse_from_str` makes of the text, for a field of type
/// `ty`. It is NULL where the text is NULL, does not fit, or names a time that no column holds.
///
/// A `DateTime<Utc>` whose format has no offset is in UTC.
pub fn parse_stated(engine: Capabilities, text: &Expr, format: &str, ty: &Type) -> Expr {
    let (ty, context) = (time_type(ty), &mut Context::new(engine));
    let (bare, plain) = (text.without_faults(), Plain::of(format, false));
    let Some(time) = resolve(context, &bare, Scanner::default().format(format), plain, &ty, true)
    else {
        return Expr::invalid("a time format that the derive should have refused");
    };
    let column = time.pack();
    let is_held = column.faults().occurs().is_true().not();
    column.only_if(&is_held).replace_faults(text.faults().clone())
}

/// The text that chrono's `format` makes of the column of a field of type `ty`, or NULL for a NULL.
pub fn write_stated(column: &Expr, format: &str, ty: &Type) -> Expr {
    write(&Value::unpack(&time_type(ty), column), format).only_if(&column.is_not_null())
}

/// The date or the time inside a field's `Option`s and conversion.
fn time_type(field: &Type) -> Type {
    match field {
        Type::Option(inner) => time_type(inner),
        Type::Struct(shape) if field.conversion().is_some() => time_type(&shape.fields[0].ty),
        time => time.clone(),
    }
}
