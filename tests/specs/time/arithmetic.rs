use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs, pairs_of};
use colure_tests::specs;

use super::{instants, naive_times};

type Day = Pair<NaiveDate, TimeDelta>;
type Instant = Pair<DateTime<Utc>, TimeDelta>;
type Naive = Pair<NaiveDateTime, TimeDelta>;
type Counted = Pair<(NaiveDate, DateTime<Utc>), u32>;
type Ends = Pair<(NaiveDate, DateTime<Utc>)>;
type Deltas = Pair<TimeDelta>;
type Scaled = Pair<TimeDelta, i32>;

const WEEK: Days = Days::new(7);
const YEAR: Months = Months::new(12);

fn both() -> Vec<(NaiveDate, DateTime<Utc>)> {
    NaiveDate::edges().into_iter().zip(instants().into_iter().cycle()).collect()
}

specs! {
    dates_and_deltas(pairs::<NaiveDate, TimeDelta>()) {
        |r: &Day| {
            (
                r.a.checked_add_signed(r.b),
                r.a.checked_sub_signed(r.b),
                r.a.checked_add_signed(TimeDelta::hours(-47)),
            )
        };
        #[Panics] |r: &Day| r.a + r.b;
        #[Panics] |r: &Day| r.a - TimeDelta::days(90);
        #[Panics] |r: &Day| r.a + WEEK < NaiveDate::from_ymd_opt(2024, 2, 8).unwrap();
        |r: &Day| {
            r.a < NaiveDate::from_ymd_opt(2023, 1, 31).unwrap() + YEAR + Months::new(1)
                - Days::new(1)
        };
    }
    instants_and_deltas(pairs_of(&instants(), &TimeDelta::edges())) {
        |r: &Instant| {
            (
                r.a.checked_add_signed(r.b),
                r.a.checked_sub_signed(r.b),
                (r.a.time() + r.b).hour(),
                (r.a.time() - r.b).nanosecond(),
            )
        };
        |r: &Instant| r.a > DateTime::<Utc>::MIN_UTC;
        |r: &Instant| (r.b > TimeDelta::zero()).then_some(r.a).unwrap_or(DateTime::<Utc>::MIN_UTC);
        #[Panics] |r: &Instant| r.a - r.b;
        #[Panics] |r: &Instant| { let mut at = r.a; at += TimeDelta::days(1); at };
        #[Panics]
        |r: &Instant| {
            let local = (r.a + TimeDelta::hours(2)).date_naive();
            let skip = match local.weekday() {
                Weekday::Fri => 3,
                Weekday::Sat => 2,
                _ => 1,
            };
            local + Days::new(skip)
        };
        #[Panics]
        |r: &Instant| {
            (r.a - TimeDelta::hours(3)).date_naive() == NaiveDate::from_ymd_opt(2024, 3, 9).unwrap()
        };
    }
    naive_times_and_deltas(pairs_of(&naive_times(), &TimeDelta::edges())) {
        |r: &Naive| {
            (
                r.a.checked_add_signed(r.b),
                r.a.checked_sub_signed(r.b).map(|at| at - r.a),
                r.a.checked_add_months(YEAR),
                r.a.checked_sub_days(WEEK),
            )
        };
        #[Panics] |r: &Naive| (r.a + r.b).hour();
        #[Panics] |r: &Naive| r.a - Months::new(1);
    }
    days_and_months(pairs_of(&both(), &[0, 1, 13, 365, 3_200_000, 191_491_528, u32::MAX])) {
        |r: &Counted| {
            (
                r.a.0.checked_add_days(Days::new(r.b.into())),
                r.a.0.checked_sub_days(Days::new(r.b.into())),
                r.a.1.checked_add_days(Days::new(r.b.into())),
                r.a.1.checked_add_days(WEEK),
            )
        };
        |r: &Counted| {
            (
                r.a.0.checked_add_months(Months::new(r.b)),
                r.a.0.checked_sub_months(Months::new(r.b)),
                r.a.0.checked_add_months(YEAR),
                r.a.1.checked_sub_months(Months::new(r.b)),
                YEAR.as_u32(),
            )
        };
        #[Panics] |r: &Counted| r.a.0 + Months::new(r.b);
        #[Panics] |r: &Counted| r.a.1 - Days::new(r.b.into());
    }
    differences(pairs_of(&both(), &both()[..9])) {
        |r: &Ends| {
            (
                r.a.0 - r.b.0,
                (r.a.0 - r.b.0).num_days(),
                r.a.0.signed_duration_since(r.b.0).num_weeks(),
                (r.a.1.date_naive() - r.b.0).num_days(),
            )
        };
        |r: &Ends| {
            (
                r.a.1 - r.b.1,
                r.a.1.signed_duration_since(r.b.1).num_hours(),
                r.a.1.time() - r.b.1.time(),
                r.a.1.years_since(r.b.1),
            )
        };
        #[Unheld] |r: &Ends| r.a.0 - NaiveDate::MIN;
    }
    deltas(pairs::<TimeDelta, TimeDelta>()) {
        |r: &Deltas| {
            (
                r.a.num_weeks(),
                r.a.num_days(),
                r.a.num_hours(),
                r.a.num_minutes(),
                r.a.num_seconds(),
                r.a.num_milliseconds(),
                r.a.num_microseconds(),
                r.a.num_nanoseconds(),
            )
        };
        |r: &Deltas| {
            (
                r.a.subsec_nanos(),
                r.a.subsec_micros(),
                r.a.subsec_millis(),
                r.a.as_seconds_f64(),
                r.a.is_zero(),
                r.a.abs(),
                -r.a,
                r.a.max(TimeDelta::zero()),
            )
        };
        |r: &Deltas| {
            (
                r.a + r.b,
                r.a - r.b,
                r.a.checked_add(&r.b),
                r.a.checked_sub(&r.b),
                r.a * 3,
                r.a.checked_mul(-2),
            )
        };
    }
    scaled_deltas(pairs::<TimeDelta, i32>()) {
        |r: &Scaled| {
            r.a.checked_div(r.b).map(|part| {
                (
                    part.num_seconds(),
                    part.subsec_nanos(),
                    part.num_nanoseconds(),
                    part.abs() > TimeDelta::microseconds(1),
                    (part * 2).num_milliseconds(),
                )
            })
        };
        #[Panics] |r: &Scaled| (r.a / r.b).num_minutes();
        #[Unheld] |r: &Scaled| r.a / 7;
        #[Unheld] |r: &Scaled| r.a * r.b;
    }
    deltas_from_counts(pairs_of(&[i64::MIN, -100_000, -1, 0, 7, i64::MAX], &[0])) {
        |r: &Pair<i64, i32>| {
            (
                TimeDelta::try_weeks(r.a),
                TimeDelta::try_days(r.a),
                TimeDelta::try_hours(r.a),
                TimeDelta::try_minutes(r.a),
                TimeDelta::try_seconds(r.a),
                TimeDelta::microseconds(r.a),
                TimeDelta::nanoseconds(r.a).num_nanoseconds(),
            )
        };
        #[Panics]
        |r: &Pair<i64, i32>| {
            (
                TimeDelta::weeks(r.a),
                TimeDelta::days(r.a),
                TimeDelta::hours(r.a),
                TimeDelta::minutes(r.a),
                TimeDelta::seconds(r.a),
            )
        };
        #[Unheld]
        |r: &Pair<i64, i32>| (TimeDelta::try_milliseconds(r.a), TimeDelta::milliseconds(r.a / 2));
    }
}
