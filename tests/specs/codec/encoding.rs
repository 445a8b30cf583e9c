use std::collections::{BTreeMap, HashMap, HashSet};

use arrow::datatypes::DataType;
use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use colure::Row;
use colure::dec;
use colure_runtime::Failure;
use colure_runtime::codec::encode_rows;
use rust_decimal::Decimal;

use super::round_trip;

#[track_caller]
fn refused<T: Row>(rows: &[T]) -> String {
    let error = encode_rows(rows).unwrap_err();
    assert_eq!(error.failure, Failure::Value);
    error.message
}

#[test]
fn the_ends_of_each_range_survive() {
    round_trip(&[(i8::MIN, i16::MIN, i32::MIN, i64::MIN), (i8::MAX, i16::MAX, i32::MAX, i64::MAX)]);
    round_trip(&[(0, 0, 0, 0), (u8::MAX, u16::MAX, u32::MAX, i64::MAX as u64)]);
    round_trip(&[(f32::MIN_POSITIVE, f64::INFINITY, '\0', String::new())]);
    round_trip(&[Decimal::MIN, Decimal::ZERO, Decimal::MAX]);
    round_trip(&[Decimal::new(-1, 28), Decimal::new(9_999_999_999, 0)]);
    round_trip(&[NaiveDate::MIN, NaiveDate::MAX]);
    round_trip(&[DateTime::<Utc>::MIN_UTC, DateTime::<Utc>::MAX_UTC - TimeDelta::nanoseconds(999)]);
    round_trip(&[i64::MIN + 1, -1, i64::MAX].map(TimeDelta::microseconds));
}

#[test]
fn none_is_distinct_at_every_depth() {
    #[derive(Row, Debug, PartialEq, Clone)]
    struct Maybe(Option<bool>);

    #[derive(Row, Debug, PartialEq, Clone)]
    enum Shape {
        Point(),
        Line { ends: (f64, Option<Decimal>), labels: HashSet<String> },
    }

    let line = Shape::Line { ends: (1.0, None), labels: ["a".into(), "b".into()].into() };
    round_trip(&[None, Some((None,)), Some((Some((Maybe(None), 'x')),)), None]);
    round_trip(&[Maybe(Some(true)), Maybe(None)]);
    round_trip(&[None, Some(vec![]), Some(vec![None, Some(line), Some(Shape::Point())])]);
    round_trip(&[None, Some(HashMap::from([((1, 'k'), None), ((2, 'k'), Some(vec![0_u8]))]))]);
    round_trip::<(Shape, Vec<Decimal>, BTreeMap<i8, Maybe>)>(&[]);
}

#[test]
fn a_newtype_of_a_struct_has_its_columns_and_one_of_a_byte_is_not_binary() {
    #[derive(Row, Debug, PartialEq)]
    struct Byte(u8);

    #[derive(Row, Debug, PartialEq)]
    struct Wrapper((i32, Vec<Byte>));

    let rows = [Wrapper((1, vec![Byte(2)]))];
    round_trip(&rows);
    assert!(matches!(encode_rows(&rows).unwrap()["_2"].data_type(), DataType::List(_)));
}

#[test]
fn undeclared_digits_are_the_narrowest_that_hold_every_value() {
    for (values, precision, scale) in [
        (vec![], 1, 0),
        (vec![dec!(0.000)], 1, 0),
        (vec![dec!(0.001)], 3, 3),
        (vec![dec!(1.50), dec!(-100)], 4, 1),
        (vec![dec!(99), dec!(0.5), dec!(0.125)], 5, 3),
    ] {
        let batch = encode_rows::<Decimal>(&values).unwrap();
        assert_eq!(*batch["value"].data_type(), DataType::Decimal128(precision, scale));
        round_trip(&values);
    }
    for values in [[Decimal::MAX, Decimal::new(1, 10)], [Decimal::new(1, 10), Decimal::MAX]] {
        assert!(refused(&values).contains("more than 38 digits"));
    }
}

#[test]
fn declared_digits_never_round() {
    #[derive(Row, Debug, PartialEq)]
    struct Sale {
        #[row(decimal(4, 2))]
        amount: Decimal,
    }

    round_trip(&[dec!(99.99), dec!(-99.99), dec!(1.2300), dec!(7)].map(|amount| Sale { amount }));
    for amount in [dec!(0.001), dec!(100), dec!(-100), Decimal::MAX] {
        let expected = format!("column `amount`: {amount} does not fit decimal(4,2)");
        assert!(refused(&[Sale { amount }]).starts_with(&expected));
    }
}

