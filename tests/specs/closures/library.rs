//! Traits, generic functions and closures as values.

use std::fmt::{self, Display};
use std::hash::Hash;
use std::num::ParseIntError;
use std::str::FromStr;

use colure::prelude::*;
use colure::{ExactClone, Function, Group, Key, Ref, Translatable, Translated, closure};
use colure_tests::{Table, on_both, specs};

#[derive(Row, Debug, Clone, PartialEq)]
struct Flight {
    origin: String,
    month: u32,
    delay: Option<i32>,
    at: DateTime<Utc>,
}

fn flights() -> Vec<Flight> {
    let flight = |origin: &str, month: u32, delay| Flight {
        origin: origin.into(),
        month,
        delay,
        at: DateTime::UNIX_EPOCH + TimeDelta::days(month.into()),
    };
    vec![
        flight("JFK", 1, Some(5)),
        flight("JFK", 2, None),
        flight("7", 2, Some(70)),
        flight("", 3, Some(0)),
        flight("300", 1, Some(i32::MAX)),
    ]
}

mod shared {
    use colure::prelude::*;

    #[colure::function]
    pub trait HasTime {
        type Id;

        fn time(&self) -> DateTime<Utc>;
        fn id(&self) -> Self::Id;

        fn is_after(&self, start: DateTime<Utc>) -> bool {
            self.time() > start
        }

        fn tag<'a>(&self, fallback: &'a str) -> &'a str {
            fallback
        }
    }

    pub fn since<T: Row + HasTime>(
        rows: &TypedDataset<T>,
        start: DateTime<Utc>,
    ) -> TypedDataset<T> {
        query!(rows.filter(|r| r.is_after(start) && r.time().year() > 0))
    }
}
use shared::HasTime;

#[colure::function]
impl HasTime for Flight {
    type Id = (String, u32);

    fn time(&self) -> DateTime<Utc> {
        self.at
    }

    fn id(&self) -> Self::Id {
        (self.origin.clone(), self.month)
    }

    fn tag<'a>(&self, fallback: &'a str) -> &'a str {
        if self.delay.is_none() { "cancelled" } else { fallback }
    }
}

#[derive(Row, Debug)]
struct Later<T> {
    row: T,
    days: i64,
}

#[colure::function]
impl<T: HasTime> shared::HasTime for Later<T> {
    type Id = i64;

    fn time(&self) -> DateTime<Utc> {
        self.row.time() + TimeDelta::days(self.days)
    }

    fn id(&self) -> i64 {
        self.days
    }
}

#[colure::function]
impl<T: Row + Clone> Later<T> {
    fn both<U>(&self, other: U) -> (T, U) {
        (self.row.clone(), other)
    }
}

trait Unmarked {
    fn size(&self) -> usize;
}

#[colure::function]
impl Unmarked for Flight {
    fn size(&self) -> usize {
        self.origin.len()
    }
}

#[derive(Row, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hub {
    Kennedy,
    Gate(u8),
}

#[derive(Row, Debug)]
enum Problem {
    Empty,
    Number(String),
}

#[colure::function]
impl From<ParseIntError> for Problem {
    fn from(error: ParseIntError) -> Self {
        Self::Number(error.to_string())
    }
}

#[colure::function]
impl FromStr for Hub {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "" => Err(Problem::Empty),
            "JFK" => Ok(Self::Kennedy),
            _ => Ok(Self::Gate(text.parse()?)),
        }
    }
}

#[colure::function]
impl Display for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Gate(number) = self else { return f.write_str("JFK") };
        for _ in 0..2 {
            write!(f, "{number:02}-")?;
        }
        writeln!(f)?;
        Ok(())
    }
}

#[derive(Row, Debug, PartialEq)]
struct Dim {
    month: u32,
}

#[colure::function]
impl From<Flight> for Dim {
    fn from(flight: Flight) -> Self {
        Self { month: flight.month }
    }
}

#[colure::function]
impl From<&Dim> for String {
    fn from(dim: &Dim) -> Self {
        format!("m{}", dim.month)
    }
}

#[colure::function]
fn doubled(text: &str) -> Result<u8, String> {
    let number = text.parse::<u8>().map_err(|error| error.to_string())?;
    Ok(number.checked_mul(40).ok_or("too large")?)
}

#[colure::function]
fn first_or<T: Row>(a: Option<T>, b: T) -> T {
    a.unwrap_or(b)
}

#[colure::function]
fn or_zero<T: Default>(x: Option<T>) -> T {
    x.unwrap_or_default()
}

#[colure::function]
fn largest<T>(items: &[T], floor: T) -> String
where
    T: Ord + Clone + Display,
{
    items.iter().cloned().fold(floor, |a, b| Ord::max(a, b)).to_string()
}

#[colure::function]
fn twice<T: Copy + std::ops::Add<Output = T>>(x: T) -> T {
    x + x
}

#[colure::function]
fn day_of<T: HasTime>(row: &T) -> (u32, T::Id) {
    (row.time().day(), row.id())
}

#[colure::function]
fn is_late(flight: &Flight) -> bool {
    flight.delay > Some(15)
}

