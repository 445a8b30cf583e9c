//! The row that generated closures read.

use std::panic::{AssertUnwindSafe, catch_unwind};

use colure::prelude::*;

use crate::edges::Edges;

/// An enum that is stored as its variant's name. The variants are deliberately not in alphabetical
/// order.
#[derive(Row, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Status {
    Open,
    Held,
    Closed,
}

/// An enum with data.
#[derive(Row, Debug, Clone, PartialEq, PartialOrd)]
#[allow(missing_docs)]
pub enum Shape {
    Point,
    Circle(f64),
    Rect { width: i32, height: Option<i32> },
}

impl Edges for Status {
    fn edges() -> Vec<Self> {
        vec![Self::Open, Self::Held, Self::Closed]
    }
}

impl Edges for Shape {
    fn edges() -> Vec<Self> {
        let rects = [(0, None), (3, Some(-2)), (i32::MAX, Some(2))];
        let rects = rects.map(|(width, height)| Self::Rect { width, height });
        [Self::Point, Self::Circle(1.5), Self::Circle(f64::NAN)].into_iter().chain(rects).collect()
    }
}

impl Edges for (i32, String) {
    fn edges() -> Vec<Self> {
        [(0, ""), (1, "a"), (1, "é"), (i32::MIN, "12")].map(|(n, text)| (n, text.into())).to_vec()
    }
}

macro_rules! wide {
    ($($(#[$attribute:meta])* $name:ident: $ty:ty = $tame:expr,)*) => {
        /// A column of each kind.
        #[derive(Row, Debug, Clone, PartialEq)]
        #[allow(missing_docs)]
        pub struct Wide { $($(#[$attribute])* pub $name: $ty,)* }

        impl Wide {
            /// Rows of ordinary values, on which few closures panic.
            pub fn tame() -> Vec<Self> {
                let mut column = 0;
                $(let $name: Vec<$ty> = spread($tame.map(Into::into).to_vec(), 12, &mut column);)*
                (0..12).map(|row| Self { $($name: $name[row].clone(),)* }).collect()
            }

            /// The tame rows, then rows in which each column takes each of its type's edge values.
            pub fn all() -> Vec<Self> {
                let mut column = 0;
                $(let $name = spread(<$ty>::edges(), 28, &mut column);)*
                let edges = (0..28).map(|row| Self { $($name: $name[row].clone(),)* });
                Self::tame().into_iter().chain(edges).collect()
            }
        }
    };
}

impl Wide {
    /// What `closure` gives for the first row, counted from `start`, on which it does not panic.
    pub fn result<T>(start: usize, closure: impl Fn(&Self) -> T) -> Option<T> {
        let mut rows = Self::all();
        rows.rotate_left(start);
        rows.iter().find_map(|row| catch_unwind(AssertUnwindSafe(|| closure(row))).ok())
    }
}

/// The values repeated to `rows`, in an order that differs from column to column.
fn spread<T: Clone>(values: Vec<T>, rows: usize, column: &mut usize) -> Vec<T> {
    *column += 1;
    let mut order: Vec<usize> = (0..rows).collect();
    order.sort_by_key(|row| (row + 3).pow(3) * (*column * 37 + 11) % 1009);
    order.into_iter().map(|row| values[row % values.len()].clone()).collect()
}

fn time(seconds: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::seconds(seconds)
}

const SECONDS: [i64; 4] = [0, 1_709_164_800, 1_710_037_800, 1_735_689_599];

wide! {
    tiny: i8 = [-3i8, 1, 2, 5],
    short: i16 = [-20i16, 1, 7, 100],
    a: i32 = [-7, 0, 1, 2, 3, 10],
    b: i32 = [-1, 1, 2, 5, 2024],
    long: i64 = [-100, 0, 2, 3, 86_400],
    other: i64 = [-2, 1, 3, 10],
    byte: u8 = [1, 2, 7, b'a'],
    count: u32 = [1u32, 2, 3, 12, 29],
    big: u64 = [0u64, 1, 3, 400],
    index: usize = [0usize, 1, 2, 3],
    single: f32 = [-1.5f32, 0.1, 3.0],
    x: f64 = [-2.5, 0.0, 0.3, 1.0, 7.5],
    y: f64 = [-1.0, 0.5, 2.0, 100.25],
    #[row(decimal(18, 2))]
    price: Decimal = [dec!(-2.5), dec!(0), dec!(1), dec!(19.99)],
    rate: Decimal = [dec!(0.125), dec!(1), dec!(-3), dec!(1.190001)],
    flag: bool = [false, true, true],
    text: String = ["a,b", "Hello wörld", "12", "2024-02-29", " ab a\n", "a"],
    word: String = ["a", "b", "7", ",", "ab"],
    letter: char = ['a', ',', '7', 'Z'],
    day: NaiveDate = SECONDS.map(|seconds| time(seconds).date_naive()),
    at: DateTime<Utc> = SECONDS.map(time),
    local: NaiveDateTime = SECONDS.map(|seconds| time(seconds).naive_utc()),
    span: TimeDelta = [-90, 0, 3600, 200_000].map(TimeDelta::seconds),
    status: Status = [Status::Open, Status::Held, Status::Closed],
    shape: Shape = [Shape::Point, Shape::Circle(2.0), Shape::Rect { width: 2, height: Some(3) }],
    pair: (i32, String) = [(1, "a"), (2, "b")].map(|(n, text)| (n, text.to_owned())),
    maybe: Option<i32> = [None, Some(0), Some(2), Some(-7)],
    note: Option<String> = [None, Some("a"), Some("")].map(|note| note.map(String::from)),
    ratio: Option<f64> = [None, Some(0.5), Some(-3.0)],
    ints: Vec<i32> = [vec![], vec![2], vec![3, 1, 2], vec![1, 1, 0, -7]],
    words: Vec<String> = ["", "a", "b a 12 a"]
        .map(|text| Vec::from_iter(text.split_whitespace().map(String::from))),
    floats: Vec<f64> = [vec![], vec![0.5], vec![2.0, -1.5, 2.0]],
    gaps: Vec<Option<i64>> = [vec![], vec![None], vec![Some(3), None, Some(1)], vec![Some(2)]],
}
