//! The rows around the current one.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Bound, Deref, RangeBounds};

use chrono::{DateTime, NaiveDate, Utc};

use super::{Extent, GroupIter, Rows};
use crate::check::{ArgumentsAreFixed, Describe, Described, describe, methods};
use crate::expr::Expr;
use crate::ops::iter::InFrame;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// A row's place among the rows of its partition, which are sorted by a key of type `K`.
///
/// The bodies of the methods define what the engine computes. Rows with equal keys come in any
/// order.
#[derive(Debug)]
pub struct Window<T, K> {
    rows: Vec<T>,
    keys: Vec<K>,
    current: usize,
}

/// The rows of a window's frame. They are aggregated as those of a [`super::Group`] are.
#[derive(Debug)]
pub struct FrameRows<'a, T>(&'a [T]);

/// A sort key in which distances can be measured, for [`Window::range`].
#[diagnostic::on_unimplemented(
    message = "a range frame cannot be measured in `{Self}`",
    note = "order the window by one integer, `NaiveDate` or `DateTime<Utc>`, or count rows with `rows`"
)]
pub trait Distance {
    /// The key's position in millionths of its unit, which is a day for a date and a second for a
    /// time.
    fn position(&self) -> i128;
}

const STEPS: i128 = 1_000_000;

macro_rules! distances {
    ($($ty:ty)*) => {$(
        impl Distance for $ty {
            fn position(&self) -> i128 {
                *self as i128 * STEPS
            }
        }
    )*};
}
distances!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Distance for NaiveDate {
    fn position(&self) -> i128 {
        (*self - NaiveDate::default()).num_days().position()
    }
}

impl Distance for DateTime<Utc> {
    fn position(&self) -> i128 {
        self.timestamp_micros().into()
    }
}

impl<T, K: Ord> Window<T, K> {
    /// What `dataset.window(partition, order).map(step)` gives, computed in Rust.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |n, w| (n, w.rank()));
    /// assert_eq!(each, [(10, 1), (10, 1), (30, 3)]);
    /// ```
    pub fn map_each<P: Eq + Hash, U>(
        rows: impl IntoIterator<Item = T>,
        partition: impl Fn(&T) -> P,
        order: impl Fn(&T) -> K,
        step: impl Fn(T, &Self) -> U,
    ) -> Vec<U>
    where
        T: Clone,
    {
        let mut partitions: HashMap<P, Vec<T>> = HashMap::new();
        for row in rows {
            partitions.entry(partition(&row)).or_default().push(row);
        }
        let mut results = Vec::new();
        for mut rows in partitions.into_values() {
            rows.sort_by_key(&order);
            let mut window = Self { keys: rows.iter().map(&order).collect(), rows, current: 0 };
            while let Some(row) = window.rows.get(window.current) {
                results.push(step(row.clone(), &window));
                window.current += 1;
            }
        }
        results
    }

    /// The row's number in its partition, from 1.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.row_number());
    /// assert_eq!(each, [1, 2, 3]);
    /// ```
    pub fn row_number(&self) -> usize {
        self.current + 1
    }

    /// One more than the number of rows with a lesser key.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.rank());
    /// assert_eq!(each, [1, 1, 3]);
    /// ```
    pub fn rank(&self) -> usize {
        self.keys.partition_point(|key| *key < self.keys[self.current]) + 1
    }

    /// One more than the number of distinct lesser keys.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.dense_rank());
    /// assert_eq!(each, [1, 1, 2]);
    /// ```
    pub fn dense_rank(&self) -> usize {
        self.keys[..=self.current].chunk_by(K::eq).count()
    }

    /// The row `offset` rows earlier.
    ///
    /// A query does not compile if the argument depends on the row.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.lag(1).copied());
    /// assert_eq!(each, [None, Some(10), Some(10)]);
    /// ```
    pub fn lag(&self, offset: usize) -> Option<&T> {
        self.rows.get(self.current.checked_sub(offset)?)
    }

    /// The row `offset` rows later.
    ///
    /// A query does not compile if the argument depends on the row.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.lead(1).copied());
    /// assert_eq!(each, [Some(10), Some(30), None]);
    /// ```
    pub fn lead(&self, offset: usize) -> Option<&T> {
        self.rows.get(self.current.checked_add(offset)?)
    }

