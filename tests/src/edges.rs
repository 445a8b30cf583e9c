//! Edge values, on which Rust and the engines are most likely to disagree.

use colure::prelude::*;

/// Two values, for specs of operators.
#[derive(Row, Debug, Clone, PartialEq)]
pub struct Pair<A, B = A> {
    /// The left operand.
    pub a: A,
    /// The right operand.
    pub b: B,
}

/// A type with a list of awkward values, all of which its column holds.
pub trait Edges: Sized + Clone {
    /// The values.
    fn edges() -> Vec<Self>;
}

/// Each edge value of `A` with each of `B`.
pub fn pairs<A: Edges, B: Edges>() -> Vec<Pair<A, B>> {
    pairs_of(&A::edges(), &B::edges())
}

/// Each of `left` with each of `right`.
pub fn pairs_of<A: Clone, B: Clone>(left: &[A], right: &[B]) -> Vec<Pair<A, B>> {
    left.iter().flat_map(|a| right.iter().map(|b| Pair { a: a.clone(), b: b.clone() })).collect()
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl Edges for $ty {
            fn edges() -> Vec<Self> {
                let (least, greatest) = (<$ty>::MIN as i128, (<$ty>::MAX as i128).min(i64::MAX.into()));
                let near = [
                    least, least + 1, -100, -7, -2, -1, 0, 1, 2, 3, 10, 100,
                    greatest.isqrt() + 1, greatest / 2 + 1, greatest - 1, greatest
                ];
                let mut values: Vec<Self> =
                    near.into_iter().filter_map(|value| value.try_into().ok()).collect();
                values.sort_unstable();
                values.dedup();
                values
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 u8 u16 u32 u64 usize);

macro_rules! floats {
    ($($ty:ident)*) => {$(
        impl Edges for $ty {
            fn edges() -> Vec<Self> {
                let (tiny, below_half) = ($ty::from_bits(1), (0.5 as $ty).next_down());
                let positive = [
                    0.0, tiny, 0.1, below_half, 0.5, 1.0, 2.5, 50.0,
                    2147483648.0, 9223372036854775808.0, $ty::MAX, $ty::INFINITY, $ty::NAN
                ];
                positive.into_iter().flat_map(|value| [value, -value]).collect()
            }
        }
    )*};
}
floats!(f32 f64);

impl Edges for bool {
    fn edges() -> Vec<Self> {
        vec![false, true]
    }
}

impl Edges for String {
    fn edges() -> Vec<Self> {
        let texts = [
            "",
            "a",
            "A",
            "a ",
            " a\t",
            "ab",
            "a,b,,c",
            "_a%",
            "a.b\\",
            "'; --",
            "\0",
            "é",
            "ß",
            "ΑΣ",
            "😀x😀",
            "\u{ffff}",
            "\u{2003}1\n",
            "-12",
            "1.5",
        ];
        texts.map(String::from).to_vec()
    }
}

impl Edges for char {
    fn edges() -> Vec<Self> {
        vec!['\0', ' ', '\n', '0', '9', 'A', 'a', 'z', '.', '\\', 'é', 'ß', '٣', '\u{2003}', '😀']
    }
}

/// These fit `decimal(18, 2)`.
impl Edges for Decimal {
    fn edges() -> Vec<Self> {
        let positive = [
            dec!(0.01),
            dec!(0.5),
            dec!(1),
            dec!(2.5),
            dec!(3),
            dec!(50),
            dec!(100.5),
            dec!(12345.67),
            dec!(9999999999999999.99),
        ];
        positive.into_iter().flat_map(|value| [value, -value]).chain([Decimal::ZERO]).collect()
    }
}

impl Edges for NaiveDate {
    fn edges() -> Vec<Self> {
        let days = [
            (-1, 12, 31),
            (0, 1, 1),
            (1582, 10, 10),
            (1969, 12, 31),
            (1970, 1, 1),
            (2021, 1, 3),
            (2024, 1, 31),
            (2024, 2, 29),
            (2024, 12, 30),
            (10000, 1, 1),
        ];
        let days =
            days.into_iter().filter_map(|(year, month, day)| Self::from_ymd_opt(year, month, day));
        days.chain([Self::MIN, Self::MAX]).collect()
    }
}

impl Edges for DateTime<Utc> {
    fn edges() -> Vec<Self> {
        // Around the epoch, both of New York's clock changes in 2024, and the years 1500 and 12000.
        let micros = [
            -1,
            0,
            1,
            1_710_037_800_000_000,
            1_710_055_800_000_000,
            1_730_615_400_123_456,
            1_735_689_599_999_999,
            -14_831_769_600_000_000,
            316_516_204_800_000_000,
        ];
        micros.into_iter().filter_map(Self::from_timestamp_micros).collect()
    }
}

impl Edges for NaiveDateTime {
    fn edges() -> Vec<Self> {
        DateTime::<Utc>::edges().iter().map(DateTime::naive_utc).collect()
    }
}

impl Edges for TimeDelta {
    fn edges() -> Vec<Self> {
        let positive =
            [1, 999_999, 1_500_000, 84_600_000_000, 86_400_000_000, 40_000_000_000_000_000];
        positive
            .into_iter()
            .flat_map(|micros| [micros, -micros])
            .chain([0])
            .map(Self::microseconds)
            .collect()
    }
}

impl<T: Edges> Edges for Option<T> {
    fn edges() -> Vec<Self> {
        T::edges().into_iter().map(Some).chain([None]).collect()
    }
}

impl<T: Edges> Edges for Vec<T> {
    fn edges() -> Vec<Self> {
        let all = T::edges();
        let middle = all[all.len() / 2..].iter().take(3).cloned();
        let mixed = middle.clone().rev().chain(middle).collect();
        vec![
            Vec::new(),
            all[..1].to_vec(),
            all[all.len() - 1..].to_vec(),
            mixed,
            all.iter().rev().cloned().collect(),
            all,
        ]
    }
}

/// A helper that the specs use to test calls across crates.
#[colure::function]
pub fn halfway(a: i32, b: i32) -> i64 {
    Pair { a, b }.sum() / 2
}

#[colure::function]
impl Pair<i32> {
    /// A method that the specs use to test calls across crates.
    pub fn sum(&self) -> i64 {
        i64::from(self.a) + i64::from(self.b)
    }
}

/// The texts, and each with one character left out, doubled, or replaced by one of `alphabet`.
pub fn with_typos(originals: &[&str], alphabet: &str) -> Vec<String> {
    let (mut all, mut others) = (Vec::new(), alphabet.chars().cycle());
    for text in originals {
        all.push(text.to_string());
        for (at, own) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + own.len_utf8()..]);
            all.extend([format!("{before}{after}"), format!("{before}{own}{own}{after}")]);
            all.extend(others.by_ref().take(3).map(|other| format!("{before}{other}{after}")));
        }
    }
    all
}
