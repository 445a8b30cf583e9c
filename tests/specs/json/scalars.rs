use colure::json;
use colure::prelude::*;
use colure_tests::specs;

use super::{Text, texts, with_typos};

#[derive(Row, Debug, PartialEq)]
struct Price(#[row(decimal(5, 2))] Decimal);

#[derive(Row, Debug, PartialEq)]
struct Tiny(#[row(decimal(38, 30))] Decimal);

#[derive(Row, Debug, PartialEq)]
struct Stated {
    #[row(format = "%d.%m.%Y")]
    day: Option<NaiveDate>,
    #[row(format = "%d.%m.%Y %H:%M")]
    at: Option<DateTime<Utc>>,
}

/// The originals and their typos as JSON strings, then the originals unquoted, `null`, `[]` and
/// `{}`.
fn quoted(originals: &[&str], alphabet: &str) -> Vec<Text> {
    let quoted = with_typos(originals, alphabet).into_iter().map(|text| format!("\"{text}\""));
    texts(quoted.chain(originals.iter().chain(&["null", "[]", "{}"]).map(|text| text.to_string())))
}

const NUMBERS: [&str; 22] = [
    "-0",
    "255",
    "-128",
    "5.0",
    "+12.00",
    " 1.25e1",
    "999.99",
    "1E-18",
    ".5e+76",
    "1e999",
    "0e77",
    "9223372036854775807",
    "-9223372036854775808",
    "16777217",
    "1.00000005960464477539062501",
    "79228162514.264337593543950335",
    "99999999999999999999",
    "0.0000000000000000000000000001",
    "-Infinity",
    "NaN",
    "true",
    "False",
];
const TIMES: [&str; 12] = [
    "2024-02-29",
    "2024/1/2 00:00:00.0",
    "0000.12.31",
    "-0001-01-01",
    "+262142-12-31",
    "-262143-01-01",
    "2024-03-10T02:30:00.1234560",
    "1582-10-10 8:30",
    "2024-03-10t23:59:59.5Z",
    "1970-01-01 00:00 -0530",
    "+12000-01-01T00:00+17:59",
    "2024-11-03 01:30 UTC",
];

specs! {
    numbers(quoted(&NUMBERS, "0.9e-+ ſ6")) {
        |r: &Text| {
            (
                json::parse::<i8>(&r.0),
                json::parse::<u8>(&r.0),
                json::parse::<i64>(&r.0),
                json::parse::<u64>(&r.0),
                json::parse::<TimeDelta>(&r.0),
                json::parse::<bool>(&r.0),
            )
        };
        |r: &Text| (json::parse::<f32>(&r.0), json::parse::<f64>(&r.0));
        |r: &Text| {
            (json::parse::<Decimal>(&r.0), json::parse::<Price>(&r.0), json::parse::<Tiny>(&r.0))
        };
    }
    times(quoted(&TIMES, "0:-. T3/+Z6")) {
        |r: &Text| json::parse::<NaiveDate>(&r.0);
        |r: &Text| json::parse::<NaiveDateTime>(&r.0);
        |r: &Text| json::parse::<DateTime<Utc>>(&r.0);
    }
    stated_times(texts(with_typos(&[r#"{"day":" 29.2.2024","at":"01.03.2024 08:30"}"#], "0. 6"))) {
        |r: &Text| json::parse::<Stated>(&r.0);
    }
    text(quoted(
        &[
            r#"é\n\"\\\/\u00e9\u0000😀"#,
            r"\ud83d\uDE00",
            "a",
            "12",
            "",
            "Mon",
            "AQID",
            "/w==",
            "08:30",
            "23:59:59.123456000",
            "67e55044-10b1-426f-9247-BB680e5fe0c8",
        ],
        "\\u0d\"=\t",
    )) {
        |r: &Text| {
            (
                json::parse::<String>(&r.0),
                json::parse::<char>(&r.0),
                json::parse::<Option<String>>(&r.0).is_some(),
                json::parse::<Weekday>(&r.0),
            )
        };
        |r: &Text| {
            (
                json::parse::<Vec<u8>>(&r.0),
                json::parse::<NaiveTime>(&r.0),
                json::parse::<uuid::Uuid>(&r.0),
            )
        };
    }
}
