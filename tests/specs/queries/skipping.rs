//! A scan that skips row groups by their statistics loses no row that Rust keeps.

#![expect(clippy::neg_cmp_op_on_partial_ord, reason = "a negation is what keeps a NaN")]

use std::cmp::Reverse;
use std::fmt::Debug;
use std::sync::Arc;

use arrow::array::*;
use colure::prelude::*;
use colure::testing::{Case, case};
use colure_tests::{Table, oracle, pipeline};

/// Every pair of `values`, flattened into one list.
fn paired<T: Clone>(values: &[T]) -> Vec<T> {
    let after = |at: usize| values[at..].iter().flat_map(move |b| [values[at].clone(), b.clone()]);
    (0..values.len()).flat_map(after).collect()
}

/// Runs the filters on a table that has one row group for each pair of `values`.
fn loses_nothing<T: Row + Debug + Clone>(values: &[T], cases: impl IntoIterator<Item = Case<T>>) {
    let rows = paired(values);
    oracle::run_on(&Table::in_pairs(&rows), rows.len(), unmarked(cases));
}

/// The same for a column of another type than the one that stores `T`.
fn column_loses_nothing<T: Row + Debug>(
    column: impl Array + 'static,
    cases: impl IntoIterator<Item = Case<T>>,
) {
    let batch = RecordBatch::try_from_iter([("value", Arc::new(column) as ArrayRef)]).unwrap();
    oracle::run_on(&Table::batch_in_pairs(&batch), batch.num_rows(), unmarked(cases));
}

fn unmarked<T>(cases: impl IntoIterator<Item = Case<T>>) -> Vec<(Case<T>, Vec<oracle::Mark>)> {
    cases.into_iter().map(|case| (case, Vec::new())).collect()
}

macro_rules! comparisons {
    ($ty:ty, $constants:expr) => {
        $constants.into_iter().flat_map(|k: $ty| {
            [
                case!(move |x: &$ty| *x == k),
                case!(move |x: &$ty| *x != k),
                case!(move |x: &$ty| *x < k),
                case!(move |x: &$ty| *x >= k),
                case!(move |x: &$ty| !(*x > k)),
                case!(move |x: &$ty| !(*x >= k)),
            ]
        })
    };
}

#[test]
fn a_nan_is_in_no_statistics() {
    let values = [f64::NAN, -f64::NAN, -1.0, -0.0, 0.0, 1.0, 2.0, f64::INFINITY];
    let others = [
        case!(|x: &f64| x.is_nan()),
        case!(|x: &f64| x.floor() == 0.0),
        case!(|x: &f64| !(0.0..=1.0).contains(x)),
        case!(|x: &f64| [0.0, 1.0].contains(x)),
        case!(|x: &f64| ![2.0, 1.0].contains(x)),
        case!(|x: &f64| !matches!(*x, 1.0 | 2.0)),
        case!(|x: &f64| (1.0 / x).is_nan()),
        case!(|x: &f64| -x != 1.0),
        case!(|x: &f64| x.max(1.0) == 1.0),
        case!(|x: &f64| *x as i32 == 0),
        case!(|x: &f64| x.clamp(0.0, 1.0) != 1.0),
    ];
    loses_nothing(&values, comparisons!(f64, [0.0, 1.0]).chain(others));
    loses_nothing(&values.map(|x| x as f32), [case!(|x: &f32| f64::from(*x) != 1.0)]);
    loses_nothing(&[None, Some(f64::NAN), Some(1.0)], comparisons!(Option<f64>, [Some(1.0)]));
}

#[test]
fn days_that_the_julian_calendar_lacks() {
    let days = [4, 5, 14, 15, 16].map(|day| NaiveDate::from_ymd_opt(1582, 10, day).unwrap());
    let lacking = [days[1], days[2]];
    let listed = case!(move |day: &NaiveDate| lacking.contains(day));
    loses_nothing(&days, comparisons!(NaiveDate, lacking).chain([listed]));
    let (instants, day) = (days.map(|day| day.and_hms_opt(12, 0, 0).unwrap().and_utc()), days[2]);
    let dated = case!(move |at: &DateTime<Utc>| at.date_naive() == day);
    loses_nothing(&instants, comparisons!(DateTime<Utc>, [instants[1]]).chain([dated]));
}

#[test]
fn a_constant_that_is_finer_than_its_column() {
    let instants = [-500, 1, 500].map(|micros| DateTime::from_timestamp_micros(micros).unwrap());
    let millis = TimestampMillisecondArray::from(paired(&[-1, 0, 1]));
    let unlisted = case!(move |at: &DateTime<Utc>| !instants.contains(at));
    let cases = comparisons!(DateTime<Utc>, instants).chain([unlisted]);
    column_loses_nothing(millis.clone().with_timezone("UTC"), cases);
    column_loses_nothing(millis, comparisons!(NaiveDateTime, [instants[2].naive_utc()]));
    let nanos = TimestampNanosecondArray::from(paired(&[-1000, 0, 1000, 2000]));
    column_loses_nothing(nanos.with_timezone("UTC"), comparisons!(DateTime<Utc>, [instants[1]]));
    column_loses_nothing(Int32Array::from(paired(&[-1, 0, 1])), comparisons!(Decimal, [dec!(0.5)]));
}

#[test]
fn unsigned_columns() {
    let bytes = UInt8Array::from(paired(&[0, 127, 128, 255]));
    column_loses_nothing(bytes, comparisons!(u8, [128]));
    let words = UInt32Array::from(paired(&[0, 1, 1 << 31, u32::MAX]));
    column_loses_nothing(words.clone(), comparisons!(u32, [1, 1 << 31]));
    column_loses_nothing(words, comparisons!(i64, [-1, (1 << 32) + 1]));
    column_loses_nothing(UInt64Array::from(paired(&[0, 1, 1 << 62])), comparisons!(u64, [1]));
    column_loses_nothing(Int32Array::from(paired(&[0, 1, 2])), comparisons!(i64, [(1 << 32) + 1]));
}

#[test]
fn texts_whose_statistics_are_cut_short() {
    let (long, last) = (&*"x".repeat(70).leak(), &*"\u{10ffff}".repeat(20).leak());
    let values = ["", "a\\", "a\\b", "a%", "ab", "\u{ffff}", "😀", long, last].map(String::from);
    let cases = ["a\\", "a%", "\u{ffff}", long, last].into_iter().flat_map(|k| {
        [
            case!(move |x: &String| x.as_str() >= k),
            case!(move |x: &String| x.starts_with(k)),
            case!(move |x: &String| !x.starts_with(k)),
        ]
    });
    loses_nothing(&values, cases);
    let rows = ["a", "c", "b"].map(|end| format!("{long}{end}"));
    pipeline!(
        Rows,
        [p = rows],
        p.aggregate(|all| (all.iter().cloned().min(), all.iter().cloned().max()))
    );
    pipeline!(Sorted, [p = rows], p.sort_by_key(|text| Reverse(text.clone())).take(2));
}
