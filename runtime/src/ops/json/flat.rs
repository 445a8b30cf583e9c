//! A quick path for flat records: one object of scalars without escapes, written compactly or with
//! a space after each separator. One pattern confirms that shape, and plain searches extract the
//! values.

use crate::expr::Expr;
use crate::ops::spelled::matches;
use crate::sql;
use crate::types::SqlType;

/// A value in a flat record. Strings may not end in a comma or a space, so that `,"` and `, "` can
/// only occur before a key.
const VALUE: &str = r#""(?:[^"\\\x00-\x1f]*[^"\\\x00-\x20,])?"|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?|true|false|null"#;
const LOWER_KEY: &str = r"[ !#-@\[\]-~]*+";
const ANY_KEY: &str = r"[ !#-\[\]-~]*+";

/// Whether the text is such a record, with no key that differs from one of `names` only in case.
/// If `is_exact`, it has no other keys either.
pub(super) fn is_flat(text: &Expr, names: &[&str], is_exact: bool) -> Expr {
    let is_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let is_plain = |name: &&str| {
        name.starts_with(is_word) && name.chars().all(|it| is_word(it) || " -".contains(it))
    };
    if !names.iter().all(is_plain) {
        return false.into();
    }
    let with_keys = |key: &str| {
        // Sail compiles a pattern again for each batch, so keep it short by spelling a member only
        // once.
        let members = format!(r#"\{{(?:"(?:{key})": ?(?:{VALUE})(?:, ?|\}}\z))++"#);
        matches(text, &members).and(sql!(endswith(text, "}") -> SqlType::Boolean))
    };
    if is_exact {
        return with_keys(&names.join("|"));
    }
    let is_lower = names.iter().all(|name| *name == name.to_lowercase());
    let unambiguous = |text: &Expr| {
        let lower = text.lowercase();
        Expr::all(
            names
                .iter()
                .map(|name| has_key(text, name).or(has_key(&lower, &name.to_lowercase()).not())),
        )
    };
    let is_mixed = with_keys(ANY_KEY).select(text.bound(unambiguous), false);
    with_keys(LOWER_KEY).and(is_lower).select(true, is_mixed)
}

/// The node under this key in a flat record, if it [has the key](has_key).
pub(super) fn member(record: &Expr, name: &str) -> Expr {
    let is_spaced = sql!(contains(record, ", \"") -> SqlType::Boolean);
    let whole = is_spaced.select(sql!(replace(record, ", \"", ",\"") -> SqlType::String), record);
    let rest = sql!(substring_index(whole, &*key(name), -1) -> SqlType::String);
    sql!(btrim(sql!(substring_index(rest, ",\"", 1) -> SqlType::String), " }") -> SqlType::String)
}

pub(super) fn has_key(record: &Expr, name: &str) -> Expr {
    sql!(contains(record, &*key(name)) -> SqlType::Boolean)
}

fn key(name: &str) -> String {
    format!("\"{name}\":")
}
