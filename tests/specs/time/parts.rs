use chrono::{DurationRound, FixedOffset, LocalResult, NaiveTime, SubsecRound, TimeZone};
use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs, pairs_of};
use colure_tests::specs;

use super::{Day, Instant, Naive, instants, naive_times, with_numbers};

type Year = Pair<i32, u32>;
type Count = Pair<i64, u32>;
type Days2 = Pair<NaiveDate>;

specs! {
    of_dates(with_numbers(&NaiveDate::edges())) {
        |r: &Day| {
            (
                r.a.year(),
                r.a.quarter(),
                r.a.month(),
                r.a.month0(),
                r.a.day(),
                r.a.day0(),
                r.a.ordinal(),
                r.a.ordinal0(),
            )
        };
        |r: &Day| {
            (
                r.a.iso_week().year(),
                r.a.iso_week().week(),
                r.a.iso_week().week0(),
                r.a.num_days_from_ce(),
                r.a.leap_year(),
                r.a.num_days_in_month(),
            )
        };
        |r: &Day| {
            (
                r.a.with_year(r.b as i32),
                r.a.with_year(2023),
                r.a.with_month(r.b),
                r.a.with_month0(r.b),
                r.a.with_month(2),
            )
        };
        |r: &Day| {
            (
                r.a.with_day(r.b),
                r.a.with_day0(r.b),
                r.a.with_day(1),
                r.a.with_ordinal(r.b),
                r.a.with_ordinal0(r.b),
                r.a.succ_opt(),
                r.a.pred_opt(),
            )
        };
        |r: &Day| {
            (
                r.a.and_hms_opt(r.b, 0, 0),
                r.a.and_hms_opt(0, r.b, r.b),
                r.a.and_hms_milli_opt(1, 2, 3, r.b),
                r.a.and_hms_micro_opt(1, 2, 3, r.b),
                r.a.and_time(NaiveTime::MIN).and_utc(),
            )
        };
        |r: &Day| r.a.year() == 2024;
        |r: &Day| r.a >= NaiveDate::from_ymd_opt(2024, 3, 1).unwrap();
    }
    runs_of_days(pairs_of(&NaiveDate::edges(), &[0, 1, 9])) {
        |r: &Day| r.a.iter_days().take(r.b as usize).collect::<Vec<_>>();
        |r: &Day| {
            let end = r.a.checked_add_days(Days::new(r.b.into())).unwrap_or(NaiveDate::MAX);
            r.a.iter_days()
                .take_while(|day| *day < end)
                .filter(|day| day.weekday() != Weekday::Sun)
                .count()
        };
        |r: &Day| {
            r.a.checked_sub_days(Days::new(4))
                .and_then(|start| start.iter_days().take_while(|&day| day <= r.a).last())
        };
        #[Panics]
        |r: &Day| r.a.iter_days().take_while(|day| day <= &(r.a - Days::new(r.b.into()))).count();
    }
    weekdays(pairs::<NaiveDate, NaiveDate>()) {
        |r: &Days2| {
            let day = r.a.weekday();
            (
                day,
                day.succ(),
                day.pred(),
                day.number_from_monday(),
                day.number_from_sunday(),
                day.num_days_from_monday(),
                day.num_days_from_sunday(),
            )
        };
        |r: &Days2| {
            (
                r.a.weekday() == r.b.weekday(),
                r.a.weekday().days_since(r.b.weekday()),
                r.a.iso_week() < r.b.iso_week(),
                r.a.years_since(r.b),
                Weekday::Sun.succ(),
            )
        };
        |r: &Days2| {
            (
                r.a.week(r.b.weekday()).checked_first_day(),
                r.a.week(Weekday::Sun).checked_last_day(),
                (if r.a < r.b { r.a.weekday() } else { Weekday::Wed }).number_from_monday(),
            )
        };
        #[Panics] |r: &Days2| r.a.week(Weekday::Mon).first_day();
        #[Panics] |r: &Days2| r.a.week(Weekday::Mon).last_day();
        |r: &Days2| matches!(r.a.weekday(), Weekday::Sat | Weekday::Sun);
    }
    dates_from_parts(with_numbers(&[
        i32::MIN,
        -262_144,
        -262_143,
        -1,
        0,
        1900,
        2000,
        2023,
        2024,
        262_142,
        262_143,
        i32::MAX,
    ])) {
        |r: &Year| {
            (
                NaiveDate::from_ymd_opt(r.a, r.b, 31),
                NaiveDate::from_ymd_opt(r.a, 2, r.b),
                NaiveDate::from_ymd_opt(2024, r.b, 1),
                NaiveDate::from_ymd_opt(2023, 2, 29),
            )
        };
        |r: &Year| {
            (
                NaiveDate::from_yo_opt(r.a, r.b),
                NaiveDate::from_num_days_from_ce_opt(r.a),
                Utc.with_ymd_and_hms(r.a, 2, 29, r.b, 0, 1).single(),
            )
        };
        |r: &Year| {
            (
                NaiveTime::from_hms_opt(r.b, 1, 2).map(|t| t.hour()),
                NaiveTime::from_hms_milli_opt(0, 1, 2, r.b).map(|t| t.nanosecond()),
                NaiveTime::from_hms_micro_opt(0, r.b, 2, 5).map(|t| t.minute()),
            )
        };
        #[Panics] |r: &Year| Utc.with_ymd_and_hms(r.a, r.b, 1, 0, 0, 0).unwrap();
    }
    of_instants(with_numbers(&instants())) {
        |r: &Instant| {
            (
                r.a.year(),
                r.a.month(),
                r.a.day(),
                r.a.weekday(),
                r.a.hour(),
                r.a.minute(),
                r.a.second(),
                r.a.nanosecond(),
                r.a.hour12(),
                r.a.num_seconds_from_midnight(),
            )
        };
        |r: &Instant| {
            (
                r.a.timestamp(),
                r.a.timestamp_millis(),
                r.a.timestamp_micros(),
                r.a.timestamp_nanos_opt(),
                r.a.timestamp_subsec_millis(),
                r.a.timestamp_subsec_micros(),
                r.a.timestamp_subsec_nanos(),
            )
        };
        |r: &Instant| {
            (
                r.a.date_naive(),
                r.a.naive_utc(),
                r.a.naive_local(),
                r.a.to_utc(),
                r.a.with_timezone(&Utc),
                r.a.time() >= NaiveTime::from_hms_opt(2, 30, 0).unwrap(),
            )
        };
        |r: &Instant| {
            (
                r.a.with_hour(r.b),
                r.a.with_minute(r.b),
                r.a.with_second(r.b),
                r.a.with_nanosecond(0),
                r.a.with_day(r.b),
                r.a.with_month(r.b),
                r.a.with_year(2023),
            )
        };
        |r: &Instant| {
            (
                r.a.trunc_subsecs(0),
                r.a.trunc_subsecs(3),
                r.a.trunc_subsecs(r.b as u16),
                r.a.duration_trunc(TimeDelta::hours(1)).ok(),
                r.a.duration_round(TimeDelta::minutes(15)).ok(),
            )
        };
        |r: &Instant| {
            (
                r.a.duration_trunc(TimeDelta::seconds(r.b.into())).ok(),
                r.a.duration_round(TimeDelta::milliseconds(r.b.into())).ok(),
            )
        };
        #[Panics] |r: &Instant| r.a.duration_trunc(TimeDelta::days(1)).unwrap();
        #[Unheld] |r: &Instant| r.a.with_nanosecond(r.b);
        |r: &Instant| r.a.year() < 2024;
    }
    of_naive_times(with_numbers(&naive_times())) {
        |r: &Naive| {
            (
                r.a.year(),
                r.a.ordinal(),
                r.a.weekday(),
                r.a.hour(),
                r.a.minute(),
                r.a.second(),
                r.a.nanosecond(),
                r.a.date(),
                r.a.and_utc(),
            )
        };
        |r: &Naive| {
            (
                r.a.with_hour(r.b),
                r.a.with_day(r.b),
                r.a.trunc_subsecs(1),
                NaiveDateTime::new(r.a.date(), r.a.time()),
                r.a.time().with_minute(r.b).map(|t| t.num_seconds_from_midnight()),
            )
        };
        |r: &Naive| {
            (
                Utc.from_utc_datetime(&r.a),
                DateTime::<Utc>::from_naive_utc_and_offset(r.a, Utc),
                r.a.duration_trunc(TimeDelta::days(1)).ok(),
            )
        };
        |r: &Naive| r.a.date() == NaiveDate::from_ymd_opt(2024, 3, 10).unwrap();
    }
    instants_from_counts(pairs_of(
        &[
            i64::edges(),
            vec![59, -8_334_601_228_801, -8_334_601_228_800, 8_210_266_876_799, 8_210_266_876_800],
        ]
        .concat(),
        &[0, 5000, 1_000_000_000, 2_000_000_000],
    )) {
        |r: &Count| {
            (
                DateTime::from_timestamp(r.a, 0),
                DateTime::from_timestamp_secs(r.a),
                DateTime::from_timestamp_millis(r.a),
                DateTime::from_timestamp_micros(r.a),
                DateTime::from_timestamp_nanos(r.a).nanosecond(),
            )
        };
        |r: &Count| {
            (
                Utc.timestamp_opt(r.a, 0).earliest(),
                Utc.timestamp_millis_opt(r.a).latest(),
                matches!(Utc.timestamp_opt(r.a, 0), LocalResult::Single(_)),
            )
        };
        #[Unheld] |r: &Count| DateTime::from_timestamp(r.a, r.b);
    }
    fixed_offsets(pairs_of(
        &DateTime::<Utc>::edges(),
        &[-86_400, -12_600, -1, 0, 3629, 3630, 86_399],
    )) {
        |r: &Pair<DateTime<Utc>, i32>| {
            FixedOffset::east_opt(r.b).map(|zone| {
                let at = r.a.with_timezone(&zone);
                (
                    at.hour(),
                    at.day(),
                    at.date_naive(),
                    at.naive_local(),
                    at.to_utc(),
                    at.timestamp(),
                    at.time().minute(),
                )
            })
        };
        |r: &Pair<DateTime<Utc>, i32>| {
            FixedOffset::west_opt(r.b).map(|zone| {
                let at = r.a.with_timezone(&zone);
                (at.to_string(), at.to_rfc3339(), at.format("%H %z %s").to_string())
            })
        };
    }
}
