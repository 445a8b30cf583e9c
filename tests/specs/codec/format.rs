//! The stored format is a compatibility promise: files written today must read tomorrow.

// The derive's output is linted as the user's code.
#![deny(clippy::pedantic)]

use std::collections::{BTreeMap, BTreeSet};

use arrow::array::{Array, RecordBatch};
use arrow::datatypes::{DataType, Field, TimeUnit};
use arrow::util::display::{ArrayFormatter, FormatOptions};
use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use colure::Row;
use colure::dec;
use colure_runtime::codec::encode_rows;
use colure_runtime::types::SqlType;
use rust_decimal::Decimal;

use super::round_trip;

/// The engine's name for the type, with `?` on each part that may be NULL.
fn describe(field: &Field) -> String {
    let ty = match field.data_type() {
        DataType::Struct(fields) => {
            let fields: Vec<_> = fields.iter().map(|field| describe(field)).collect();
            format!("{{{}}}", fields.join(", "))
        }
        DataType::List(element) | DataType::Map(element, _) => format!("[{}]", describe(element)),
        other => SqlType::from_arrow(other).to_string(),
    };
    format!("{}: {ty}{}", field.name(), if field.is_nullable() { "?" } else { "" })
}

/// Each column with its cells. Dates and times are shown as the numbers that are stored.
fn stored<T: Row + PartialEq + std::fmt::Debug>(rows: &[T]) -> Vec<String> {
    round_trip(rows);
    let batch: RecordBatch = encode_rows(rows).unwrap();
    (batch.schema().fields().iter().zip(batch.columns()))
        .map(|(field, column)| {
            let column = match column.data_type() {
                DataType::Date32 | DataType::Timestamp(TimeUnit::Microsecond, _) => {
                    arrow::compute::cast(column, &DataType::Int64).unwrap()
                }
                _ => column.clone(),
            };
            let options = FormatOptions::new().with_null("NULL");
            let cells = ArrayFormatter::try_new(&column, &options).unwrap();
            let cells: Vec<_> = (0..column.len()).map(|row| cells.value(row).to_string()).collect();
            format!("{} = {}", describe(field), cells.join(" | "))
        })
        .collect()
}

#[test]
fn numbers_and_text() {
    assert_eq!(
        stored(&[(-1_i8, -2_i16, -3_i32, -4_i64, -5_isize, 1_u8, 2_u16, 3_u32, 4_u64, 5_usize)]),
        [
            "_1: tinyint = -1",
            "_2: smallint = -2",
            "_3: int = -3",
            "_4: bigint = -4",
            "_5: bigint = -5",
            "_6: smallint = 1",
            "_7: int = 2",
            "_8: bigint = 3",
            "_9: bigint = 4",
            "_10: bigint = 5",
        ]
    );
    assert_eq!(
        stored(&[(true, 0.5_f32, 1.5_f64, "é".to_owned(), '😀', vec![1_u8, 255])]),
        [
            "_1: boolean = true",
            "_2: float = 0.5",
            "_3: double = 1.5",
            "_4: string = é",
            "_5: string = 😀",
            "_6: binary = 01ff",
        ]
    );
}

#[test]
fn times() {
    let day: NaiveDate = "1969-12-30".parse().unwrap();
    let instant: DateTime<Utc> = "1970-01-01T00:00:01.000002Z".parse().unwrap();
    let naive: NaiveDateTime = "1969-12-31T23:59:59.999999".parse().unwrap();
    assert_eq!(
        stored(&[(day, instant, naive, TimeDelta::milliseconds(-3))]),
        [
            "_1: date = -2",
            "_2: timestamp = 1000002",
            "_3: timestamp_ntz = -1",
            "_4: bigint = -3000"
        ]
    );
}

#[test]
fn structs_and_collections() {
    #[derive(Row, Debug, PartialEq)]
    struct Money(#[row(decimal(9, 2))] Decimal);

    #[derive(Row, Debug, PartialEq)]
    struct Pair<T>(T, #[row(rename = "second")] Option<T>);

    #[derive(Row, Debug, PartialEq)]
    #[row(rename_all = "camelCase")]
    struct Order {
        r#type: Pair<i32>,
        unit_price: Money,
        #[row(rename = "tax rates", decimal(4, 3))]
        rates: Option<BTreeMap<char, Vec<Decimal>>>,
        flags: BTreeSet<u8>,
    }

    let order = Order {
        r#type: Pair(1, None),
        unit_price: Money(dec!(1.5)),
        rates: Some([('a', vec![dec!(0.2)])].into()),
        flags: [2, 1].into(),
    };
    assert_eq!(
        stored(&[order]),
        [
            "type: {_1: int, second: int?} = {_1: 1, second: NULL}",
            "unitPrice: decimal(9,2) = 1.50",
            "tax rates: [entries: {key: string, value: [element: decimal(4,3)]}]? = {a: [0.200]}",
            "flags: [element: smallint] = [1, 2]",
        ]
    );
    assert_eq!(stored(&[Money(dec!(2))]), ["value: decimal(9,2) = 2.00"]);
    assert_eq!(stored(&[Some((1,)), None]), ["value: {_1: int}? = {_1: 1} | NULL"]);
}

#[test]
fn enums() {
    #[derive(Row, Debug, PartialEq)]
    #[row(rename_all = "SCREAMING_SNAKE_CASE")]
    enum Status {
        InTransit,
        #[row(rename = "ok")]
        Delivered,
    }

    #[derive(Row, Debug, PartialEq)]
    enum Payment<T> {
        Cash,
        #[row(rename = "card", rename_all = "PascalCase")]
        Card {
            last_digits: T,
        },
        Voucher(String),
    }

    assert_eq!(
        stored(&[Status::InTransit, Status::Delivered]),
        ["value: string = IN_TRANSIT | ok"]
    );
    assert_eq!(
        stored(&[Payment::Cash, Payment::Card { last_digits: 7 }, Payment::Voucher("v".into())]),
        ["value: {variant: string, card: {LastDigits: int}?, Voucher: {_1: string}?} = \
          {variant: Cash, card: NULL, Voucher: NULL} | \
          {variant: card, card: {LastDigits: 7}, Voucher: NULL} | \
          {variant: Voucher, card: NULL, Voucher: {_1: v}}"]
    );
}
