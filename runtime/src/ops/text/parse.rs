//! `str::parse`. The engines' casts accept more than Rust does, so each text is matched first.

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use rust_decimal::Decimal;

use super::case::ascii_lowercase;
use crate::check::{ArgumentsAreFixed, grant, methods, requirement};
use crate::expr::Expr;
use crate::ops::number::integer::{ABOVE_I64, Integer};
use crate::ops::result::{ok_type, result};
use crate::program::{Call, Lower};
use crate::sql;
use crate::types::{Digits, Int, SqlType, Type};
use crate::value::Value;

requirement! {
    /// The result of a `FromStr` that is known.
    Parsed as IsParsed:
    "Colure cannot parse a text into `{Self}`",
    "its `FromStr` is Rust code, which the engine cannot run",
    "mark your `impl FromStr` with `#[colure::function]`, or `match` on the text",
    "for a time zone that depends on the row, look it up in a captured map of zones",
}

#[diagnostic::do_not_recommend]
impl<T: Parses, E> Parsed for Result<T, E> {
    const OWN: Option<Lower> = T::OWN;
}

/// A type whose `FromStr` is known.
pub trait Parses {
    /// A custom translation, or `None` to use the one in this module.
    const OWN: Option<Lower> = None;
}
grant!(Parses: @[T: Integer] T, f32, f64, bool, char, String, Decimal);
grant!(Parses: NaiveDate, NaiveDateTime, DateTime<Utc>);

methods! {
    impl[] String {
        "parse" where IsParsed<O> => |call, text| parse(call, &text);
    }
    impl[T: Integer] T {
        "from_str" => |call, text| parse(call, &text);
        "from_str_radix" where ArgumentsAreFixed => |call, text, radix| super::radix::parse(call, &text.expr(), &radix.expr());
    }
    impl[] f32 | f64 | bool | Decimal | NaiveDate | NaiveDateTime {
        "from_str" => |call, text| parse(call, &text);
    }
}

pub(crate) fn parse(call: &mut Call<'_>, value: &Value) -> Value {
    let (text, ty) = (value.expr(), ok_type(&call.output));
    let if_empty = |empty: &str, other: &str| text.equals("").select(empty, other);
    let (is_ok, parsed, error) = match &ty {
        Type::Int(int) => integer(call, &text, *int),
        Type::F32 | Type::F64 => {
            let error =
                if_empty("ParseFloatError { kind: Empty }", "ParseFloatError { kind: Invalid }");
            let number = float(value, ty.stored());
            (number.is_not_null(), number, error)
        }
        Type::Date | Type::NaiveTimestamp | Type::Timestamp => {
            return crate::ops::time::from_str(call, &text);
        }
        Type::Decimal(_) => decimal(call, &text),
        Type::Bool => (
            text.is_in(["true".into(), "false".into()]),
            text.equals("true"),
            "ParseBoolError".into(),
        ),
        Type::Char => {
            let error = if_empty(
                "ParseCharError { kind: EmptyString }",
                "ParseCharError { kind: TooManyChars }",
            );
            (text.char_count().equals(1), text.clone(), error)
        }
        _ => (true.into(), text.clone(), "".into()),
    };
    result(call, &is_ok, Value::Scalar(ty, parsed), error)
}

/// Whether it parses, the number, and the error.
fn integer(call: &mut Call<'_>, text: &Expr, int: Int) -> (Expr, Expr, Expr) {
    let start = if int.is_signed() { r"\A[+-]?[0-9]+" } else { r"\A\+?[0-9]+" };
    let read = |digits: &Expr| match int {
        Int::U64 => digits.try_cast(SqlType::decimal(20, 0)),
        _ => digits.try_cast(SqlType::Long),
    };
    let fits = |number: &Expr| {
        let limit = |limit| Expr::integer(limit, number.ty().clone());
        Expr::all([
            number.is_not_null(),
            number.at_least(limit(int.min())),
            number.at_most(limit(int.max())),
        ])
    };
    let digits = text.only_if(&text.has_match(&*format!(r"{start}\z")));
    let (is_ok, number) = (fits(&read(&digits)), digits.try_cast(SqlType::Long));
    let faults = call.unheld(&is_ok.and(number.is_null()).and(int == Int::U64), ABOVE_I64);

    let leading = text.first_match(start, 0);
    (is_ok, number.with_faults(&faults), integer_error(text, &leading, &fits(&read(&leading))))
}

/// The `ParseIntError` for an invalid text. Rust reports the first problem from the left, so it is
/// an overflow if the `leading` sign and digits do not fit, and otherwise an invalid digit.
pub(super) fn integer_error(text: &Expr, leading: &Expr, fits: &Expr) -> Expr {
    let kinds = [
        (text.equals(""), "Empty".into()),
        (leading.equals("").or(fits), "InvalidDigit".into()),
        (text.first_chars(1).equals("-"), "NegOverflow".into()),
    ];
    let kind = Expr::case(kinds, "PosOverflow".into());
    Expr::concat(["ParseIntError { kind: ".into(), kind, " }".into()])
}

