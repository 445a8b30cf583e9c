//! Finding a pattern, and cutting a text at one match.

use super::pattern::{Scan, Search};
use crate::check::methods;
use crate::expr::Expr;
use crate::sql;
use crate::types::SqlType;
use crate::value::Value;

methods! {
    impl[] String {
        "contains" => |call, text, pattern| {
            Value::bool(Search::new(call, &text, &pattern, Scan::Until(true)).is_found())
        };
        "starts_with" => |call, text, pattern| {
            Value::bool(Search::new(call, &text, &pattern, Scan::First).is_at_start())
        };
        "ends_with" => |call, text, pattern| {
            Value::bool(Search::new(call, &text, &pattern, Scan::Last).is_at_end())
        };
        "find" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::Until(true));
            Value::usize(search.around_first().0.byte_count()).some_if(search.is_found())
        };
        "rfind" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::BackUntil(true));
            Value::usize(search.around_last().0.byte_count()).some_if(search.is_found())
        };
        "split_once" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::Until(true));
            pair(search.around_first()).some_if(search.is_found())
        };
        "rsplit_once" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::BackUntil(true));
            pair(search.around_last()).some_if(search.is_found())
        };
        "strip_prefix" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::First);
            Value::text(search.text.skip_chars(search.width())).some_if(search.is_at_start())
        };
        "strip_suffix" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::Last);
            Value::text(search.text.skip_last_chars(search.width())).some_if(search.is_at_end())
        };
    }
}

pub(super) fn pair((before, after): (Expr, Expr)) -> Value {
    Value::tuple([Value::text(before), Value::text(after)])
}

impl Search {
    fn is_found(&self) -> Expr {
        self.test("contains", &self.text)
    }

    fn is_at_start(&self) -> Expr {
        self.test("startswith", &self.text.first_chars(1))
    }

    fn is_at_end(&self) -> Expr {
        self.test("endswith", &self.text.last_chars(1))
    }

    /// The engine's `function` for an exact pattern, and otherwise whether `part` has a match.
    fn test(&self, function: &str, part: &Expr) -> Expr {
        match self.exact() {
            Some(needle) => {
                Expr::call(function, [self.text.clone(), needle.clone()], SqlType::Boolean)
            }
            None => part.has_match(self.regex()),
        }
    }

    /// The texts before and after the first match.
    fn around_first(&self) -> (Expr, Expr) {
        let before = match self.exact() {
            Some(needle) => sql!(substring_index(&self.text, needle, 1) -> SqlType::String),
            None => {
                self.text.first_match(Expr::concat([r"\A".into(), self.others(), "*".into()]), 0)
            }
        };
        let after = self.text.skip_chars(before.char_count().plus(self.width()));
        (before, after)
    }

    /// The texts before and after the last match.
    fn around_last(&self) -> (Expr, Expr) {
        let after = match self.exact() {
            Some(needle) => sql!(substring_index(&self.text, needle, -1) -> SqlType::String),
            None => self.backwards().around_first().0.backwards(),
        };
        (self.text.skip_last_chars(after.char_count().plus(self.width())), after)
    }
}
