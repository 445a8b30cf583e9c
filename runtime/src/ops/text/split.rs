//! Cutting a text at every match, and replacing matches.

use std::str;

use super::pattern::{IsPattern, Needle, Scan, Search};
use super::trim;
use crate::check::{describe, methods};
use crate::expr::Expr;
use crate::ops::iter::{InOrder, Iter};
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
searchers!(Split RSplit SplitN RSplitN SplitTerminator Matches);

methods! {
    impl[] String {
        "split" [P](Self, P) where IsPattern<P> => |call, text, pattern| {
            texts(Search::new(call, &text, &pattern, Scan::All).pieces())
        };
        "rsplit" [P](Self, P) where IsPattern<P> => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::All);
            texts(match search.needle {
                // Matches that overlap are found differently from the end.
                Needle::Text(_) => search.backwards().pieces().transform(Expr::backwards),
                _ => search.pieces().backwards(),
            })
        };
        "splitn" [P](Self, usize, P) where IsPattern<P> => |call, text, limit, pattern| {
            texts(Search::new(call, &text, &pattern, Scan::All).first_pieces(&limit.expr()))
        };
        "rsplitn" [P](Self, usize, P) where IsPattern<P> => |call, text, limit, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::All).backwards();
            texts(search.first_pieces(&limit.expr()).transform(Expr::backwards))
        };
        "split_terminator" [P](Self, P) where IsPattern<P> => |call, text, pattern| {
            texts(terminated(&Search::new(call, &text, &pattern, Scan::All).pieces()))
        };
        "split_whitespace" => |_, text| texts(trim::unicode(&text).words());
        "split_ascii_whitespace" => |_, text| texts(trim::ascii(&text).words());
        "lines" => |_, text| texts(terminated(&sql!(split(text.expr(), r"\r?\n", -1) -> array())));
        "matches" [P](Self, P) where IsPattern<P> => |call, text, pattern| {
            let search = Search::new(call, &text, &pattern, Scan::All);
            let gaps = sql!(concat(search.text.chars().transform(|_| "".into()), one("")) -> array());
            texts(search.is_empty().select(gaps, search.text.all_matches(search.regex())))
        };
        "replace" [P](Self, P, Self) where IsPattern<P> => |call, text, pattern, new| {
            let search = Search::new(call, &text, &pattern, Scan::All);
            Value::text(match search.exact() {
                Some(old) => search.is_empty().select(
                    search.pieces_between_characters().joined_by(new.expr()),
                    sql!(replace(&search.text, old, new.expr()) -> SqlType::String),
                ),
                None => search.pieces().joined_by(new.expr()),
            })
        };
        "replacen" [P](Self, P, Self, usize) where IsPattern<P> => |call, text, pattern, new, count| {
            let limit = count.expr().as_count(i32::MAX - 1).plus(1);
            Value::text(Search::new(call, &text, &pattern, Scan::All).first_pieces(&limit).joined_by(new.expr()))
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
