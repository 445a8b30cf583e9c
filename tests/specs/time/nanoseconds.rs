//! Captured times that no column holds, as `Utc::now()` gives.

use chrono::{FixedOffset, SubsecRound};
use colure::prelude::*;
use colure_tests::edges::{Pair, pairs_of};
use colure_tests::specs;

type Event = Pair<DateTime<Utc>, bool>;

const NOW: DateTime<Utc> = DateTime::from_timestamp_nanos(1_730_615_400_123_456_789);
const EARLIER: DateTime<Utc> = DateTime::from_timestamp_nanos(1_730_615_400_123_456_001);
const LEAP: DateTime<Utc> = DateTime::from_timestamp(1_730_615_399, 1_500_000_000).unwrap();
const EAST: FixedOffset = FixedOffset::east_opt(64_800).unwrap();

/// The microseconds around a whole number of days from [`NOW`].
fn events() -> Vec<Event> {
    let near =
        |days| [-1, 0, 1].map(|micros| TimeDelta::days(days) + TimeDelta::microseconds(micros));
    let times: Vec<_> = [-7, -1, 0, 1]
        .into_iter()
        .flat_map(near)
        .map(|delta| NOW.trunc_subsecs(6) + delta)
        .collect();
    pairs_of(&times, &[true])
}

specs! {
    stay_exact(events()) {
        |r: &Event| {
            (
                (NOW - r.a).num_days(),
                (NOW - r.a).num_hours(),
                (NOW - r.a).num_seconds(),
                (r.a - NOW).num_days(),
                (r.a - NOW).num_nanoseconds(),
                (r.a - NOW).abs().num_days(),
            )
        };
        |r: &Event| {
            let age = NOW - r.a;
            let day = TimeDelta::days(1);
            (
                age < day,
                age <= day,
                age == day,
                age >= day,
                day < age,
                age.is_zero(),
                age > EARLIER - r.a,
                r.a + age == NOW,
            )
        };
        |r: &Event| {
            (
                NOW.date_naive(),
                NOW.year(),
                NOW.hour(),
                NOW.nanosecond(),
                NOW.timestamp(),
                NOW.trunc_subsecs(3),
                NOW.to_rfc3339(),
                NOW > EARLIER,
                r.a.naive_utc() < NOW.naive_utc(),
                NOW.with_timezone(&EAST).day(),
            )
        };
        |r: &Event| {
            (
                r.a < NOW - Months::new(1),
                r.a <= NOW + Days::new(1),
                r.a.time() < NOW.time(),
                r.a > LEAP,
                NOW.years_since(r.a),
            )
        };
        |r: &Event| r.a >= NOW - TimeDelta::days(7);
        |r: &Event| NOW - r.a > TimeDelta::days(1);
        |r: &Event| r.a + TimeDelta::days(1) < NOW;
        #[Unheld] |r: &Event| NOW - r.a;
        #[Unheld] |r: &Event| (r.a, NOW + TimeDelta::days(1));
        #[Unheld] |r: &Event| (LEAP - r.a).num_seconds();
    }
}
