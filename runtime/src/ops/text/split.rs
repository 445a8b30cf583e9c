//! Cutting a text at every match, and replacing matches.

use std::str;

use super::class::unescaped;
use super::pattern::{Needle, Scan, Search};
use super::{MAX_BYTES, trim};
use crate::check::{describe, methods};
use crate::expr::Expr;
use crate::ops::iter::array::ENDLESS;
use crate::ops::iter::{End, InOrder, Iter, Lazy, Pass};
use crate::program::{Call, Context};
use crate::types::{SqlType, Type};
use crate::value::Value;
use crate::{Capabilities, sql};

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
                // Search the reversed text, since overlapping matches are found differently from
                // the end.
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
            Value::text(replace(call, &search, &new.expr()))
        };
        "replacen" => |call, text, pattern, new, count| {
            let limit = count.expr().as_count(i32::MAX - 1).plus(1);
            let pieces = Search::new(call, &text, &pattern, Scan::Lazily).first_pieces(&limit);
            let pieces = scanned(call, pieces, pattern, End::Front, Some(limit));
            Value::text(call.listed(&pieces).expr().joined_by(new.expr()))
        };
    }
}

/// A shortcut for `split(c).nth(n)` with a constant character and count: returns the first of
/// `pieces` and whether it exists, without building the others.
pub(crate) fn first_piece(engine: Capabilities, pieces: &Expr) -> Option<(Expr, Expr)> {
    let (mut all, mut skipped) = (pieces, 0);
    while let Some([inner, start, length]) = all.arguments_of("slice") {
        (length.as_integer()? == ENDLESS.into()).then_some(())?;
        (all, skipped) = (inner, skipped + start.as_integer()? - 1);
    }
    let [text, regex, limit] = all.arguments_of("split")? else { return None };
    let separator =
        unescaped(regex.as_text()?).filter(|_| limit.as_integer() == Some(-1))?.to_string();
    let (text, skipped) =
        (text.replace_faults(pieces.faults().clone()), i32::try_from(skipped + 1).ok()? - 1);
    let up_to = |text: &Expr, count: i32| sql!(substring_index(text, &*separator, count) -> SqlType::String);
    if skipped == 0 {
        return Some((up_to(&text, 1), Expr::from(true).with_faults(text.faults())));
    }
    let is_there = up_to(&text, skipped).byte_count().below(text.byte_count());
    if !engine.splits_off_parts_quickly() {
        return Some((up_to(&up_to(&text, skipped + 1), -1), is_there));
    }
    let piece = sql!(split_part(&text, &*separator, skipped + 1) -> SqlType::String);
    Some((piece.clone(), piece.equals("").not().select(true, is_there)))
}

/// The text with each match replaced, unless it would grow past the limit of `repeat`.
fn replace(call: &mut Call<'_>, search: &Search, new: &Expr) -> Expr {
    let replaced = |search: &Search, new: &Expr| match search.exact() {
        Some(old) => search.is_empty().select(
            search.pieces_between_characters().joined_by(new),
            sql!(replace(&search.text, old, new) -> SqlType::String),
        ),
        None => search.pieces().joined_by(new),
    };
    let least = search.exact().and_then(|old| old.byte_count().as_integer()).unwrap_or(0);
    let least = least.max(search.is_empty().as_bool().map_or(0, |is_empty| (!is_empty).into()));
    if new.byte_count().as_integer().is_some_and(|bytes| bytes <= least) {
        return replaced(search, new);
    }
    let length = search.text.byte_count();
    let is_small = length.plus(1).times(new.byte_count()).at_most(MAX_BYTES);
    let [without, with_one] = ["", "-"].map(|new| replaced(search, &new.into()).byte_count());
    let growth = with_one.minus(&without).times(new.byte_count()).plus(without).minus(length);
    let is_too_long = is_small.select(false, growth.above(MAX_BYTES));
    let faults = call.unheld(&is_too_long, "`replace` makes a text more than 1 MiB longer");
    // Drop a text that would grow too long, since the engine still evaluates this on a faulty row.
    let text = search.text.only_if(&is_too_long.not());
    replaced(&Search { text, needle: search.needle.clone() }, new).with_faults(&faults)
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

/// The pieces of a split, each with any panic that the pattern's closure has on its characters.
/// Rust scans lazily from the end `from`, and does not scan the last of `limit` pieces.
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
