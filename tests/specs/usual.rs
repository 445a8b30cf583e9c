//! Operations with a quick path for usual input, on that input and on all that is one typo away.

use std::cmp::{Ordering, Reverse};

use colure::json::parse;
use colure::prelude::*;
use colure_tests::edges::{Edges, with_typos};
use colure_tests::{on_both, specs};

type Text = (String,);
type Floats = (Vec<f64>,);
type Pairs = (Vec<(i32, String)>,);

fn near(texts: &[&str], alphabet: &str) -> Vec<Text> {
    with_typos(texts, alphabet).into_iter().map(|text| (text,)).collect()
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Visit {
    id: i16,
    #[row(rename = "userName")]
    user: Option<String>,
    day: Option<NaiveDate>,
    #[row(default, decimal(5, 2))]
    price: Decimal,
    is_new: Option<bool>,
}

const RECORDS: [&str; 5] = [
    r#"{"id":12,"userName":"a, b","day":"2024-02-29","price":1.5}"#,
    r#"{"is_new": true, "x": "\"id\":3", "id": -7, "id": 8}"#,
    r#"{"ID":1,"username":"}","other":"a,"}"#,
    r#"{"x":{"id":1},"id":"2"}"#,
    r#"{"id":3,"userName":": ","day":null}"#,
];

fn lists() -> Vec<Pairs> {
    let pair = |n: i32| (n * 7 % 5 - 2, ["b", "", "é", "a"][n as usize % 4].to_owned());
    [0, 1, 2, 9, 40].map(|length| (Vec::from_iter((0..length).map(pair)),)).into()
}

specs! {
    dates(near(&["2024-02-29", "0000-12-31", "28.02.2023", "20231130", "09/Sep/1582"], "013 +-T")) {
        |r: &Text| (r.0.parse::<NaiveDate>().ok(), NaiveDate::parse_from_str(&r.0, "%Y%m%d").ok());
        |r: &Text| {
            NaiveDate::parse_from_str(&r.0, "%d.%m.%Y")
                .or_else(|_| NaiveDate::parse_from_str(&r.0, "%d/%b/%Y"))
                .ok()
        };
    }
    times(near(
        &["2024-03-10T02:30:17.25", "9999-12-31 23:59:19", "2024-11-03T01:30:17Z", "10.03.2024 02:30"],
        "034 ."
    )) {
        |r: &Text| {
            (r.0.parse::<NaiveDateTime>().ok(), NaiveDate::parse_from_str(&r.0, "%F %T").ok())
        };
        |r: &Text| NaiveDateTime::parse_from_str(&r.0, "%F %T").ok();
        |r: &Text| NaiveDateTime::parse_from_str(&r.0, "%FT%T%.fZ").ok();
        |r: &Text| NaiveDateTime::parse_from_str(&r.0, "%d.%m.%Y %H:%M").ok();
    }
    instants(near(
        &["2024-03-10T02:30:17.5Z", "0001-01-01T00:00:17-17:30", "10/Oct/2000:13:55:37 -0700"],
        "128 :"
    )) {
        |r: &Text| r.0.parse::<DateTime<Utc>>().ok();
        |r: &Text| DateTime::parse_from_rfc3339(&r.0).ok().map(|at| (at.to_utc(), at.hour()));
        |r: &Text| {
            DateTime::parse_from_str(&r.0, "%d/%b/%Y:%H:%M:%S %z").ok().map(|at| at.to_utc())
        };
    }
    decimals(near(&["-0.00", "12.50", "9999999999999.0000000000001"], "0_.+ ")) {
        #[Unheld] |r: &Text| r.0.parse::<Decimal>().ok();
    }
    pieces_and_classes(near(&["a,b,,é", ",", "1 é2"], ",é 7")) {
        |r: &Text| {
            (r.0.split(',').nth(2).map(String::from), r.0.split(' ').next().map(String::from))
        };
        |r: &Text| {
            let mut parts = r.0.split('é');
            parts.next();
            (parts.next().map(String::from), parts.nth(1).map(String::from), parts.count())
        };
        |r: &Text| {
            (
                r.0.chars().filter(|c| c.is_ascii_digit()).count(),
                r.0.chars().filter(|c| !c.is_alphabetic()).collect::<String>(),
            )
        };
        |r: &Text| {
            (r.0.chars().any(|c| c == ',' || c.is_whitespace()), r.0.chars().all(|c| c.is_ascii()))
        };
    }
    flat_records(near(&RECORDS, "\", :}1")) {
        |r: &Text| parse::<Visit>(&r.0);
    }
    sorting_by_comparisons(lists()) {
        |r: &Pairs| { let mut all = r.0.clone(); all.sort_by(|a, b| b.0.cmp(&a.0)); all };
        |r: &Pairs| {
            let mut all = r.0.clone();
            all.sort_by(|a, b| a.1.cmp(&b.1).then_with(|| b.0.cmp(&a.0)));
            all
        };
        |r: &Pairs| {
            let mut all = r.0.clone();
            all.sort_by(|a, b| {
                if a.0 < b.0 {
                    Ordering::Greater
                } else if a.0 > b.0 {
                    Ordering::Less
                } else {
                    a.1.len().cmp(&b.1.len())
                }
            });
            all
        };
        |r: &Pairs| {
            let mut all = r.0.clone();
            all.sort_by_key(|a| (a.1.is_empty(), Reverse(a.0), a.1.len()));
            all
        };
        #[Panics]
        |r: &Pairs| {
            let mut all = r.0.clone();
            all.sort_by(|a, b| (6 / a.0).cmp(&(6 / b.0)));
            all
        };
    }
    sorting_floats(Vec::from_iter(
        Vec::<f64>::edges().into_iter().chain([vec![0.0, 2.0, -0.0, -1.0, 0.0]]).map(|it| (it,))
    )) {
        #[Panics]
        |r: &Floats| {
            let mut all = r.0.clone();
            all.sort_by(|a, b| b.partial_cmp(a).unwrap());
            all
        };
        |r: &Floats| {
            let mut all: Vec<_> = r.0.iter().copied().filter(|x| !x.is_nan()).collect();
            all.sort_by(f64::total_cmp);
            all.iter().map(|x| 1.0 / x).collect::<Vec<_>>()
        };
    }
    a_replacement_has_a_limit([("a".repeat(1100),), ("ab".repeat(600_000),), ("b".to_owned(),)]) {
        #[Unheld] |r: &Text| r.0.replace('a', &r.0.chars().take(1100).collect::<String>()).len();
        |r: &Text| r.0.replace("ab", "abc").len();
    }
    bytes_and_single_items(Vec::from_iter(i64::edges().into_iter().map(|it| (it,)))) {
        |r: &(i64,)| {
            (
                i64::from_be_bytes(r.0.to_le_bytes()),
                i16::from_le_bytes([r.0 as u8, 200]),
                u32::from_be_bytes([255, 1, r.0 as u8, 2]),
            )
        };
        |r: &(i64,)| std::iter::once(r.0).chain([1, 2]).collect::<Vec<_>>();
        |r: &(i64,)| {
            let small = u8::try_from(r.0).map(|n| (n > 0).then_some(n));
            (small.is_err_and(|_| r.0 < 0), small.transpose().map(|it| it.unwrap_or(9)))
        };
    }
}

#[test]
fn the_reader_takes_a_line_as_a_closure_does() {
    let mut lines = with_typos(&RECORDS, "\", :}");
    // Only the reader takes a number that the standard does not, such as `1.`.
    lines.retain(|line| line.starts_with('{') && !line.contains("1.}"));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("visits.json"), lines.join("\n")).unwrap();
    let sorted = |visits: Vec<Visit>| {
        let text =
            |visit: Visit| format!("{:?}", Visit { price: visit.price.normalize(), ..visit });
        let mut texts = Vec::from_iter(visits.into_iter().map(text));
        texts.sort();
        texts
    };
    let expected = sorted(lines.iter().filter_map(|line| parse::<Visit>(line)).collect());
    on_both(async |session| {
        let (rows, _) = session.read().json_records::<Visit>(folder.path()).await.unwrap().split();
        assert_eq!(sorted(rows.collect().await.unwrap()), expected);
    });
}
