//! The placeholders of `format!`. After its value, each takes the fill, the flags, the width and
//! the precision. A width or a precision is a `usize`, or its digits as a text, which is empty for
//! none.

use rust_decimal::Decimal;

use super::display::{IsDisplayed, debug, display, quoted};
use crate::check::{grant, methods, requirement};
use crate::expr::{Expr, Faults};
use crate::ops::number::float_text;
use crate::ops::number::integer::Integer;
use crate::program::Context;
use crate::sql;
use crate::types::{Int, SqlType, Struct, Type};
use crate::value::Value;

requirement! {
    /// A type that the engine can write with a precision.
    Precise as IsPrecise:
    "Colure cannot write a value of type `{Self}` with a precision",
    "only numbers and text take one",
    "call `to_string()` on it first, or leave the precision out",
}
grant!(Precise: @[T: Integer] T, bool, String, char, Decimal, f32, f64);

requirement! {
    /// A type that the engine can write in another base.
    Based as IsBased:
    "Colure cannot write a value of type `{Self}` in another base",
    "only integers have an exact translation",
    "format an integer field of it",
}
grant!(Based: @[T: Integer] T);

requirement! {
    /// A type that the engine can write as Rust's `Debug` does.
    Debugged as IsDebugged:
    "Colure cannot write a value of type `{Self}` as `Debug` does",
    "its `Debug` may be hand-written",
    "use `Display`, format the fields, or `match` on the variants",
    "an enum without data can be written if it derives `Debug`",
}
grant!(Debugged: @[T: Integer] T, bool, String, chrono::NaiveDate, @[T: Debugged] Option<T>);

methods! {
    arguments = crate::ops::time::in_range;
    impl[T] T {
        "{:}" where IsDisplayed<T> => |call, value; spec| placeholder(call, &value, spec);
        "{:.}" where IsPrecise<T> => |call, value; spec| placeholder(call, &value, spec);
        "{:x}" where IsBased<T> => |call, value; spec| placeholder(call, &value, spec);
        "{:?}" where IsDebugged<T> => |call, value; spec| {
            let faults = call.unheld(&value.ty().is_unverified().into(), crate::value::UNVERIFIED);
            placeholder(call, &with_variant_names(value), spec).with_faults(&faults)
        };
        // A panic's message is never refused: a value that cannot be formatted exactly appears as
        // `{…}`.
        "{panic}" => |call, value; spec| placeholder(call, &value, spec);
    }
}

/// Rust panics on a greater width or precision.
const MAX_COUNT: i32 = u16::MAX as i32;

#[derive(Clone)]
struct Spec {
    fill: Expr,
    /// The alignment, `+`, `#`, `0` and the trait's letter, as far as they are given.
    flags: String,
    width: Option<Expr>,
    precision: Option<Expr>,
}

/// Marks a variant's name, which a derived `Debug` writes whatever the width.
const VARIANT: Type = Type::Transient("variant");

/// Replaces an enum by its variant's Rust name, which is what a derived `Debug` writes.
fn with_variant_names(value: Value) -> Value {
    match value {
        Value::Option(present, content) => with_variant_names(*content).some_if(present),
        Value::Enum(shape, tag, _) => {
            let arms = shape.variants.iter().map(|own| (tag.equals(own.tag), own.name.into()));
            Value::Scalar(VARIANT, Expr::case(arms, "".into()).with_faults(tag.faults()))
        }
        other => other,
    }
}

fn placeholder(context: &mut Context, value: &Value, spec: impl Iterator<Item = Value>) -> Value {
    let value = &context.settled(value.clone());
    let spec: Vec<_> = spec.map(|part| part.expr()).collect();
    let [fill, flags, width, precision] = &spec[..] else {
        return Value::invalid("a placeholder without its specification");
    };
    let [width, precision] = [width, precision].map(|count| {
        count.as_text().map_or(Some(count.clone()), |digits| digits.parse().ok().map(Expr::long))
    });
    let too_great = Expr::any(width.iter().chain(&precision).map(|count| count.above(MAX_COUNT)));
    let faults = context.panic_if(&too_great, "Formatting argument out of range");
    let flags = flags.as_text().unwrap_or_default().to_owned();
    let written = Spec { fill: fill.clone(), flags, width, precision }.write(context, value);
    Value::text(
        written.map_or("{…}".into(), |text| text.with_faults(&faults.union(&value.faults()))),
    )
}

