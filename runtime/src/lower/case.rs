//! Rust's case mapping, from a Spark that knows an older Unicode or only has Java's mapping.
//!
//! Each letter that becomes one other letter is mapped by Rust's own table, which also keeps the
//! server's locale out of it. The engine maps the few that become several, which never change.

use std::sync::LazyLock;

use super::literal::text;
use super::message::function;
use crate::Capabilities;
use crate::proto::Expression;
use crate::proto::expression::ExprType;

/// Letters with case end below this.
const LAST_CASED_PLANE_END: char = '\u{1ffff}';

const CASED: &str = r"\p{IsLowercase}\p{IsUppercase}\p{IsTitlecase}";
const CASE_IGNORABLE: &str = r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a";

/// What to send in the place of `lower(operand)`.
pub fn exact_lower(engine: Capabilities, operand: Expression) -> Expression {
    static TABLE: LazyLock<[String; 2]> = LazyLock::new(|| table(char::to_lowercase));
    mapped("lcase", operand, |mut operand| {
        if engine.maps_case_as_java() {
            // Java finds the end of a word, where sigma has another form, in its own way.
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
    // Only a name is cheap to repeat, so that ASCII can skip the table.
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

/// The letters that `map` turns into one other letter, and those letters. What a capital sigma
/// becomes depends on its neighbours.
fn table<M: ExactSizeIterator<Item = char>>(map: fn(char) -> M) -> [String; 2] {
    let single = |from| Some(map(from)).filter(|to| to.len() == 1)?.next().map(|to| (from, to));
    let pairs = ('\0'..=LAST_CASED_PLANE_END).filter_map(single);
    pairs.filter(|(from, to)| from != to && *from != 'Σ').unzip().into()
}
