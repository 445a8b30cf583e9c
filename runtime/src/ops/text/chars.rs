//! A text's characters and bytes, and the methods of `char`.

use std::char::{ToLowercase, ToUppercase};
use std::str::{Bytes, CharIndices, Chars};

use super::class::{Class, Property};
use crate::check::{describe, grant, methods};
use crate::expr::Expr;
use crate::ops::general::Converts;
use crate::ops::iter::{InOrder, Iter};
use crate::ops::number::cast::Casts;
use crate::ops::number::integer::Integer;
use crate::sql;
use crate::types::{Int, SqlType, Type};
use crate::value::{Value, bytes_as_array};

describe! {
    Chars<'_> as Iter<char, InOrder>;
    ToLowercase as Iter<char, InOrder>;
    ToUppercase as Iter<char, InOrder>;
    CharIndices<'_> as Iter<(usize, char), InOrder>;
    Bytes<'_> as Iter<u8, InOrder>;
}

grant!(Casts<_>: @[T: Integer] (char, T), (u8, char));
grant!(Converts<_>: (char, u32), (char, u64), (u8, char));

const RADIXES: &str = "to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive";

methods! {
    impl[] String {
        "chars" => |_, text| Value::list(Type::Char, text.expr().chars());
        "char_indices" => |_, text| char_indices(&text.expr());
        "as_bytes" | "into_bytes" => |_, text| Value::list(Type::Int(Int::U8), text.expr().cast(SqlType::Binary));
        "bytes" => |_, text| Value::list(Type::Int(Int::U8), bytes_as_array(&text.expr().cast(SqlType::Binary)));
    }
    impl[] Iter<char, InOrder> {
        "as_str" => |call, characters| Value::text(call.settled(characters).expr().joined_by(""));
    }
    impl[] char {
        "is_alphabetic" => |_, c| has(&c, Property::Alphabetic);
        "is_numeric" => |_, c| has(&c, Property::Numeric);
        "is_alphanumeric" => |_, c| has(&c, Property::Alphanumeric);
        "is_whitespace" => |_, c| has(&c, Property::Whitespace);
        "is_uppercase" => |_, c| has(&c, Property::Uppercase);
        "is_lowercase" => |_, c| has(&c, Property::Lowercase);
        "is_control" => |_, c| is(&c, |c| c.is_control());
        "to_lowercase" => |_, c| Value::list(Type::Char, sql!(lower(c.expr()) -> SqlType::String).chars());
        "to_uppercase" => |_, c| Value::list(Type::Char, sql!(upper(c.expr()) -> SqlType::String).chars());
        "len_utf8" => |_, c| Value::usize(c.expr().byte_count());
        "is_digit" => |call, c, radix| Value::bool(digit(call, &c, &radix.expr()).option().0);
        "to_digit" => |call, c, radix| digit(call, &c, &radix.expr());
        "from_digit" => |call, digit, radix| {
            let (digit, radix) = (digit.expr(), radix.expr());
            let faults = call.panic_if(&radix.above(36), "from_digit: radix is too high (maximum 36)");
            let written = Expr::from("0123456789abcdefghijklmnopqrstuvwxyz").skip_chars(&digit).first_chars(1);
            Value::Scalar(Type::Char, written).some_if(digit.below(radix)).with_faults(&faults)
        };
    }
    impl[] char | u8 {
        "is_ascii" => |_, c| is(&c, char::is_ascii);
        "is_ascii_alphabetic" => |_, c| is(&c, char::is_ascii_alphabetic);
        "is_ascii_alphanumeric" => |_, c| is(&c, char::is_ascii_alphanumeric);
        "is_ascii_control" => |_, c| is(&c, char::is_ascii_control);
        "is_ascii_digit" => |_, c| is(&c, char::is_ascii_digit);
        "is_ascii_graphic" => |_, c| is(&c, char::is_ascii_graphic);
        "is_ascii_hexdigit" => |_, c| is(&c, char::is_ascii_hexdigit);
        "is_ascii_lowercase" => |_, c| is(&c, char::is_ascii_lowercase);
        "is_ascii_punctuation" => |_, c| is(&c, char::is_ascii_punctuation);
        "is_ascii_uppercase" => |_, c| is(&c, char::is_ascii_uppercase);
        "is_ascii_whitespace" => |_, c| is(&c, char::is_ascii_whitespace);
    }
    impl[] u8 {
        "to_ascii_lowercase" => |call, byte| call.scalar(shifted(&byte, char::is_ascii_uppercase, 32));
        "to_ascii_uppercase" => |call, byte| call.scalar(shifted(&byte, char::is_ascii_lowercase, -32));
    }
}

