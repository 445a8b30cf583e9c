//! `String`, `str` and `char`.

mod display;

use crate::check::methods;
use crate::expr::Expr;
use crate::value::Value;

methods! {
    impl[] String {
        "+" [](Self, Self) => |_, a, b| Value::text(Expr::concat([a.expr(), b.expr()]));
        "as_str" | "as_ref" => |_, text| text;
        "new" => |_| Value::text("");
        "is_empty" => |_, text| Value::bool(text.expr().equals(""));
    }
}