/// The number, or NULL.
fn float(text: &Value, ty: SqlType) -> Expr {
    const NUMBER: &str = r"\A[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?\z";
    let word = ascii_lowercase(text);
    let named = |names: &[&str], value: f64| {
        (word.is_in(names.iter().map(|name| Expr::from(*name))), Expr::float(value, ty.clone()))
    };
    let arms = [
        (text.expr().has_match(NUMBER), text.expr().try_cast(ty.clone())),
        named(&["inf", "+inf", "infinity", "+infinity"], f64::INFINITY),
        named(&["-inf", "-infinity"], f64::NEG_INFINITY),
        named(&["nan", "+nan", "-nan"], f64::NAN),
    ];
    Expr::case(arms, Expr::null(ty))
}

/// Stands for a decimal that Rust holds and no column does.
const UNHELD: &str = "!";

fn decimal(call: &mut Call<'_>, text: &Expr) -> (Expr, Expr, Expr) {
    let arms = [
        (text.has_match(r"\A-?[0-9]{1,14}(?:\.[0-9]{1,14})?\z"), text.clone()),
        (is_decimal(text).not(), Expr::null(SqlType::String)),
    ];
    let plain = Expr::usually(arms, plain_decimal(text));
    let problem =
        "a parsed decimal has more than 20 digits before the point, 18 after it or 28 in all";
    let faults = call.unheld(&plain.equals(UNHELD), problem);
    let number = plain.try_cast(SqlType::Decimal(Digits::DEFAULT));
    (plain.is_not_null(), number.with_faults(&faults), "{…}".into())
}

fn is_decimal(text: &Expr) -> Expr {
    const NUMBER: &str = r"\A[+-]?(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)";

    // Only later versions of rust_decimal read an exponent.
    let exponent = if "1e0".parse::<Decimal>().is_ok() { r"(?:[eE]-?\+?[0-9]+)?" } else { "" };
    text.has_match(&*format!(r"{NUMBER}{exponent}\z"))
}

/// A text that [`is_decimal`] as digits around a point, or NULL if it is out of range.
fn plain_decimal(text: &Expr) -> Expr {
    // The digits that a `Decimal` always holds, and the greatest exponent that it reads.
    const KEPT: i32 = 28;

    let bundle = |parts: [Expr; 4]| Expr::structure(["a", "b", "c", "d"].into_iter().zip(parts));
    let parts = |bundle: &Expr| [0, 1, 2, 3].map(|at| bundle.field(at));
    // Each lambda computes the parts that the next one uses repeatedly. They are chained rather
    // than nested, because Sail plans nested lambdas slowly.
    let texts = Expr::array([text.clone()], SqlType::String);
    let cut = texts.transform(|text| {
        let plain = sql!(translate(text, "E_+", "e") -> SqlType::String);
        let exponent = Expr::concat([plain.clone(), "e0".into()]).first_match("e(-?[0-9]+)", 1);
        bundle([
            text.first_chars(1).equals("-").select("-0", "0"),
            plain.first_match(r"\A-?([0-9]*)", 1),
            plain.first_match(r"\.([0-9]*)", 1),
            exponent.try_cast(SqlType::Int),
        ])
    });
    let moved = cut.transform(|cut| {
        let [sign, whole, fraction, exponent] = parts(cut);
        let exponent = exponent.restricted((-KEPT).into(), KEPT.into());
        // The exponent moves the point along the digits.
        let zeros = Expr::from(&*"0".repeat(KEPT as usize));
        let digits = Expr::concat([zeros.clone(), whole.clone(), fraction.clone(), zeros]);
        let point = whole.char_count().plus(KEPT).plus(&exponent);
        let is_long = whole.char_count().plus(fraction.char_count()).above(KEPT);
        let is_rounded_first = exponent.equals(0).not().and(is_long);
        bundle([sign, digits, point.try_cast(SqlType::Int), is_rounded_first])
    });
    let halves = moved.transform(|moved| {
        let [sign, digits, point, is_rounded_first] = parts(moved);
        let before = sql!(ltrim("0", digits.first_chars(&point)) -> SqlType::String);
        let after = sql!(rtrim("0", digits.skip_chars(&point)) -> SqlType::String);
        bundle([sign, before, after, is_rounded_first])
    });
    let written = halves.transform(|halves| {
        let [sign, before, after, is_rounded_first] = parts(halves);
        let (places, scale) = (before.char_count(), after.char_count());
        let is_max_or_less =
            places.equals(KEPT + 1).and(before.at_most(&*Decimal::MAX.to_string()));
        let is_unheld = Expr::any([
            places.above(i32::from(Digits::DEFAULT.whole())),
            scale.above(i32::from(Digits::DEFAULT.scale)),
            places.plus(scale).above(KEPT),
            is_rounded_first,
        ]);
        let written = Expr::concat([sign, before, ".".into(), after, "0".into()]);
        is_unheld.select(UNHELD, written).only_if(&places.at_most(KEPT).or(is_max_or_less))
    });
    written.at(0)
}
