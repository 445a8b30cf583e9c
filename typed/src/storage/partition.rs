//! Converts between values and the names of partition folders. The engine only ever sees them as
//! text, since the engines infer different types from a name, and Sail writes a NULL as `0` or as
//! the empty string.

use colure_runtime::Capabilities;
use colure_runtime::expr::Expr;
use colure_runtime::types::SqlType;
use percent_encoding::percent_decode_str;
use rust_decimal::Decimal;

use super::{Listing, value_fault};
use crate::text::format;

/// Hive's name for NULL, which other tools know.
pub const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
/// The folder name for the empty string. Spark would write it as NULL, and refuses to read a folder
/// whose name has no value.
const EMPTY: &str = "__EMPTY_STRING__";

/// The text that the engine is to name a value's folder with.
pub fn name_of(value: &Expr, column: &str) -> Expr {
    let text = format::text(value);
    if *value.ty() != SqlType::String {
        return text.or_else(NULL);
    }
    let message = format!(
        "partition column `{column}` holds `{NULL}` or `{EMPTY}`, which name the folders of `None` \
         and of the empty string"
    );
    let reserved = value_fault(&text.is_in([NULL.into(), EMPTY.into()]), message.as_str());
    text.equals("").is_true().select(EMPTY, text.or_else(NULL)).with_faults(&reserved)
}

/// Normalises the value in a folder's name, so that different programs' spellings of it compare
/// equal.
pub fn identity(escaped: &str, ty: &SqlType) -> String {
    let text = percent_decode_str(escaped).decode_utf8_lossy();
    let number =
        || Decimal::from_str_exact(&text).or_else(|_| Decimal::from_scientific(&text)).ok();
    match (ty.digits().and_then(|_| number()), ty) {
        (Some(number), _) => number.normalize().to_string(),
        (_, SqlType::Boolean) if text != NULL => text.to_lowercase(),
        (_, SqlType::TimestampNtz) => text.replace(' ', "T"),
        (_, SqlType::Date) => {
            text.parse::<chrono::NaiveDate>().map_or(text.into(), |d| d.to_string())
        }
        _ if text.is_empty() => EMPTY.to_owned(),
        _ => text.into_owned(),
    }
}

/// A partition column that is read as text.
#[derive(Clone, Default, PartialEq)]
pub struct Partition {
    /// Pairs of a value as the engine misreads it, and the real value. Spark turns each byte of an
    /// escape such as `%C3%A9` into a character.
    misread: Vec<(String, String)>,
}

impl Partition {
    pub fn of(listing: &Listing, column: &str, engine: Capabilities) -> Self {
        let folders = listing.files.iter().flat_map(|file| file.partitions());
        let mut misread: Vec<_> = folders
            .filter(|(name, value)| {
                engine.misreads_escaped_partitions() && *name == column && value.is_ascii()
            })
            .filter_map(|(_, value)| {
                let meant = percent_decode_str(value).decode_utf8().ok()?;
                (!meant.is_ascii()).then(|| (meant.bytes().map(char::from).collect(), meant.into()))
            })
            .collect();
        misread.sort();
        misread.dedup();
        Self { misread }
    }

    /// The text of the value in a folder's name, or NULL.
    pub fn text(&self, name: &Expr, ty: &SqlType) -> Expr {
        let null = (NULL, Expr::null(SqlType::String));
        let empty = (*ty == SqlType::String).then(|| (EMPTY, "".into()));
        let misread = self.misread.iter().map(|(read, meant)| (&**read, meant.as_str().into()));
        let arms = std::iter::once(null).chain(empty).chain(misread);
        Expr::case(arms.map(|(text, meant)| (name.equals(text), meant)), name.clone())
    }
}