/// Filters a text's `characters` with one `regexp_replace`, if `test` on the variable `character`
/// amounts to a character class.
pub(crate) fn kept_chars(characters: &Expr, character: &Expr, test: &Expr) -> Option<Expr> {
    let (text, class) = (characters.text_of_chars()?, Class::passing(test, character)?);
    let others = class.complement().regex() + "+";
    Some(sql!(regexp_replace(text, &*others, "") -> SqlType::String).chars())
}

/// Like [`kept_chars`], but only tests whether any character passes.
pub(crate) fn any_char(characters: &Expr, character: &Expr, test: &Expr) -> Option<Expr> {
    Some(characters.text_of_chars()?.has_match(&*Class::passing(test, character)?.regex()))
}

fn char_indices(text: &Expr) -> Value {
    let (character, index) = (Expr::variable(SqlType::String), Expr::variable(SqlType::Int));
    let offset = Value::usize(text.first_chars(&index).byte_count());
    let pair = Value::tuple([offset, Value::Scalar(Type::Char, character.clone())]);
    let ty = SqlType::array(pair.ty().stored());
    let lambda = Expr::lambda(&[&character, &index], pair.pack());
    Value::list(pair.ty(), sql!(transform(text.chars(), lambda) -> ty))
}

fn has(character: &Value, property: Property) -> Value {
    Value::bool(property.class().holds(&character.expr()))
}

/// Whether a `char` or a `u8` passes `test`, which must be false for everything above U+00FF.
fn is(value: &Value, test: impl Fn(&char) -> bool) -> Value {
    let (class, expr) = (Class::latin(test), value.expr());
    let within = |&(low, high): &(u32, u32)| {
        expr.at_least(i64::from(low)).and(expr.at_most(i64::from(high)))
    };
    Value::bool(match value.ty() {
        Type::Char => class.holds(&expr),
        _ => Expr::any(class.ranges().iter().map(within)),
    })
}

fn shifted(byte: &Value, test: fn(&char) -> bool, shift: i32) -> Expr {
    is(byte, test).expr().select(byte.expr().plus(shift), byte.expr())
}

fn digit(context: &mut crate::program::Context, character: &Value, radix: &Expr) -> Value {
    let faults = context.panic_if(&radix.below(2).or(radix.above(36)), RADIXES);
    let from = |first: char, value: i32| character.expr().code_point().minus(first as i32 - value);
    let arms = [
        (is(character, char::is_ascii_digit).expr(), from('0', 0)),
        (is(character, char::is_ascii_lowercase).expr(), from('a', 10)),
        (is(character, char::is_ascii_uppercase).expr(), from('A', 10)),
    ];
    let (value, is_digit) = match radix.as_integer() {
        Some(2..=10) => {
            let last = char::from(b'0' + radix.as_integer().unwrap_or(10) as u8 - 1);
            (from('0', 0), is(character, |c| ('0'..=last).contains(c)).expr())
        }
        _ => {
            let value = Expr::case(arms, 36.into());
            (value.clone(), value.below(radix))
        }
    };
    Value::int(Int::U32, value).some_if(is_digit).with_faults(&faults)
}
