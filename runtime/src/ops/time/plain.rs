//! The plain shape of a time format: every number at its full width, and no extra blanks. The
//! engines' own casts read that exactly, once its parts are in ISO 8601's order.

use chrono::format::{Fixed, Item, Numeric, StrftimeItems};

use super::format::{fixed_fraction, months};
use crate::expr::Expr;
use crate::ops::spelled::cast_plain;
use crate::sql;
use crate::types::SqlType;

/// The fields in ISO 8601's order, each with what stands before it there.
const FIELDS: [(Numeric, &str, &str); 6] = [
    (Numeric::Year, "", "[0-9]{4}"),
    (Numeric::Month, "-", "[0-9]{2}"),
    (Numeric::Day, "-", "[0-9]{2}"),
    (Numeric::Hour, "T", "(?:[01][0-9]|2[0-3])"),
    (Numeric::Minute, ":", "[0-5][0-9]"),
    (Numeric::Second, ":", "[0-5][0-9]"),
];
const OFFSET: &str = "[+-](?:0[0-9]|1[0-7]):[0-5][0-9]";

#[derive(Default)]
pub(super) struct Plain {
    pattern: String,
    /// The text up to the `tail`, with a `0` for each character of a field.
    head: Vec<char>,
    /// Where in the head each of [`FIELDS`] starts.
    starts: [Option<usize>; 6],
    has_month_name: bool,
    /// What follows the seconds, if that has a fraction or an offset.
    tail: Option<Tail>,
}

#[derive(Default)]
struct Tail {
    has_offset: bool,
    /// Literal text in the tail, which must be removed before the engine's cast.
    extra: Option<String>,
}

impl Plain {
    /// The plain shape of `format`, if it has one. `zulu` says whether `Z` is accepted as an
    /// offset.
    pub fn of(format: &str, zulu: bool) -> Option<Self> {
        let (mut plain, items) = (Self::default(), Vec::from_iter(StrftimeItems::new(format)));
        let is_of_tail = |item: &Item| {
            fixed_fraction(item).is_some()
                || matches!(
                    item,
                    Item::Fixed(
                        Fixed::Nanosecond | Fixed::TimezoneOffset | Fixed::TimezoneOffsetColon
                    )
                )
        };
        let head = match items.iter().any(is_of_tail) {
            true => {
                1 + items.iter().position(|it| matches!(it, Item::Numeric(Numeric::Second, _)))?
            }
            false => items.len(),
        };
        items[..head].iter().try_for_each(|item| plain.add_to_head(item))?;
        items[head..]
            .iter()
            .zip(0..)
            .try_for_each(|(item, at)| plain.add_to_tail(item, at, zulu))?;
        Some(plain).filter(|plain| plain.starts[..3].iter().all(Option::is_some))
    }

    fn add_to_head(&mut self, item: &Item<'_>) -> Option<()> {
        let (field, pattern, width) = match item {
            Item::Literal(text) | Item::Space(text) => {
                self.pattern += &escaped(text);
                self.head.extend(text.chars());
                return Some(());
            }
            Item::Numeric(numeric, _) => {
                let field = FIELDS.iter().position(|(known, ..)| known == numeric)?;
                (field, FIELDS[field].2.to_owned(), if field == 0 { 4 } else { 2 })
            }
            Item::Fixed(Fixed::ShortMonthName) => {
                self.has_month_name = true;
                (1, format!("(?:{})", Vec::from_iter(months().map(|name| &name[..3])).join("|")), 3)
            }
            _ => return None,
        };
        self.starts[field].replace(self.head.len()).is_none().then_some(())?;
        self.pattern += &pattern;
        self.head.extend(vec!['0'; width]);
        Some(())
    }

