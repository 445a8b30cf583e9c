use colure::prelude::*;
use colure::{ErrorKind, Json};
use colure_tests::edges::{Pair, pairs_of};
use colure_tests::{Table, on_both, specs};

use super::nested;

fn documents() -> Vec<Json> {
    let texts = [
        r#"{"a":{"b":[1,"x,]",{"c":null}]},"":0,"A":1.50,"\u00e9":"\/","k":1,"k":2}"#,
        r#"[[],{"a":1},"a",null]"#,
        r#"{"a":null}"#,
        "{}",
        "\"a\"",
        "null",
        &nested(40),
    ];
    texts.map(|text| text.parse().unwrap()).to_vec()
}

specs! {
    by_key(pairs_of(&documents(), &["a", "A", "", "é", "k", "x,]"].map(String::from))) {
        |r: &Pair<Json, String>| {
            (
                r.a.get(&r.b),
                r.a.get(&r.b).and_then(|it| it.parse::<f64>()),
                r.a.get("a").is_some_and(|it| it.is_null()),
            )
        };
        |r: &Pair<Json, String>| r.a.get("a")?.get("b")?.get(1)?.parse::<String>();
        |r: &Pair<Json, String>| {
            (r.a.to_string(), format!("{:>9}", r.a), r.a == Json::default(), r.a.clone())
        };
    }
    by_position(pairs_of(&documents(), &[0, 1, 3, 4, 1 << 31, 1 << 40])) {
        |r: &Pair<Json, usize>| (r.a.get(r.b), r.a.get(0).and_then(|it| it.get(0)));
    }
}

#[test]
fn a_column_is_read_without_its_spaces_or_is_an_error() {
    let [good, bad] = [" {\"a\": \"b c\"}\n", "{a}"].map(|text| Table::of(&[text.to_owned()]));
    on_both(async |session| {
        let rows = good.read::<Json>(&session).await;
        let texts = query!(rows.map(|json| json.to_string())).collect().await.unwrap();
        assert_eq!(texts, [r#"{"a":"b c"}"#]);
        let rows = bad.read::<Json>(&session).await;
        let error = query!(rows.filter(|json| json.is_null())).count().await.unwrap_err();
        assert!(error.kind() == ErrorKind::Value && error.to_string().contains("`{a}`"), "{error}");
    });
}

#[test]
fn a_json_file_gives_a_field_as_it_was_written() {
    let folder = tempfile::tempdir().unwrap();
    let (path, raw) = (folder.path().join("a.json"), r#"{"b":1.50,"a":"\u00e9","b":[]}"#);
    let lines = format!("{{\"_1\": {}}}\n{{\"_1\":null,\"_2\":\"x\"}}", raw.replace(',', ", "));
    std::fs::write(&path, lines).unwrap();
    let expected = [(Json::default(), "\"x\"".parse().ok()), (raw.parse().unwrap(), None)];
    on_both(async |session| {
        let rows = session.read().json::<(Json, Option<Json>)>(&path).await.unwrap();
        assert_eq!(query!(rows.sort_by_key(|r| r.0.clone())).collect().await.unwrap(), expected);
        let error = rows.write().json(folder.path().join("out")).await.unwrap_err();
        assert!(error.to_string().contains("to_string()"), "{error}");
    });
}
