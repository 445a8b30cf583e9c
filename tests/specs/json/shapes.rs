use std::collections::{BTreeMap, BTreeSet};

use colure::json::{self, parse};
use colure::prelude::*;
use colure::{ErrorKind, Json};
use colure_tests::{on_both, specs};

use super::{Text, nested, texts, with_typos};

#[derive(Row, Debug, Clone, PartialEq)]
pub struct Order {
    pub id: u8,
    #[row(rename = "noté")]
    pub note: Option<String>,
    #[row(default)]
    pub lines: Vec<Line>,
}

#[derive(Row, Debug, Clone, PartialEq)]
pub struct Line {
    #[row(default)]
    pub count: i32,
    pub more: Option<Json>,
}

#[derive(Row, Debug, Clone, PartialEq)]
enum Shape {
    Point,
    Circle { r: i8 },
    Label(Option<String>),
}

const ORDERS: [&str; 5] = [
    r#"{"id":1,"noté":"a]}","lines":[{"count":2,"more":{"b":1.50, "a":"\/"}},{}]}"#,
    r#" { "ID" : 300, "Id": 2, "x": [[], {"id": 3}] } "#,
    r#"{"id":1,"id":2,"ID":3,"not\u00e9":null}"#,
    r#"{"\ud800":"\ud800","id":1,"lines":null}"#,
    r#"[{"id":1}]"#,
];
const COLLECTIONS: [&str; 6] = [
    "[[1,null],[]]",
    "[3,1,3]",
    r#"{"1":2,"01":null}"#,
    r#"{"08:30":1,"08:30:00":2}"#,
    r#"[{"key":{"_1":1},"value":2},{"key":{"_1":2},"value":3}]"#,
    r#"{}"#,
];
const SHAPES: [&str; 4] = [
    r#"{"variant":"Point","Circle":7}"#,
    r#"{"variant":"Circle","circle":{"r":1}}"#,
    r#"{"variant":"Label","Label":{}}"#,
    r#"{"variant":"Label"}"#,
];

fn documents() -> Vec<Text> {
    let valid = [r#"{"a":[1,-0.5e+3,true,false,null],"b":{"c":"\u00e9\" "}}"#, " [ ]\r\n", "10"];
    let odd =
        ["", "1],[2", "1,2", "{1:2}", "[1:]", "NaN", "+INF", "'a'", "\u{feff}1", "1 //", "[1}"];
    let long =
        [format!("[{}0]", r#"{"a":"\n"},"#.repeat(20_000)), format!("\"{}", "\\\"".repeat(50_000))];
    let others = [nested(40), nested(41), nested(2000), "9".repeat(2000)].into_iter().chain(long);
    texts(
        with_typos(&valid, "\"\\,:[]{}0 e\n")
            .into_iter()
            .chain(odd.map(String::from))
            .chain(others),
    )
}

specs! {
    syntax(documents()) {
        |r: &Text| parse::<Json>(&r.0);
        |r: &Text| {
            (r.0.parse::<Json>().is_ok(), json::parse::<Vec<Json>>(&r.0).map(|all| all.len()))
        };
    }
    structs(texts(with_typos(&ORDERS, "\"1,I}["))) {
        |r: &Text| colure::json::parse::<Order>(&r.0);
        |r: &Text| json::parse::<Order>(&r.0).is_some_and(|order| order.id > 1);
    }
    collections(texts(with_typos(&COLLECTIONS, "1\"0,"))) {
        |r: &Text| (json::parse::<Vec<Vec<Option<i32>>>>(&r.0), json::parse::<BTreeSet<i64>>(&r.0));
        |r: &Text| {
            (
                json::parse::<BTreeMap<i32, Option<i32>>>(&r.0),
                json::parse::<BTreeMap<NaiveTime, i32>>(&r.0),
            )
        };
        |r: &Text| json::parse::<BTreeMap<(i32,), i32>>(&r.0);
    }
    enums(texts(with_typos(&SHAPES, "1\"c"))) {
        |r: &Text| json::parse::<Shape>(&r.0);
    }
    inside_a_list_that_is_always_empty([(Vec::<String>::new(),)]) {
        |r: &(Vec<String>,)| {
            r.0.iter().filter_map(|text| json::parse::<String>(text)).collect::<Vec<_>>()
        };
    }
}

#[test]
fn a_conversion_is_not_guessed() {
    #[derive(Row, Debug)]
    struct Host {
        #[row(with = colure::AsText)]
        address: std::net::Ipv4Addr,
    }
    assert!(json::parse::<Host>(r#"{"address":"127.0.0.1"}"#).unwrap().address.is_loopback());
    on_both(async |session| {
        let texts = session.from_rows([r#"{"address":"x"}"#.to_owned()]).await.unwrap();
        let hosts = query!(texts.filter_map(|text| json::parse::<Host>(&text)));
        let error = hosts.count().await.unwrap_err();
        assert!(error.kind() == ErrorKind::Value && error.to_string().contains("with"), "{error}");
    });
}
