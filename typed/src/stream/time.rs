//! Watermarks, and the durations that a stream's steps take.

use std::ops::RangeInclusive;

use chrono::{DateTime, TimeDelta, Utc};
use colure_runtime::check::{Key, Ref, Token};

use super::kinds::{HasWatermark, TakesWatermark};
use super::{TypedStream, Watermarked};
use crate::plan::Step;
use crate::plan::stream::StreamStep;
use crate::{Error, ErrorKind, Result, Row, Translated};

/// A century in microseconds: short enough that adding such spans to a time cannot overflow.
pub(super) const LONGEST: i64 = 36_500 * 86_400_000_000;

/// Converts `span` to microseconds, and fails unless they are whole and within `allowed`. `what`
/// names the span in the error.
pub(super) fn micros(what: &str, span: TimeDelta, allowed: RangeInclusive<i64>) -> Result<i64> {
    let whole = span.num_microseconds().filter(|_| span.subsec_nanos() % 1000 == 0);
    whole.filter(|micros| allowed.contains(micros)).ok_or_else(|| {
        let [least, most] = [allowed.start(), allowed.end()].map(|it| TimeDelta::microseconds(*it));
        let message =
            format!("{what} is whole microseconds from {least} to {most}, and this is {span}");
        Error::new(ErrorKind::Limit, message)
    })
}

pub(super) fn step(checked: Result<StreamStep>) -> Step {
    checked.map_or_else(Step::Refused, Step::Stream)
}

impl<T: Row, S> TypedStream<T, S> {
    /// Gives each row a time, and says that no row is more than `delay` behind the latest before
    /// it.
    ///
    /// The watermark is the latest time so far, less `delay`. Later steps with state close windows
    /// and forget rows as it passes them, and [count](super::StreamProgress::late_rows) the rows
    /// that come too late. A negative delay fails the start with [`ErrorKind::Limit`].
    ///
    /// It does not compile for a stream that has a watermark already, or for totals. A closure that
    /// panics stops the stream.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn job(ticks: colure::TypedStream<colure::Tick>) {
    /// let ticks = query!(ticks.watermark(|tick| tick.at, TimeDelta::minutes(10)));
    /// # }
    /// ```
    #[must_use]
    pub fn watermark(
        &self,
        time: impl Translated<(Ref<T>,), DateTime<Utc>>,
        delay: TimeDelta,
    ) -> TypedStream<T, Watermarked>
    where
        S: TakesWatermark,
    {
        let time = Token::redeem(time);
        self.then("watermark", || {
            step(micros("a watermark's delay", delay, 0..=LONGEST).map(|micros| {
                // Round up to milliseconds. Spark would round down, and so treat some punctual rows
                // as late.
                StreamStep::Watermark { time: time.clone(), delay_millis: (micros + 999) / 1000 }
            }))
        })
    }

    /// One row for each key, of those that are within the watermark's delay of each other.
    ///
    /// The first to arrive is kept, and of one batch any. A key is forgotten once the watermark is
    /// a delay past that row, so a duplicate that comes later still is kept too.
    ///
    /// It does not compile without a watermark. A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn job(ticks: colure::TypedStream<colure::Tick, colure::Watermarked>) {
    /// let once = query!(ticks.distinct_within_watermark(|tick| tick.number));
    /// # }
    /// ```
    #[must_use]
    pub fn distinct_within_watermark<K: Key>(&self, key: impl Translated<(Ref<T>,), K>) -> Self
    where
        S: HasWatermark,
    {
        let key = Token::redeem(key);
        self.then("distinct_within_watermark", || Step::Stream(StreamStep::Distinct(key.clone())))
    }
}
