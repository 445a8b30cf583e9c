use std::collections::BTreeMap;

use colure_tests::on_both;

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Order {
    id: i64,
    total: Decimal,
    lines: Vec<Line>,
    tags: Option<BTreeMap<String, Option<i32>>>,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Line {
    name: String,
    size: Option<f64>,
}

#[test]
fn values_are_exact_however_the_lines_are_saved() {
    let folder = Folder::new();
    let long = "x\\\"1".repeat(20_000);
    let path = folder.put(
        "a.json",
        format!(
            "\u{feff}{}\r\n\r\n  {}\n{}",
            concat!(
                r#"{"id":9007199254740993,"total":1234567890.123456789012345678,"#,
                r#""lines":[{"name":"\u00e9:\"1\"","size":1e3}],"tags":{"a":null,"1":2}}"#
            ),
            r#"{ "Lines" : [], "other": {"x": [1]}, "TOTAL": "2.5", "id": -1, "tags": null }"#,
            format_args!(
                r#"{{"id":0,"total":0E-18,"lines":[{{"name":"{long}"}},{{"name":7,"size":-Infinity}}]}}"#
            ),
        ),
    );
    let line = |name: &str, size| Line { name: name.into(), size };
    let expected = [
        Order {
            id: 9007199254740993,
            total: dec!(1234567890.123456789012345678),
            lines: vec![line("é:\"1\"", Some(1000.0))],
            tags: Some([("a".into(), None), ("1".into(), Some(2))].into()),
        },
        Order { id: -1, total: dec!(2.5), lines: vec![], tags: None },
        Order {
            id: 0,
            total: dec!(0),
            lines: vec![line(&"x\"1".repeat(20_000), None), line("7", Some(f64::NEG_INFINITY))],
            tags: None,
        },
    ];
    on_both(async |session| {
        let orders = session.read().json::<Order>(&path).await.unwrap();
        assert_rows(orders.collect().await, &expected);
        assert_rows(
            query!(orders.filter(|o| o.id < 0).map(|o| o.total)).collect().await,
            &[dec!(2.5)],
        );
        assert_fails(
            session.read().exact().json::<Order>(&path).await,
            ErrorKind::Schema,
            &["`other`"],
        );
    });
}

#[test]
fn a_line_that_does_not_fit_is_an_error() {
    let folder = Folder::new();
    let good = r#"{"id":1,"total":1,"lines":[]}"#;
    let two = format!("{good} {good}");
    let cases = [
        (r#"{"id":1.5,"total":1,"lines":[]}"#, ErrorKind::Value, ["`id`", "`1.5`"]),
        (
            r#"{"id":1,"total":1,"lines":[{"name":"a","size":"big"}]}"#,
            ErrorKind::Value,
            ["`lines[].size`", "`big`"],
        ),
        (
            r#"{"id":1,"total":1,"lines":[{"name":{}}]}"#,
            ErrorKind::Value,
            ["`lines[].name`", "not text"],
        ),
        (r#"{"id":1,"total":1,"lines":[],"tags":5}"#, ErrorKind::Value, ["`tags`", "`5`"]),
        (r#"{"id":1,"lines":[]}"#, ErrorKind::UnexpectedNull, ["`total`", "Option"]),
        (
            r#"{"id":1,"total":1,"lines":[]"#,
            ErrorKind::Value,
            ["not one JSON object", r#"{"id":1"#],
        ),
        (&two, ErrorKind::Value, ["not one JSON object", good]),
    ];
    on_both(async |session| {
        for (line, kind, phrases) in cases {
            let path = folder.put("a.json", format!("{good}\n{line}\n"));
            assert_fails(rows(session.read().json::<Order>(path)).await, kind, &phrases);
        }
        let other = folder.put("a.json", r#"{"id":1,"sum":1}"#);
        assert_fails(
            session.read().json::<Order>(other).await,
            ErrorKind::Schema,
            &["`total` is missing", "`sum`"],
        );
        let nested = folder.put("a.json", r#"{"id":1,"total":1,"lines":[{"name":"a","more":1}]}"#);
        assert_fails(
            rows(session.read().exact().json::<Order>(nested)).await,
            ErrorKind::Value,
            &["`more`"],
        );
        let latin = folder.put("a.json", b"{\"id\":1,\"total\":1,\"lines\":[{\"name\":\"\xe9\"}]}");
        assert_fails(rows(session.read().json::<Order>(latin)).await, ErrorKind::Value, &["UTF-8"]);
    });
}

#[test]
fn an_array_of_objects_reads_like_lines() {
    let folder = Folder::new();
    let array = "\u{feff}[\n  {\n    \"id\": 9007199254740993,\n    \
        \"total\": 0.100000000000000001,\n    \"lines\": [{\"name\": \":1:\\\"2:\\\"\"}]\n  \
        },\n  {\"id\": 2, \"total\": \"1\", \"lines\": []}\n]\n";
    folder.put("all/a.json", array);
    folder.put("all/b.json", " [ ] ");
    folder.put("all/c.json", r#"{"id":3,"total":1,"lines":[]}"#);
    let plain = |id| Order { id, total: dec!(1), lines: vec![], tags: None };
    let lines = vec![Line { name: ":1:\"2:\"".into(), size: None }];
    let first = Order { total: dec!(0.100000000000000001), lines, ..plain(9007199254740993) };
    on_both(async |session| {
        assert_rows(
            rows(session.read().json(folder.at("all"))).await,
            &[first.clone(), plain(2), plain(3)],
        );
        assert_rows::<Order>(rows(session.read().json(folder.at("all/b.json"))).await, &[]);
        for damaged in [format!("{array}{array}"), array.replace("\n]", "")] {
            let found = rows(session.read().json::<Order>(folder.put("bad.json", damaged))).await;
            assert_fails(found, ErrorKind::Value, &["not one JSON object", "bad.json"]);
        }
    });
}

#[test]
fn a_missing_key_takes_its_default_and_a_null_does_not() {
    #[derive(Row, Debug, PartialEq, Default)]
    struct Counts {
        #[row(default)]
        views: i32,
    }
    #[derive(Row, Debug, PartialEq)]
    struct Page {
        id: i32,
        #[row(default)]
        counts: Counts,
        #[row(default)]
        tags: Vec<String>,
    }
    let folder = Folder::new();
    let page = |id, views| Page { id, counts: Counts { views }, tags: vec![] };
    on_both(async |session| {
        let path = folder.put(
            "a.json",
            "{\"id\":1}\n{\"id\":2,\"counts\":{}}\n{\"id\":3,\"Counts\":{\"VIEWS\":7}}",
        );
        assert_rows(rows(session.read().json(path)).await, &[page(1, 0), page(2, 0), page(3, 7)]);
        let null =
            rows(session.read().json::<Page>(folder.put("a.json", r#"{"id":1,"tags":null}"#)))
                .await;
        assert_fails(null, ErrorKind::UnexpectedNull, &["`tags`", "a.json"]);
    });
}
