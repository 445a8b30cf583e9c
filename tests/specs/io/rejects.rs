use colure::{Reject, Threshold};
use colure_tests::on_both;

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Entry {
    id: i32,
    note: Option<String>,
}

fn entry(id: i32, note: &str) -> Entry {
    Entry { id, note: Some(note.into()) }
}

/// Asserts that the rejects match `expected`, given as the text, a phrase in the reason, and the
/// file.
#[track_caller]
fn assert_rejects(found: Result<Vec<Reject>>, expected: &[(&str, &str, &PathBuf)]) {
    let found = found.unwrap();
    for (text, phrase, file) in expected {
        let is_it = |it: &Reject| {
            it.text == *text && it.reason.contains(phrase) && it.file.as_deref() == file.to_str()
        };
        assert!(found.iter().any(is_it), "no {text:?} for {phrase:?} among {found:#?}");
    }
    assert!(
        found.len() == expected.len() && found.iter().all(|it| !it.reason.contains("colure")),
        "{found:#?}"
    );
}

#[test]
fn each_csv_record_is_a_row_or_a_reject() {
    let folder = Folder::new();
    let plain = folder
        .put("day=1/plain.csv", b"id,note\r\n1,a\r\nx,b\r\n3\r\n  \r\n4,c,d\r\n,e\r\nid,note\r\n");
    let latin = folder.put("day=1/latin.csv", b"id,note\n9,\xe9\n");
    let broken =
        folder.put("day=2/broken.csv", "note,id\n\"two\nlines\",5\n\"open,6\nf,7\n\"g\nh\",i\n");
    on_both(async |session| {
        let records = session.read().csv_records::<Entry>(folder.at("")).await.unwrap();
        let (entries, rejects) = records.split();
        assert_rows(
            entries.collect().await,
            &[entry(1, "a"), entry(5, "two\nlines"), entry(7, "f")],
        );
        assert_rejects(
            rejects.collect().await,
            &[
                ("x,b", "`id` holds `x`", &plain),
                ("3", "more or fewer cells", &plain),
                ("4,c,d", "more or fewer cells", &plain),
                (",e", "`id` holds a NULL", &plain),
                ("id,note", "`id` holds `id`", &plain),
                ("9,\u{fffd}", "UTF-8", &latin),
                ("\"open,6", "not closed", &broken),
                ("\"g\nh\",i", "`id` holds `i`", &broken),
            ],
        );
        // A bad cell is a reject whichever fields a query uses.
        assert_eq!(query!(entries.map(|e| e.note)).count().await.unwrap(), 3);

        let rules = query!(records.rules().rule("small", |e| e.id < 6));
        let report = rules.gate(Threshold::Rows(9)).await.unwrap();
        assert_eq!((report.rows, report.quarantined, report.rejected), (11, 9, 8));
        assert_fails(
            rules.gate(Threshold::Rows(8)).await,
            ErrorKind::Quality,
            &["9 of 11", "rejected: 8, small: 1"],
        );
    });
}

#[test]
fn each_json_record_is_a_row_or_a_reject() {
    let folder = Folder::new();
    let lines = folder.put(
        "lines.json",
        "{\"id\":1,\"note\":\"a\"}\n{\"id\":1.5}\n\n{\"id\":\n{\"note\":\"b\"}\n",
    );
    let array = folder
        .put("array.json", r#"[{"id": 2, "note": "c"}, {"id":"x:","note":1.50}, 7, null, "a\"]"]"#);
    on_both(async |session| {
        let records = session.read().json_records::<Entry>(folder.at("")).await.unwrap();
        let (entries, rejects) = records.split();
        assert_rows(entries.collect().await, &[entry(1, "a"), entry(2, "c")]);
        assert_rejects(
            rejects.collect().await,
            &[
                (r#"{"id":1.5}"#, "`id` holds `1.5`", &lines),
                (r#"{"id":"#, "not one JSON object", &lines),
                (r#"{"note":"b"}"#, "`id` holds a NULL", &lines),
                (r#"{"id":"x:","note":1.50}"#, "`id` holds `x:`", &array),
                ("7", "not one JSON object", &array),
                (r#""a\"]""#, "not one JSON object", &array),
                ("null", "not one JSON object", &array),
            ],
        );
        assert_eq!(records.rules().report().await.unwrap().rejected, 7);
    });
}