    fn add_to_tail(&mut self, item: &Item<'_>, place: usize, zulu: bool) -> Option<()> {
        let tail = self.tail.get_or_insert_default();
        (!tail.has_offset).then_some(())?;
        self.pattern += &match (item, fixed_fraction(item)) {
            (Item::Fixed(Fixed::Nanosecond), _) if place == 0 => r"(?:\.[0-9]{1,6})?".to_owned(),
            (_, Some((".", digits @ ..=6))) if place == 0 => format!(r"\.[0-9]{{{digits}}}"),
            (Item::Fixed(Fixed::TimezoneOffset | Fixed::TimezoneOffsetColon), _) => {
                tail.has_offset = true;
                if zulu { format!("(?:Z|{OFFSET})") } else { OFFSET.replace("):", "):?") }
            }
            (Item::Literal(text) | Item::Space(text), _)
                if tail.extra.is_none()
                    && !zulu
                    && text.chars().all(|it| it == ' ' || it.is_ascii_alphabetic()) =>
            {
                escaped(tail.extra.insert((*text).to_owned()))
            }
            _ => return None,
        };
        Some(())
    }

    /// Whether the text has this shape. It may still name a day that does not exist.
    pub fn fits(&self, text: &Expr) -> Expr {
        text.has_match(format!(r"\A{}\z", self.pattern).as_str())
    }

    /// The value of a text that [fits](Self::fits), or NULL if there is no such day. Returns `None`
    /// if the format does not have exactly the type's parts, though a date may ignore extra ones.
    pub fn value(&self, text: &Expr, ty: &SqlType) -> Option<Expr> {
        let fields = self.starts.iter().take_while(|start| start.is_some()).count();
        let has_offset = self.tail.as_ref().is_some_and(|tail| tail.has_offset);
        let (fields, tail) = match ty {
            SqlType::Date => (3, None),
            _ if fields < 5 || has_offset != (*ty == SqlType::Timestamp) => return None,
            _ => (fields, self.tail.as_ref()),
        };
        let part = |start: usize, length: usize| sql!(substring(text, start as i32 + 1, length as i32) -> SqlType::String);
        // Neighbouring fields that are already in the wanted order and spelling are taken with one
        // `substring`.
        let (mut parts, mut run): (Vec<Expr>, Option<(usize, usize)>) = (Vec::new(), None);
        for (field, (_, before, _)) in FIELDS.iter().enumerate().take(fields) {
            let (start, width) = (self.starts[field]?, if field == 0 { 4 } else { 2 });
            let is_name = field == 1 && self.has_month_name;
            let is_joined = |end: usize| {
                start == end + 1
                    && (before.starts_with(self.head[end]) || field == 3 && self.head[end] == ' ')
            };
            match &mut run {
                Some((_, end)) if is_joined(*end) && !is_name => *end = start + width,
                _ => {
                    parts.extend(run.take().map(|(start, end)| part(start, end - start)));
                    parts.push((*before).into());
                    match is_name {
                        true => parts.push(month_number(&part(start, 3))),
                        false => run = Some((start, start + width)),
                    }
                }
            }
        }
        let is_whole = run == Some((0, self.head.len())) && tail.is_some() == self.tail.is_some();
        if is_whole && fields != 5 && tail.is_none_or(|tail| tail.extra.is_none()) {
            return Some(cast_plain(text, ty));
        }
        parts.extend(run.map(|(start, end)| part(start, end - start)));
        parts.extend((fields == 5).then(|| ":00".into()));
        parts.extend(tail.map(|tail| {
            let rest = text.skip_chars(self.head.len() as i32);
            tail.extra
                .as_ref()
                .map_or(rest.clone(), |it| sql!(replace(rest, &**it, "") -> SqlType::String))
        }));
        Some(cast_plain(&Expr::concat(parts), ty))
    }
}

fn month_number(name: &Expr) -> Expr {
    let names = String::from_iter(months().map(|name| &name[..3]));
    let numbers = String::from_iter((1..=12).map(|month| format!("{month:02} ")));
    sql!(substring(&*numbers, sql!(instr(&*names, name) -> SqlType::Int), 2) -> SqlType::String)
}

pub(super) fn escaped(text: &str) -> String {
    text.chars().map(|it| format!(r"\x{{{:x}}}", it as u32)).collect()
}
