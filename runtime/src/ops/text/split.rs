//! Cutting a text at every match, and replacing matches.

use std::str;

use super::pattern::{Needle, Scan, Search};
use super::trim;
use crate::check::{describe, methods};
use crate::expr::Expr;
use crate::ops::iter::{End, InOrder, Iter, Lazy, Pass};
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

describe! {
    str::Lines<'_> as Iter<String, InOrder>;
    str::SplitWhitespace<'_> as Iter<String, InOrder>;
    str::SplitAsciiWhitespace<'_> as Iter<String, InOrder>;
}

/// Stable Rust cannot name the trait that these types require of their pattern, so each is listed.
macro_rules! searchers {
    ($($searcher:ident)*) => {$(
        describe! {
            str::$searcher<'_, char> as Iter<String, InOrder>;
            str::$searcher<'_, &str> as Iter<String, InOrder>;
            str::$searcher<'_, &&str> as Iter<String, InOrder>;
            str::$searcher<'_, &String> as Iter<String, InOrder>;
            str::$searcher<'_, &[char]> as Iter<String, InOrder>;
            @[const N: usize] str::$searcher<'_, [char; N]> as Iter<String, InOrder>;
            @[const N: usize] str::$searcher<'_, &[char; N]> as Iter<String, InOrder>;
            @[F: FnMut(char) -> bool] str::$searcher<'_, F> as Iter<String, InOrder>;
        }
    )*};
}
searchers!(Split RSplit SplitN RSplitN SplitTerminator SplitInclusive Matches);

methods! {
    impl[] String {
        "split" => |call, text, pattern| {
            let pieces = Search::new(call, &text, &pattern, Scan::Lazily).pieces();
            scanned(call, pieces, pattern, End::Front, None)
        };
        "rsplit" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::Lazily);
            let pieces = match search.needle {
                // Matches that overlap are found differently from the end.
                Needle::Text(_) => search.backwards().pieces().transform(Expr::backwards),
                _ => search.pieces().backwards(),
            };
            scanned(call, pieces, pattern, End::Back, None)
        };
        "splitn" => |call, text, limit, pattern| {
            let pieces = Search::new(call, &text, &pattern, Scan::Lazily).first_pieces(&limit.expr());
            scanned(call, pieces, pattern, End::Front, Some(limit.expr()))
        };
        "rsplitn" => |call, text, limit, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::Lazily).backwards();
            let pieces = search.first_pieces(&limit.expr()).transform(Expr::backwards);
            scanned(call, pieces, pattern, End::Back, Some(limit.expr()))
        };
        "split_terminator" => |call, text, pattern| {
            let pieces = terminated(&Search::new(call, &text, &pattern, Scan::Lazily).pieces());
            scanned(call, pieces, pattern, End::Front, None)
        };
        "split_inclusive" => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::Lazily);
            let (mut pass, ends) = (Pass::of(&texts(search.pieces())), search.matches());
            let end = ends.at(pass.index()).or_else("");
            let pieces = terminated(&pass.each(Expr::concat([pass.item.expr(), end])));
            scanned(call, pieces, pattern, End::Front, None)
        };
        "split_whitespace" => |_, text| texts(trim::unicode(&text).words());
        "split_ascii_whitespace" => |_, text| texts(trim::ascii(&text).words());
        "lines" => |_, text| texts(terminated(&sql!(split(text.expr(), r"\r?\n", -1) -> array())));
        "matches" => |call, text, pattern| {
            if !Search::can_panic(call, &pattern) {
                return texts(Search::new(call, &text, &pattern, Scan::Lazily).matches());
            }
            let characters = Lazy::of(&Value::list(Type::Char, text.expr().chars())).filter(pattern);
            let as_text = |_: &mut Context, pass: Pass| {
                let text = Value::text(pass.item.expr());
                pass.yielding(text)
            };
            characters.then(Type::String, as_text).into()
        };
        "replace" => |call, text, pattern, new| {
            let search = Search::new(call, &text, &pattern, Scan::All);
            Value::text(match search.exact() {
                Some(old) => search.is_empty().select(
                    search.pieces_between_characters().joined_by(new.expr()),
                    sql!(replace(&search.text, old, new.expr()) -> SqlType::String),
                ),
                None => search.pieces().joined_by(new.expr()),
            })
        };
        "replacen" => |call, text, pattern, new, count| {
            let limit = count.expr().as_count(i32::MAX - 1).plus(1);
            let pieces = Search::new(call, &text, &pattern, Scan::Lazily).first_pieces(&limit);
            let pieces = scanned(call, pieces, pattern, End::Front, Some(limit));
            Value::text(call.listed(&pieces).expr().joined_by(new.expr()))
        };
    }
}

fn array() -> SqlType {
    SqlType::array(SqlType::String)
}

fn one(text: impl Into<Expr>) -> Expr {
    Expr::array([text.into()], SqlType::String)
}

fn texts(array: Expr) -> Value {
    Value::list(Type::String, array)
}

/// The pieces, each with the panic that the pattern's closure has in it. Rust cuts them off `from`
/// one end as they are asked for, and does not look into the last of `limit`.
fn scanned(
    context: &mut Context,
    pieces: Expr,
    pattern: Value,
    from: End,
    limit: Option<Expr>,
) -> Value {
    if !Search::can_panic(context, &pattern) {
        return texts(pieces);
    }
    let open = move |cx: &mut Context, end: End| {
        let scan = if end == from { Scan::Until(true) } else { Scan::BackUntil(true) };
        let mut pass = Pass::over(&pieces, &Type::String);
        let is_scanned =
            limit.as_ref().map_or(true.into(), |limit| pass.index().plus(1).below(limit));
        pass.run(cx, |cx, piece| {
            Value::text(cx.under(&is_scanned, |cx| Search::new(cx, &piece, &pattern, scan).text))
        });
        pass
    };
    Lazy::new(Type::String, open).into()
}

fn take(pieces: &Expr, count: &Expr) -> Expr {
    sql!(slice(pieces, 1, count.as_count(i32::MAX)) -> array())
}

/// The pieces without the last, if that is empty.
fn terminated(pieces: &Expr) -> Expr {
    let last = pieces.count().minus(1);
    take(pieces, &pieces.at(&last).equals("").select(last, pieces.count()))
}

impl Search {
    fn split(&self, limit: Expr) -> Expr {
        sql!(split(&self.text, self.regex(), limit) -> array())
    }

    fn pieces_between_characters(&self) -> Expr {
        sql!(concat(one(""), self.text.chars(), one("")) -> array())
    }

    fn pieces(&self) -> Expr {
        self.is_empty().select(self.pieces_between_characters(), self.split((-1).into()))
    }

    fn matches(&self) -> Expr {
        let gaps = sql!(concat(self.text.chars().transform(|_| "".into()), one("")) -> array());
        self.is_empty().select(gaps, self.text.all_matches(self.regex()))
    }

    /// At most `limit` pieces, of which the last is all the rest.
    fn first_pieces(&self, limit: &Expr) -> Expr {
        let all = self.pieces_between_characters();
        let rest = one(self.text.skip_chars(limit.minus(2)));
        let cut = sql!(concat(take(&all, &limit.minus(1)), rest) -> array());
        let arms = [
            (limit.equals(0), Expr::array([], SqlType::String)),
            (self.is_empty(), all.count().at_most(limit).select(&all, cut)),
        ];
        Expr::case(arms, self.split(limit.as_count(i32::MAX)))
    }

    /// The pieces that are not empty.
    fn words(&self) -> Expr {
        self.text.all_matches(Expr::concat([self.others(), "+".into()]))
    }
}
