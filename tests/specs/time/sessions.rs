//! The same answers whatever the session's settings and the file's own zone and unit.

use std::fs::File;
use std::sync::Arc;

use arrow::array::{
    ArrayRef, Date32Array, RecordBatch, TimestampMicrosecondArray, TimestampMillisecondArray,
};
use colure::ErrorKind;
use colure::prelude::*;
use colure::testing::{Case, case, check_values};
use colure_tests::edges::{Edges, Pair, pairs_of};
use colure_tests::{Table, fresh_session, on_both};
use parquet::arrow::ArrowWriter;
use tempfile::TempDir;

use super::{instants, naive_times};

type Times = Pair<DateTime<Utc>, NaiveDateTime>;

fn cases() -> [Case<Times>; 4] {
    [
        case!(|r: &Times| (
            r.a.date_naive(),
            r.a.year(),
            r.a.hour(),
            r.a.timestamp_millis(),
            r.a.naive_utc(),
            r.a.to_string()
        )),
        case!(|r: &Times| (
            r.b.date(),
            r.b.weekday(),
            r.b.hour(),
            r.b.nanosecond(),
            r.b.and_utc(),
            r.b.with_hour(2)
        )),
        case!(|r: &Times| (r.a + Months::new(1), r.a - TimeDelta::days(1), r.b + Days::new(1))),
        case!(|r: &Times| NaiveDateTime::parse_from_str(&r.a.format("%F %T").to_string(), "%F %T")
            .ok()),
    ]
}

fn file_of<const N: usize>(columns: [(&str, ArrayRef); N]) -> TempDir {
    let (folder, batch) = (TempDir::new().unwrap(), RecordBatch::try_from_iter(columns).unwrap());
    let file = File::create(folder.path().join("rows.parquet")).unwrap();
    let mut writer = ArrowWriter::try_new(file, batch.schema(), None).unwrap();
    writer.write(&batch).and_then(|()| writer.close()).unwrap();
    folder
}

#[test]
fn another_zone_without_ansi_mode_changes_nothing() {
    let rows = pairs_of(&instants(), &naive_times());
    let table = Table::of(&rows);
    on_both(async |shared| {
        let session = fresh_session(shared.engine()).await;
        session.set_config("spark.sql.session.timeZone", "Australia/Lord_Howe").await.unwrap();
        session.set_config("spark.sql.ansi.enabled", "false").await.unwrap();
        let agreements =
            check_values(&table.read::<Times>(&session).await, &cases()).await.unwrap();
        assert!(agreements.iter().all(|case| case.values + case.panics == rows.len()));
    });
}

#[test]
fn a_file_with_its_own_zone_and_unit_changes_nothing() {
    let millis: Vec<_> = DateTime::<Utc>::edges().iter().map(DateTime::timestamp_millis).collect();
    let naive = TimestampMillisecondArray::from(millis.clone());
    let folder = file_of([
        ("a", Arc::new(naive.clone().with_timezone("Asia/Tokyo"))),
        ("b", Arc::new(naive)),
    ]);
    on_both(async |session| {
        let rows = session.read().parquet::<Times>(folder.path()).await.unwrap();
        let mut read = rows.map(expr!(|r| r.a.timestamp_millis())).collect().await.unwrap();
        read.sort_by_key(|value| millis.iter().position(|written| written == value));
        assert_eq!(read, millis);
        let agreements = check_values(&rows, &cases()).await.unwrap();
        assert!(agreements.iter().all(|case| case.values == millis.len()));
    });
}

#[test]
fn values_past_chronos_range_compare_and_fail_any_calculation() {
    let micros = TimestampMicrosecondArray::from(vec![i64::MIN, i64::MAX]);
    let folder = file_of([
        ("_1", Arc::new(Date32Array::from(vec![i32::MIN, i32::MAX]))),
        ("_2", Arc::new(micros.clone().with_timezone("UTC"))),
        ("_3", Arc::new(micros)),
    ]);
    on_both(async |session| {
        let rows: TypedDataset<(NaiveDate, DateTime<Utc>, NaiveDateTime)> =
            session.read().parquet(folder.path()).await.unwrap();
        let failing = [
            query!(rows.map(|(day, _, _)| day.year().to_string())),
            query!(rows.map(|(day, _, _)| day.iso_week().week().to_string())),
            query!(rows.map(|(day, _, _)| (day - Days::new(1)).month().to_string())),
            query!(rows.map(|(_, at, _)| at.format("%Y").to_string())),
            query!(rows.map(|(_, at, _)| format!("{at}"))),
            query!(rows.map(|(_, at, _)| at.naive_utc().year().to_string())),
            query!(rows.map(|(_, _, naive)| naive.hour().to_string())),
            query!(rows.map(|(_, _, naive)| naive.to_string())),
            query!(rows.filter(|r| r.0.year() > 2000 && r.0.month() == 12).map(|_| String::new())),
        ];
        for (number, texts) in failing.iter().enumerate() {
            let error = texts.collect().await.unwrap_err();
            let is_said = error.to_string().contains("outside the years -262143 to 262142 at");
            assert!(error.kind() == ErrorKind::Value && is_said, "{number}: {error}");
        }

        let first = NaiveDate::default();
        let unreached = query!(rows.map(|(day, _, _)| if day == first { day.year() } else { 0 }));
        assert_eq!(unreached.collect().await.unwrap(), [0, 0]);
        let later = query!(rows.filter(|r| r.0 > first && r.0.year() > 2000 && r.1.year() != 2000));
        assert_eq!(later.count().await.unwrap(), 1);
    });
}

#[test]
fn comparisons_with_constants_need_no_function_of_the_column() {
    let table = Table::of(&pairs_of(&instants(), &naive_times()));
    let (now, day) =
        (DateTime::from_timestamp_nanos(1_730_615_400_123_456_789), NaiveDate::default());
    on_both(async |session| {
        let rows = table.read::<Times>(&session).await;
        let filtered = query!(
            rows.filter(|r| r.a >= now - TimeDelta::days(7) && now - r.a > TimeDelta::days(1))
                .filter(|r| r.a.year() == 2024 && (r.a + TimeDelta::hours(2)).date_naive() > day)
                .filter(
                    |r| r.b.date() < NaiveDate::from_ymd_opt(2024, 3, 1).unwrap() + Months::new(1)
                )
        );
        let plan = filtered.explain().await.unwrap().engine_plan().to_lowercase();
        assert!(plan.contains("parquet"), "{plan}");
        for function in ["unix_", "year(", "least(", "try_", " as date", " as int"] {
            assert!(!plan.contains(function), "{function} in {plan}");
        }
    });
}
