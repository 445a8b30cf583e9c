//! Named zones, around their clock changes.

use std::collections::HashMap;

use chrono::{FixedOffset, LocalResult, Offset, TimeZone};
use colure::chrono_tz::{America, Asia, Australia, Europe, Pacific, Tz};
use colure::prelude::*;
use colure::testing::case;
use colure_tests::edges::{Edges, Pair, pairs_of};
use colure_tests::{oracle, specs};

type Instant = (DateTime<Utc>,);
type Clock = (NaiveDateTime,);

/// Zones that have skipped a day, change by half an hour, change four times a year, or never do.
const ZONES: [Tz; 5] =
    [America::New_York, Pacific::Apia, Australia::Lord_Howe, Tz::Africa__Casablanca, Tz::UTC];

/// Each quarter of an hour on the days when the zone's clocks change in these years, and a
/// microsecond before each.
fn around_changes(zone: Tz, years: &[i32]) -> Vec<NaiveDateTime> {
    let offset = |time: NaiveDateTime| zone.offset_from_utc_datetime(&time).fix();
    let first = |year| NaiveDate::from_ymd_opt(year, 1, 1).unwrap();
    let days = years.iter().flat_map(|year| first(*year).iter_days().take(366));
    let days = days.map(|day| day.and_time(NaiveTime::MIN));
    let changing = days.filter(|day| offset(*day) != offset(*day + Days::new(1)));
    let times =
        changing.flat_map(|day| (-48..144).map(move |at| day + TimeDelta::minutes(15 * at)));
    times.flat_map(|time| [time, time - TimeDelta::microseconds(1)]).collect()
}

fn clocks() -> Vec<Clock> {
    let edges = DateTime::<Utc>::edges().into_iter().map(|time| time.naive_utc());
    let changes = around_changes(America::New_York, &[1883, 2024, 2099]);
    edges.chain(changes).chain(["2150-07-01T12:00:00".parse().unwrap()]).map(|it| (it,)).collect()
}

fn instants() -> Vec<Instant> {
    clocks().into_iter().map(|(time,)| (time.and_utc(),)).collect()
}

specs! {
    to_a_zone(instants()) {
        |r: &Instant| {
            let at = r.0.with_timezone(&America::New_York);
            (
                at.hour(),
                at.minute(),
                at.weekday(),
                at.date_naive(),
                at.naive_local(),
                at.time(),
                at.to_utc(),
                at.timestamp(),
            )
        };
        |r: &Instant| {
            let at = r.0.with_timezone(&Asia::Kathmandu);
            (
                at.to_string(),
                at.to_rfc3339(),
                at.timezone().name().to_owned(),
                at.timezone() == Tz::UTC,
            )
        };
        |r: &Instant| {
            r.0.with_timezone(&Europe::Dublin)
                .with_timezone(&America::New_York)
                .format("%F %R %Z %z")
                .to_string()
        };
        |r: &Instant| {
            let at = r.0.with_timezone(&America::New_York);
            let mut later = at + TimeDelta::days(1);
            later -= TimeDelta::hours(23);
            (later.to_string(), later - at, at.signed_duration_since(later))
        };
        |r: &Instant| {
            [(1, 30), (2, 30)]
                .into_iter()
                .map(|(hour, minute)| {
                    r.0.with_timezone(&America::New_York)
                        .with_time(NaiveTime::from_hms_opt(hour, minute, 0).unwrap())
                        .latest()
                        .map(|at| at.to_string())
                })
                .collect::<Vec<_>>()
        };
        |r: &Instant| {
            (
                Europe::Oslo.from_utc_datetime(&r.0.naive_utc()).day(),
                Europe::Oslo.timestamp_opt(r.0.timestamp(), 0).unwrap().hour(),
            )
        };
        |r: &Instant| r.0 >= Europe::Oslo.with_ymd_and_hms(2024, 3, 31, 3, 0, 0).unwrap().to_utc();
    }
    from_a_zone(clocks()) {
        |r: &Clock| {
            let at = America::New_York.from_local_datetime(&r.0);
            (
                at.single().map(|at| at.to_utc()),
                at.earliest().map(|at| at.to_utc()),
                at.latest().map(|at| at.format("%H %Z").to_string()),
            )
        };
        |r: &Clock| match r.0.and_local_timezone(America::New_York) {
            LocalResult::Single(at) => at.timestamp(),
            LocalResult::Ambiguous(first, last) => last.timestamp() - first.timestamp(),
            LocalResult::None => -1,
        };
        |r: &Clock| {
            (
                r.0.and_local_timezone(Utc).latest(),
                FixedOffset::east_opt(-3629)
                    .and_then(|zone| zone.from_local_datetime(&r.0).single())
                    .map(|at| at.to_utc()),
            )
        };
    }
    gaps_and_overlaps_panic(pairs_of(&[(3, 10), (11, 3), (2, 30), (7, 1)], &[1, 2])) {
        #[Panics]
        |r: &Pair<(u32, u32), u32>| {
            America::New_York.with_ymd_and_hms(2024, r.a.0, r.a.1, r.b, 30, 0).unwrap().to_utc()
        };
    }
}

#[test]
fn a_captured_zone_may_be_chosen_by_the_row() {
    type Visit = (String, NaiveDateTime);
    let zones = HashMap::from(ZONES.map(|zone| (zone.name().to_owned(), zone)));
    let visits = ZONES.iter().flat_map(|zone| {
        let times = around_changes(*zone, &[2011]).into_iter().chain([NaiveDateTime::default()]);
        times.map(|time| (zone.name().to_owned(), time))
    });
    let rows: Vec<Visit> = visits.chain([("Atlantis".into(), NaiveDateTime::default())]).collect();
    let start = ZONES[1].with_ymd_and_hms(2011, 12, 31, 0, 0, 0).unwrap();
    let case = case!(move |r: &Visit| {
        let zone = zones.get(&r.0)?;
        let there = r.1.and_utc().with_timezone(zone).naive_local();
        let back = zone.from_local_datetime(&r.1).latest().map(|at| at.to_utc());
        Some((there, back, start.to_string(), start.timezone() == *zone))
    });
    oracle::run(&rows, vec![(case, Vec::new())]);
}