impl Spec {
    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn write(&self, context: &mut Context, value: &Value) -> Option<Expr> {
        let is_based = self.flags.contains(['x', 'X', 'b', 'o']);
        Some(match value {
            Value::Scalar(Type::Int(int), number) if is_based => self.in_base(number, *int),
            _ if is_based => return None,
            Value::Scalar(Type::Int(_), number) if self.width.is_some() || self.has('+') => {
                self.pad_number(&number.below(0), "", &unsigned(&number.cast(SqlType::String)))
            }
            Value::Scalar(Type::F32 | Type::F64, number) if !self.has('?') => {
                let (is_negative, digits) =
                    float_text::fixed(context, number, self.precision.as_ref()?);
                let unsigned = Self { flags: self.flags.replace('+', ""), ..self.clone() };
                let [plain, signed] =
                    [&unsigned, self].map(|spec| spec.pad_number(&is_negative, "", &digits));
                number.is_nan().select(plain, signed)
            }
            Value::Scalar(Type::Decimal(_), number) => {
                self.decimal(context, number, self.precision.as_ref()?)
            }
            Value::Scalar(ty, name) if *ty == VARIANT => name.clone(),
            Value::Scalar(Type::String, text) if self.has('?') => quoted(text),
            Value::Option(present, content) => {
                let some = ["Some(".into(), self.write(context, content)?, ")".into()];
                present.select(Expr::concat(some), "None")
            }
            _ => {
                let text = if self.has('?') { debug(value) } else { display(value) }?;
                match (value.ty(), &self.precision) {
                    // Dates and a `char`'s case mappings ignore the width and the precision. An
                    // integer with a width was handled above.
                    (Type::Int(_) | Type::List(_) | Type::Date, _) => text,
                    (ty, _) if crate::ops::time::ignores_width(&ty) => text,
                    (ty, _) if matches!(ty.marker(), Some(Struct::UUID | Struct::JSON)) => text,
                    (_, Some(precision)) => self.pad(&text.first_chars(precision), '<'),
                    _ => self.pad(&text, '<'),
                }
            }
        })
    }

    fn pad(&self, text: &Expr, default: char) -> Expr {
        let Some(width) = &self.width else { return text.clone() };
        let missing = width.minus(text.char_count());
        let fill = |count: &Expr| repeated(&self.fill, count);
        match self.flags.chars().find(|flag| "<^>".contains(*flag)).unwrap_or(default) {
            '<' => Expr::concat([text.clone(), fill(&missing)]),
            '>' => Expr::concat([fill(&missing), text.clone()]),
            _ => Expr::concat([
                fill(&missing.quotient(2)),
                text.clone(),
                fill(&missing.plus(1).quotient(2)),
            ]),
        }
    }

    fn pad_number(&self, is_negative: &Expr, prefix: &str, digits: &Expr) -> Expr {
        let sign = is_negative.select("-", if self.has('+') { "+" } else { "" });
        let start = Expr::concat([sign, if self.has('#') { prefix } else { "" }.into()]);
        match self.width.as_ref().filter(|_| self.has('0')) {
            Some(width) => {
                let missing = width.minus(start.char_count()).minus(digits.char_count());
                Expr::concat([start, repeated(&"0".into(), &missing), digits.clone()])
            }
            None => self.pad(&Expr::concat([start, digits.clone()]), '>'),
        }
    }

    /// A negative number is written as its type's two's complement.
    fn in_base(&self, number: &Expr, int: Int) -> Expr {
        let bits = match int.bits() {
            64 => number.cast(SqlType::Long),
            narrow => number.modulo(1 << narrow).cast(SqlType::Long),
        };
        let hex = sql!(hex(&bits) -> SqlType::String);
        let (prefix, digits) = match self.flags.chars().last() {
            Some('X') => ("0x", hex),
            Some('x') => ("0x", sql!(lower(hex) -> SqlType::String)),
            Some('b') => ("0b", sql!(bin(&bits) -> SqlType::String)),
            _ => {
                // Sail's `conv` keeps a minus sign, so the top bit is written apart.
                let low = bits.below(0).select(bits.minus(i64::MIN), &bits);
                let low = sql!(conv(low.cast(SqlType::String), 10, 8) -> SqlType::String);
                let all = Expr::concat(["1".into(), sql!(lpad(&low, 21, "0") -> SqlType::String)]);
                ("0o", bits.below(0).select(all, low))
            }
        };
        self.pad_number(&false.into(), prefix, &digits)
    }

    /// Formats a decimal with a precision. Like rust_decimal, this truncates instead of rounding.
    fn decimal(&self, context: &mut Context, number: &Expr, precision: &Expr) -> Expr {
        // Unlike a plain cast, `try_cast` never writes an exponent.
        let text = number.try_cast(SqlType::String);
        let whole = text.first_match("[0-9]+", 0);
        let fraction =
            Expr::concat([text.first_match(r"\.([0-9]+)", 1), repeated(&"0".into(), precision)]);
        let point = precision.equals(0).select("", ".");
        let length = whole.char_count().plus(precision.as_count(28)).plus(1);
        let faults = match number.ty().digits().zip(precision.as_integer()) {
            Some((digits, places)) if i128::from(digits.whole()) + places < 32 => Faults::default(),
            // rust_decimal panics if the text overflows its buffer of 32 bytes.
            _ => context.panic_if(
                &length.above(32),
                "called `Result::unwrap()` on an `Err` value: CapacityError{…}",
            ),
        };
        let digits = Expr::concat([whole, point, fraction.first_chars(precision)]);
        self.pad_number(&context.has_minus(number), "", &digits).with_faults(&faults)
    }
}

fn unsigned(text: &Expr) -> Expr {
    sql!(ltrim("-", text) -> SqlType::String)
}

fn repeated(fill: &Expr, count: &Expr) -> Expr {
    sql!(repeat(fill, count.as_count(MAX_COUNT)) -> SqlType::String)
}
