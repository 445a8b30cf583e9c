//! Columns, variables and constants.

use crate::expression::{Place, Scope};
use crate::random::Random;
use crate::types::Ty;

/// The fields of `colure_tests::generated::Wide`.
const COLUMNS: &str = "tiny:i8 short:i16 a:i32 b:i32 long:i64 other:i64 byte:u8 count:u32 big:u64 \
    index:usize single:f32 x:f64 y:f64 price:dec rate:dec flag:bool text:str word:str letter:char \
    day:date at:time local:naive span:delta status:status shape:shape pair:pair maybe:?i32 \
    note:?str ratio:?f64 ints:*i32 words:*str floats:*f64 gaps:*?i64";

pub fn columns(row: &str) -> Vec<Place> {
    let column = |(name, ty)| {
        let ty = Ty::parse(ty).0;
        (ty.read(&format!("{row}.{name}")), ty)
    };
    // Add comparisons as further `bool` columns. With only one, nested conditions would all agree.
    let tests = ["a > 0", "b != 2", "x < 1.0", "maybe.is_some()"];
    let tests = tests.map(|test| (format!("({row}.{test})"), Ty::Base("bool")));
    COLUMNS
        .split(' ')
        .filter_map(|column| column.split_once(':'))
        .map(column)
        .chain(tests)
        .collect()
}

pub fn write(random: &mut Random, ty: &Ty, scope: &Scope) -> String {
    for (places, chance) in [(&scope.variables, 75), (&scope.columns, 70)] {
        let fitting: Vec<_> = places.iter().filter(|place| place.1 == *ty).collect();
        if !fitting.is_empty() && random.percent(chance) {
            return random.pick(fitting).0.clone();
        }
    }
    let is_empty = random.percent(15);
    let mut leaf = |ty: &Ty| write(random, ty, scope);
    match ty {
        Ty::Option(inner) if is_empty => format!("None::<{inner}>"),
        Ty::Option(inner) => format!("{}.then_some({})", leaf(&Ty::Base("bool")), leaf(inner)),
        Ty::List(inner) if is_empty => format!("Vec::<{inner}>::new()"),
        Ty::List(inner) => format!("vec![{}, {}]", leaf(inner), leaf(inner)),
        Ty::Iterator(inner) => format!("{}.into_iter()", leaf(&Ty::List(inner.clone()))),
        Ty::Base(name) => constant(random, name),
        Ty::Variable(_) => unreachable!("a type is resolved before it is written"),
    }
}

fn constant(random: &mut Random, ty: &str) -> String {
    let (form, values) = match ty {
        "i8" | "i16" | "i32" | "i64" => ("(%)", "0@|1@|2@|3@|10@|100@|-1@|-7@|@::MIN|@::MAX"),
        "u8" | "u32" => ("%", "0@|1@|2@|3@|7@|100@|@::MAX"),
        "u64" | "usize" => ("%@", "0|1|1|2|2|3|7|4294967296|9223372036854775807"),
        "f32" | "f64" => {
            ("(%)", "0.0@|-0.0@|1.0@|0.1@|-2.5@|1e10@|@::MAX|@::NAN|@::INFINITY|@::NEG_INFINITY")
        }
        "dec" => ("dec!(%)", "0|1|-1|0.5|2.50|-0.01|1.19|100|12345.678"),
        "bool" => ("%", "true|false"),
        "str" => ("String::from(\"%\")", r"|a|A|,|ab|é| a |12|-1.5|_%|.|\\|😀|ß"),
        "char" => ("'%'", r"a|Z|,| |7|.|é|\\|😀"),
        "date" => (
            "NaiveDate::from_ymd_opt(%).unwrap()",
            "1970, 1, 1|2024, 2, 29|2021, 1, 3|1582, 10, 10|-1, 12, 31|9999, 12, 31",
        ),
        "time" => ("DateTime::from_timestamp(%).unwrap()", "0, 0|-1, 999999000|1710037800, 0"),
        "naive" => ("DateTime::from_timestamp(%, 0).unwrap().naive_utc()", "0|-86401|1710037800"),
        "delta" => ("TimeDelta::%", "zero()|days(1)|hours(-25)|microseconds(1)|seconds(90)"),
        "status" => ("Status::%", "Open|Held|Closed"),
        "shape" => ("(Shape::%)", "Point|Circle(0.5)|Rect { width: 2, height: None }"),
        "pair" => ("(%.to_string())", r#"0i32, ""|1i32, "a""#),
        _ => unreachable!("no type is called {ty}"),
    };
    form.replace('%', random.pick(values.split('|'))).replace('@', ty)
}
