//! Files that arrive later read as a dataset's reader reads them.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs::File;
use std::time::{Duration, SystemTime};

use colure::prelude::*;
use colure::{Engine, ErrorKind, Trigger};
use colure_tests::edges::Edges;
use futures::FutureExt;

use crate::harness::*;

#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Sale {
    shop: String,
    #[row(rename = "Unit Price", decimal(10, 2))]
    price: Decimal,
    day: NaiveDate,
    note: Option<String>,
    #[row(default)]
    count: u32,
}

#[test]
fn sail_says_that_streams_need_spark() {
    let sail = colure_tests::session(Engine::Sail);
    let opened = colure_tests::block_on(sail.read_stream().rate(1));
    assert_fails(opened, ErrorKind::Setup, &["Sail", "checkpoint", "Session::local_spark()"]);
}

#[test]
fn each_csv_file_binds_by_its_own_header() {
    spec(async |flow| {
        let stream = flow.session.read_stream().csv::<Sale>(flow.at("in")).await.unwrap();
        let files = [
            "shop,Unit Price,day,note,count\na,1.50,2024-01-31,,3\n\n\"b,\"\"\",2,2024/2/1,\"x\ny\",4\n",
            "\u{feff}DAY;other;unit price;Shop\r\n2024-03-01;1,2;3.25; c \r\n;;;\r\n  \r\n",
            "shop\tday\tUnit Price\tnote\n\t2024-03-02\t4\tné\n",
            "Sales of March\n\nshop|Unit Price|day\nd|5|2024-03-03",
            "sep=;\nshop;Unit Price;day\ne;6;2024-03-04\n",
            "shop, \"Unit Price\", day, note\nf, 7, 2024-03-05, \" g \"\n",
            "shop,Unit Price,day\n",
            "",
        ];
        for (number, text) in files.iter().enumerate() {
            flow.put(&format!("in/more/{number}.csv"), text);
        }
        let batch = flow.session.read().csv::<Sale>(flow.at("in")).await.unwrap();
        let expected = batch.collect().await.unwrap();
        assert_eq!(expected.len(), 7);
        assert_rows(flow.output("out", &stream).await, expected);
    });
}

#[test]
fn a_csv_record_that_does_not_fit_stops_the_stream_or_is_rejected() {
    spec(async |flow| {
        let reader = flow.session.read_stream().exact();
        let stream = reader.csv::<Sale>(flow.at("in")).await.unwrap();
        let header = "shop,Unit Price,day";
        let files = [
            (format!("{header}\na,1.234,2024-01-31"), "`Unit Price` holds `1.234`"),
            (format!("{header}\na,1,2024-01-31,more"), "more or fewer cells"),
            (format!("{header}\n\"a,1,2024-01-31"), "quote that is not closed"),
            (format!("{header}\na,,2024-01-31"), "holds a NULL"),
            ("shop,day\na,2024-01-31".into(), "no column `Unit Price`"),
            (format!("{header},day\na,1,2024-01-31,2024-01-31"), "`day` twice"),
            (format!("{header},extra\na,1,2024-01-31,1"), "the row type lacks"),
            (format!("a,b,c\n{header}\na,1,2024-01-31"), "is as wide"),
        ];
        flow.put("in/0.csv", &files[0].0);
        assert_fails(flow.run("out", &stream).await, ErrorKind::Value, &[files[0].1, "in/0.csv"]);
        for (number, (text, _)) in files.iter().enumerate().skip(1) {
            flow.put(&format!("in/{number}.csv"), text);
        }
        assert_fails(reader.csv::<Sale>(flow.at("in")).await, ErrorKind::Schema, &[".csv"]);

        let (_, rejects) = reader.csv_records::<Sale>(flow.at("in")).await.unwrap().split();
        let rejects = query!(rejects.map(|r| (r.file, r.text, r.reason)));
        let rejects = flow.output("rejects", &rejects).await;
        assert_eq!(rejects.len(), files.len(), "{rejects:?}");
        for ((_, text, reason), (file, why)) in rejects.iter().zip(&files) {
            assert!(file.ends_with(text) && reason.contains(why), "{text}: {reason}");
        }
    });
}

#[test]
fn csv_settings_hold_for_a_stream() {
    spec(async |flow| {
        let reader = flow.session.read_stream().without_header().delimiter(':').null_text("NA");
        let reader = reader.decimal_comma().thousands_separator('.');
        let stream = reader.csv::<(Decimal, Option<String>)>(flow.at("in")).await.unwrap();
        flow.put("in/1.csv", "1.234,5:NA\n2:\n");
        let expected = [(dec!(2), Some(String::new())), (dec!(1234.5), None)];
        assert_rows(flow.output("out", &stream).await, expected);
    });
}

