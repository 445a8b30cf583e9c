use std::str::FromStr;

use colure::prelude::*;
use colure_tests::edges::pairs_of;
use colure_tests::specs;

use super::{Texts, owned, texts};

fn numerals() -> Vec<String> {
    let written = "0 -0 +1 + - +-1 007 127 128 -128 -129 255 256 2147483648 999999999999x \
        9223372036854775807 -9223372036854775808 -9223372036854775809 18446744073709551616 \
        0000000000000000000000000000000000000000012 1. .5 . -.5e1 1e 1e3 1E-2 1e+2 1e29 1e999 \
        1e-999 1d 1f 0x1p3 1_000 _1 1._5 1,5 1.2.3 ٣ 0.1 -1.50 \
        1.00000005960464477539062500001e99 79228162514264337593543950336 inf -Infinity +NaN nan \
        infinit true True false";
    let spaced = owned(&[" 1", "1 ", "1\n", "true "]);
    written.split_whitespace().map(String::from).chain(spaced).chain(texts()).collect()
}

fn extremes() -> Vec<String> {
    owned(&[
        "1",
        "9223372036854775808",
        "18446744073709551615",
        "1e-19",
        "1e21",
        "1.00000005960464477539062500001",
        "4.9e-324",
    ])
}

fn attempts() -> Vec<Texts> {
    let texts = owned(&["", "x", "0", "7", "999"]);
    pairs_of(&texts, &texts)
}

specs! {
    other_radixes(
        [
            numerals(),
            owned(&[
                "ff",
                "-Ff",
                "+7f",
                "-80",
                "fg",
                "7fffffffffffffff",
                "-8000000000000000",
                "-8000000000000001",
                "1ffffffffffffffffx",
                "Zz",
                "K",
            ]),
        ]
        .concat()
    ) {
        |s: &String| {
            (
                i8::from_str_radix(s, 16).ok(),
                u8::from_str_radix(s, 2).ok(),
                i64::from_str_radix(s, 16).ok(),
                u32::from_str_radix(s, 36).ok(),
            )
        };
        #[Panics] |s: &String| i8::from_str_radix(s, 16).unwrap();
        #[Panics] |s: &String| i8::from_str_radix(s, 37).ok();
    }
    primitives(numerals()) {
        |s: &String| {
            (
                s.parse::<i8>().ok(),
                s.parse::<i16>().ok(),
                s.parse::<i32>().ok(),
                s.parse::<i64>().ok(),
                i32::from_str(s).ok(),
            )
        };
        |s: &String| {
            (
                s.parse::<u8>().ok(),
                s.parse::<u16>().ok(),
                s.parse::<u32>().ok(),
                s.parse::<u64>().ok(),
                s.parse::<usize>().ok(),
            )
        };
        |s: &String| {
            (
                s.parse::<f64>().ok(),
                s.parse::<f32>().ok(),
                s.parse::<bool>().ok(),
                s.parse::<char>().ok(),
                s.parse::<String>().ok(),
            )
        };
        |s: &String| (s.parse::<Decimal>().ok(), Decimal::from_str(s.trim()).unwrap_or_default());
        |s: &String| {
            (
                s.parse::<i8>().map_err(|e| e.to_string()).err(),
                s.parse::<f64>().err().map(|e| format!("bad: {e}")),
            )
        };
        |s: &String| { let serial: i64 = s.trim().parse().ok()?; Some(serial / 2) };
        |s: &String| s.parse::<i32>().is_ok_and(|n| n > 100);
        #[Panics] |s: &String| s.parse::<i32>().unwrap();
        #[Panics] |s: &String| s.parse::<u64>().expect("a count");
        #[Panics] |s: &String| s.parse::<f64>().unwrap();
        #[Panics] |s: &String| s.parse::<bool>().unwrap();
        #[Panics] |s: &String| s.parse::<char>().unwrap();
        #[Panics] |s: &String| s.parse::<Decimal>().unwrap();
    }
    past_a_column(extremes()) {
        |s: &String| (s.parse::<f32>().ok(), s.parse::<f64>().ok());
        #[Unheld] |s: &String| s.parse::<u64>().ok();
        #[Unheld]
        |s: &String| {
            u64::from_str_radix(&s.replace("9223372036854775808", "8000000000000000"), 16).ok()
        };
        #[Unheld] |s: &String| s.parse::<Decimal>().ok();
    }
    results(attempts()) {
        |r: &Texts| {
            let a = r.a.parse::<i8>();
            (
                a.is_ok(),
                a.is_err(),
                a.clone().unwrap_or(-1),
                a.clone().unwrap_or_default(),
                a.as_ref().copied().ok(),
                a == Ok(7),
            )
        };
        |r: &Texts| {
            (
                r.a.parse::<i8>().map(|a| a / 2).ok(),
                r.a.parse::<i8>().map_or(0, i32::from),
                r.a.parse::<i8>().map_or_else(|_| 1, |a| a / 3),
                r.a.parse().unwrap_or_else(|_| r.b.len()),
            )
        };
        |r: &Texts| {
            (
                r.a.parse::<i8>()
                    .and_then(|a| r.b.parse::<i8>().map(|b| a + b))
                    .map_err(|e| e.to_string())
                    .err(),
                r.a.parse::<i8>().or_else(|_| r.b.parse::<i8>()).ok(),
                r.a.parse::<i8>().or(r.b.parse::<i8>()).ok(),
            )
        };
        |r: &Texts| match (r.a.parse::<i32>(), r.b.parse::<i32>()) {
            (Ok(a), Ok(b)) if b != 0 => a / b,
            (Ok(a), Err(_)) => a,
            _ => -1,
        };
        |r: &Texts| {
            (
                r.a.find('x').ok_or("none").err().map(String::from),
                r.a.find('x').ok_or_else(|| r.b.len()).unwrap_or_else(|n| n),
                r.a.get(1..).map(|s| s.parse::<i8>()).transpose().is_ok(),
            )
        };
        |r: &Texts| {
            [&r.a, &r.b].iter().map(|s| s.parse::<i32>()).filter_map(Result::ok).sum::<i32>()
        };
        #[Panics] |r: &Texts| r.a.parse::<i32>().map(|a| 10 / a).ok();
        #[Panics]
        |r: &Texts| r.a.parse::<i32>().unwrap_or_else(|error| panic!("{error}: {:>4}", r.b));
    }
}
