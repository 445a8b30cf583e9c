//! What one engine writes, both read back equal.

use std::collections::{BTreeMap, BTreeSet};

use colure::Engine;
use colure_tests::edges::Edges;
use colure_tests::{on_both, session};

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
enum Size {
    Small,
    Large,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Flat {
    text: String,
    flag: Option<bool>,
    small: i8,
    large: Option<u64>,
    single: f32,
    double: Option<f64>,
    #[row(decimal(18, 2))]
    money: Decimal,
    exact: Decimal,
    letter: char,
    day: NaiveDate,
    at: Option<DateTime<Utc>>,
    local: NaiveDateTime,
    span: TimeDelta,
    size: Size,
    bytes: Option<Vec<u8>>,
    #[row(rename = "odd, \"name\".`")]
    maybe: Option<String>,
}

fn edge<T: Edges>(index: usize) -> T {
    let edges = T::edges();
    edges[index % edges.len()].clone()
}

fn flat() -> Vec<Flat> {
    let awkward = ["", "\"\"", "\"", " a ", "a\r\nb", "\\", "\\N", "#", "null", "a,b;c", "\n"];
    let count = String::edges().len() + awkward.len();
    let text = |index: usize| awkward.get(index).map_or_else(|| edge(index), |it| (*it).to_owned());
    let row = |index: usize| Flat {
        text: text(index).replace('\u{fffd}', ""),
        flag: edge(index),
        small: edge(index),
        large: edge(index),
        single: Some(edge::<f32>(index)).filter(|it| it.is_finite()).unwrap_or(0.1),
        double: edge::<Option<f64>>(index).filter(|it| it.is_finite()),
        money: Decimal::new(index as i64 * 50 - 100, 2),
        exact: [
            dec!(0),
            dec!(100),
            dec!(-0.000000000000000001),
            dec!(1234567890.123456789012345678),
        ][index % 4],
        letter: edge(index),
        day: edge(index),
        at: edge(index),
        local: edge(index),
        span: edge(index),
        size: [Size::Small, Size::Large][index % 2].clone(),
        bytes: [None, Some(vec![]), Some(vec![255; 100])][index % 3].clone(),
        maybe: (index + 1 < count).then(|| text(index).replace('\u{fffd}', "")),
    };
    (0..count).map(row).collect()
}

#[derive(Row, Debug, Clone, PartialEq)]
enum Payment {
    Cash,
    Card { digits: u16, until: NaiveDate },
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Nested {
    payment: Payment,
    pair: Option<(Option<i32>,)>,
    grid: Vec<Vec<Option<String>>>,
    by_day: BTreeMap<NaiveDate, Vec<DateTime<Utc>>>,
    by_pair: BTreeMap<(i32, String), Option<bool>>,
    set: BTreeSet<i64>,
}

fn nested() -> [Nested; 2] {
    let full = Nested {
        payment: Payment::Card { digits: 65535, until: edge(1) },
        pair: Some((None,)),
        grid: vec![vec![], vec![None, Some(String::new()), Some("[1]".into())]],
        by_day: [(edge(0), DateTime::edges()), (edge(1), vec![])].into(),
        by_pair: [((1, "a".into()), None), ((1, "b".into()), Some(true))].into(),
        set: [i64::MIN, 0].into(),
    };
    let (by_day, by_pair, set) = Default::default();
    [full, Nested { payment: Payment::Cash, pair: None, grid: vec![], by_day, by_pair, set }]
}

async fn assert_reads_back<T: Row + Clone + PartialEq + Debug>(
    writer: &Session,
    format: &str,
    written: &[T],
) {
    let folder = Folder::new();
    let dataset = writer.from_rows(written.to_vec()).await.unwrap();
    dataset.write().format(format, folder.at("out")).await.unwrap();
    for reader in [Engine::Sail, Engine::Spark].map(session) {
        println!("{format} read by {:?}", reader.engine());
        assert_rows(rows(reader.read().format(format, folder.at("out"))).await, written);
    }
}

#[test]
fn plain_values_in_parquet() {
    on_both(async |session| assert_reads_back(&session, "parquet", &flat()).await);
}

#[test]
fn plain_values_in_csv() {
    on_both(async |session| {
        // An empty value in an `Option` needs a `null_text`.
        let filled = flat().into_iter().map(|row| Flat {
            bytes: row.bytes.filter(|bytes| !bytes.is_empty()),
            maybe: row.maybe.filter(|text| !text.trim_matches('"').is_empty()),
            ..row
        });
        assert_reads_back(&session, "csv", &Vec::from_iter(filled)).await;
        assert_reads_back(&session, "csv", &[None, Some("value".to_owned()), Some(" ".into())])
            .await;
        assert_reads_back(
            &session,
            "csv",
            &[(None, Some(f64::NEG_INFINITY)), (None::<String>, None)],
        )
        .await;
    });
}

#[test]
fn plain_values_in_json() {
    on_both(async |session| assert_reads_back(&session, "json", &flat()).await);
}

#[test]
fn nested_values() {
    on_both(async |session| {
        for format in ["parquet", "json"] {
            assert_reads_back(&session, format, &nested()).await;
        }
    });
}

#[test]
fn no_rows() {
    on_both(async |session| {
        for format in ["parquet", "csv", "json"] {
            assert_reads_back::<Sale>(&session, format, &[]).await;
        }
    });
}

#[test]
fn partition_values() {
    let texts = ["007", "", "a/b=c%41 é+", "*[x]:#?{", " a\n", "null", "2024-01-01", ".."];
    let texts = texts.into_iter().map(|text| Some(text.to_owned())).chain([None]);
    type Keyed = (usize, Option<String>, Option<i32>, NaiveDate, DateTime<Utc>, bool);
    let written: Vec<Keyed> = texts
        .enumerate()
        .map(|(at, text)| (at, text, edge(at), edge(at), edge(at), edge(at)))
        .collect();
    on_both(async |writer| {
        let dataset = writer.from_rows(written.clone()).await.unwrap();
        for format in ["parquet", "csv", "json"] {
            let folder = Folder::new();
            let keyed = query!(dataset.write().partition_by(|r| (r.1, r.5, r.2, r.3, r.4)));
            keyed.format(format, folder.at("out")).await.unwrap();
            let readers = if format == "parquet" {
                [Engine::Sail, Engine::Spark].map(session).to_vec()
            } else {
                vec![writer.clone()]
            };
            for reader in readers {
                assert_rows(rows(reader.read().format(format, folder.at("out"))).await, &written);
            }
        }
    });
}

#[test]
fn a_null_text_keeps_none_apart_for_other_tools() {
    let written = [(1, None), (2, Some(String::new()))];
    on_both(async |session| {
        let folder = Folder::new();
        let dataset = session.from_rows(written.clone()).await.unwrap();
        dataset.write().delimiter(';').null_text("\\N").csv(folder.at("a")).await.unwrap();
        assert_rows(rows(session.read().null_text("\\N").csv(folder.at("a"))).await, &written);
        assert_fails(dataset.write().csv(folder.at("c")).await, ErrorKind::Value, &["null_text"]);
        let marked = session.from_rows([Some("\\N".to_owned())]).await.unwrap();
        assert_fails(
            marked.write().null_text("\\N").csv(folder.at("b")).await,
            ErrorKind::Value,
            &["null_text"],
        );
    });
}

#[test]
fn what_a_format_cannot_hold_is_an_error() {
    on_both(async |session| {
        let folder = Folder::new();
        let lists = session.from_rows(nested()).await.unwrap();
        assert_fails(
            lists.write().csv(folder.at("a")).await,
            ErrorKind::Write,
            &["`grid`", "`payment`"],
        );
        let floats = session.from_rows([vec![1.0, f64::NAN]]).await.unwrap();
        assert_fails(floats.write().json(folder.at("b")).await, ErrorKind::Value, &["NaN"]);
        let fine = session.from_rows([dec!(0.0000000000000000001)]).await.unwrap();
        assert_fails(
            fine.write().parquet(folder.at("c")).await,
            ErrorKind::Value,
            &["more digits"],
        );
        let gaps = [BTreeMap::from([(1, None::<i32>)])];
        let written =
            session.from_rows(gaps.clone()).await.unwrap().write().json(folder.at("d")).await;
        match session.engine() {
            Engine::Sail => assert_fails(written, ErrorKind::Value, &["`None`"]),
            _ => assert_rows(rows(session.read().json(folder.at("d"))).await, &gaps),
        }
    });
}
