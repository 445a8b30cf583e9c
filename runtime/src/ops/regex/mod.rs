//! Regular expressions, with the regex crate's answers.

mod found;
mod public;
mod replace;
mod search;

pub use colure_patterns::Error;
pub use public::Regex;
pub use regex::{CaptureMatches, Captures, Match, Matches, NoExpand, Replacer, Split, SplitN};

use self::search::Search;
use crate::check::{Capture, Described, ExactClone, describe, grant, methods, plain, requirement};
use crate::ops::iter::{InOrder, Iter};
use crate::program::Context;
use crate::types::{Datum, Handle, Type};
use crate::value::Value;

const KIND: &str = "\0regex";

plain! { Regex = Handle::ty(KIND); }
grant!(ExactClone: Regex);
describe! {
    regex::Matches<'_, '_> as Iter<found::Match, InOrder>;
    regex::CaptureMatches<'_, '_> as Iter<found::Captures, InOrder>;
    regex::Split<'_, '_> as Iter<String, InOrder>;
    regex::SplitN<'_, '_> as Iter<String, InOrder>;
    colure_patterns::Error as colure_patterns::Error;
}

// Described only so that `Regex::new` in a closure reports its own refusal, and not one about an
// unsupported type.
impl Described for colure_patterns::Error {
    fn ty() -> Type {
        Type::Transient("error")
    }
}

#[diagnostic::do_not_recommend]
impl Capture for Regex {
    type Sent = Self;

    fn datum(&self) -> Datum {
        Handle::datum(KIND, self.0.clone())
    }
}

requirement! {
    /// No type implements this, so `Regex::new` inside a closure is always refused.
    Prepared as IsPrepared:
    "a pattern cannot be made inside a closure",
    "it is rewritten for the engine before the query runs",
    "write `colure::regex!` around a literal, or bind the `Regex` with `let` outside the closure",
}

methods! {
    impl[] Regex {
        "new" where IsPrepared<Self> => |_| Value::Never;
        "is_match" => |call, regex, text| searching(call, &regex, &text, |_, search| Value::bool(search.is_found()));
        "find" => |call, regex, text| searching(call, &regex, &text, |_, search| search.first().whole().some_if(search.is_found()));
        "captures" => |call, regex, text| searching(call, &regex, &text, |_, search| search.first().captures().some_if(search.is_found()));
        "find_iter" => |call, regex, text| searching(call, &regex, &text, |_, search| search.matches());
        "captures_iter" => |call, regex, text| searching(call, &regex, &text, |_, search| search.captures());
        "split" => |call, regex, text| searching(call, &regex, &text, |_, search| Value::list(Type::String, search.gaps()));
        "splitn" => |call, regex, text, limit| {
            searching(call, &regex, &text, |_, search| Value::list(Type::String, search.first_gaps(&limit.expr())))
        };
    }
}

/// Runs `translate` for each pattern that `regex` may stand for, and picks the result by row.
fn searching(
    context: &mut Context,
    regex: &Value,
    text: &Value,
    translate: impl Fn(&mut Context, Search) -> Value,
) -> Value {
    let result = context.with_handle(regex, |cx, pattern: &search::Shared| {
        translate(cx, Search::new(cx.engine, pattern, text.expr()))
    });
    result.with_faults(&text.faults())
}
