use colure_tests::edges::{Pair, pairs};
use colure_tests::specs;

use super::structs::Status::Closed;
use super::structs::{Addr, Meters, Shape, Site, Status, Tagged, sites};

const TEN: i32 = 10;
type Ints = Pair<i32, Option<i32>>;

specs! {
    matching(pairs::<i32, Option<i32>>()) {
        |r: &Ints| match r.a { 0 => "z", 1..=9 => "s", _ => "l" }.to_string();
        |r: &Ints| match r.a {
            i32::MIN..-1 => -1,
            TEN => 0,
            1 | 2 | 3 => r.a * 2,
            n @ 4..=200 if n % 2 == 0 => n,
            _ => 9,
        };
        |r: &Ints| match (r.a, r.b) {
            (0, _) => 0,
            (a, Some(b)) if b / a > 1 => 1,
            (_, None) => 2,
            (.., Some(-1)) => 3,
            _ => 4,
        };
        |r: &Ints| match (r.b, Some(r.a)) { (Some(n), _) | (_, Some(n)) if n > 2 => n, _ => 0 };
        |r: &Ints| match (r.b, r.a) { (Some(n @ 1..), _) | (_, n) => n };
        |r: &Ints| match r.a {
            0 => 0,
            1 => 1,
            2 => 4 / r.a,
            3 => 9,
            10 => 5,
            100 => r.a * 2,
            -1 => r.a - 1,
            -2 => 3,
            _ => 10 / r.a,
        };
        |r: &Ints| matches!(r.b, Some(1..=3 | 100));
        |r: &Ints| matches!(r.b, Some(b) if b > r.a);
        |r: &Ints| match r.a { 1 | 2 => true, 3 => r.b.is_some(), _ => r.b > Some(3) };
    }
    statements(pairs::<i32, Option<i32>>()) {
        |r: &Ints| {
            if let Some(b) = r.b
                && b != 0
                && let q = 100 / b
                && q > 1
            {
                q
            } else if r.a > 0 {
                1
            } else {
                2
            }
        };
        |r: &Ints| { let Some(b) = r.b else { return -1 }; if b == 0 { return -2; } 100 / b };
        |r: &Ints| {
            let a = r.a / 4;
            let a = a + a;
            let (x, _) = (a, 1);
            let a = {
                let x = x / 2;
                x + 1
            };
            a - x
        };
        |r: &Ints| {
            let mut n = 0;
            if r.a > 0 {
                n += 20;
            } else {
                n -= 1;
            }
            if let Some(b) = r.b {
                n += b / 4;
                n *= 2;
            }
            n
        };
        |r: &Ints| {
            let sign;
            if r.a < 0 {
                sign = -1;
            } else {
                sign = 1;
            }
            let mut p = (sign, 0);
            p.1 = r.a;
            p
        };
        |r: &Ints| { let mut n = 1; let passed = r.a > 0 && { n = 2; r.b.is_some() }; (n, passed) };
        |r: &Ints| {
            let mut n = 1;
            let v = 'found: {
                if r.a == 0 {
                    break 'found 7;
                }
                n = 3;
                if r.a > 5 {
                    return (0, 0);
                }
                10 / r.a
            };
            (n, v)
        };
        |r: &Ints| {
            let half = |n: i32| -> i32 {
                if n < 0 {
                    return 0;
                }
                n / 2
            };
            half(r.a) + r.b.map_or(0, half)
        };
        |r: &Ints| { let &Pair { a, b } = r; b.map(|b| (a, b)).map(|(a, b)| a > b) };
    }
    failures(pairs::<i32, Option<i32>>()) {
        #[Panics] |r: &Ints| if r.a == 0 { panic!("zero") } else { r.a };
        #[Panics] |r: &Ints| match r.b { Some(b) => b, None => unreachable!() };
        #[Panics] |r: &Ints| { if r.a < 0 { panic!("{} is below {TEN}, with {:?}", r.a, r.b); } 1 };
        #[Panics] |r: &Ints| { assert!(r.a > 0); 10 / r.a };
        #[Panics]
        |r: &Ints| {
            let a = r.a;
            assert!(a != 1, "got {a}");
            assert_eq!(r.a % 2, 0);
            assert_ne!(r.b, None, "no b");
            true
        };
        #[Panics] |r: &Ints| { r.b.unwrap(); r.a };
        #[Panics] |r: &Ints| r.a > 0 || r.b.expect("b") > 0;
    }
    patterns(sites()) {
        |r: &Site| match &r.shape {
            Shape::Point => 0.0,
            Shape::Circle(radius) => radius * 2.0,
            Shape::Rect { width, height: Some(h) } => f64::from(width * h),
            Shape::Rect { .. } => -1.0,
        };
        |r: &Site| match r.status {
            Status::Open => Shape::Circle(1.0),
            Closed => r.shape.clone(),
            _ => Shape::Rect { width: r.id, height: None },
        };
        |r: &Site| match r {
            Site { height: Meters(0), .. } => 0,
            Site { previous: Some(Addr { zip: Some(_), .. }), pair: (_, Some(true)), .. } => 1,
            _ => 2,
        };
        |r: &Site| match *r.sizes.as_slice() {
            [] => -1,
            [only] => only,
            [_, second] => second,
            [first, .., last] => first + last,
        };
        |r: &Site| match r.sizes.as_slice() { [_, rest @ ..] => rest == [1, 2], _ => false };
        |r: &Site| {
            let Tagged(status, id) = Tagged(r.status, r.id);
            (id, matches!(status, Status::Held | Closed))
        };
        |r: &Site| match (r.addr.city.as_str(), &r.shape) {
            ("Oslo", Shape::Circle(0.0..2.0)) => 1,
            ("", _) => 2,
            _ => 3,
        };
    }
}
