//! Hashes of a row's contents. Where Rust would break a tie by position, a query breaks it by
//! these, and so picks the same row on every run.

use crate::expr::Expr;
use crate::types::SqlType;
use crate::value::{Value, map_entries};
use crate::{Capabilities, dialect, sql};

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Ignores what may vary from run to run: a float's last digits, and the order of a list.
    Steady,
    Exact,
}

impl Value {
    /// One or two hashes which, taken in turn, tell the value from any other.
    pub fn digests(&self, engine: Capabilities) -> Vec<Expr> {
        let columns = self.columns();
        let of_row = |detail| hash(&columns, detail, |parts| dialect::hash_of_row(engine, parts));
        let mut digests = vec![of_row(Detail::Steady), of_row(Detail::Exact)];
        digests.dedup_by_key(|digest| digest.id());
        digests
    }
}

fn hash(values: &[Expr], detail: Detail, mix: impl Fn(Vec<Expr>) -> Expr) -> Expr {
    let parts = values.iter().flat_map(|value| parts(&value.without_faults(), detail));
    match Vec::from_iter(parts.filter(|part| part.as_literal().is_none())) {
        parts if parts.is_empty() => Expr::long(0),
        parts => mix(parts),
    }
}

/// The expressions to hash for a value. `xxhash64` skips NULLs, so each gets an is-NULL flag too.
fn parts(value: &Expr, detail: Detail) -> Vec<Expr> {
    let mut parts = match value.ty() {
        SqlType::Null => return Vec::new(),
        SqlType::Map(..) => return parts(&map_entries(value), detail),
        SqlType::Struct(fields) => {
            (0..fields.len()).flat_map(|index| parts(&value.field(index), detail)).collect()
        }
        SqlType::Array(_) => {
            let mix = |parts| Expr::call("xxhash64", parts, SqlType::Long);
            let hashes = value.transform(|item| hash(std::slice::from_ref(item), detail, mix));
            match detail {
                Detail::Steady => vec![sql!(sort_array(&hashes) -> hashes.ty().clone())],
                Detail::Exact => vec![hashes],
            }
        }
        SqlType::Double if detail == Detail::Steady => vec![value.cast(SqlType::Float)],
        _ => vec![value.clone()],
    };
    parts.push(value.is_null());
    parts
}
