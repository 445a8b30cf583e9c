//! Windows, and totals without one.

use std::marker::PhantomData;
use std::ops::Range;

use chrono::{DateTime, TimeDelta, Utc};
use colure_runtime::check::{Key, Own, Ref, Token};
use colure_runtime::ops::iter::InStream;
use colure_runtime::program::Program;

use super::kinds::{HasWatermark, TakesTotals};
use super::time::{LONGEST, micros, step};
use super::{Totals, TypedStream, Watermarked};
use crate::plan::stream::{StreamStep, Windows};
use crate::{Group, Result, Row, Translated};

/// Spark copies a row once for each sliding window that holds it, in a plan of that many parts.
const MOST_OVERLAPS: i64 = 1000;

/// A stream with a key for each row, from [`TypedStream::group_by`].
#[derive(Debug)]
#[must_use]
pub struct GroupedStream<T, K, S> {
    stream: TypedStream<T, S>,
    key: Program,
    key_type: PhantomData<fn() -> K>,
}

/// A stream's rows by key and by time, from [`GroupedStream::tumbling`] and its like.
#[derive(Debug)]
#[must_use]
pub struct StreamWindows<T, K> {
    grouped: GroupedStream<T, K, Watermarked>,
    windows: Result<Windows>,
}

impl<T: Row, S> TypedStream<T, S> {
    /// Puts the rows with equal keys into groups. The key `()` makes one group of all.
    ///
    /// A key that the engine compares otherwise than Rust, such as a float, does not compile. A
    /// closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(words: colure::TypedStream<String>) {
    /// let by_length = colure::query!(words.group_by(|word| word.len()));
    /// # }
    /// ```
    pub fn group_by<K: Key>(&self, key: impl Translated<(Ref<T>,), K>) -> GroupedStream<T, K, S> {
        GroupedStream { stream: self.clone(), key: Token::redeem(key), key_type: PhantomData }
    }
}

impl<T: Row, K, S> GroupedStream<T, K, S> {
    /// Windows of one `size`, end to end from the start of 1970 in UTC.
    ///
    /// It does not compile without a watermark. A size that is not positive fails the start with
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn job(words: colure::TypedStream<String, colure::Watermarked>) {
    /// let hourly = query!(words.group_by(|word| word.len()).tumbling(TimeDelta::hours(1)));
    /// # }
    /// ```
    pub fn tumbling(&self, size: TimeDelta) -> StreamWindows<T, K>
    where
        S: HasWatermark,
    {
        self.sliding(size, size)
    }

    /// Windows of one `size`, of which one starts at each multiple of `step`. A row is in several.
    ///
    /// It does not compile without a watermark. The start fails with
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit) unless `size` is positive and `step` is from a
    /// thousandth of `size` to all of it.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn job(words: colure::TypedStream<String, colure::Watermarked>) {
    /// let last_hour = query!(words.group_by(|_| ()).sliding(TimeDelta::hours(1), TimeDelta::minutes(5)));
    /// # }
    /// ```
    pub fn sliding(&self, size: TimeDelta, step: TimeDelta) -> StreamWindows<T, K>
    where
        S: HasWatermark,
    {
        self.windows(micros("a window's size", size, 1..=LONGEST).and_then(|size| {
            let least = (size + MOST_OVERLAPS - 1) / MOST_OVERLAPS;
            Ok(Windows::Sliding { size, step: micros("this window's step", step, least..=size)? })
        }))
    }

    /// Runs of a key's rows, each at most `gap` after the one before. A window ends `gap` after its
    /// last row.
    ///
    /// It does not compile without a watermark. A gap that is not positive fails the start with
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn job(users: colure::TypedStream<i64, colure::Watermarked>) {
    /// let visits = query!(users.group_by(|user| *user).sessions(TimeDelta::minutes(30)));
    /// # }
    /// ```
    pub fn sessions(&self, gap: TimeDelta) -> StreamWindows<T, K>
    where
        S: HasWatermark,
    {
        self.windows(
            micros("a session's gap", gap, 1..=LONGEST).map(|gap| Windows::Sessions { gap }),
        )
    }

    fn windows(&self, windows: Result<Windows>) -> StreamWindows<T, K> {
        let stream = TypedStream::of_steps(&self.stream.session, self.stream.steps.clone());
        let grouped = GroupedStream { stream, key: self.key.clone(), key_type: PhantomData };
        StreamWindows { grouped, windows }
    }

    /// One row for each key, from all its rows so far. It changes as more arrive, and the engine
    /// keeps it for good, so there must be few enough keys.
    ///
    /// It does not compile for a stream that has a watermark, which needs a window, or for one that
    /// is made of totals already. A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(words: colure::TypedStream<String>) {
    /// let counts = colure::query!(words.group_by(|w| w.clone()).map_groups(|w, rows| (w, rows.len())));
    /// # }
    /// ```
    #[must_use]
    pub fn map_groups<U: Row>(
        &self,
        summary: impl Translated<(Own<K>, Ref<Group<T, InStream>>), U>,
    ) -> TypedStream<U, Totals>
    where
        S: TakesTotals,
    {
        self.summarize(&Ok(None), &Token::redeem(summary))
    }

    fn summarize<U: Row, Z>(
        &self,
        windows: &Result<Option<Windows>>,
        summary: &Program,
    ) -> TypedStream<U, Z> {
        self.stream.then("map_groups", || {
            let (key, summary) = (self.key.clone(), summary.clone());
            step(windows.clone().map(|windows| StreamStep::Group { key, windows, summary }))
        })
    }
}

impl<T: Row, K> StreamWindows<T, K> {
    /// One row for each key and window, once the watermark has passed the window's end. Its own
    /// time is the window's last microsecond, so it can go into a larger window.
    ///
    /// Iterator code over the rows becomes the engine's own aggregates, as for a dataset. A helper
    /// that uses one total inside another fails the start with
    /// [`ErrorKind::Analysis`](crate::ErrorKind::Analysis).
    ///
    /// A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn job(hourly: colure::StreamWindows<String, usize>) {
    /// let counts = query!(hourly.map_groups(|length, window, rows| (length, window.start, rows.len())));
    /// # }
    /// ```
    #[must_use]
    pub fn map_groups<U: Row>(
        &self,
        summary: impl Translated<(Own<K>, Own<Range<DateTime<Utc>>>, Ref<Group<T, InStream>>), U>,
    ) -> TypedStream<U, Watermarked> {
        self.grouped.summarize(&self.windows.clone().map(Some), &Token::redeem(summary))
    }
}