#[derive(Row, Debug, Clone, Copy, PartialEq)]
struct Minutes(i32);

#[colure::function]
impl std::ops::Mul<u32> for Minutes {
    type Output = Self;

    fn mul(self, times: u32) -> Self::Output {
        Self(self.0 * times.min(2) as i32)
    }
}

#[colure::function]
impl std::ops::Neg for &Minutes {
    type Output = i32;

    fn neg(self) -> i32 {
        60 - self.0
    }
}

#[derive(Row, Debug, Clone, Copy, PartialEq)]
#[row(rename_all = "lowercase")]
enum Season {
    Winter,
    Spring,
}

#[colure::function]
impl TryFrom<u32> for Season {
    type Error = u32;

    fn try_from(month: u32) -> Result<Self, u32> {
        [Self::Winter, Self::Spring].get(month as usize - 1).copied().ok_or(month)
    }
}

#[colure::function]
fn code<T: FromStr>(text: impl Into<String>) -> Option<T> {
    use std::cmp;
    const PREFIX: &str = "0";
    let text: String = text.into();
    (cmp::max(text.len(), 1) < 3).then(|| format!("{PREFIX}{text}"))?.parse().ok()
}

specs! {
    operators_and_conversions(flights()) {
        #[Panics]
        |r: &Flight| (Minutes(r.delay.unwrap_or(1)) * (r.month + 1), -&Minutes(r.month as i32));
        |r: &Flight| {
            let season: Result<Season, _> = r.month.try_into();
            (season.err(), format!("{:12?}", Season::try_from(r.month).ok()))
        };
        |r: &Flight| {
            const LEAST: u8 = 7;
            (code::<u8>(&r.origin) > Some(LEAST), code::<f64>(r.origin.as_str()))
        };
    }
    traits(flights()) {
        |r: &Flight| {
            (
                r.time(),
                r.id(),
                r.is_after(DateTime::UNIX_EPOCH),
                r.tag("flown").to_string(),
                r.size(),
            )
        };
        |r: &Flight| {
            let later = Later { row: r.clone(), days: 3 };
            (later.time(), later.tag("x").to_string(), later.both(1), Flight::time(r))
        };
    }
    standard_traits(flights()) {
        |r: &Flight| (r.origin.parse::<Hub>().ok(), Hub::from_str(&r.origin).err());
        |r: &Flight| {
            r.origin.parse::<Hub>().map(|hub| format!("{hub}|{:>20}|{}", hub, hub.to_string())).ok()
        };
        |r: &Flight| {
            let dim: Dim = r.clone().into();
            (String::from(&dim), Some(r.clone()).map(Dim::from))
        };
        |r: &Flight| {
            (
                Ord::max(Hub::Gate(r.month as u8), Hub::Gate(2)),
                std::cmp::min(Hub::Kennedy, Hub::Gate(1)),
                Ord::cmp(&r.month, &2).is_lt(),
            )
        };
    }
    question_marks(flights()) {
        |r: &Flight| (doubled(&r.origin).ok(), doubled(&r.origin).err(), doubled("2").ok());
        |r: &Flight| {
            let sum = |text: &str| -> Result<u32, ParseIntError> {
                let mut sum = 0;
                for part in text.split('0') {
                    sum += part.parse::<u32>()?;
                }
                Ok(sum)
            };
            sum(&r.origin).map_err(|e| e.to_string()).err()
        };
    }
    generic_functions(flights()) {
        |r: &Flight| {
            (
                first_or(r.delay, -1),
                first_or(None, r.origin.clone()),
                or_zero(r.delay),
                or_zero(r.origin.strip_prefix('J')).to_string(),
            )
        };
        |r: &Flight| {
            (
                largest(&[r.month, 2], 0),
                largest(&[Hub::Gate(r.month as u8)], Hub::Kennedy),
                day_of(r),
            )
        };
        #[Panics] |r: &Flight| (twice(r.delay.unwrap_or(1)), twice(f64::from(r.month)));
    }
}

fn counts<K: Translatable + Key + Clone + ExactClone>(
    keys: &TypedDataset<K>,
) -> TypedDataset<(K, usize)> {
    query!(keys.group_by(|key| key.clone()).map_groups(|key, rows| (key, rows.len())))
}

fn count_by<T: Translatable, K: Translatable + Key + Hash>(
    rows: &TypedDataset<T>,
    key: &Function<T, K>,
) -> TypedDataset<(K, usize)> {
    query!(rows.group_by(key).map_groups(|key, rows| (key, rows.len())))
}

fn keep<T: Row>(rows: &TypedDataset<T>, test: impl Translated<(Ref<T>,), bool>) -> TypedDataset<T> {
    query!(rows.filter(test))
}

async fn sorted<T: Row + Ord>(rows: TypedDataset<T>) -> Vec<T> {
    let mut rows = rows.collect().await.unwrap();
    rows.sort();
    rows
}

