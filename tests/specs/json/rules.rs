//! Pins what the Rust implementations return, so that they and the engines cannot share a mistake.

use std::collections::BTreeMap;

use colure::Json;
use colure::json::parse;
use colure::prelude::*;

use super::nested;
use super::shapes::{Line, Order};

#[test]
fn values_are_exact_or_none() {
    assert_eq!(parse("9007199254740993"), Some(9007199254740993_i64));
    assert_eq!(parse("0.100000000000000001"), Some(dec!(0.100000000000000001)));
    assert_eq!(["\"5.0\"", "5.5", "256", "null"].map(parse::<u8>), [Some(5), None, None, None]);
    assert_eq!(
        parse("\"2024-01-31 09:30+01\""),
        "2024-01-31T08:30:00Z".parse::<DateTime<Utc>>().ok()
    );
    assert_eq!(parse::<NaiveDateTime>("\"2024-01-31 08:30.5\""), None);
    assert_eq!([r#""\ud83d\ude00""#, r#""\ud83d""#].map(parse), [Some('😀'), None]);
    assert_eq!(parse::<BTreeMap<i32, i32>>(r#"{"1":1,"01":2}"#), None);
    assert_eq!([40, 41].map(|depth| parse::<Json>(&nested(depth)).is_some()), [true, false]);
}

#[test]
fn fields_bind_by_name() {
    let order = parse(r#"{"ID":1,"id":2,"id":3,"other":0,"Lines":[{"more": [1.0, 2]}]}"#);
    let more: Json = "[1.0,2]".parse().unwrap();
    assert_eq!(
        (more.get(0).unwrap().to_string(), more.get(2), more.get("0")),
        ("1.0".into(), None, None)
    );
    let lines = vec![Line { count: 0, more: Some(more) }];
    assert_eq!(order, Some(Order { id: 3, note: None, lines }));
    assert_eq!(
        [r#"{"noté":"a"}"#, r#"{"id":1,"lines":null}"#, "{"].map(parse::<Order>),
        [None, None, None]
    );
}
