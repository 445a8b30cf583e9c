//! Folders whose files differ, as time and other tools leave them.

use std::sync::Arc;

use arrow::array::*;
use arrow::datatypes::{DataType, Field};
use colure::Engine;
use colure_tests::{on_both, write_parquet};

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Item {
    id: i64,
    name: String,
    note: Option<String>,
}

fn items() -> [Item; 2] {
    [
        Item { id: 1, name: "a".into(), note: None },
        Item { id: 2, name: "b".into(), note: Some("x".into()) },
    ]
}

fn long(value: i64) -> ArrayRef {
    Arc::new(Int64Array::from(vec![value]))
}

fn text(value: &str) -> ArrayRef {
    Arc::new(StringArray::from(vec![value]))
}

fn no_text() -> ArrayRef {
    Arc::new(StringArray::from(vec![None::<&str>]))
}

#[test]
fn ordinary_folders_give_their_rows() {
    let folder = Folder::new();
    let newer = |name: &str| {
        parquet_file(&folder, name, [("id", long(2)), ("name", text("b")), ("note", text("x"))])
    };
    let older = |name: &str, id: (&str, ArrayRef), more: (&str, ArrayRef)| {
        parquet_file(&folder, name, [id, ("name", text("a")), more]);
    };
    let clock = Arc::new(Time64MicrosecondArray::from(vec![1]));
    let olds: [(_, (_, ArrayRef), (_, ArrayRef)); 6] = [
        ("added", ("id", long(1)), ("other", long(0))),
        ("widened", ("id", Arc::new(Int32Array::from(vec![1]))), ("note", no_text())),
        ("case", ("ID", long(1)), ("Note", no_text())),
        ("void", ("id", long(1)), ("note", Arc::new(NullArray::new(1)))),
        ("large", ("id", long(1)), ("note", Arc::new(LargeStringArray::from(vec![None::<&str>])))),
        ("time", ("id", long(1)), ("clock", clock)),
    ];
    let mut names = vec!["unused", "key", "summary"];
    for (name, id, more) in olds {
        older(&format!("{name}/a.parquet"), id.clone(), more.clone());
        newer(&format!("{name}/b.parquet"));
        older(&format!("{name}-by-day/day=1/part.parquet"), id, more);
        newer(&format!("{name}-by-day/day=2/part.parquet"));
        names.push(name);
    }
    older("unused/a.parquet", ("id", long(1)), ("other", long(0)));
    parquet_file(
        &folder,
        "unused/b.parquet",
        [("other", text("")), ("note", text("x")), ("name", text("b")), ("id", long(2))],
    );
    older("key/name=a/a.parquet", ("id", long(1)), ("note", no_text()));
    newer("key/name=b/a.parquet");
    older("summary/a.parquet", ("id", long(1)), ("note", no_text()));
    newer("summary/b.parquet");
    newer("summary/_metadata");
    folder.put("csv/day=1/a.csv", "id,name\n1,a\n");
    folder.put("csv/day=2/a.csv", "Note;ID;name\nx;2;b\n");
    near_and_far(async |session| {
        let by_day = ["added-by-day", "widened-by-day", "case-by-day"];
        for name in names.iter().chain(&by_day) {
            println!("{name}");
            assert_rows(rows(session.read().parquet(folder.at(name))).await, &items());
        }
        assert_rows(rows(session.read().parquet(folder.at("void/a.parquet"))).await, &items()[..1]);
        let apart = [folder.at("added/a.parquet"), folder.at("added/b.parquet")];
        assert_rows(rows(session.read().parquet(apart)).await, &items());
        assert_rows(rows(session.read().csv(folder.at("csv"))).await, &items());

        #[derive(Row, Debug, PartialEq)]
        struct Dated {
            day: u8,
            note: Option<String>,
        }
        let dated = [Dated { day: 1, note: None }, Dated { day: 2, note: Some("x".into()) }];
        assert_rows(rows(session.read().parquet(folder.at("case-by-day"))).await, &dated);
        assert_rows(rows(session.read().parquet(folder.at("added-by-day"))).await, &dated);
        assert_rows(rows(session.read().csv(folder.at("csv"))).await, &dated);
    });
}

