use colure::prelude::*;
use colure_tests::on_both;

mod engine {
    colure::engine_function! {
        /// A group of the first match.
        pub fn regexp_extract(text: &str, pattern: &str, group: i32) -> String;
        pub fn regexp_count(text: &str, pattern: &str) -> usize;
        pub fn words = "split"(text: &str, pattern: &str) -> Vec<String>;
        pub fn json = "get_json_object"(text: &str, path: &str) -> Option<String>;
        pub fn required = "get_json_object"(text: &str, path: &str) -> String;
        pub fn small = "get_json_object"(text: &str, path: &str) -> u8;
        pub fn sha = "sha2"(text: &str, bits: i32) -> String;
    }
}

use engine::{json, regexp_extract, required, small};

#[colure::function]
fn digits(text: &str) -> String {
    regexp_extract(text, "([0-9]+)", 1)
}

async fn documents(session: &Session) -> TypedDataset<String> {
    let rows = [r#"{"id": 7}"#, r#"{"id": -12, "tag": "abc"}"#].map(String::from);
    query!(session.from_rows(rows).await.unwrap().sort_by_key(|text| text.len()))
}

#[test]
fn regular_expressions_json_and_hashes() {
    on_both(async |session| {
        let documents = documents(&session).await;
        let found = query!(documents.map(|text| (
            digits(&text),
            engine::regexp_count(&text, "[a-z]+"),
            engine::words(&text, ": +").len()
        )));
        assert_eq!(
            found.collect().await.unwrap(),
            [("7".to_owned(), 1, 2), ("12".to_owned(), 3, 3)]
        );

        let hashed =
            query!(documents.map(|text| json(&text, "$.tag").map(|tag| engine::sha(&tag, 256))));
        let of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(hashed.collect().await.unwrap(), [None, Some(of_abc.to_owned())]);
    });
}

#[test]
fn a_result_is_checked_where_the_call_is_reached() {
    on_both(async |session| {
        let documents = documents(&session).await;
        let error =
            query!(documents.map(|text| required(&text, "$.tag"))).collect().await.unwrap_err();
        assert!(error.to_string().contains("`get_json_object` gave NULL"), "{error}");
        let error = query!(documents.map(|text| small(&text, "$.id"))).collect().await.unwrap_err();
        assert!(error.to_string().contains("`get_json_object(…)` holds `-12`"), "{error}");
        let error =
            query!(documents.filter(|text| text.contains("tag")).map(|text| small(&text, "$.tag")))
                .collect()
                .await
                .unwrap_err();
        assert!(error.to_string().contains("declared result cannot hold"), "{error}");

        let guarded = query!(documents.map(|text| match text.contains("tag") {
            true => required(&text, "$.tag"),
            false => small(&text, "$.id").to_string(),
        }));
        assert_eq!(guarded.collect().await.unwrap(), ["7", "abc"]);
    });
}

#[test]
#[should_panic = "`json` is a function of the engine"]
fn plain_rust_cannot_call_one() {
    json("{}", "$.id");
}
