//! From `DataFrame` to `TypedDataset` and back, and the filter between frames.

use colure::ErrorKind;
use colure::prelude::*;
use colure_spark_connect_rs::to_error;
use spark_connect_rs::functions::col;

use crate::harness::{Sale, failure, ids, on_both, sales};

#[derive(Row, Debug, PartialEq)]
struct Packing {
    id: i32,
    per_box: i32,
}

/// Only some of the table's columns.
#[derive(Row)]
struct Load {
    units: i32,
    boxes: i32,
}

#[test]
fn rows_survive_the_round_trip() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Sale>(&on.frame().filter("id <> 2")).await.unwrap();
        let reduced = query!(dataset.map(|s| Sale { amount: s.amount - dec!(0.5), ..s }));
        let rows = sales().into_iter().filter(|s| s.id != 2);
        let rows = rows.map(|s| Sale { amount: s.amount - dec!(0.5), ..s }).collect();
        on.assert_rows(on.bridge.dataframe(&reduced).await.unwrap(), rows).await;
    });
}

#[test]
fn a_value_past_its_declared_digits_fails() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let halved = query!(dataset.map(|s| Sale { amount: s.amount * dec!(0.5), ..s }));
        let frame = on.bridge.dataframe(&halved).await.unwrap();
        assert!(failure(frame, ErrorKind::Value).await.contains("amount"));
    });
}

#[test]
fn a_boolean_field_fails_on_no_row_that_its_guard_spares() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Load>(&on.frame()).await.unwrap();
        let dense =
            query!(dataset.map(|l| l.boxes != 0 && l.units / l.boxes > 1).sort_by_key(|is| *is));
        let expected = vec![false, false, false, true];
        assert_eq!(dense.collect().await.unwrap(), expected);
        on.assert_rows(on.bridge.dataframe(&dense).await.unwrap(), expected).await;
    });
}

#[test]
fn groups_and_order_reach_the_frame() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let totals = query!(
            dataset
                .group_by(|s| s.boxes)
                .map_groups(|id, rows| Packing { id, per_box: rows.iter().map(|s| s.id).sum() })
                .sort_by_key(|p| p.id)
        );
        let json = on.bridge.dataframe(&totals).await.unwrap().to_json().await.unwrap();
        assert_eq!(json, r#"[{"id":-1,"per_box":4},{"id":0,"per_box":3},{"id":2,"per_box":3}]"#);
    });
}

#[test]
fn a_failing_field_fails_only_where_it_is_used() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let packed = query!(dataset.map(|s| Packing { id: s.id, per_box: s.units / s.boxes }));
        let frame = on.bridge.dataframe(&packed).await.unwrap();
        assert_eq!(ids(frame.clone()).await, [1, 2, 3, 4]);
        let filtered = frame.clone().filter("per_box > 1").select(["id"]);
        for frame in [frame.select(["per_box"]), filtered] {
            assert!(failure(frame, ErrorKind::Panic).await.contains("divide by zero"));
        }
    });
}

#[test]
fn a_frames_filter_stays_behind_the_datasets_guard() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let packed = query!(
            dataset
                .filter(|s| s.boxes != 0)
                .map(|s| Packing { id: s.id, per_box: s.units / s.boxes })
        );
        let frame = on.bridge.dataframe(&packed).await.unwrap();
        assert_eq!(ids(frame.filter("per_box > 1")).await, [1]);
    });
}

#[test]
fn a_failing_filter_fails_whichever_columns_are_kept() {
    on_both(async |on| {
        let dataset = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let typed = query!(dataset.filter(|s| s.units / s.boxes > 1));
        let direct = on.bridge.filter(&on.frame(), expr!(|l: &Load| l.units / l.boxes > 1)).await;
        for frame in [on.bridge.dataframe(&typed).await.unwrap(), direct.unwrap()] {
            assert_eq!(to_error(frame.clone().count().await.unwrap_err()).kind(), ErrorKind::Panic);
            let message = failure(frame.select(["branch"]), ErrorKind::Panic).await;
            assert!(message.contains("divide by zero"), "{message}");
        }
    });
}

#[test]
fn the_filter_keeps_every_column_and_spares_rows_that_a_join_drops() {
    on_both(async |on| {
        let wanted = on.store("wanted", vec![1, 4]).await;
        let is_wanted = Some(col("id").eq(col("value")));
        let kind = spark_connect_rs::dataframe::JoinType::LeftSemi;
        let joined = on.frame().join(wanted, is_wanted, kind);
        let kept = on.bridge.filter(&joined, expr!(|l: &Load| l.units / l.boxes > 1)).await;
        on.assert_rows(kept.unwrap(), sales()[..1].to_vec()).await;
    });
}

#[test]
fn a_null_that_is_only_passed_on_stays_null() {
    #[derive(Row)]
    struct Noted {
        id: i32,
        note: String,
    }
    on_both(async |on| {
        let noted = on.bridge.dataset::<Noted>(&on.frame()).await.unwrap();
        let frame = on.bridge.dataframe(&noted).await.unwrap();
        assert_eq!(ids(frame.filter("note IS NULL")).await, [3]);

        let lengths = on.bridge.dataframe(&query!(noted.map(|n| n.note.len()))).await.unwrap();
        assert!(failure(lengths, ErrorKind::UnexpectedNull).await.contains("`note`"));
        let sales = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let notes = on.bridge.dataframe(&query!(sales.map(|s| s.note.unwrap()))).await.unwrap();
        assert!(failure(notes, ErrorKind::Panic).await.contains("`None`"));
    });
}

#[test]
fn conversions_read_no_rows() {
    on_both(async |on| {
        let frame = on.frame().filter("assert_true(id < 0, 'a row was read') IS NULL");
        on.bridge.columns::<Sale>(&frame).await.unwrap();
        let dataset = on.bridge.dataset::<Sale>(&frame).await.unwrap();
        let frame = on.bridge.dataframe(&dataset).await.unwrap();
        let frame = on.bridge.filter(&frame, expr!(|l: &Load| l.units > 0)).await.unwrap();
        assert!(failure(frame, ErrorKind::Execution).await.contains("a row was read"));
    });
}

#[test]
fn a_frame_that_does_not_fit_is_refused() {
    on_both(async |on| {
        let frame = on.frame().select([col("weight").alias("units")]);
        let errors = [
            on.bridge.dataset::<Load>(&frame).await.unwrap_err(),
            on.bridge.columns::<Load>(&frame).await.unwrap_err(),
            on.bridge.filter(&frame, expr!(|l: &Load| l.units > 0)).await.unwrap_err(),
        ];
        for error in errors {
            assert_eq!(error.kind(), ErrorKind::Schema);
            assert!(["units", "boxes"].iter().all(|name| error.to_string().contains(name)));
        }
    });
}
