use std::sync::LazyLock;

use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs, pairs_of};
use colure_tests::specs;
use rust_decimal::RoundingStrategy;

use super::{Counted, texts};

type Numbers = Pair<i64, Option<i8>>;
type Dated = Pair<NaiveDate, bool>;
type Places = Pair<Decimal, usize>;
type Amounts = Pair<Decimal>;

static MINUS_ZERO: LazyLock<Decimal> = LazyLock::new(|| -Decimal::ZERO);

fn small() -> [Decimal; 4] {
    [dec!(0), dec!(-0.3), dec!(0.3), dec!(-2)]
}

const ESCAPED: [&str; 4] = [
    "it's \"so\" \\",
    "\0\t\r\n\u{7f}\u{1b}",
    "e\u{301}\u{200d}\u{a0}é\u{feff}",
    "\u{10ffff}\u{e000}😀",
];

specs! {
    integers(pairs::<i64, Option<i8>>()) {
        |r: &Numbers| {
            format!("INV-{0}-{0:08}|{0:5}|{0:<5}|{0:*^6}|{0:+}|{0:+06}|{0:x<+06}|{0:.2}|{{}}", r.a)
        };
        |r: &Numbers| format!("{0:x}|{0:X}|{0:b}|{0:o}|{0:#x}|{0:#010b}|{0:>#8o}|{0:+04X}", r.a);
        |r: &Numbers| r.b.map(|b| format!("{b:x}|{b:08b}|{b:o}|{b:03}"));
        |r: &Numbers| format!("{:?}|{:?}|{1:03?}|{1:>7?}|{:?}", r.a, r.b, r.a > 0);
        #[Panics]
        |r: &Numbers| {
            if r.a < 0 { panic!("{:?} is {:#06x}, {:e} or {:?}", r.b, r.a, r.a, "text") } else { 0 }
        };
    }
    debugged(pairs_of(&[String::edges(), ESCAPED.map(String::from).to_vec()].concat(), &[0])) {
        |r: &Counted| format!("{0:?}|{0:>9?}|{1:?}", r.a, r.a.get(1..));
    }
    texts_and_counts(pairs_of(&texts(), &[0, 1, 4, 7])) {
        |r: &Counted| format!("{0:4}|{0:0>5}|{0:😀^6}|{0:.2}|{0:>4.1}|{0:05}|{0:<<3}", r.a);
        |r: &Counted| {
            let (text, width) = (&r.a, r.b);
            format!("{text:>width$}|{text:.width$}|{width:0width$}")
        };
        |r: &Counted| format!("{:^1$}|{:.*}|{n:-<w$}|{2:0$}", r.b, r.b, r.a, n = r.a, w = r.b);
        |r: &Counted| r.a.chars().next().map(|c| format!("{c:>3}{}", c.to_uppercase()));
        #[Panics] |r: &Counted| format!("{:1$}", r.a, r.b * 10_000).len();
    }
    dates_and_flags(pairs::<NaiveDate, bool>()) {
        |r: &Dated| format!("{0}|{0:>20}|{0:?}|{1:6}|{1:>6?}|{1:.1}", r.a, r.b);
    }
    decimals(pairs_of(
        &[Decimal::edges(), vec![dec!(-0.000000019), dec!(0.999)]].concat(),
        &[0, 1, 8, 20, 30],
    )) {
        |r: &Places| format!("{0:.2}|{0:.0}|{0:10.1}|{0:+010.3}|{0:<8.1}", r.a);
        |r: &Places| format!("{:.2}|{:.2}", -r.a, if r.b > 1 { -r.a } else { r.a.round_dp(1) });
        |r: &Places| format!("{:.1}|{:.1}|{:.1}", r.a * dec!(0), r.a - r.a, (-r.a).abs());
        |r: &Places| format!("{:.1}|{:.1}", r.a.round(), r.a.floor());
        |r: &Places| format!("{:.1}", r.a.trunc());
        |r: &Places| format!("{:.1}|{:.1}", r.a.ceil(), r.a.trunc_with_scale(1));
        |r: &Places| format!("{:.1}", (-r.a).round_dp(2));
        #[Panics] |r: &Places| format!("{:.*}", r.b, r.a);
    }
    negative_zeros(pairs_of(&small(), &small())) {
        |r: &Amounts| {
            format!(
                "{:.2}|{:.2}|{:.2}|{:.2}",
                -r.a - r.b,
                r.a + -r.b,
                r.a - r.b.trunc(),
                -(-r.a + -r.b)
            )
        };
        |r: &Amounts| {
            format!(
                "{:.1}|{:.1}|{:.1}|{:.1}",
                (-r.a).fract(),
                (-r.a).normalize(),
                -r.a * r.b,
                (-r.a).min(r.b)
            )
        };
        |r: &Amounts| r.a.checked_div(r.b).map(|q| q.trunc()).map(|q| format!("{q:.1}"));
        |r: &Amounts| {
            format!("{:.1}|{:.1}", if r.a > r.b { -dec!(0) } else { dec!(0) }, r.a + *MINUS_ZERO)
        };
        |r: &Amounts| {
            format!(
                "{:.1}",
                if r.b.is_zero() {
                    r.a.trunc()
                } else {
                    r.a.round_dp_with_strategy(0, RoundingStrategy::ToZero)
                }
            )
        };
        |r: &Amounts| {
            [r.a, Decimal::ZERO - r.b].iter().map(|x| format!("{x:.1}")).collect::<String>()
        };
        #[Unheld] |r: &Amounts| [r.a, -r.b].iter().map(|x| format!("{x:.1}")).collect::<String>();
        #[Unheld] |r: &Amounts| format!("{:.1}", [r.a, r.b.ceil()].iter().sum::<Decimal>());
        #[Unheld] |r: &Amounts| format!("{:.1}", (-r.a).max(r.b));
    }
}
