use chrono::{NaiveTime, SecondsFormat};
use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs_of};
use colure_tests::specs;

use super::{Day, Instant, instants};

type Text = Pair<String, u32>;

#[derive(Row, Debug, Clone)]
struct Invoice {
    number: i32,
}

#[colure::function]
impl Invoice {
    fn format(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.number)
    }
}

fn texts(texts: &str) -> Vec<Text> {
    pairs_of(&texts.split('|').map(String::from).collect::<Vec<_>>(), &[0])
}

const DATES: &str = "|!|2024-02-29|2023-02-29|2024-2-9| 2024- 2-\u{2003}9|2024 -02 -09 |\
    2024-02-29!|2024-02-29\n|+12024-01-01|12024-01-01|-1-12-31|+-1-1-1|+262143-01-01|\
    +99999999999999999999-1-1|2024-13-01|2024-00-10|2024-01-001|٢٠٢٤-01-01|20240229|20241|202411|\
    2024111|29/02/24|1/1/69|1/1/70|Thu, 29 FEB 2024|fri, 29 feb 2024|Thursday,29February2024|\
    Thu, 29 Febr 2024|2024.366|2023.366|2024x366";
const TIMES: &str = "|2024-03-10 02:30:00|2024-03-10T02:30:00|2024-03-10  2:3:4|\
    2024-03-1002:30:00|2024-03-10 24:00:00|2024-03-10 02:60:00|2024-03-10 02:30:61|\
    2024-03-10 02:30|2024-03-10 02:30:00.|2024-03-10 02:30:00.5|2024-03-10 02:30:00.123|\
    2024-03-10T02:30:00.1234567891|2024-03-10 12:05 am|2024-03-10 12:05 PM|2024-03-10 0:05 PM|\
    2024-03-10T02:30:00Z|2024-03-10t02:30:00.25z|2024-03-10 02:30:00+05:30|\
    2024-03-10 02:30:00 -0800|2024-03-10T02:30:00\u{2212}01:00|2024-03-10T02:30:00+24:00|\
    2024-03-10T02:30:00+01:60|2024-03-10T02:30:00+01|2024-3-10 02:30:00 UTC |\
    -262143-01-01 00:00:00+01:00";

specs! {
    dates_are_written(pairs_of(&NaiveDate::edges(), &[0])) {
        |r: &Day| {
            (
                r.a.format("%Y-%m").to_string(),
                r.a.format("%y %d %e %j %-d %-m %-j %_j %0e %q").to_string(),
                r.a.format("%-Y|%_Y|%G|%g").to_string(),
            )
        };
        |r: &Day| {
            (
                format!("on {}", r.a.format("%b %B %h %a %A %u %w %V %U %W")),
                r.a.format("%F %D %x %v 100%% 'é'%t%n").to_string(),
                r.a.weekday().to_string(),
            )
        };
    }
    times_are_written(pairs_of(
        &[instants(), vec![DateTime::from_timestamp_millis(45_000_120).unwrap()]].concat(),
        &[0],
    )) {
        |r: &Instant| {
            (
                r.a.format("%H %k %I %l %M %S %p %P %-H %T %R %X %r %c").to_string(),
                r.a.format("%s %0s %_s %f %-f %.f %.3f %.6f %.9f %3f %6f %9f %z %:z %Z %+")
                    .to_string(),
            )
        };
        |r: &Instant| {
            (
                r.a.to_string(),
                r.a.naive_utc().to_string(),
                r.a.time().to_string(),
                r.a.to_rfc3339(),
                r.a.naive_utc().format("%F %R").to_string(),
                r.a.time().format("%R").to_string(),
            )
        };
        |r: &Instant| {
            format!(
                "{:>40}|{:>40}|{:>20}|{:>5}|{:>7}",
                r.a,
                r.a.naive_utc(),
                r.a.time(),
                r.a.weekday(),
                r.a.format("%R")
            )
        };
        |r: &Instant| {
            (
                r.a.to_rfc3339_opts(SecondsFormat::Secs, true),
                r.a.to_rfc3339_opts(SecondsFormat::Millis, false),
            )
        };
    }
    a_helper_may_be_called_format([Invoice { number: 7 }]) {
        |r: &Invoice| (r.format("%Q"), r.format(&r.number.to_string()));
    }
    dates_are_parsed(texts(DATES)) {
        |r: &Text| {
            (
                NaiveDate::parse_from_str(&r.a, "%Y-%m-%d").ok(),
                NaiveDate::parse_from_str(&r.a, "%Y%m%d").ok(),
                NaiveDate::parse_from_str(&r.a, "%d/%m/%y").ok(),
                NaiveDate::parse_from_str(&r.a, "%F!").ok(),
            )
        };
        |r: &Text| {
            (
                NaiveDate::parse_from_str(&r.a, "%a, %e %b %Y").ok(),
                NaiveDate::parse_from_str(&r.a, "%A, %d %B %Y").ok(),
                NaiveDate::parse_from_str(&r.a, "%Y.%j").ok(),
                NaiveDate::parse_from_str(&r.a, "%Y%m").is_ok(),
            )
        };
        |r: &Text| NaiveDate::parse_from_str("2024-02-29", "%F").ok().filter(|_| r.b == 0);
        |r: &Text| r.a.parse::<NaiveDate>().ok();
        #[Panics] |r: &Text| NaiveDate::parse_from_str(&r.a, "%F").unwrap();
    }
    times_are_parsed(texts(TIMES)) {
        |r: &Text| {
            (
                NaiveDateTime::parse_from_str(&r.a, "%Y-%m-%d %H:%M:%S").ok(),
                NaiveDateTime::parse_from_str(&r.a, "%F %T%.3f").ok(),
                NaiveDateTime::parse_from_str(&r.a, "%F %I:%M %p").ok(),
                NaiveDate::parse_from_str(&r.a, "%F %T").ok(),
            )
        };
        |r: &Text| {
            (
                NaiveDateTime::parse_from_str(&r.a, "%FT%T%.f").ok().map(|at| at.nanosecond()),
                NaiveTime::parse_from_str(&r.a, "%F %R").ok().map(|at| at.minute()),
                NaiveDateTime::parse_from_str(&r.a, "%F %T.%f").ok().map(|at| at.nanosecond()),
            )
        };
        |r: &Text| {
            (
                r.a.parse::<NaiveDateTime>().map(|at| (at.date(), at.hour(), at.nanosecond())).ok(),
                r.a.parse::<DateTime<Utc>>().ok(),
            )
        };
        |r: &Text| {
            (
                DateTime::parse_from_rfc3339(&r.a).ok().map(|at| (at.to_utc(), at.hour())),
                DateTime::parse_from_str(&r.a, "%F %T%z").ok().map(|at| at.with_timezone(&Utc)),
            )
        };
    }
    what_no_column_holds_is_a_fault(texts(
        "2016-12-31 23:59:59|2016-12-31 23:59:60|2016-12-31 23:59:59.0000001",
    )) {
        #[Unheld] |r: &Text| NaiveDateTime::parse_from_str(&r.a, "%F %T").ok();
        #[Unheld] |r: &Text| NaiveDateTime::parse_from_str(&r.a, "%Y-%m-%d %H:%M:%S%.f").ok();
    }
}
