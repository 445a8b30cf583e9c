//! Rust's case mapping, from a Spark that only has Java's.
//!
//! Java's depends on the server's locale, so the letters that Turkish and Lithuanian treat in their
//! own way are mapped first. It also finds the end of a word in its own way, so sigma is too.

use crate::lower::literal::text;
use crate::lower::message::function;
use crate::proto::Expression;

const CASED: &str = r"\p{IsLowercase}\p{IsUppercase}\p{IsTitlecase}";
const CASE_IGNORABLE: &str = r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a";

/// What to send in the place of `lower(operand)`.
pub fn lower_by_java(operand: Expression) -> Expression {
    let final_sigma = format!(
        "([{CASED}&&[^{CASE_IGNORABLE}]][{CASE_IGNORABLE}]*+)Σ(?![{CASE_IGNORABLE}]*+[{CASED}])"
    );
    let operand = function("regexp_replace", vec![operand, text(&final_sigma), text("$1ς")]);
    let operand = function("replace", vec![operand, text("İ"), text("i\u{307}")]);
    function("lcase", vec![function("translate", vec![operand, text("ΣIJĮÌÍĨ"), text("σijįìíĩ")])])
}

/// What to send in the place of `upper(operand)`.
pub fn upper_by_java(operand: Expression) -> Expression {
    function(
        "ucase",
        vec![function("translate", vec![operand, text("ijįɨіјḭị"), text("IJĮƗІЈḬỊ")])],
    )
}
