//! `from_str_radix`. The engines' `conv` fails or wraps on a large number, so digits are compared
//! as text.

use super::parse::integer_error;
use crate::expr::Expr;
use crate::ops::number::integer::ABOVE_I64;
use crate::ops::result::{ok_type, result};
use crate::program::Call;
use crate::sql;
use crate::types::{Int, SqlType, Type};
use crate::value::Value;

const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyz";

pub(super) fn parse(call: &mut Call<'_>, text: &Expr, radix: &Expr) -> Value {
    let Type::Int(int) = ok_type(&call.output) else {
        return Value::invalid("a radix for no integer");
    };
    let given = radix.as_integer().unwrap_or(0);
    let message =
        format!("from_ascii_radix: radix must lie in the range `[2, 36]` - found {given}");
    let panics = call.panic_if(&(!(2..=36).contains(&given)).into(), message.as_str());
    let radix = given.clamp(2, 36);

    let (sign, digits) = (if int.is_signed() { "[+-]" } else { r"\+" }, &DIGITS[..radix as usize]);
    let leading = text.first_match(&*format!(r"\A{sign}?[{digits}{}]+", digits.to_uppercase()), 0);
    let magnitude = sql!(ltrim("+-0", sql!(lower(&leading) -> SqlType::String)) -> SqlType::String);
    let at_most = |limit: i128| {
        let (limit, length) = (Expr::from(&*written(limit, radix)), magnitude.char_count());
        length
            .below(limit.char_count())
            .or(length.equals(limit.char_count()).and(magnitude.at_most(limit)))
    };
    let is_negative = text.first_chars(1).equals("-");
    let fits = Expr::choose(vec![(is_negative.clone(), at_most(-int.min()))], at_most(int.max()));
    let is_ok = Expr::all([leading.equals(text), text.equals("").not(), fits.clone()]);

    let is_held = at_most(i64::MAX.into());
    let held = is_held.select(Expr::concat(["0".into(), magnitude.clone()]), "0");
    let size = sql!(conv(held, radix as i32, 10) -> SqlType::String).try_cast(SqlType::Long);
    let arms = [(is_held.not(), i64::MIN.into()), (is_negative, Expr::from(0).minus(&size))];
    let unheld = call.unheld(&is_ok.and(is_held.not()).and(int == Int::U64), ABOVE_I64);
    let number = Value::int(int, Expr::case(arms, size).with_faults(&unheld));
    result(call, &is_ok, number, integer_error(text, &leading, &fits)).with_faults(&panics)
}

/// Writes `number` in `radix` without leading zeros, so zero is the empty string.
fn written(number: i128, radix: i128) -> String {
    let digit = (number % radix) as usize;
    match number {
        0 => String::new(),
        _ => written(number / radix, radix) + &DIGITS[digit..=digit],
    }
}
