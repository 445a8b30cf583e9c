//! The traits, generic functions, closures and patterns that generated closures use.
#![allow(missing_docs)]

use std::fmt::{self, Display};
use std::num::ParseIntError;
use std::str::FromStr;
use std::sync::LazyLock;

use colure::prelude::*;
use colure::{Function, Regex, closure};

use super::row::{Shape, Status};

#[colure::function]
pub trait Weighed {
    fn weight(&self) -> i32;

    fn outweighs(&self, limit: i32) -> bool {
        self.weight() - limit > 0
    }
}

#[colure::function]
impl Weighed for Status {
    fn weight(&self) -> i32 {
        *self as i32
    }
}

#[colure::function]
impl Weighed for Shape {
    fn weight(&self) -> i32 {
        match self {
            Self::Point => 0,
            Self::Circle(radius) => *radius as i32,
            Self::Rect { width, height } => width * height.unwrap_or(1),
        }
    }
}

#[colure::function]
impl Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self:?}/{}", self.weight())
    }
}

#[colure::function]
impl TryFrom<i32> for Status {
    type Error = String;

    fn try_from(number: i32) -> Result<Self, String> {
        let all = [Self::Open, Self::Held, Self::Closed];
        all.get(usize::try_from(number).or(Err("negative"))?).copied().ok_or(format!("{number}?"))
    }
}

/// A number with operators and conversions of its own.
#[derive(Row, Debug, Clone, Copy, PartialEq)]
pub struct Score(pub i32);

#[colure::function]
impl Score {
    pub fn raise(&mut self, by: i32) -> bool {
        if by < 0 {
            return false;
        }
        self.0 += by;
        true
    }
}

#[colure::function]
impl std::ops::Sub for Score {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }
}

#[colure::function]
impl From<Shape> for Score {
    fn from(shape: Shape) -> Self {
        Self(shape.weight())
    }
}

#[colure::function]
impl FromStr for Score {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        Ok(Self(text.trim().parse::<i32>()? * 2))
    }
}

#[derive(Row, Debug, Clone)]
pub struct Inner {
    pub number: i32,
    pub text: String,
}

#[derive(Row, Debug, Clone)]
pub struct Outer {
    pub flag: bool,
    #[row(flatten)]
    pub inner: Inner,
}

#[colure::function]
pub fn first_or<T>(first: Option<T>, second: T) -> T {
    first.unwrap_or(second)
}

#[colure::function]
pub fn count_equal<T: PartialEq>(items: &[T], wanted: T) -> usize {
    items.iter().filter(|item| **item == wanted).count()
}

#[colure::function]
pub fn total_weight<A: Weighed, B: Weighed>(a: A, b: B) -> i32 {
    a.weight() + b.weight()
}

#[colure::function]
pub fn parsed<T: FromStr>(text: impl AsRef<str>) -> Option<T> {
    text.as_ref().parse().ok()
}

pub static STEPS: LazyLock<Vec<Function<i32, i32>>> = LazyLock::new(|| {
    let (divisor, double) = (6, closure!(|n: &i32| n * 2));
    vec![double.clone(), closure!(|n: &i32| divisor / n), closure!(|n: &i32| double(n) - 1)]
});

pub static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns =
        [r"(?<word>[a-zß-ü]+)(\s)?", r"(?i)(a)|(\d)$", r",*()", r"(\d+-)*\d(.)?", r"(?m)^(.)"];
    patterns.map(|pattern| Regex::new(pattern).expect("a pattern with an exact form")).into()
});

pub const REPLACEMENT: &str = "[$2${1}1$word$$]";

pub const ID: &str = "67e55044-10B1-426f-9247-bb680e5fe0c";