    /// All the rows of the partition.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.partition().len());
    /// assert_eq!(each, [3, 3, 3]);
    /// ```
    pub fn partition(&self) -> FrameRows<'_, T> {
        FrameRows(&self.rows)
    }

    /// The rows at these offsets from the current one: `..=0` for a running total, `-2..=0` for
    /// this row and the two before it.
    ///
    /// A query does not compile if the argument depends on the row.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.rows(..=0).len());
    /// assert_eq!(each, [1, 2, 3]);
    /// ```
    pub fn rows(&self, offsets: impl RangeBounds<i64>) -> FrameRows<'_, T> {
        self.frame(&offsets, |index| (index as i128 - self.current as i128) * STEPS)
    }

    /// The rows whose key is at these distances from the current one's, in days for a date and in
    /// seconds for a time: `-6..=0` for a week of dates. `a..b` means `a..=b - 1`.
    ///
    /// A query does not compile if the argument depends on the row.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.range(-5..=0).len());
    /// assert_eq!(each, [2, 2, 1]);
    /// ```
    pub fn range(&self, distances: impl RangeBounds<i64>) -> FrameRows<'_, T>
    where
        K: Distance,
    {
        self.frame(&distances, |index| {
            self.keys[index].position() - self.keys[self.current].position()
        })
    }

    fn frame(
        &self,
        limits: &impl RangeBounds<i64>,
        distance: impl Fn(usize) -> i128,
    ) -> FrameRows<'_, T> {
        let limit = |bound: Bound<&i64>, inward: i128| match bound {
            Bound::Included(limit) => i128::from(*limit) * STEPS,
            Bound::Excluded(limit) => (i128::from(*limit) + inward) * STEPS,
            Bound::Unbounded => -inward * i128::MAX,
        };
        let (first, last) = (limit(limits.start_bound(), 1), limit(limits.end_bound(), -1));
        let start = (0..self.rows.len()).take_while(|index| distance(*index) < first).count();
        let length = (start..self.rows.len()).take_while(|index| distance(*index) <= last).count();
        FrameRows(&self.rows[start..start + length])
    }
}

impl<'a, T> FrameRows<'a, T> {
    /// The rows.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Window;
    /// let each = Window::map_each([10, 10, 30], |_| (), |n| *n, |_, w| w.rows(..=0).iter().sum::<i32>());
    /// assert_eq!(each, [10, 20, 50]);
    /// ```
    pub fn iter(&self) -> GroupIter<'a, T, InFrame> {
        GroupIter::new(self.0)
    }
}

impl<T> Deref for FrameRows<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

describe! {
    @[T: Describe, K] Window<T, K> as Window<T::As, ()>;
    @[T: Describe] FrameRows<'_, T> as FrameRows<'static, T::As> where [T::As: 'static];
}

impl<T> Described for Window<T, ()> {
    fn ty() -> Type {
        Type::Transient("window")
    }
}

impl<T> Described for FrameRows<'static, T> {
    fn ty() -> Type {
        Type::Transient("frame")
    }
}

methods! {
    impl[T] Window<T, ()> {
        "row_number" as Aggregates => |call| ranking(call, "row_number");
        "rank" as Aggregates => |call| ranking(call, "rank");
        "dense_rank" as Aggregates => |call| ranking(call, "dense_rank");
        "lag" as Aggregates where ArgumentsAreFixed => |call, window, offset| neighbour(call, &window, "lag", &offset);
        "lead" as Aggregates where ArgumentsAreFixed => |call, window, offset| neighbour(call, &window, "lead", &offset);
        "partition" as Aggregates => |_, window| Rows { frame: Some(Extent::Rows(None, None)), ..window.rows() }.into();
        "rows" as Aggregates where ArgumentsAreFixed => |_, window, offsets| framed(&window, &offsets, Extent::Rows);
        "range" as Aggregates where ArgumentsAreFixed => |_, window, distances| framed(&window, &distances, Extent::Range);
    }
}

fn ranking(context: &mut Context, function: &str) -> Value {
    let rank =
        context.aggregates.add(Expr::call(function, [], SqlType::Int), false, Some(Extent::None));
    Value::usize(rank.within(1, i32::MAX.into()))
}

fn neighbour(context: &mut Context, window: &Value, function: &str, offset: &Value) -> Value {
    // The engines number rows in 32 bits, so a larger offset finds no row either.
    let offset = Expr::from(
        offset.expr().as_integer().and_then(|offset| offset.try_into().ok()).unwrap_or(i32::MAX),
    );
    let mut shifted = |expr: &Expr| {
        let call = Expr::call(function, [expr.checked(), offset.clone()], expr.ty().clone());
        context.aggregates.add(call, false, Some(Extent::None))
    };
    let present = shifted(&true.into()).is_not_null();
    window.rows().item.map_exprs(&mut shifted).some_if(present)
}

fn framed(window: &Value, limits: &Value, frame: fn(Option<i64>, Option<i64>) -> Extent) -> Value {
    let limit = |name| limits.field(name).and_then(|limit| limit.expr().as_integer());
    let (first, last) = (limit("start"), limit("last").or(limit("end").map(|end| end - 1)));
    let rows = window.rows();
    // The engines refuse an empty frame, and an offset of more than 32 bits.
    let held = |offset: i128| offset.clamp((-i32::MAX).into(), i32::MAX.into()) as i64;
    let rows = match first.zip(last) {
        Some((first, last)) if first > last => {
            Rows { frame: Some(Extent::Rows(Some(0), Some(0))), ..rows.keep(&false.into()) }
        }
        _ if matches!(frame(None, None), Extent::Rows(..)) => {
            Rows { frame: Some(frame(first.map(held), last.map(held))), ..rows }
        }
        _ => Rows {
            frame: Some(frame(first.map(|first| first as i64), last.map(|last| last as i64))),
            ..rows
        },
    };
    rows.into()
}

impl Value {
    /// A [`Distance`] key as a number, and how much that grows with each unit.
    pub fn position(&self) -> (Expr, i128) {
        let key = self.expr();
        match self.ty() {
            Type::Date => (sql!(unix_date(key) -> SqlType::Int), 1),
            Type::Timestamp => (key.micros(), STEPS),
            _ => (key, 1),
        }
    }
}
