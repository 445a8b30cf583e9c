//! The standard SQL of the queries, to compare the closures with.

use tpchgen::q_and_a::queries;

/// The names of the tables in it, and of their files.
pub const TABLES: [&str; 8] =
    ["region", "nation", "part", "supplier", "partsupp", "customer", "orders", "lineitem"];

/// The values for which the answers are published.
const PARAMETERS: [&[&str]; 22] = [
    &["90"],
    &["15", "BRASS", "EUROPE"],
    &["BUILDING", "1995-03-15"],
    &["1993-07-01"],
    &["ASIA", "1994-01-01"],
    &["1994-01-01", "0.06", "24"],
    &["FRANCE", "GERMANY"],
    &["BRAZIL", "AMERICA", "ECONOMY ANODIZED STEEL"],
    &["green"],
    &["1993-10-01"],
    &["GERMANY", "0.0001"],
    &["MAIL", "SHIP", "1994-01-01"],
    &["special", "requests"],
    &["1995-09-01"],
    &["1996-01-01"],
    &["Brand#45", "MEDIUM POLISHED", "49", "14", "23", "45", "19", "3", "36", "9"],
    &["Brand#23", "MED BOX"],
    &["300"],
    &["Brand#12", "Brand#23", "Brand#34", "1", "10", "20"],
    &["forest", "1994-01-01", "CANADA"],
    &["SAUDI ARABIA"],
    &["13", "31", "23", "29", "30", "18", "17"],
];

/// One statement for query `number`, from 1 to 22, with its parameters and its row limit.
pub fn text(number: i32) -> Option<String> {
    let mut text = queries::query(number)?.split_whitespace().collect::<Vec<_>>().join(" ");
    // Backwards, since `:1` is the start of `:10`.
    for (index, value) in PARAMETERS[number as usize - 1].iter().enumerate().rev() {
        text = text.replace(&format!(":{}", index + 1), value);
    }
    let text = text.trim_end_matches(';');
    Some(match number {
        // The engines' intervals take no precision.
        1 => text.replace("day (3)", "day"),
        2 | 21 => format!("{text} limit 100"),
        3 => format!("{text} limit 10"),
        10 => format!("{text} limit 20"),
        // The specification's variant A, with `with` in place of a view.
        15 => {
            let (view, rest) = text.strip_prefix("create view ")?.split_once(';')?;
            let (name, definition) = view.split_once(" as ")?;
            format!("with {name} as ({definition}) {}", rest.split_once(';')?.0).replace(":s", "")
        }
        18 => text.replacen("sum(l_quantity)", "sum(l_quantity) as quantity", 1) + " limit 100",
        _ => text.to_owned(),
    })
}