#[test]
fn generic_code_runs_on_any_row() {
    let table = Table::of(&flights());
    on_both(async |session| {
        let rows = table.read::<Flight>(&session).await;
        let recent = shared::since(&rows, DateTime::UNIX_EPOCH + TimeDelta::days(1));
        assert_eq!(
            sorted(counts(&query!(recent.map(Dim::from).map(|d| d.month)))).await,
            [(2, 2), (3, 1)]
        );
        let by_delay = count_by(&rows, &closure!(|f: &Flight| f.delay.is_some()));
        assert_eq!(sorted(by_delay).await, [(false, 1), (true, 4)]);
        assert_eq!(
            keep(&query!(rows.filter(is_late)), expr!(|f| f.month == 1)).count().await.unwrap(),
            1
        );
    });
}

#[test]
fn results_and_keys_may_borrow() {
    let table = Table::of(&flights());
    on_both(async |session| {
        let rows = table.read::<Flight>(&session).await;
        let states = query!(
            rows.map(|f| match f.delay {
                None => "cancelled",
                _ => "flown",
            })
            .distinct()
        );
        assert_eq!(sorted(states).await, ["cancelled", "flown"]);
        let lengths = query!(rows.map(|f| or_zero(f.origin.get(1..)).len()).distinct());
        assert_eq!(sorted(lengths).await, [0, 2]);
        let pairs = query!(rows.join(&rows, |a| &a.origin, |b| b.origin.clone()));
        assert_eq!(pairs.count().await.unwrap(), 7);
        let tags =
            query!(rows.group_by(|f| (f.tag("ok"), f.origin.get(..1))).map_groups(|key, _| key));
        assert_eq!(sorted(tags).await[0], ("cancelled".to_owned(), Some("J".to_owned())));
    });
}

#[test]
fn closures_are_values() {
    let (floor, table) = (60, Table::of(&flights()));
    let is_slow = closure!(|f: &Flight| f.delay > Some(floor));
    let tests = vec![is_slow.clone(), closure!(|f: &Flight| f.month < 2)];
    let (inner, listed) = (is_slow.clone(), tests.clone());
    let either = closure!(move |f: &Flight| inner(f) || listed[1](f));
    let (all, chosen, own) = (tests.clone(), tests.clone(), either.clone());
    let cases = vec![
        colure::testing::case!(move |f: &Flight| own(f)),
        colure::testing::case!(move |f: &Flight| all.iter().all(|test| test(f))),
        colure::testing::case!(move |f: &Flight| chosen
            .get(f.month as usize - 1)
            .map(|test| test(f))),
    ];
    colure_tests::oracle::run(
        &flights(),
        cases.into_iter().map(|case| (case, Vec::new())).collect(),
    );
    on_both(async |session| {
        let rows = table.read::<Flight>(&session).await;
        let kept = query!(rows.filter(&tests[1]).filter(|f| tests.iter().all(|test| test(f))));
        assert_eq!(kept.count().await.unwrap(), 1);
        let plan = kept.explain().await.unwrap();
        assert!(plan.pushed_filters().join(" ").contains("delay"), "{plan}");

        let is_late = |_: &Flight| false;
        let error = query!(rows.filter(|f| is_late(f))).collect().await.unwrap_err();
        assert!(error.to_string().contains("hides the marked function"), "{error}");
    });
}

#[colure::function]
fn late_share(rows: &[Flight], limit: i32) -> usize {
    100 * rows.iter().filter(|f| f.delay > Some(limit)).count() / size(rows)
}

#[colure::function]
fn size<T>(rows: &[T]) -> usize {
    rows.len()
}

#[colure::function]
fn origins(rows: &Group<Flight>) -> usize {
    rows.iter().map(|f| f.origin.clone()).collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn helpers_and_local_closures_take_a_group() {
    let table = Table::of(&flights());
    on_both(async |session| {
        let rows = table.read::<Flight>(&session).await;
        let totals = query!(rows.aggregate(|rows| {
            let n = |m| rows.iter().filter(|f| f.month == m).count();
            let by_month: Vec<_> = (1..=4).map(n).collect();
            // The third element would divide by zero, but `take(2)` never reaches it.
            let lazy: Vec<_> = [1, 3, 4].into_iter().map(|m| 10 / n(m)).take(2).collect();
            let (early, late): (Vec<_>, Vec<_>) =
                rows.iter().map(|f| f.month).partition(|m| *m < 3);
            (late_share(rows, 10), origins(rows), (n(1), n(3)), by_month, lazy, early.len(), late)
        }));
        let expected =
            (late_share(&flights(), 10), 4, (2, 1), vec![2, 2, 1, 0], vec![5, 10], 4, vec![3]);
        assert_eq!(totals.collect().await.unwrap(), [expected]);
    });
}

#[colure::function]
fn ping<T: Copy>(x: T) -> T {
    pong(x)
}

#[colure::function]
fn pong<T: Copy>(x: T) -> T {
    ping(ping(x))
}

#[test]
fn a_recursion_through_generic_code_fails_the_query() {
    let table = Table::of(&flights());
    on_both(async |session| {
        let rows = table.read::<Flight>(&session).await;
        let error = query!(rows.map(|f| ping(f.month))).collect().await.unwrap_err();
        assert!(error.to_string().contains("in a circle"), "{error}");
    });
}
