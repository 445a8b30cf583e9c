use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arrow::array::*;
use arrow::buffer::OffsetBuffer;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Field, Int32Type, TimeUnit, i256};
use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use colure::Row;
use colure::dec;
use colure_runtime::Failure;
use colure_runtime::codec::decode_rows;
use rust_decimal::Decimal;

use super::{decode, decode_column};

#[track_caller]
fn refused<T: Row + std::fmt::Debug>(column: impl Array + 'static) -> String {
    let error = decode_column::<T>(column).unwrap_err();
    assert_eq!(error.failure, Failure::Value);
    error.message
}

fn decimals(mantissas: &[i128], scale: i8) -> Decimal128Array {
    Decimal128Array::from(mantissas.to_vec()).with_precision_and_scale(38, scale).unwrap()
}

fn structure(child: impl Array + 'static, valid: &[bool]) -> StructArray {
    let field = Field::new("any name", child.data_type().clone(), true);
    StructArray::new(vec![field].into(), vec![Arc::new(child)], Some(valid.into()))
}

#[test]
fn integers_of_any_width_are_range_checked() {
    use DataType::*;
    for ty in [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Decimal128(20, 0)] {
        let column = cast(&Int8Array::from(vec![Some(127), None]), &ty).unwrap();
        assert_eq!(decode_column(column.clone()), Ok(vec![Some(127_i8), None]));
        assert_eq!(decode_column(column.clone()), Ok(vec![Some(127_u64), None]));
        assert_eq!(decode_column(column), Ok(vec![Some(dec!(127)), None]));
    }
    assert_eq!(decode_column(decimals(&[u64::MAX.into()], 0)), Ok(vec![u64::MAX]));
    assert_eq!(
        refused::<u8>(Int16Array::from(vec![256])),
        "column `value`: 256 is out of range for `u8`"
    );
    assert!(refused::<u64>(Int64Array::from(vec![-1])).contains("-1 is out of range"));
    assert!(refused::<i64>(UInt64Array::from(vec![u64::MAX])).contains("out of range"));
}

#[test]
fn floats_widen_only_without_loss() {
    assert_eq!(decode_column(Float32Array::from(vec![0.1])), Ok(vec![f64::from(0.1_f32)]));
    assert_eq!(decode_column(Int32Array::from(vec![i32::MAX])), Ok(vec![f64::from(i32::MAX)]));
    assert_eq!(decode_column(Int16Array::from(vec![-3])), Ok(vec![-3.0_f64]));
    assert_eq!(decode_column(Int16Array::from(vec![-3])), Ok(vec![-3.0_f32]));
    assert!(refused::<f64>(Int64Array::from(vec![1])).contains("bigint cannot be read as `f64`"));
    assert!(refused::<f32>(Float64Array::from(vec![1.0])).contains("double cannot be read"));
}

#[test]
fn every_encoding_of_text_and_bytes() {
    use DataType::*;
    let long = "longer than the twelve bytes that a view holds inline";
    let text = StringArray::from(vec![Some(long), None]);
    for ty in [Utf8, LargeUtf8, Utf8View, Dictionary(Box::new(Int8), Box::new(Utf8))] {
        let expected = vec![Some(long.to_owned()), None];
        assert_eq!(decode_column(cast(&text, &ty).unwrap()), Ok(expected));
    }
    let bytes = BinaryArray::from(vec![Some(&[0_u8, 255][..]), None]);
    for ty in [Binary, LargeBinary, BinaryView, FixedSizeBinary(2)] {
        assert_eq!(
            decode_column(cast(&bytes, &ty).unwrap()),
            Ok(vec![Some(vec![0_u8, 255]), None])
        );
    }
    let null_entry = DictionaryArray::new(Int8Array::from(vec![1]), Arc::new(text));
    assert_eq!(decode_column::<Option<String>>(null_entry), Ok(vec![None]));
    assert!(refused::<char>(StringArray::from(vec!["ab"])).contains("\"ab\" is not one `char`"));
}

#[test]
fn every_encoding_of_lists() {
    let rows = [Some([Some(1), Some(2)]), None, Some([Some(3), Some(3)])];
    let list = ListArray::from_iter_primitive::<Int32Type, _, _>(rows);
    let element = Arc::new(Field::new("item", DataType::Int32, true));
    let view = ListViewArray::new(
        element.clone(),
        vec![0, 0, 2].into(),
        vec![2, 0, 2].into(),
        list.values().clone(),
        list.nulls().cloned(),
    );
    for column in [
        cast(&list, &DataType::LargeList(element.clone())).unwrap(),
        cast(&list, &DataType::FixedSizeList(element, 2)).unwrap(),
        Arc::new(view),
        Arc::new(list),
    ] {
        assert_eq!(decode_column(column.slice(1, 2)), Ok(vec![None, Some(vec![3, 3])]));
        assert_eq!(decode_column(column.slice(2, 1)), Ok(vec![BTreeSet::from([3])]));
    }
}

