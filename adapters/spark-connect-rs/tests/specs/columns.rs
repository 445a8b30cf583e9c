//! Closures as `Column`s.

use colure::prelude::*;
use colure::{Engine, ErrorKind};
use spark_connect_rs::functions::{col, lit};

use crate::harness::{Sale, failure, ids, on_both, sales};

/// Each closure, as a column, gives what it gives in Rust.
macro_rules! values {
    ($($name:ident: |$s:ident| $body:expr;)*) => {$(
        #[test]
        fn $name() {
            on_both(async |on| {
                let sale = on.bridge.columns::<Sale>(&on.frame()).await.unwrap();
                let column = sale.column(expr!(|$s| $body)).unwrap();
                let expected = sales().iter().map(|$s| ($s.id, $body)).collect();
                let frame = on.frame().select([col("id").alias("_1"), column.alias("_2")]);
                on.assert_rows(frame, expected).await;
            });
        }
    )*};
}

/// Each closure, as a filter, keeps the rows that it keeps in Rust. Negated, it keeps the others.
macro_rules! filters {
    ($($name:ident: |$s:ident| $body:expr;)*) => {$(
        #[test]
        fn $name() {
            on_both(async |on| {
                let sale = on.bridge.columns::<Sale>(&on.frame()).await.unwrap();
                let column = sale.column(expr!(|$s| $body)).unwrap();
                for (column, wanted) in [(column.clone(), true), (!column, false)] {
                    let rows = sales().into_iter().filter(|$s| wanted == { $body });
                    let expected: Vec<_> = rows.map(|row| row.id).collect();
                    assert_eq!(ids(on.frame().filter(column)).await, expected);
                }
            });
        }
    )*};
}

values! {
    integers: |s| (s.units / 2, s.units.checked_mul(2), s.units.wrapping_add(9), s.units as i8);
    casts_that_would_raise: |s| (s.weight as i32, s.weight as u8, i16::try_from(s.units).ok());
    parsing: |s| s.note.as_ref().and_then(|note| note.parse::<i32>().ok());
    decimals: |s| (s.amount * dec!(1.19), s.amount.round_dp(1), s.amount + Decimal::from(s.units));
    text: |s| (format!("{}'); {}", s.branch, s.id), s.branch.len(), s.branch == "it's `x` \\");
    dates: |s| (s.day.succ_opt(), s.day.year(), s.day.weekday().number_from_monday());
    lists: |s| s.sizes.iter().map(|size| i8::try_from(*size).ok()).collect::<Vec<_>>();
    guarded_division: |s| if s.boxes == 0 { None } else { Some(s.units / s.boxes) };
    a_predicate_as_a_value: |s| s.boxes != 0 && s.units / s.boxes > 1 && s.weight > 1.0;
    an_optional_predicate: |s| s.note.as_ref().map(|note| note.len() > 1);
    a_whole_row: |s| Sale { weight: 0.5, ..s.clone() };
}

filters! {
    comparisons: |s| s.amount > dec!(50) && s.day.year() != 2025;
    a_nan: |s| s.weight > 0.0;
    an_option: |s| s.note != Some("x".to_string());
    a_guard: |s| s.boxes != 0 && s.units / s.boxes > 1;
    a_cast_in_a_filter: |s| s.id > 1 && (s.weight as i32) < 5;
    a_lambda_in_a_filter: |s| s.sizes.iter().any(|size| *size > 1);
}

#[test]
fn a_failing_row_fails_wherever_the_column_is_used() {
    on_both(async |on| {
        let sale = on.bridge.columns::<Sale>(&on.frame()).await.unwrap();
        // The second condition is false on the failing row, but Rust never reaches it.
        let (test, line) = (sale.column(expr!(|s| s.units / s.boxes > 1 && s.id < 3)), line!());
        let test = test.unwrap();
        let uses = [
            on.frame().filter(test.clone()).select(["branch"]),
            on.frame().filter(!test.clone()),
            on.frame().select([test]),
        ];
        for frame in uses {
            let expected = format!("attempt to divide by zero at {}:{line}", file!());
            assert_eq!(failure(frame, ErrorKind::Panic).await, expected);
        }
        let doubled = on.frame().select([sale.column(expr!(|s| s.units * 2)).unwrap()]);
        assert!(failure(doubled, ErrorKind::Panic).await.contains("multiply with overflow"));
    });
}

#[test]
fn a_null_in_a_plain_field_fails_a_filter() {
    #[derive(Row)]
    struct Noted {
        note: String,
    }
    on_both(async |on| {
        let noted = on.bridge.columns::<Noted>(&on.frame()).await.unwrap();
        let frame = on.frame().filter(noted.column(expr!(|n| n.note == "x")).unwrap());
        assert!(failure(frame, ErrorKind::UnexpectedNull).await.contains("`note`"));
    });
}

#[test]
fn a_column_mixes_with_those_of_spark_connect_rs() {
    on_both(async |on| {
        let sale = on.bridge.columns::<Sale>(&on.frame()).await.unwrap();
        let half = sale.column(expr!(|s| s.units.wrapping_add(1) / 2)).unwrap();
        assert_eq!(ids(on.frame().filter(half.eq(lit(3)).or(col("id").eq(lit(2))))).await, [2, 3]);
    });
}

#[test]
fn digits_come_from_the_frame_and_not_from_the_field() {
    #[derive(Row)]
    struct Price {
        amount: Decimal,
    }
    on_both(async |on| {
        let frame = on.store("prices", vec![Price { amount: dec!(1.000000000000000001) }]).await;
        let frame = frame.select([col("amount").cast("decimal(19,18)").alias("amount")]);
        let price = on.bridge.columns::<Price>(&frame).await.unwrap();
        let raised = price.column(expr!(|p| p.amount * dec!(1.5))).unwrap();
        let frame = frame.select([raised.alias("value")]);
        on.assert_rows(frame, vec![dec!(1.5000000000000000015)]).await;
    });
}

#[test]
fn a_collation_is_seen() {
    #[derive(Row)]
    struct Named {
        branch: String,
    }
    on_both(async |on| {
        let frame = on.frame().select_expr(["branch COLLATE UTF8_LCASE AS branch"]);
        let named = on.bridge.columns::<Named>(&frame).await;
        if on.bridge.session().engine() == Engine::Sail {
            return assert!(named.is_err(), "Sail has no collations");
        }
        let named = named.unwrap();
        let lower = named.column(expr!(|n| n.branch == "berlin")).unwrap();
        let exact = named.column(expr!(|n| n.branch == "Berlin")).unwrap();
        assert_eq!(frame.clone().filter(lower).count().await.unwrap(), 0);
        assert_eq!(frame.filter(exact).count().await.unwrap(), 1);
    });
}

#[colure::function]
fn five_steps(x: f64) -> f64 {
    ((((x * 1.5 + 1.0) * 0.5 + 2.0) * 1.25 + 3.0) * 0.75 + 4.0) * 1.125 + 5.0
}

#[colure::function]
fn twenty_steps(x: f64) -> f64 {
    five_steps(five_steps(five_steps(five_steps(x))))
}

values! {
    deeper_than_prost_decodes: |s| twenty_steps(twenty_steps(f64::from(s.id)));
}
