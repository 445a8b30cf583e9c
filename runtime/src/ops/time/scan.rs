//! Reading the fields of a time from text, as leniently as chrono does.

use std::collections::BTreeMap;

use chrono::NaiveTime;
use chrono::format::{Fixed, Item, Numeric, StrftimeItems};

use super::format::{fixed_fraction, months};
use super::weekday::LONG_NAMES;
use crate::expr::Expr;
use crate::sql;
use crate::types::SqlType;

/// Unicode's `White_Space`, as the inside of a class.
const BLANK: &str =
    r"\t-\r \x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}";
/// A sentinel appended to the text. A failed step swallows it, so it is captured only if all the
/// steps matched.
const END: &str = "!";

/// What a specifier reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Year,
    YearOfCentury,
    Month,
    Day,
    Ordinal,
    Weekday,
    HalfDay,
    HourOfHalf,
    Minute,
    Second,
    Nanosecond,
    Offset,
}

/// The fields, which are garbage where the text does not fit.
#[derive(Default)]
pub(super) struct Scanned {
    pub fields: BTreeMap<Field, Expr>,
    /// What must hold for the text to fit, with the field that each is about. They may be NULL.
    pub tests: Vec<(Option<Field>, Expr)>,
    /// Whether the text has a fraction of a second.
    pub has_fraction: Option<Expr>,
}

type Read = Box<dyn Fn(&mut Scanned, &Expr)>;

/// A regular expression that is built a step at a time.
#[derive(Default)]
pub(super) struct Scanner {
    pattern: String,
    /// The steps without their fallbacks, for a cheap first test. It matches every printable ASCII
    /// text that chrono accepts, and a few more.
    loose: String,
    groups: Vec<Read>,
}

impl Scanned {
    /// The same fields, with an offset of zero if the format has none.
    pub fn in_utc_unless_stated(mut self) -> Self {
        self.fields.entry(Field::Offset).or_insert_with(|| 0.into());
        self
    }

    fn set(&mut self, field: Field, value: Expr) {
        if let Some(earlier) = self.fields.insert(field, value.clone()) {
            self.tests.push((None, earlier.equals(value)));
        }
    }

    /// The digits as a number, which must be in the range.
    fn number(&mut self, field: Field, digits: &Expr, range: (i128, i128)) -> Expr {
        let number = digits.try_cast(SqlType::Int);
        self.tests.push((Some(field), super::between(&number, range)));
        number
    }
}

impl Scanner {
    /// Adds a step. Like chrono, the scan never backtracks: a step that fails consumes the rest of
    /// the text instead.
    pub fn step(&mut self, pattern: &str) -> &mut Self {
        self.pattern += &format!("(?:{}|.*)", pattern.replace('~', BLANK));
        self.loose += &format!("(?:{})", pattern.replace('~', " "));
        self
    }

    /// A step whose pattern has one group. In a pattern, `~` stands for the blanks in a class.
    fn group(&mut self, pattern: &str, read: impl Fn(&mut Scanned, &Expr) + 'static) -> &mut Self {
        self.groups.push(Box::new(read));
        self.step(pattern)
    }

    /// The steps of a format string.
    pub fn format(&mut self, format: &str) -> &mut Self {
        StrftimeItems::new(format).fold(self, Self::item)
    }

    fn item(&mut self, item: Item<'_>) -> &mut Self {
        match item {
            Item::Literal(text) => self.step(&super::plain::escaped(text)),
            Item::Space(_) => self.step("[~]*"),
            Item::Numeric(Numeric::Year, _) => {
                self.numeric(Numeric::Year, "[~]*([+-][0-9]+|[0-9]{1,4})")
            }
            Item::Numeric(Numeric::Ordinal, _) => {
                self.numeric(Numeric::Ordinal, "[~]*([0-9]{1,3})")
            }
            Item::Numeric(Numeric::Nanosecond, _) => {
                self.numeric(Numeric::Nanosecond, "[~]*([0-9]{1,9})")
            }
            Item::Numeric(field, _) => self.numeric(field, "[~]*([0-9]{1,2})"),
            Item::Fixed(Fixed::ShortMonthName) => {
                self.name(Field::Month, months().map(|name| &name[..3]), 1)
            }
            Item::Fixed(Fixed::LongMonthName) => self.name(Field::Month, months(), 1),
            Item::Fixed(Fixed::ShortWeekdayName) => {
                self.name(Field::Weekday, LONG_NAMES.map(|name| &name[..3]), 0)
            }
            Item::Fixed(Fixed::LongWeekdayName) => self.name(Field::Weekday, LONG_NAMES, 0),
            Item::Fixed(Fixed::LowerAmPm | Fixed::UpperAmPm) => {
                self.name(Field::HalfDay, ["AM", "PM"], 0)
            }
            Item::Fixed(Fixed::TimezoneOffset | Fixed::TimezoneOffsetColon) => {
                self.offset("[~]*", "", "[:~]*")
            }
            other => match fixed_fraction(&other) {
                Some(("", digits)) => self.fraction(&format!("([0-9]{{{digits}}})"), None),
                // Older versions of chrono take any number of digits.
                Some((_, digits)) if NaiveTime::parse_from_str("0:0:0.1", "%T%.3f").is_err() => {
                    self.fraction(&format!(r"((?:\.[0-9]{{0,{digits}}})?)"), Some(digits as i32))
                }
                _ => self.fraction(r"((?:\.[0-9]*)?)", Some(1)),
            },
        }
    }