#[test]
fn a_map_with_a_repeated_key_is_an_error() {
    let map =
        MapArray::new_from_strings(["k"; 2].into_iter(), &Int8Array::from(vec![1, 2]), &[0, 2]);
    assert!(refused::<BTreeMap<String, i8>>(map.unwrap()).contains("same key twice"));
}

#[test]
fn decimals_drop_only_zeros() {
    let big = 10_i128.pow(37);
    assert_eq!(decode_column(decimals(&[-big, 0], 18)), Ok(vec![dec!(-1e19), dec!(0)]));
    assert_eq!(decode_column(decimals(&[big, 0], 38)), Ok(vec![dec!(0.1), dec!(0)]));
    assert_eq!(decode_column(decimals(&[12], -2)), Ok(vec![dec!(1200)]));
    let wide = Decimal256Array::from(vec![i256::from_i128(big) * i256::from_i128(big)]);
    assert_eq!(decode_column(wide.with_precision_and_scale(76, 73).unwrap()), Ok(vec![dec!(10)]));
    for (mantissa, scale) in [(big + 1, 18), (1, 29), (1 << 96, 0), (1, -100)] {
        assert!(refused::<Decimal>(decimals(&[mantissa], scale)).contains("more digits"));
    }
}

#[test]
fn times_of_any_unit_and_zone() {
    use TimeUnit::*;
    for (unit, nanos) in
        [(Second, 1_000_000_000), (Millisecond, 1_000_000), (Microsecond, 1000), (Nanosecond, 1)]
    {
        let column = |ty| cast(&Int64Array::from(vec![-1]), &ty).unwrap();
        let delta = TimeDelta::nanoseconds(-nanos);
        let instant = DateTime::<Utc>::UNIX_EPOCH + delta;
        let zoned = column(DataType::Timestamp(unit, Some("Asia/Tokyo".into())));
        assert_eq!(decode_column(zoned), Ok(vec![instant]));
        let naive = column(DataType::Timestamp(unit, None));
        assert_eq!(decode_column(naive), Ok(vec![instant.naive_utc()]));
        assert_eq!(decode_column(column(DataType::Duration(unit))), Ok(vec![delta]));
    }
    assert!(refused::<NaiveDate>(Date32Array::from(vec![i32::MAX])).contains("out of range"));
    let far = TimestampMicrosecondArray::from(vec![i64::MAX]);
    assert!(refused::<NaiveDateTime>(far).contains("out of range"));
}

#[test]
fn a_null_names_its_column() {
    #[derive(Row, Debug)]
    struct Address {
        city: String,
    }

    #[derive(Row, Debug)]
    struct Person {
        addr: Address,
    }

    let no_city = || StringArray::from(vec![None::<&str>]);
    for (valid, path) in [(true, "`addr.city`"), (false, "`addr`")] {
        let error = decode_column::<Person>(structure(no_city(), &[valid])).unwrap_err();
        assert_eq!(error.failure, Failure::Null);
        assert!(error.message.contains(path), "{error}");
    }
    assert_eq!(decode_column::<Option<(i8, Vec<i8>)>>(NullArray::new(1)), Ok(vec![None]));
    assert_eq!(decode_column::<Person>(NullArray::new(1)).unwrap_err().failure, Failure::Null);
}

#[test]
fn whatever_lies_beneath_a_null_is_ignored() {
    let garbage = || Int64Array::from(vec![Some(-1), None, Some(5)]);
    let valid = [false, false, true];
    assert_eq!(decode_column(structure(garbage(), &valid)), Ok(vec![None, None, Some((5_u8,))]));
    let element = Arc::new(Field::new("item", DataType::Int64, true));
    let offsets = OffsetBuffer::from_lengths([1; 3]);
    let list = ListArray::new(element, offsets, Arc::new(garbage()), Some(valid[..].into()));
    assert_eq!(decode_column(list), Ok(vec![None, None, Some(vec![5_u16])]));
}

#[test]
fn an_unknown_variant_is_an_error_and_adds_no_rows() {
    #[derive(Row, Debug, PartialEq)]
    enum Side {
        Buy,
        Sell,
    }

    let column: ArrayRef = Arc::new(StringArray::from(vec!["Buy", "buy"]));
    let mut rows = vec![Side::Sell];
    let error = decode_rows(&RecordBatch::try_from_iter([("c", column)]).unwrap(), &mut rows);
    assert_eq!(
        error.unwrap_err().message,
        r#"column `value`: "buy" is not a variant of `Side`, which has ["Buy", "Sell"]"#
    );
    assert_eq!(rows, [Side::Sell]);
}

#[test]
fn a_batch_of_another_width_is_an_error() {
    let batch = colure_runtime::codec::encode_rows(&[(1, 2)]).unwrap();
    assert_eq!(
        decode::<(i32, i32, i32)>(&batch).unwrap_err().message,
        "expected 3 columns, found 2"
    );
    assert!(decode::<i32>(&batch).is_err());
}
