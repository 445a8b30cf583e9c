use std::sync::Arc;

use arrow::array::*;
use arrow::datatypes::{Int32Type, UInt8Type};
use colure::Engine;
use colure_tests::{on_both, session, write_parquet};

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Foreign {
    nanos: DateTime<Utc>,
    naive: NaiveDateTime,
    millis: DateTime<Utc>,
    coded: String,
    large: String,
    view: String,
    byte: u8,
    word: u32,
    long: u64,
    bytes: Vec<i16>,
}

/// The encodings of pandas, Polars and Arrow, and the row that they hold.
fn foreign(nanos: i64) -> (RecordBatch, Foreign) {
    let columns: [(&str, ArrayRef); 11] = [
        ("nanos", Arc::new(TimestampNanosecondArray::from(vec![nanos]).with_timezone("UTC"))),
        ("naive", Arc::new(TimestampNanosecondArray::from(vec![-1000]))),
        ("millis", Arc::new(TimestampMillisecondArray::from(vec![1]).with_timezone("+09:00"))),
        ("coded", Arc::new(DictionaryArray::<Int32Type>::from_iter(["a"]))),
        ("large", Arc::new(LargeStringArray::from(vec!["b"]))),
        ("view", Arc::new(StringViewArray::from(vec!["c"]))),
        ("byte", Arc::new(UInt8Array::from(vec![200]))),
        ("word", Arc::new(UInt32Array::from(vec![u32::MAX]))),
        ("long", Arc::new(UInt64Array::from(vec![7]))),
        ("bytes", Arc::new(ListArray::from_iter_primitive::<UInt8Type, _, _>([Some([Some(255)])]))),
        ("unused", Arc::new(TimestampNanosecondArray::from(vec![1]))),
    ];
    let row = Foreign {
        nanos: DateTime::from_timestamp_nanos(nanos),
        naive: DateTime::from_timestamp_nanos(-1000).naive_utc(),
        millis: DateTime::from_timestamp_millis(1).unwrap(),
        coded: "a".into(),
        large: "b".into(),
        view: "c".into(),
        byte: 200,
        word: u32::MAX,
        long: 7,
        bytes: vec![255],
    };
    (RecordBatch::try_from_iter(columns).unwrap(), row)
}

fn save(folder: &Folder, name: &str, batch: &RecordBatch) -> PathBuf {
    let mut writer =
        ::parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(batch).unwrap();
    folder.put(name, writer.into_inner().unwrap())
}

#[test]
fn every_arrow_encoding_reads_from_files_and_from_memory() {
    let folder = Folder::new();
    let ((batch, row), (finer, _)) = (foreign(1_700_000_000_000_001_000), foreign(1001));
    let (path, finer_path) =
        (save(&folder, "a.parquet", &batch), save(&folder, "b.parquet", &finer));
    near_and_far(async |session| {
        let read = session.read().parquet::<Foreign>(&path).await.unwrap();
        assert_rows(read.collect().await, std::slice::from_ref(&row));
        assert_eq!(query!(read.filter(|r| r.byte > 127)).count().await.unwrap(), 1);
        assert_rows(
            rows(session.from_arrow([batch.clone(), batch.clone()])).await,
            &[row.clone(), row.clone()],
        );
        for lossy in [
            rows(session.read().parquet::<Foreign>(&finer_path)).await,
            rows(session.from_arrow([finer.clone()])).await,
        ] {
            assert_fails(lossy, ErrorKind::Value, &["`nanos`", "nanoseconds"]);
        }
        assert_fails(
            session.read().exact().parquet::<Foreign>(&path).await,
            ErrorKind::Schema,
            &["not in the row type"],
        );
        assert_fails(
            session.read().parquet::<Sale>(&path).await,
            ErrorKind::Schema,
            &["`id` is missing", "`day` is missing"],
        );
        assert_eq!(
            session
                .config("spark.sql.legacy.parquet.nanosAsLong")
                .await
                .unwrap()
                .filter(|it| it == "true"),
            None
        );
    });
}

