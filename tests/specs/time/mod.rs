//! chrono's types, under a session zone that is not UTC.

mod arithmetic;
mod nanoseconds;
mod parts;
mod sessions;
mod stated;
mod text;
mod zones;

use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs_of};

type Day = Pair<NaiveDate, u32>;
type Instant = Pair<DateTime<Utc>, u32>;
type Naive = Pair<NaiveDateTime, u32>;

/// Each time with numbers around the limits of its parts.
fn with_numbers<T: Clone>(times: &[T]) -> Vec<Pair<T, u32>> {
    pairs_of(times, &[0, 1, 2, 12, 13, 23, 24, 29, 31, 59, 60, 365, 366, 999_999_000, u32::MAX])
}

/// The edges, and chrono's first and last microsecond.
fn instants() -> Vec<DateTime<Utc>> {
    let last = DateTime::<Utc>::MAX_UTC - TimeDelta::nanoseconds(999);
    [DateTime::edges(), vec![DateTime::<Utc>::MIN_UTC, last]].concat()
}

fn naive_times() -> Vec<NaiveDateTime> {
    instants().iter().map(DateTime::naive_utc).collect()
}
