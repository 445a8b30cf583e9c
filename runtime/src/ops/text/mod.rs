//! `String`, `str` and `char`.

mod case;
mod chars;
mod class;
pub(crate) mod display;
mod format;
pub(crate) mod parse;
mod pattern;
mod radix;
mod search;
mod slice;
mod split;
mod trim;

pub(crate) use chars::{any_char, kept_chars};
pub(crate) use display::debug;
pub use format::Debugged;
pub(crate) use split::first_piece;

use crate::check::methods;
use crate::expr::Expr;
use crate::ops::iter::{IsFed, IsSequence, Lazy};
use crate::program::Call;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

methods! {
    impl[] String {
        "+" [](Self, Self) => |_, a, b| Value::text(Expr::concat([a.expr(), b.expr()]));
        "as_str" | "as_ref" | "into_owned" => |_, text| text;
        "new" => |_| Value::text("");
        "with_capacity" => |_, capacity| Value::text("").with_faults(&capacity.faults());
        "is_empty" => |_, text| Value::bool(text.expr().equals(""));
        "len" => |_, text| Value::usize(text.expr().byte_count());
        "is_ascii" => |_, text| Value::bool(is_ascii(&text.expr()));
        "push" | "push_str" as Mutates => |call, text, added| edit(call, Expr::concat([text.expr(), added.expr()]));
        "extend" [U](Self, U) as Mutates where (IsSequence<U>, IsFed<(U, Self)>) => |call, text, more| {
            let added = call.listed(&more).expr().joined_by("");
            edit(call, Expr::concat([text.expr(), added]))
        };
        "retain" as Mutates => |call, text, test| {
            let kept = Lazy::of(&Value::list(Type::Char, text.expr().chars())).filter(test);
            let kept = call.listed(&kept.into()).expr().joined_by("");
            edit(call, kept)
        };
        "clear" as Mutates => |call| edit(call, "".into());
        "pop" as Mutates => |call, text| {
            let text = text.expr();
            edit(call, text.skip_last_chars(1));
            Value::Scalar(Type::Char, text.last_chars(1)).some_if(text.equals("").not())
        };
        "repeat" => |call, text, count| Value::text(repeat(call, &text.expr(), &count.expr()));
    }
}

/// The most that one call adds to a text. The engine holds a batch of them at once.
const MAX_BYTES: i32 = 1 << 20;

fn repeat(call: &mut Call<'_>, text: &Expr, count: &Expr) -> Expr {
    let bytes = text.byte_count().times(count);
    let faults = (call.panic_if(&bytes.is_null(), "capacity overflow"))
        .union(&call.unheld(&bytes.above(MAX_BYTES), "a repeated text is longer than 1 MiB"));
    // The engine may evaluate this on rows where Rust would not, and the count may be huge there.
    let is_wanted = Expr::all(call.path()).and(bytes.at_most(MAX_BYTES));
    let count = is_wanted.is_true().select(count.as_count(MAX_BYTES), 0);
    sql!(repeat(text, count) -> SqlType::String).with_faults(&faults)
}

fn is_ascii(text: &Expr) -> Expr {
    text.byte_count().equals(text.char_count())
}

/// The result of a method that only changes its receiver to `text`.
fn edit(call: &mut Call<'_>, text: Expr) -> Value {
    call.receiver = Some(Value::text(text));
    Value::unit()
}