#[test]
fn json_lines_and_arrays_read_as_a_dataset_does() {
    spec(async |flow| {
        let records = [
            r#"{"SHOP":"a","Unit Price":"12345678.91","day":"2024-01-31","other":[{}]}"#,
            r#"{"note":"\u00e9\n","count":4000000000,"shop":"","Unit Price":1e1,"day":"2024/2/1"}"#,
        ];
        flow.put("in/1.json", records.join("\n\n"));
        flow.put("arrays/1.json", format!("[\n{}\n]", records.join(",\n")));
        let batch = flow.session.read().json::<Sale>(flow.at("in")).await.unwrap();
        let expected = batch.collect().await.unwrap();
        let reader = flow.session.read_stream();
        let lines = reader.json::<Sale>(flow.at("in")).await.unwrap();
        let both = lines.union(&reader.json(flow.at("arrays")).await.unwrap());
        assert_rows(flow.output("out", &both).await, [expected.clone(), expected].concat());
        assert_fails(reader.json::<Click>(flow.at("in")).await, ErrorKind::Schema, &["cents"]);
    });
}

#[test]
fn parquet_files_may_differ_and_be_of_any_age() {
    #[derive(Row)]
    struct Narrow {
        #[row(rename = "PAGE")]
        page: String,
        at: DateTime<Utc>,
        cents: i32,
        id: i16,
    }
    spec(async |flow| {
        flow.feed(&[Narrow { page: "home".into(), at: second(1), cents: 1, id: 1 }]);
        flow.feed(&[click(2, 2)]);
        let stream = flow.source::<Click>().await;
        flow.run("out", &stream).await.unwrap();
        flow.feed(&[click(1 << 40, 3)]);
        let last_year = SystemTime::now() - Duration::from_secs(365 * 86_400);
        File::open(flow.at("in/2.parquet")).unwrap().set_modified(last_year).unwrap();
        let expected = [Click { user: None, ..click(1, 1) }, click(2, 2), click(1 << 40, 3)];
        assert_rows(flow.output("out", &stream).await, expected);

        let reader = flow.session.read_stream();
        assert_fails(reader.parquet::<Sale>(flow.at("in")).await, ErrorKind::Schema, &["shop"]);
        let file = reader.parquet::<Click>(flow.at("in/0.parquet")).await;
        assert_fails(file, ErrorKind::Analysis, &["reads a folder"]);
        let absent = reader.parquet::<Click>(flow.at("absent")).await;
        assert_fails(absent, ErrorKind::Analysis, &["absent"]);
    });
}

/// Runs a stream over `good`, and lets `bad` arrive while it runs. It must stop, and have
/// written no row of that file.
async fn assert_stops<T: Row + PartialEq + Debug>(good: T, bad: impl Row) {
    let flow = Flow::new(spark());
    flow.feed(std::slice::from_ref(&good));
    let writer = flow.source::<T>().await.write(flow.at("checkpoint"));
    let running = writer.parquet(flow.at("out")).await.unwrap();
    running.caught_up().await.unwrap();
    flow.feed(&[bad]);
    assert_fails(running.finished().await, ErrorKind::Schema, &["1.parquet"]);
    let written = flow.session.read().parquet::<T>(flow.at("out")).await.unwrap();
    assert_eq!(written.collect().await.unwrap(), [good]);
}

#[derive(Row)]
struct Cents {
    #[row(decimal(9, 2))]
    value: Decimal,
}

#[test]
fn a_parquet_file_with_another_type_of_the_same_width_is_never_read() {
    let day = second(0).date_naive();
    colure_tests::block_on(futures::future::join_all([
        assert_stops(i64::MIN, Cents { value: dec!(1.25) }).boxed_local(),
        assert_stops(u32::MAX, Cents { value: dec!(1.25) }).boxed_local(),
        assert_stops(1.5f64, Cents { value: dec!(1.25) }).boxed_local(),
        assert_stops(vec![i64::MAX], vec![second(0).naive_utc()]).boxed_local(),
        assert_stops(second(0), second(1).naive_utc()).boxed_local(),
        assert_stops(day, 19_000i32).boxed_local(),
        assert_stops(i16::MIN, 65_537i32).boxed_local(),
        assert_stops("text".to_owned(), vec![0xffu8]).boxed_local(),
    ]));
}

#[test]
fn the_edges_of_integers_and_dates_arrive_unchanged() {
    spec(async |flow| {
        let days = NaiveDate::edges();
        let row = |(at, n): (usize, i64)| {
            let day = days[at % days.len()];
            (n, n as i32, n as i8, n as u32, Some(day), BTreeMap::from([(n, vec![day])]))
        };
        let rows = Vec::from_iter(i64::edges().repeat(days.len()).into_iter().enumerate().map(row));
        let stream = flow.source().await;
        flow.feed(&rows);
        assert_rows(flow.output("out", &stream).await, rows);
    });
}

#[test]
fn a_parquet_file_that_arrives_before_the_start_is_checked() {
    spec(async |flow| {
        flow.feed(&[second(0)]);
        let stream = flow.source::<DateTime<Utc>>().await;
        flow.feed(&[second(1).naive_utc()]);
        assert_fails(flow.run("out", &stream).await, ErrorKind::Schema, &["1.parquet"]);
        assert!(!flow.at("out").exists());
    });
}

