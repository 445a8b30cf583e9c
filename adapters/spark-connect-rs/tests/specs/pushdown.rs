//! What reaches the scan, as each engine's physical plan tells it.

use colure::Explain;
use colure::prelude::*;
use spark_connect_rs::DataFrame;

use crate::harness::{Fixture, Sale, on_both};

/// Asserts that the scan reads exactly the columns `read`, and has a pushed `>` comparison on each
/// column in `compared`.
fn assert_scan(plan: &Explain, read: &[&str], compared: &[&str]) {
    let mut columns = plan.columns_read();
    columns.sort();
    assert_eq!(columns, read, "{}", plan.engine_plan());
    for column in compared {
        let spellings = [format!("GreaterThan({column},"), format!("{column} > ")];
        let compares = |filter: &String| spellings.iter().any(|text| filter.contains(text));
        assert!(plan.pushed_filters().iter().any(compares), "{plan}\n{}", plan.engine_plan());
    }
}

/// The plan for the frame's `branch` column.
async fn branches(on: &Fixture, frame: DataFrame) -> Explain {
    let dataset = on.bridge.dataset::<Option<String>>(&frame.select(["branch"])).await.unwrap();
    dataset.explain().await.unwrap()
}

#[test]
fn a_column_is_pushed() {
    on_both(async |on| {
        let (sale, floor) = (on.bridge.columns::<Sale>(&on.frame()).await.unwrap(), dec!(50));
        let large = on.frame().filter(sale.column(expr!(|s| s.amount > floor)).unwrap());
        assert_scan(&branches(on, large).await, &["amount", "branch"], &["amount"]);

        let both = sale.column(expr!(|s| s.amount > floor && s.units > 5)).unwrap();
        let plan = branches(on, on.frame().filter(both)).await;
        assert_scan(&plan, &["amount", "branch", "units"], &["amount", "units"]);

        let before_a_fault = sale.column(expr!(|s| s.id > 1 && s.units * s.boxes > 9)).unwrap();
        let plan = branches(on, on.frame().filter(before_a_fault)).await;
        assert_scan(&plan, &["boxes", "branch", "id", "units"], &["id"]);
    });
}

#[test]
fn the_filter_pushes_a_comparison_that_follows_a_fault_and_one_that_follows_it() {
    on_both(async |on| {
        let test = expr!(|s: &Sale| s.units * s.boxes > 9 && s.amount > dec!(50));
        let frame = on.bridge.filter(&on.frame(), test).await.unwrap().filter("id > 1");
        let read = ["amount", "boxes", "branch", "id", "units"];
        assert_scan(&branches(on, frame).await, &read, &["amount", "id"]);
    });
}

#[test]
fn a_datasets_steps_are_pushed_through_its_frame() {
    on_both(async |on| {
        let frame = on.frame().filter("id > 1");
        let sales = on.bridge.dataset::<Sale>(&frame).await.unwrap();
        let large = query!(sales.filter(|s| s.amount > dec!(50)).map(|s| s.branch));
        assert_scan(
            &large.explain().await.unwrap(),
            &["amount", "branch", "id"],
            &["amount", "id"],
        );
    });
}

#[test]
fn a_frames_steps_are_pushed_through_its_dataset() {
    on_both(async |on| {
        let sales = on.bridge.dataset::<Sale>(&on.frame()).await.unwrap();
        let large =
            query!(sales.filter(|s| s.amount > dec!(50)).map(|s| Sale { units: s.units * 2, ..s }));
        let frame = on.bridge.dataframe(&large).await.unwrap().filter("id > 1");
        assert_scan(&branches(on, frame).await, &["amount", "branch", "id"], &["amount", "id"]);
    });
}
