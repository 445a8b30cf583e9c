//! The cheapest SQL that is exact, for the work in which Colure misses its aim.
//!
//! Each gives Rust's answer on the benchmark's data, and fails on whatever it would get wrong. So it
//! does no more than an exact query must, and less than Colure, which also answers for that input.

use colure::Engine;

const DAY: &str = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
const INTEGER: &str = "-?(0|[1-9][0-9]{0,8})";
const DECIMAL: &str = "-?[0-9]{1,14}([.][0-9]{1,2})?";

fn checked(value: &str, condition: &str) -> String {
    format!("CASE WHEN {condition} THEN {value} ELSE raise_error('not exact') END")
}

/// `value`, where all of the column matches the pattern.
fn if_spelled(column: &str, pattern: &str, value: &str) -> String {
    checked(value, &format!(r"{column} RLIKE '\\A(?:{pattern})\\z'"))
}

fn cast(column: &str, pattern: &str, ty: &str) -> String {
    if_spelled(column, pattern, &format!("CAST({column} AS {ty})"))
}

fn json_line() -> String {
    format!(
        r#"[{{]"id":{INTEGER},"day":"{DAY}","price":{DECIMAL},"name":"[ !#-Za-~]*","quantity":{INTEGER}[}}]"#
    )
}

/// An expression over the events.
pub fn of_text(work: &str, engine: Engine) -> Option<String> {
    Some(match work {
        "time" => {
            cast("at", &format!("{DAY}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]"), "timestamp_ntz")
        }
        "decimal" => cast("price", DECIMAL, "decimal(38, 18)"),
        "trim" => format!(
            "btrim(name, '{}')",
            String::from_iter((char::MIN..=char::MAX).filter(|c| c.is_whitespace()))
        ),
        "JSON field" => {
            if_spelled("body", &json_line(), "CAST(get_json_object(body, '$.quantity') AS int)")
        }
        // Spark's own sum fails on an overflow.
        "moving sum" if engine == Engine::Sail => "CAST(sum(CAST(id AS decimal(20, 0))) \
             OVER (PARTITION BY `user` ORDER BY id ROWS 6 PRECEDING) AS bigint)"
            .into(),
        _ => return None,
    })
}

/// The greatest of each column, from a view `cells` of the sales' cells or lines as text.
pub fn of_reading(format: &str, columns: &str) -> String {
    let rows = match format {
        "csv" => format!(
            "SELECT {} AS id, {} AS day, {} AS price, name, {} AS quantity FROM cells",
            cast("id", INTEGER, "bigint"),
            cast("day", DAY, "date"),
            cast("price", DECIMAL, "decimal(18, 2)"),
            cast("quantity", INTEGER, "int"),
        ),
        _ => format!(
            "SELECT sale.* FROM (SELECT from_json({}, '{columns}') AS sale FROM cells)",
            if_spelled("value", &json_line(), "value")
        ),
    };
    format!("SELECT max(id), max(day), max(price), max(name), max(quantity) FROM ({rows})")
}

/// A look-up in entries that come with the query, as those of a captured map do.
pub fn of_look_up(entries: impl Iterator<Item = (String, i64)>) -> String {
    let entries =
        Vec::from_iter(entries.map(|(code, rate)| format!("('{code}', {rate}L)"))).join(", ");
    format!(
        "SELECT max(rate) FROM codes LEFT JOIN (VALUES {entries}) AS rates(code, rate) ON value = code"
    )
}

/// The queries of TPC-H whose decimals the standard SQL rounds, or lets grow past Rust's.
pub fn of_tpch(number: i32) -> Option<String> {
    let held = |value: &str| checked(value, &format!("abs({value}) < 100000000000000000000"));
    Some(match number {
        6 => format!(
            "SELECT {} FROM lineitem \
             WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' \
             AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24",
            held(&format!("sum({})", held("l_extendedprice * l_discount")))
        ),
        15 => format!(
            "WITH earnings AS (SELECT l_suppkey, {} AS revenue FROM lineitem \
             WHERE l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1996-04-01' GROUP BY l_suppkey) \
             SELECT s_suppkey, s_name, s_address, s_phone, revenue FROM supplier, earnings \
             WHERE s_suppkey = l_suppkey AND revenue = (SELECT max(revenue) FROM earnings) \
             ORDER BY s_suppkey",
            held(&format!("sum({})", held("l_extendedprice * (1 - l_discount)")))
        ),
        11 => {
            let stock = "partsupp, supplier, nation WHERE ps_suppkey = s_suppkey \
                         AND s_nationkey = n_nationkey AND n_name = 'GERMANY'";
            let value = held("sum(ps_supplycost * ps_availqty)");
            format!(
                "SELECT * FROM (SELECT ps_partkey, {value} AS value FROM {stock} GROUP BY ps_partkey) \
                 WHERE value > (SELECT {value} * 0.0001 FROM {stock}) ORDER BY value DESC"
            )
        }
        14 => {
            let sums = format!(
                "SELECT sum(CASE WHEN p_type LIKE 'PROMO%' THEN revenue END) AS promoted, \
                 sum(revenue) AS total \
                 FROM (SELECT p_type, {} AS revenue FROM lineitem, part WHERE l_partkey = p_partkey \
                 AND l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01')",
                held("l_extendedprice * (1 - l_discount)")
            );
            let [n, d] = ["promoted", "total"].map(|sum| {
                checked(&format!("CAST({sum} AS decimal(20, 4))"), &format!("{sum} > 0"))
            });
            format!(
                "SELECT (q + CASE WHEN r * 2 > d OR r * 2 = d AND q % 2 = 1 THEN 1 ELSE 0 END) * 0.000001 \
                 FROM (SELECT CAST((n - n % d) / d AS decimal(20, 0)) AS q, n % d AS r, d \
                 FROM (SELECT {n} * 100000000 AS n, {d} AS d FROM ({sums})))"
            )
        }
        22 => format!(
            "WITH chosen AS (SELECT c_custkey, c_acctbal, substring(c_phone, 1, 2) AS code FROM customer \
             WHERE substring(c_phone, 1, 2) IN ('13', '31', '23', '29', '30', '18', '17')) \
             SELECT code, count(*), sum(c_acctbal) FROM chosen, \
             (SELECT sum(c_acctbal) AS total, count(*) AS accounts FROM chosen WHERE c_acctbal > 0) \
             WHERE {} > total AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey) \
             GROUP BY code ORDER BY code",
            held("c_acctbal * accounts")
        ),
        _ => return None,
    })
}