#[test]
fn a_missing_column_is_its_default_or_an_error_that_suggests_one() {
    #[derive(Row, Debug, PartialEq)]
    struct Stock {
        id: i64,
        #[row(default)]
        count: i64,
        #[row(default)]
        price: Decimal,
    }
    #[derive(Row, Debug, PartialEq)]
    struct Counted {
        count: i64,
    }
    let stock = |id, count| Stock { id, count, price: dec!(0) };
    let folder = Folder::new();
    parquet_file(&folder, "p/new.parquet", [("id", long(2)), ("count", long(7))]);
    let old = parquet_file(&folder, "p/old.parquet", [("id", long(1))]);
    parquet_file(
        &folder,
        "null.parquet",
        [("id", long(3)), ("count", Arc::new(Int64Array::from(vec![None])))],
    );
    folder.put("c/new.csv", "id,count\n2,7\n");
    folder.put("c/old.csv", "id\n1\n");
    near_and_far(async |session| {
        let both = [stock(1, 0), stock(2, 7)];
        assert_rows(rows(session.read().parquet(folder.at("p"))).await, &both);
        assert_rows(rows(session.read().csv(folder.at("c"))).await, &both);
        assert_rows(rows(session.sql("SELECT 1 AS id")).await, &both[..1]);
        let null =
            rows(session.read().parquet::<Stock>([folder.at("null.parquet"), old.clone()])).await;
        assert_fails(null, ErrorKind::UnexpectedNull, &["`count`"]);

        let phrases = ["old.", "`count` is missing", "#[row(default)]"];
        assert_fails(
            session.read().parquet::<Counted>(folder.at("p")).await,
            ErrorKind::Schema,
            &phrases,
        );
        assert_fails(
            session.read().csv::<Counted>(folder.at("c")).await,
            ErrorKind::Schema,
            &phrases,
        );
        let nowhere = session.read().parquet::<Item>(folder.at("p")).await;
        assert_fails(nowhere, ErrorKind::Schema, &["`note` is missing", "#[row(default)]"]);
    });
}

#[test]
fn a_nested_field_may_be_added_too() {
    #[derive(Row, Debug, Clone, PartialEq)]
    struct Before {
        city: String,
    }
    #[derive(Row, Debug, Clone, PartialEq)]
    struct After {
        city: String,
        zip: Option<i32>,
        #[row(default)]
        floor: i32,
    }
    let folder = Folder::new();
    let (before, after) =
        (Before { city: "a".into() }, After { city: "b".into(), zip: Some(1), floor: 2 });
    write_parquet(
        &folder.put("k=1/a.parquet", ""),
        &[(Some(before.clone()), vec![before]), (None, vec![])],
    );
    write_parquet(&folder.put("k=2/a.parquet", ""), &[(Some(after.clone()), vec![after.clone()])]);
    let filled = After { city: "a".into(), zip: None, floor: 0 };
    let expected =
        [(Some(filled.clone()), vec![filled]), (None, vec![]), (Some(after.clone()), vec![after])];
    on_both(async |session| {
        assert_rows(rows(session.read().parquet(folder.at(""))).await, &expected)
    });
}

#[test]
fn a_file_that_would_be_cast_is_named_whenever_it_arrives() {
    #[derive(Row, Debug, Clone, PartialEq)]
    struct Reading {
        v: i64,
        #[row(decimal(9, 2))]
        cost: Decimal,
    }
    let cost = |scale| -> ArrayRef {
        Arc::new(Decimal128Array::from(vec![125]).with_precision_and_scale(9, scale).unwrap())
    };
    let folder = Folder::new();
    for index in 0..40 {
        parquet_file(&folder, &format!("f{index:02}.parquet"), [("v", long(1)), ("cost", cost(2))]);
    }
    let odd: [(ArrayRef, _, _); 4] = [
        (Arc::new(Float64Array::from(vec![2.75])), 2, "`v` is double"),
        (Arc::new(TimestampMicrosecondArray::from(vec![1])), 2, "`v` is timestamp"),
        (text("1"), 2, "`v` is string"),
        (long(1), 3, "`cost` is decimal(9,3)"),
    ];
    near_and_far(async |session| {
        let readings = session.read().parquet::<Reading>(folder.at("")).await.unwrap();
        for (value, scale, cause) in odd.clone() {
            parquet_file(&folder, "late.parquet", [("v", value), ("cost", cost(scale))]);
            assert_fails(readings.collect().await, ErrorKind::Schema, &["late.parquet", cause]);
        }
        for (content, cause) in [("", "no bytes"), ("some notes", "")] {
            folder.put("late.parquet", content);
            let error = readings.count().await.unwrap_err().to_string();
            assert!(error.contains("late.parquet") && error.contains(cause), "{error}");
        }
        let late = parquet_file(&folder, "late.parquet", [("V", long(1)), ("cost", cost(2))]);
        assert_rows(readings.collect().await, &vec![Reading { v: 1, cost: dec!(1.25) }; 41]);

        std::fs::remove_file(&late).unwrap();
        std::os::unix::fs::symlink(folder.at("gone"), &late).unwrap();
        assert_fails(readings.count().await, ErrorKind::Analysis, &["late.parquet", "link"]);
        std::fs::remove_file(&late).unwrap();
    });
}

