//! Slicing a text by byte positions. The engines' functions count characters instead.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::search::pair;
use super::{edit, is_ascii};
use crate::check::{grant, methods, requirement};
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::SqlType;
use crate::value::Value;

requirement! {
    /// What a text can be indexed by.
    ByteRange as IsByteRange:
    "Colure cannot index a text by a value of type `{Self}`",
    "it translates the standard ranges only",
    "write `start..end`",
}
grant!(ByteRange: Range<usize>, RangeInclusive<usize>, RangeFrom<usize>, RangeTo<usize>, RangeToInclusive<usize>, RangeFull);

/// A position past this is outside any text whose hexadecimal form the engine can hold.
const MAX_POSITION: i32 = i32::MAX / 2 - 1;

methods! {
    impl[] String {
        "[]" [R](Self, R) where IsByteRange<R> => |call, text, range| {
            let slice = Slice::new(&text, range.limits());
            // Rust's message for an inclusive range differs from case to case, so it is left as
            // `{…}`.
            let message = match range.field("last") {
                Some(_) => "{…}: a range is outside its text, or inside a character".into(),
                None => slice.problem(),
            };
            Value::text(slice.or_panic(call, message))
        };
        "get" [R](Self, R) where IsByteRange<R> => |_, text, range| Slice::new(&text, range.limits()).checked();
        "is_char_boundary" => |_, text, position| Value::bool(is_boundary(&text.expr(), &position.expr()));
        "split_at" => |call, text, position| {
            let (before, after) = halves(&text, &position);
            let before = before.or_panic(call, before.problem());
            pair((before.clone(), after.content().with_faults(before.faults())))
        };
        "split_at_checked" => |_, text, position| {
            let (before, after) = halves(&text, &position);
            pair((before.content(), after.content())).some_if(before.is_valid())
        };
        "truncate" as Mutates => |call, text, length| {
            let (kept, is_short) = (halves(&text, &length).0, text.expr().byte_count().below(length.expr()));
            let faults = call.panic_if(&is_short.or(kept.is_valid()).not(), "assertion failed: self.is_char_boundary(new_len)");
            edit(call, is_short.select(text.expr(), kept.content()).with_faults(&faults))
        };
        "insert" | "insert_str" as Mutates => |call, text, position, added| {
            let (before, after) = halves(&text, &position);
            let faults = call.panic_if(&before.is_valid().not(), "assertion failed: self.is_char_boundary(idx)");
            edit(call, Expr::concat([before.content(), added.expr(), after.content()]).with_faults(&faults))
        };
    }
}

struct Slice {
    text: Expr,
    start: Expr,
    end: Option<Expr>,
}

fn halves(text: &Value, position: &Value) -> (Slice, Slice) {
    let position = Some(position.expr());
    (Slice::new(text, (None, position.clone())), Slice::new(text, (position, None)))
}

impl Slice {
    fn new(text: &Value, (start, end): (Option<Expr>, Option<Expr>)) -> Self {
        // The end of `..=i64::MAX` overflows to NULL, so use the greatest position instead.
        let may_overflow = |end: &Expr| end.arguments_of("try_add").is_some();
        let end = end.map(|end| if may_overflow(&end) { end.or_else(i64::MAX) } else { end });
        Self { text: text.expr(), start: start.unwrap_or(0.into()), end }
    }

    fn is_valid(&self) -> Expr {
        let end = self.end.iter().map(|end| is_boundary(&self.text, end).and(self.is_ordered(end)));
        Expr::all(end.chain([is_boundary(&self.text, &self.start)]))
    }

    fn is_ordered(&self, end: &Expr) -> Expr {
        if self.start.as_integer() == Some(0) { true.into() } else { self.start.at_most(end) }
    }

    /// The part of `text` at the slice's positions, where each byte is `scale` characters.
    fn cut(&self, text: &Expr, scale: i32) -> Expr {
        let position = |bytes: &Expr| match scale {
            1 => bytes.clone(),
            _ => bytes.as_count(MAX_POSITION).times(scale),
        };
        let head = self.end.as_ref().map_or(text.clone(), |end| text.first_chars(position(end)));
        head.skip_chars(position(&self.start))
    }

    /// The sliced text. Where the range is invalid it is garbage, but never invalid UTF-8.
    fn content(&self) -> Expr {
        if self.end.is_none() && self.start.as_integer() == Some(0) {
            return self.text.with_faults(self.start.faults());
        }
        let digits = self.cut(&hex(&self.text), 2).only_if(&self.is_valid());
        let decoded = sql!(unhex(digits) -> SqlType::Binary).try_cast(SqlType::String);
        is_ascii(&self.text).select(self.cut(&self.text, 1), decoded)
    }

    fn checked(&self) -> Value {
        Value::text(self.content()).some_if(self.is_valid())
    }

    fn or_panic(&self, context: &mut Context, message: Expr) -> Expr {
        self.content().with_faults(&context.panic_if(&self.is_valid().not(), message))
    }

    /// Rust's message, where the slice is not valid.
    fn problem(&self) -> Expr {
        let (start, length) = (&self.start, self.text.byte_count());
        let end = self.end.as_ref().unwrap_or(&length);
        let number = |position: &Expr| position.cast(SqlType::String);
        let about = |side: &str, position: &Expr, problem: &str| {
            Expr::concat([side.into(), " byte index ".into(), number(position), problem.into()])
        };
        let (outside, inside) = (" is out of bounds{…}", " is not a char boundary{…}");
        let reversed =
            ["begin > end (".into(), number(start), " > ".into(), number(end), "){…}".into()];
        let arms = [
            (start.above(&length), about("start", start, outside)),
            (end.above(&length), about("end", end, outside)),
            (self.is_ordered(end).not(), Expr::concat(reversed)),
            (is_boundary(&self.text, start).not(), about("start", start, inside)),
        ];
        Expr::case(arms, about("end", end, inside))
    }
}

fn hex(text: &Expr) -> Expr {
    sql!(hex(text.cast(SqlType::Binary)) -> SqlType::String)
}

fn is_boundary(text: &Expr, position: &Expr) -> Expr {
    if position.as_integer() == Some(0) {
        return Expr::from(true).with_faults(&text.faults().union(position.faults()));
    }
    let high_digit = hex(text).skip_chars(position.as_count(MAX_POSITION).times(2)).first_chars(1);
    let continues = high_digit.is_in(["8", "9", "A", "B"].map(Expr::from));
    position.at_most(text.byte_count()).and(is_ascii(text).or(continues.not()))
}