#[test]
fn a_value_that_no_column_holds_is_an_error() {
    let time = |text: &str| text.parse::<NaiveDateTime>().unwrap();
    assert_eq!(
        refused(&[(0, vec![1_u64 << 63])]),
        "column `_2[]`: 9223372036854775808 is above `i64::MAX`, the most that a column holds"
    );
    assert!(refused(&[usize::MAX]).contains("above `i64::MAX`"));
    assert!(refused(&[time("2024-01-01T00:00:00.000000001")]).contains("microsecond"));
    assert!(refused(&[time("2016-12-31T23:59:60").and_utc()]).contains("leap second"));
    assert!(refused(&[TimeDelta::nanoseconds(-1)]).contains("fraction of a microsecond"));
    assert!(refused(&[TimeDelta::days(200_000_000)]).contains("more microseconds"));
}

/// A struct with a `String` field of each name.
macro_rules! wide {
    ($($name:ident)*) => {
        #[derive(Row, Debug, PartialEq)]
        struct Wide { $($name: String),* }

        fn wide() -> Wide {
            Wide { $($name: stringify!($name).to_owned()),* }
        }
    };
}

wide! {
    a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 a10 a11 a12 a13 a14 a15 a16 a17 a18 a19 b0 b1 b2 b3 b4 b5 b6 b7 b8
    b9 b10 b11 b12 b13 b14 b15 b16 b17 b18 b19 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12 c13 c14 c15
    c16 c17 c18 c19 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 d10 d11 d12 d13 d14 d15 d16 d17 d18 d19 e0 e1 e2
    e3 e4 e5 e6 e7 e8 e9 e10 e11 e12 e13 e14 e15 e16 e17 e18 e19 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10
    f11 f12 f13 f14 f15 f16 f17 f18 f19 g0 g1 g2 g3 g4 g5 g6 g7 g8 g9 g10 g11 g12 g13 g14 g15 g16
    g17 g18 g19 h0 h1 h2 h3 h4 h5 h6 h7 h8 h9 h10 h11 h12 h13 h14 h15 h16 h17 h18 h19 i0 i1 i2 i3 i4
    i5 i6 i7 i8 i9 i10 i11 i12 i13 i14 i15 i16 i17 i18 i19 j0 j1 j2 j3 j4 j5 j6 j7 j8 j9 j10 j11 j12
    j13 j14 j15 j16 j17 j18 j19 k0 k1 k2 k3 k4 k5 k6 k7 k8 k9 k10 k11 k12 k13 k14 k15 k16 k17 k18
    k19 l0 l1 l2 l3 l4 l5 l6 l7 l8 l9 l10 l11 l12 l13 l14 l15 l16 l17 l18 l19 m0 m1 m2 m3 m4 m5 m6
    m7 m8 m9 m10 m11 m12 m13 m14 m15 m16 m17 m18 m19 n0 n1 n2 n3 n4 n5 n6 n7 n8 n9 n10 n11 n12 n13
    n14 n15 n16 n17 n18 n19 o0 o1 o2 o3 o4 o5 o6 o7 o8 o9 o10 o11 o12 o13 o14 o15 o16 o17 o18 o19 p0
    p1 p2 p3 p4 p5 p6 p7 p8 p9 p10 p11 p12 p13 p14 p15 p16 p17 p18 p19 q0 q1 q2 q3 q4 q5 q6 q7 q8 q9
    q10 q11 q12 q13 q14 q15 q16 q17 q18 q19 r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15
    r16 r17 r18 r19 s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15 s16 s17 s18 s19 t0 t1 t2
    t3 t4 t5 t6 t7 t8 t9 t10 t11 t12 t13 t14 t15 t16 t17 t18 t19 u0 u1 u2 u3 u4 u5 u6 u7 u8 u9 u10
    u11 u12 u13 u14 u15 u16 u17 u18 u19 v0 v1 v2 v3 v4 v5 v6 v7 v8 v9 v10 v11 v12 v13 v14 v15 v16
    v17 v18 v19 w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w14 w15 w16 w17 w18 w19 x0 x1 x2 x3 x4
    x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18 x19 y0 y1 y2 y3 y4 y5 y6 y7 y8 y9 y10 y11 y12
    y13 y14 y15 y16 y17 y18 y19
}

#[test]
fn a_struct_may_have_500_fields() {
    assert_eq!(Wide::row_type().columns().len(), 500);
    round_trip(&[wide(), wide()]);
}
