//! Floats as text, and their total order.

use colure_tests::edges::Edges;
use colure_tests::specs;

/// Ties, the doubles beside them, and decimal fractions that only look like ties.
fn near_ties() -> Vec<(f64, usize)> {
    let ties = (0..400).map(|n: u32| {
        (f64::from(n * 37 % 1000 * 10 + 5) / 10f64.powi(n as i32 % 5 + 1), n as usize % 5)
    });
    let halves =
        (0..40).map(|n: u32| (f64::from(n * 2 + 1) / f64::from(2 << (n % 9)), n as usize % 9));
    let odd =
        [0.0, -0.0, 0.999_999_999_999_999_9, 9.5, 1e18, 5e-324, 1.0 / 3.0, f64::NAN, f64::INFINITY];
    let all = ties.chain(halves).chain(odd.into_iter().flat_map(|x| [(x, 0), (x, 15)]));
    all.flat_map(|(x, places)| [x, -x, x.next_up(), x.next_down()].map(|x| (x, places)))
        .filter(|(x, _)| x.abs() != f64::MAX)
        .collect()
}

fn numbers() -> Vec<(f64, f64)> {
    let all: Vec<_> = f64::edges().into_iter().filter(|x| !x.is_nan()).collect();
    all.iter().flat_map(|a| all.iter().map(|b| (*a, *b))).collect()
}

specs! {
    with_a_precision(near_ties()) {
        |r: &(f64, usize)| format!("{:.*}", r.1, r.0);
        |r: &(f64, usize)| format!("{:.1}% {:+09.2} {:<8.0}|{:.3}", r.0, r.0, r.0, r.0 as f32);
    }
    past_the_limits(vec![1e19, 1.0]) {
        #[Unheld] |x: &f64| format!("{x:.1}");
        #[Unheld] |x: &f64| format!("{x:.16}");
    }
    total_order(numbers()) {
        |r: &(f64, f64)| (r.0.total_cmp(&r.1).is_lt(), r.0.total_cmp(&r.1).is_eq());
        |r: &(f64, f64)| {
            let mut all = vec![r.0, 0.0, r.1];
            all.sort_by(f64::total_cmp);
            all.iter().map(|x| 1.0 / x).collect::<Vec<_>>()
        };
        #[Unheld] |r: &(f64, f64)| (r.0 / r.1).total_cmp(&1.0).is_gt();
    }
}