#[test]
fn sparks_own_timestamps_read_on_both() {
    let folder = Folder::new();
    let path = folder.at("int96");
    let time: DateTime<Utc> = "1000-03-10T02:30:00.000001Z".parse().unwrap();
    let statement = format!(
        "INSERT OVERWRITE DIRECTORY '{}' USING parquet SELECT :_1 AS _1, array(:_1) AS _2, \
         CAST(NULL AS timestamp) AS _3",
        path.display()
    )
    .replace(":_1", "timestamp'1000-03-10 02:30:00.000001Z'");
    colure_tests::block_on(session(Engine::Spark).execute(statement)).unwrap();
    on_both(async |session| {
        assert_rows(
            rows(session.read().parquet(&path)).await,
            &[(time, vec![time], None::<DateTime<Utc>>)],
        )
    });
}

#[test]
fn a_path_means_itself_before_it_is_a_pattern() {
    let folder = Folder::new();
    let odd = ["a[1]", "a1", "a*", "{a1}", "a%31 #?", "nested/deep"];
    for (index, name) in odd.iter().enumerate() {
        write_parquet(&folder.put(&format!("{name}/f.parquet"), ""), &[index]);
    }
    on_both(async |session| {
        let paths: Vec<_> =
            odd.iter().map(|name| folder.at(name.trim_end_matches("/deep"))).collect();
        assert_rows(rows(session.read().parquet(paths)).await, &[0usize, 1, 2, 3, 4, 5]);
        assert_rows(rows(session.read().parquet(folder.at("a[1]/*.parquet"))).await, &[0usize]);
        assert_rows(rows(session.read().parquet(folder.at("?[1]/f.parquet"))).await, &[0usize]);
        assert_rows(rows(session.read().parquet(folder.at("n*d"))).await, &[5usize]);
        assert_rows(
            rows(session.read().parquet(folder.at("*/*.parquet"))).await,
            &[0usize, 1, 2, 3, 4],
        );
        let one_missing =
            session.read().parquet::<usize>([folder.at("a1"), folder.at("a[12]")]).await;
        assert_fails(one_missing, ErrorKind::Analysis, &["no files", "a[12]"]);
    });
}

#[test]
fn partition_folders_read_as_their_fields() {
    let folder = Folder::new();
    for name in ["_2=007/_3=01", "_2=%C3%A9%2F/_3=__HIVE_DEFAULT_PARTITION__"] {
        write_parquet(&folder.put(&format!("t/{name}/f.parquet"), ""), &[(1,)]);
    }
    let expected = [(1, "007".to_owned(), Some(1u8)), (1, "é/".to_owned(), None)];
    on_both(async |session| {
        let twice = session.read().parquet([folder.at("t"), folder.at("t/")]).await;
        assert_rows(twice.unwrap().collect().await, &[expected.clone(), expected.clone()].concat());
        let pattern = session.read().parquet::<(i32,)>(folder.at("t/_2=0*")).await;
        assert_fails(pattern, ErrorKind::Analysis, &["filter"]);
        let numbers = rows(session.read().parquet::<(i32, i32)>(folder.at("t"))).await;
        assert_fails(numbers, ErrorKind::Value, &["`_2`", "whole number"]);
    });
}

#[test]
fn a_filter_on_a_partition_opens_no_other() {
    let folder = Folder::new();
    on_both(async |session| {
        let path = folder.at(&format!("{:?}", session.engine()));
        let sales = session.from_rows((1..=12).map(|day| sale(1, "a", day))).await.unwrap();
        query!(sales.write().partition_by(|s| s.day)).parquet(&path).await.unwrap();
        let sales = session.read().parquet::<Sale>(&path).await.unwrap();
        let day = sale(1, "a", 2).day;
        let one_day = query!(sales.filter(|s| s.day == day));
        let plan = one_day.explain().await.unwrap().engine_plan().to_string();
        let is_pruned = match session.engine() {
            Engine::Sail => plan.contains("day=2024-01-02") && !plan.contains("day=2024-01-01"),
            _ => plan
                .lines()
                .any(|line| line.starts_with("PartitionFilters") && line.contains("2024-01-02")),
        };
        assert!(is_pruned, "{plan}");
        assert_rows(one_day.collect().await, &[sale(1, "a", 2)]);
    });
}
