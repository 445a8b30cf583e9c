use std::collections::HashMap;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use colure::Row;
use colure_runtime::proto::DataType;
use colure_runtime::proto::data_type::{self as wire, Kind};
use colure_runtime::schema::{bind, check, columns_from_proto, find};
use colure_runtime::types::SqlField;
use colure_runtime::types::SqlType::{self, *};
use rust_decimal::Decimal as Dec;

type Text = std::string::String;

fn columns<const N: usize>(columns: [(&str, SqlType); N]) -> Vec<SqlField> {
    columns.into_iter().map(|(name, ty)| SqlField::new(name, ty)).collect()
}

fn scalars() -> Vec<SqlType> {
    let decimals =
        [(5, 2), (6, 2), (4, 3), (20, 0)].map(|(all, scale)| SqlType::decimal(all, scale));
    let numbers = [Null, Boolean, Byte, Short, Int, Long, Float, Double];
    let others = [String, CollatedString, Binary, Date, Timestamp, TimestampNtz];
    [&numbers[..], &decimals, &others, &[SqlType::array(Short), Other("variant".into())]].concat()
}

fn accepted<T: Row>() -> Text {
    let reads = |ty: &SqlType| check(&T::row_type(), &columns([("c", ty.clone())]), true).is_ok();
    Vec::from_iter(scalars().into_iter().filter(reads).map(|ty| ty.to_string())).join(" ")
}

#[test]
fn each_type_accepts_exactly_what_it_holds() {
    #[derive(Row)]
    struct Price(#[row(decimal(5, 2))] Dec);

    #[derive(Row)]
    enum Side {
        Buy,
    }

    assert_eq!(accepted::<bool>(), "boolean");
    assert_eq!(accepted::<Option<bool>>(), "void boolean");
    assert_eq!(accepted::<i8>(), "tinyint");
    assert_eq!(accepted::<u8>(), "tinyint smallint");
    assert_eq!(accepted::<i32>(), "tinyint smallint int");
    assert_eq!(accepted::<u32>(), "tinyint smallint int bigint");
    assert_eq!(accepted::<i64>(), "tinyint smallint int bigint");
    assert_eq!(accepted::<TimeDelta>(), "tinyint smallint int bigint");
    assert_eq!(accepted::<u64>(), "tinyint smallint int bigint decimal(20,0)");
    assert_eq!(accepted::<f32>(), "tinyint smallint float");
    assert_eq!(accepted::<f64>(), "tinyint smallint int float double");
    assert_eq!(accepted::<Price>(), "tinyint decimal(5,2)");
    assert_eq!(
        accepted::<Dec>(),
        "tinyint smallint int bigint decimal(5,2) decimal(6,2) decimal(4,3) decimal(20,0)"
    );
    for text in [accepted::<Text>(), accepted::<char>(), accepted::<Side>()] {
        assert_eq!(text, "string collated string");
    }
    assert_eq!(accepted::<Vec<u8>>(), "binary");
    assert_eq!(accepted::<Vec<i64>>(), "array<smallint>");
    assert_eq!(accepted::<NaiveDate>(), "date");
    assert_eq!(accepted::<DateTime<Utc>>(), "timestamp");
    assert_eq!(accepted::<NaiveDateTime>(), "timestamp_ntz");
}

#[test]
fn one_error_lists_every_mismatch() {
    #[derive(Row)]
    struct Line {
        qty: i32,
        sku: Text,
    }

    #[derive(Row)]
    struct Order {
        id: i64,
        unit_price: f64,
        lines: Vec<Line>,
        rates: HashMap<Text, f32>,
    }

    let line = SqlType::structure(columns([("qty", Long), ("code", String)]));
    let source = columns([
        ("Id", Long),
        ("ID", Long),
        ("unitPrice", Double),
        ("LINES", SqlType::array(line)),
        ("rates", SqlType::map(String, Double)),
    ]);
    assert_eq!(
        check(&Order::row_type(), &source, false).unwrap_err().to_string(),
        r#"the columns do not match the row type:
  - `id` is ambiguous between `Id`, `ID`: give the columns distinct names, and the field one of them
  - `unit_price` is missing: write `#[row(rename = "unitPrice")]`
  - `lines[].qty` is bigint, which `i32` cannot hold: write `i64`
  - `lines[].sku` is missing: remove the field, give it `#[row(default)]`, or name one of `code` with `#[row(rename = "…")]`
  - `rates[value]` is double, which `f32` cannot hold: write `f64`"#
    );
    let exact = check(&Order::row_type(), &source, true).unwrap_err();
    assert_eq!(
        Vec::from_iter(exact.paths()),
        [
            "id",
            "unit_price",
            "lines[].qty",
            "lines[].sku",
            "lines[].code",
            "rates[value]",
            "unitPrice"
        ]
    );
}

#[test]
fn columns_bind_by_name_unless_there_is_one_value() {
    fn bound<T: Row>(names: &[&str]) -> Option<Text> {
        let source = Vec::from_iter(names.iter().map(|name| SqlField::new(name, Int)));
        let bound = bind(&T::row_type(), &source);
        assert_eq!(bound.is_some(), check(&T::row_type(), &source, false).is_ok());
        Some(Vec::from_iter(bound?.iter().map(|field| &*field.name)).join(" "))
    }

    assert_eq!(bound::<(i32, i32)>(&["_2", "x", "_1"]).unwrap(), "_1 _2");
    assert_eq!(bound::<(i32, i32)>(&["a", "b"]), None);
    assert_eq!(bound::<(i32,)>(&["a"]), None);
    assert_eq!(bound::<i32>(&["count(1)"]).unwrap(), "count(1)");
    assert_eq!(bound::<i32>(&["a", "Value"]).unwrap(), "Value");
    assert_eq!(bound::<i32>(&["a", "b"]), None);

    let source = columns([("A", Int), ("a", Long), ("É", Int), ("b", Int), ("b", Int)]);
    assert_eq!(find(&source, "a"), Some(&source[1]));
    assert_eq!(find(&source, "é"), Some(&source[2]));
    assert_eq!(find(&source, "b"), None);
}

#[test]
fn types_survive_the_protocol() {
    for ty in scalars().into_iter().filter(|ty| *ty != CollatedString) {
        let required = SqlField { nullable: false, ..SqlField::new("a.b", SqlType::map(Int, ty)) };
        let schema = SqlType::structure([required.clone()]);
        assert_eq!(columns_from_proto(&schema.to_proto()), [required]);
    }
}

#[test]
fn text_that_does_not_compare_as_bytes_is_told_apart() {
    let read = |kind, metadata: &str| {
        let field = wire::StructField {
            data_type: Some(DataType { kind: Some(kind) }),
            metadata: Some(metadata.into()),
            ..Default::default()
        };
        let schema = wire::Struct { fields: vec![field], ..Default::default() };
        columns_from_proto(&DataType { kind: Some(Kind::Struct(schema)) }).remove(0).ty
    };
    let text =
        |name: &str| Kind::String(wire::String { collation: name.into(), ..Default::default() });
    assert_eq!(read(text("UTF8_BINARY"), "{}"), String);
    assert_eq!(read(text("UTF8_LCASE"), "{}"), CollatedString);
    assert_eq!(read(text(""), r#"{"__CHAR_VARCHAR_TYPE_STRING":"char(5)"}"#), CollatedString);
    assert_eq!(read(Kind::Char(Default::default()), "{}"), CollatedString);
    assert_eq!(read(Kind::VarChar(Default::default()), "{}"), CollatedString);
}