    pub fn numeric(&mut self, numeric: Numeric, pattern: &str) -> &mut Self {
        let (field, range) = match numeric {
            Numeric::Year => (Field::Year, (i32::MIN.into(), i32::MAX.into())),
            Numeric::YearMod100 => (Field::YearOfCentury, (0, 99)),
            Numeric::Month => (Field::Month, (1, 12)),
            Numeric::Day => (Field::Day, (1, 31)),
            Numeric::Ordinal => (Field::Ordinal, (1, 366)),
            Numeric::Hour => (Field::HourOfHalf, (0, 23)),
            Numeric::Hour12 => (Field::HourOfHalf, (1, 12)),
            Numeric::Minute => (Field::Minute, (0, 59)),
            Numeric::Second => (Field::Second, (0, 60)),
            _ => (Field::Nanosecond, (0, 999_999_999)),
        };
        self.group(pattern, move |scanned, digits| {
            let number = scanned.number(field, digits, range);
            scanned.tests.push((None, number.is_not_null()));
            match field {
                Field::Nanosecond => scanned.has_fraction = Some(true.into()),
                _ if numeric == Numeric::Hour => scanned.set(Field::HalfDay, number.quotient(12)),
                _ => {}
            }
            scanned
                .set(field, if field == Field::HourOfHalf { number.remainder(12) } else { number });
        })
    }

    /// Adds a step that reads one of the names or its first three letters, in either case. The
    /// names are numbered from `first`.
    fn name(
        &mut self,
        field: Field,
        names: impl IntoIterator<Item = &'static str>,
        first: i32,
    ) -> &mut Self {
        let names: Vec<_> =
            names.into_iter().map(|name| name.split_at(name.len().min(3))).collect();
        let either_case = |text: &str| -> String {
            text.chars()
                .map(|c| format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()))
                .collect()
        };
        let choices = names.iter().map(|(start, rest)| match *rest {
            "" => either_case(start),
            _ => format!("{}(?:{})?", either_case(start), either_case(rest)),
        });
        self.group(&format!("({})", choices.collect::<Vec<_>>().join("|")), move |scanned, name| {
            let start =
                sql!(lower(sql!(substring(name, 1, 3) -> SqlType::String)) -> SqlType::String);
            let arms = (names.iter().zip(first..))
                .map(|((name, _), number)| (start.equals(&*name.to_lowercase()), number.into()));
            scanned.set(field, Expr::case(arms, first.into()));
        })
    }

    /// Adds a step that reads a fraction of a second. If `least` is given, the fraction is
    /// optional, and is a point followed by at least that many digits.
    fn fraction(&mut self, pattern: &str, least: Option<i32>) -> &mut Self {
        self.group(pattern, move |scanned, text| {
            let length = sql!(length(text) -> SqlType::Int);
            let digits =
                sql!(substring(text, 1 + i32::from(least.is_some()), 9) -> SqlType::String);
            let nanos = sql!(rpad(digits, 9, "0") -> SqlType::String).try_cast(SqlType::Int);
            scanned.tests.push((None, length.equals(0).or(length.above(least.unwrap_or(0)))));
            scanned.has_fraction = Some(length.above(0));
            scanned.set(Field::Nanosecond, nanos);
        })
    }

    /// Hours and minutes from UTC. `names` are the alternatives for zero, each followed by `|`.
    pub fn offset(&mut self, before: &str, names: &str, colon: &str) -> &mut Self {
        let pattern = format!(r"{before}({names}[+\-\x{{2212}}][0-9]{{2}}{colon}[0-5][0-9])");
        self.group(&pattern, |scanned, text| {
            let piece =
                |start: i32, length: i32| sql!(substring(text, start, length) -> SqlType::String);
            let number = |start| piece(start, 2).try_cast(SqlType::Int).or_else(0);
            let sign = piece(1, 1).equals("+").select(60, -60);
            scanned.set(Field::Offset, number(2).times(60).plus(number(-2)).times(sign));
        })
    }

    /// False for most texts that do not fit, at a small part of the cost of a scan.
    pub fn may_fit(&self, text: &Expr) -> Expr {
        text.has_match(format!(r"\A{}\z|[^ -~]", self.loose).as_str())
    }

    /// A struct of the text of each group, and of the end if the steps reached it.
    pub fn cut(&self, text: &Expr) -> Expr {
        let pattern = format!(r"(?s)\A{}((?:{END}\z)?)", self.pattern);
        let text = Expr::concat([text.clone(), END.into()]);
        let names = Vec::from_iter((0..=self.groups.len()).map(|index| format!("g{index}")));
        Expr::structure(
            names
                .iter()
                .zip(1..)
                .map(|(name, group)| (&**name, text.first_match(&*pattern, group))),
        )
    }

    /// The fields in what [`Self::cut`] gave.
    pub fn read(&self, groups: &Expr) -> Scanned {
        let mut scanned = Scanned::default();
        scanned.tests.push((None, groups.field(self.groups.len()).equals(END)));
        for (index, read) in self.groups.iter().enumerate() {
            read(&mut scanned, &groups.field(index));
        }
        scanned
    }
}