#[test]
fn times_keep_their_units_and_an_integer_is_no_time() {
    #[derive(Row, Debug, Clone, PartialEq)]
    struct Event {
        at: NaiveDateTime,
    }
    let at: NaiveDateTime = "2024-01-31T08:30:00.123".parse().unwrap();
    let micros = at.and_utc().timestamp_micros();
    let nanos = || -> ArrayRef { Arc::new(TimestampNanosecondArray::from(vec![micros * 1000])) };
    // With a remote server, a file over 1 MiB is inspected by a different code path.
    for size in [1, 1 << 20] {
        let folder = Folder::new();
        let pad = || ("pad", Arc::new(BinaryArray::from_vec(vec![&vec![0; size]])) as ArrayRef);
        parquet_file(&folder, "units/a.parquet", [("at", nanos()), pad()]);
        parquet_file(&folder, "units/b.parquet", [("at", nanos()), pad()]);
        parquet_file(
            &folder,
            "units/c.parquet",
            [("at", Arc::new(TimestampMicrosecondArray::from(vec![micros]))), pad()],
        );
        parquet_file(&folder, "mixed/a.parquet", [("at", nanos()), pad()]);
        parquet_file(&folder, "mixed/b.parquet", [("at", long(5000)), ("other", nanos()), pad()]);
        near_and_far(async |session| {
            assert_rows(
                rows(session.read().parquet(folder.at("units"))).await,
                &vec![Event { at }; 3],
            );
            let mixed = session.read().parquet::<Event>(folder.at("mixed")).await;
            assert_fails(mixed, ErrorKind::Schema, &["b.parquet", "`at` is bigint"]);
        });
    }
}

#[test]
fn a_column_that_spark_has_no_type_for_stops_no_read() {
    use ::parquet::data_type::{FixedLenByteArrayType, Int64Type};
    use ::parquet::file::writer::SerializedFileWriter;
    use ::parquet::schema::parser::parse_message_type;

    let schema = "message m { required int64 _1; required fixed_len_byte_array(16) _2 (UUID); }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int64Type>().write_batch(&[7], None, None).unwrap();
    column.close().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column
        .typed::<FixedLenByteArrayType>()
        .write_batch(&[vec![0xab; 16].into()], None, None)
        .unwrap();
    column.close().unwrap();
    group.close().unwrap();
    let folder = Folder::new();
    let path = folder.put("a.parquet", writer.into_inner().unwrap());

    let list = ListArray::from_iter_primitive::<arrow::datatypes::Int32Type, _, _>([Some([
        Some(1),
        None,
    ])]);
    let nested =
        StructArray::from(vec![(Arc::new(Field::new("_1", DataType::Utf8, true)), text("a"))]);
    let clock = Arc::new(Time64NanosecondArray::from(vec![1]));
    let other = parquet_file(
        &folder,
        "b.parquet",
        [("_1", Arc::new(list)), ("_2", Arc::new(nested)), ("clock", clock)],
    );
    near_and_far(async |session| {
        assert_rows(rows(session.read().parquet(&path)).await, &[(7i64,)]);
        assert_rows(
            rows(session.read().parquet(&path)).await,
            &[(7i64, uuid::Uuid::from_bytes([0xab; 16]))],
        );
        assert_rows(
            rows(session.read().parquet(&other)).await,
            &[(vec![Some(1), None], ("a".to_owned(),))],
        );
    });
}

#[test]
fn a_relative_pattern_starts_in_the_servers_directory() {
    let here = tempfile::Builder::new().prefix("relative").suffix(".csv").tempfile_in(".").unwrap();
    std::fs::write(here.path(), "id\n1\n").unwrap();
    let name = here.path().file_name().unwrap().to_str().unwrap();
    on_both(async |shared| {
        // Only an engine that these specs started is known to work in their directory.
        if shared.local_url().is_some() {
            let session = colure_tests::fresh_session(shared.engine()).await;
            for path in [
                name.replace(".csv", "*.csv"),
                format!("./{name}"),
                format!("../tests/{name}").replace(".csv", ".cs?"),
            ] {
                assert_rows(rows(session.read().csv(&path)).await, &[1]);
            }
        }
    });
}

#[test]
fn an_error_about_a_cell_names_its_file_where_the_engine_can_tell() {
    let folder = Folder::new();
    folder.put("good.csv", "id\n1\n");
    folder.put("a b+%.csv", "id\nx\n");
    on_both(async |session| {
        let error = rows(session.read().csv::<i32>(folder.at(""))).await.unwrap_err().to_string();
        let named = format!("in `{}`", folder.at("a b+%.csv").display());
        assert_eq!(error.contains(&named), session.engine() == Engine::Spark, "{error}");
    });
}

#[test]
fn a_null_among_nanoseconds_stays_none() {
    let folder = Folder::new();
    let times = Arc::new(TimestampNanosecondArray::from(vec![Some(0), None]));
    let path = parquet_file(&folder, "a.parquet", [("value", times)]);
    on_both(async |session| {
        assert_rows(
            rows(session.read().parquet(&path)).await,
            &[Some(NaiveDateTime::default()), None],
        );
    });
}
