//! `String`, `str` and `char`.

mod case;
mod class;
pub(crate) mod display;
mod pattern;
mod search;
mod slice;
mod trim;

pub(crate) use display::debug;

use crate::check::methods;
use crate::expr::Expr;
use crate::program::Call;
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
        "clear" as Mutates => |call| edit(call, "".into());
    }
}

fn is_ascii(text: &Expr) -> Expr {
    text.byte_count().equals(text.char_count())
}

/// The result of a method that only changes its receiver to `text`.
fn edit(call: &mut Call<'_>, text: Expr) -> Value {
    call.receiver = Some(Value::text(text));
    Value::unit()
}