#[test]
fn a_parquet_file_that_is_new_in_kind_or_large_starts_the_query_again_and_no_other_does() {
    #[derive(Row)]
    struct Wider {
        value: i64,
        padding: String,
    }
    spec(async |flow| {
        flow.feed(&[1i64]);
        let writer = flow.source::<i64>().await.write(flow.at("checkpoint"));
        let running = writer.parquet(flow.at("out")).await.unwrap();
        let query = async |rows: u64| {
            while running.caught_up().await.unwrap().rows_read < rows {}
            format!("{running:?}")
        };
        let first = query(1).await;
        flow.feed(&[2i64, 3]);
        assert_eq!(query(3).await, first);

        let wider = |value, bytes| [Wider { value, padding: "x".repeat(bytes) }];
        flow.feed(&wider(4, 1));
        let second = query(4).await;
        assert_ne!(second, first);
        flow.feed(&wider(5, 2));
        assert_eq!(query(5).await, second);
        flow.feed(&wider(6, 65 << 20));
        assert_ne!(query(6).await, second);
        assert_eq!(running.stop().await.unwrap().rows_read, 6);
        assert_rows(flow.rows("out").await, 1..=6i64);
    });
}

#[test]
fn a_stream_that_waits_for_parquet_files_has_few_sources() {
    spec(async |flow| {
        flow.feed(&[1i64]);
        let one = flow.source::<i64>().await;
        let four = one.union(&one).union(&one.union(&one));
        let waiting = four.write(flow.at("checkpoint")).parquet(flow.at("out")).await;
        assert_fails(waiting, ErrorKind::Limit, &["4 sources", "has 5", "AvailableNow"]);
        assert_rows(flow.output("out", &four).await, [1; 4]);
    });
}

#[test]
fn the_rows_of_every_batch_are_counted_and_none_of_a_guard() {
    spec(async |flow| {
        let count = flow.feed_clicks().len() as u64 + 1;
        let progress = flow.run("out", &flow.source::<Click>().await).await.unwrap();
        assert_eq!((progress.batches, progress.rows_read), (2, count));
    });
}

#[test]
fn partition_folders_give_their_values_though_they_appear_later() {
    #[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
    struct Entry {
        id: i64,
        code: Option<String>,
        day: Option<NaiveDate>,
    }
    spec(async |flow| {
        let unaware = flow.source::<Entry>().await;
        let told = flow.session.read_stream().partitions(["code", "day"]);
        let told = told.parquet::<Entry>(flow.at("in")).await.unwrap();
        let codes = [None, Some("007"), Some(""), Some("a/b=c %2F+é")];
        let entry = |(code, id): (Option<&str>, i64)| Entry {
            id,
            code: code.map(String::from),
            day: NaiveDate::from_ymd_opt(2024, 1, id as u32),
        };
        let entries = Vec::from_iter(codes.into_iter().zip(0..).map(entry));
        let rows = flow.session.from_rows(entries.clone()).await.unwrap();
        let writer = query!(rows.write().mode(SaveMode::Append).partition_by(|e| (e.code, e.day)));
        writer.parquet(flow.at("in")).await.unwrap();

        assert_rows(flow.output("told", &told).await, entries.clone());
        assert_fails(flow.run("out", &unaware).await, ErrorKind::Value, &["start it again"]);
        assert_rows(flow.output("out", &flow.source::<Entry>().await).await, entries);
    });
}

#[test]
fn one_stream_feeds_another_through_delta() {
    spec(async |flow| {
        let all = [flow.feed_clicks(), vec![last_click()]].concat();
        let (clicks, table) = (flow.source::<Click>().await, flow.at("table"));
        let writer = |name: &str| clicks.write(flow.at(name)).trigger(Trigger::AvailableNow);
        let running = query!(writer("first").partition_by(|c| c.page)).delta(&table).await.unwrap();
        running.finished().await.unwrap();
        let stream = flow.session.read_stream().delta::<Click>(&table).await.unwrap();
        assert_rows(flow.output("out", &stream).await, all);
        let stored = flow.session.delta::<Click>(&table).await.unwrap();
        query!(stored.delete(|c| c.id == 1)).await.unwrap();
        let error = flow.run("out", &stream).await.unwrap_err().to_string();
        assert!(error.contains("DELTA_SOURCE"), "{error}");

        let other = query!(clicks.map(|c| c.id)).write(flow.at("second")).delta(&table).await;
        assert_fails(other, ErrorKind::Schema, &["`value` is not in the target"]);
        std::fs::remove_dir_all(&table).unwrap();
        assert_fails(writer("first").delta(&table).await, ErrorKind::Write, &["no Delta table"]);
    });
}

#[test]
fn kafka_needs_its_connector() {
    spec(async |flow| {
        let opened = flow.session.read_stream().kafka::<Click>("127.0.0.1:1", "clicks").await;
        assert_fails(opened, ErrorKind::Analysis, &["with_kafka()"]);
    });
}
