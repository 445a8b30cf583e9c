use colure_tests::edges::{Pair, pairs};
use colure_tests::specs;

type Ints = Pair<Option<i32>>;
type Mixed = Pair<Option<String>, Option<f64>>;

specs! {
    comparisons(pairs::<Option<i32>, Option<i32>>()) {
        |r: &Ints| {
            (r.a == r.b, r.a != r.b, r.a < r.b, r.a <= r.b, r.a > r.b, r.a >= r.b, r.a.max(r.b))
        };
        |r: &Ints| !(r.a > Some(1));
        |r: &Ints| r.a < Some(1);
        |r: &Ints| r.a != Some(1);
        |r: &Ints| r.a == None;
        |r: &Ints| r.a.unwrap_or(0) > 5;
        |r: &Ints| r.a.unwrap_or(9) > 5;
        |r: &Ints| !r.a.is_some_and(|a| a > 5);
    }
    combinators(pairs::<Option<i32>, Option<i32>>()) {
        |r: &Ints| {
            (
                r.a.is_some(),
                r.a.is_none(),
                r.a.unwrap_or(7),
                r.a.unwrap_or_default(),
                r.a.is_none_or(|a| a > 0),
            )
        };
        |r: &Ints| {
            (
                r.a.and(r.b),
                r.a.or(r.b),
                r.a.xor(r.b),
                r.a.zip(r.b),
                r.a.zip(r.b).unzip(),
                r.a.map(Some).flatten(),
            )
        };
        |r: &Ints| {
            (
                r.a.filter(|a| *a != 0).map(|a| 10 / a),
                r.a.and_then(|a| (a > 0).then(|| 10 / a)),
                r.a.as_ref().copied(),
            )
        };
        |r: &Ints| {
            (
                r.a.map_or(0, i64::from),
                r.a.map_or_else(|| -1, |a| a / 2),
                r.a.or_else(|| r.b),
                r.a.is_some().then_some(r.b.is_some()),
            )
        };
        |r: &Ints| {
            (
                r.a.map(|_| r.b) == Some(None),
                r.a.map(|_| r.b).unwrap_or(Some(4)),
                Option::from(3) > r.a,
            )
        };
        |r: &Ints| { let mut a = r.a; let taken = a.take(); (a, taken, a.replace(1), a) };
        |r: &Ints| Some(r.a? / 2 + r.b? / 2);
        #[Panics] |r: &Ints| r.a.unwrap();
        #[Panics] |r: &Ints| r.a.expect("a is required");
        #[Panics] |r: &Ints| r.a.unwrap_or_else(|| panic!("no a"));
        #[Panics] |r: &Ints| r.a.unwrap_or_else(|| r.b.unwrap());
        #[Panics] |r: &Ints| r.a.unwrap_or(r.b.unwrap());
        #[Panics] |r: &Ints| r.a.map(|a| a + 1);
    }
    of_text_and_floats(pairs::<Option<String>, Option<f64>>()) {
        |r: &Mixed| {
            (
                r.a.clone(),
                r.a.as_deref() == Some("a"),
                r.a.clone().unwrap_or_default(),
                r.a.as_ref().cloned(),
            )
        };
        |r: &Mixed| {
            (
                r.a.as_deref().unwrap_or("none").to_owned(),
                r.a.as_deref().map(String::from),
                r.a.as_ref().is_some_and(String::is_empty),
            )
        };
        |r: &Mixed| (r.b == r.b, r.b < Some(1.0), r.b >= None, r.b.map(|b| b * 20.0));
        |r: &Mixed| r.b.unwrap_or(0.0) >= 1.0;
    }
}
