//! `Uuid`, held as its lower-case text with hyphens, whose order is that of its bytes.

use crate::expr::Expr;
use crate::sql;
use crate::types::SqlType;

/// Whether the text is one that `Uuid::parse_str` reads.
pub(crate) fn is_spelled(text: &Expr) -> Expr {
    let hyphenated = [8, 4, 4, 4, 12].map(|count| format!("[0-9a-fA-F]{{{count}}}")).join("-");
    // Only some versions of the crate take the prefix in either case.
    #[cfg(feature = "uuid")]
    let is_lenient = uuid::Uuid::parse_str(&format!("URN:UUID:{}", uuid::Uuid::nil())).is_ok();
    #[cfg(not(feature = "uuid"))]
    let is_lenient = false;
    let urn = if is_lenient { "[uU][rR][nN]:[uU][uU][iI][dD]:" } else { "urn:uuid:" };
    let forms = format!(r"\A(?:(?:{urn})?{hyphenated}|[0-9a-fA-F]{{32}}|\{{{hyphenated}\}})\z");
    text.has_match(&*forms)
}

/// The usual spelling of a text that [`is_spelled`].
pub(crate) fn canonical(text: &Expr) -> Expr {
    const GROUPS: &str = r"\A(?:urn:uuid:|\{)?(.{8})-?(.{4})-?(.{4})-?(.{4})-?(.{12})\}?\z";
    let lower = text.lowercase();
    sql!(regexp_replace(lower, GROUPS, "$1-$2-$3-$4-$5") -> SqlType::String)
}

#[cfg(feature = "uuid")]
mod methods;
