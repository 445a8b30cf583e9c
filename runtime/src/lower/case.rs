//! Reproduces Rust's case mapping on a Spark that has older Unicode tables or uses Java's mapping.
//!
//! One-to-one mappings use Rust's own table, which also makes them independent of the server's
//! locale. The few letters that expand to several are left to the engine, since those mappings are
//! the same in every Unicode version.

use std::sync::LazyLock;

use super::literal::text;
use super::message::function;
use crate::Capabilities;
use crate::proto::Expression;
use crate::proto::expression::ExprType;

/// No character above this one has a case mapping.
const LAST_CASED_PLANE_END: char = '\u{1ffff}';

const CASED: &str = r"\p{IsLowercase}\p{IsUppercase}\p{IsTitlecase}";
const CASE_IGNORABLE: &str = r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a";

/// What to send in the place of `lower(operand)`.
pub fn exact_lower(engine: Capabilities, operand: Expression) -> Expression {
    static TABLE: LazyLock<[String; 2]> = LazyLock::new(|| table(char::to_lowercase));
    mapped("lcase", operand, |mut operand| {
        if engine.maps_case_as_java() {
            // Sigma has a special form at the end of a word. Java detects that differently from
            // Rust, so apply Rust's rule first.
            let final_sigma = format!(
                "([{CASED}&&[^{CASE_IGNORABLE}]][{CASE_IGNORABLE}]*+)Σ(?![{CASE_IGNORABLE}]*+[{CASED}])"
            );
            operand = function("regexp_replace", vec![operand, text(&final_sigma), text("$1ς")]);
            for (from, to) in [("Σ", "σ"), ("İ", "i\u{307}")] {
                operand = function("replace", vec![operand, text(from), text(to)]);
            }
        }
        translate(operand, &TABLE)
    })
}

/// What to send in the place of `upper(operand)`.
pub fn exact_upper(operand: Expression) -> Expression {
    static TABLE: LazyLock<[String; 2]> = LazyLock::new(|| table(char::to_uppercase));
    mapped("ucase", operand, |operand| translate(operand, &TABLE))
}

fn mapped(
    name: &str,
    operand: Expression,
    prepare: impl Fn(Expression) -> Expression,
) -> Expression {
    // The shortcut for ASCII text repeats the operand, so it is only used if that is a column or a
    // lambda variable.
    if !matches!(
        operand.expr_type,
        Some(ExprType::UnresolvedAttribute(_) | ExprType::UnresolvedNamedLambdaVariable(_))
    ) {
        return function(name, vec![prepare(operand)]);
    }
    let lengths = ["length", "octet_length"].map(|length| function(length, vec![operand.clone()]));
    let is_ascii = function("==", lengths.into());
    function(name, vec![function("when", vec![is_ascii, operand.clone(), prepare(operand)])])
}

fn translate(operand: Expression, [from, to]: &[String; 2]) -> Expression {
    function("translate", vec![operand, text(from), text(to)])
}

/// The `from` and `to` arguments of `translate` for the one-to-one mappings of `map`. Capital sigma
/// is left out, because its lower case depends on its neighbours.
fn table<M: ExactSizeIterator<Item = char>>(map: fn(char) -> M) -> [String; 2] {
    let single = |from| Some(map(from)).filter(|to| to.len() == 1)?.next().map(|to| (from, to));
    let pairs = ('\0'..=LAST_CASED_PLANE_END).filter_map(single);
    pairs.filter(|(from, to)| from != to && *from != 'Σ').unzip().into()
}
