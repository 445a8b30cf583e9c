//! Values as CSV cells, in both directions.
//!
//! Sail reads and writes a quoted empty cell like a bare one, so quotes cannot tell `Some("")` from
//! `None`. In an `Option` column, version 1 of the format stores a text that consists only of pairs
//! of quotes with one extra pair. Other programs misread that, so Colure reads it but refuses to
//! write it.

use colure_runtime::expr::Expr;
use colure_runtime::types::{Field, SqlType, Type};
use colure_runtime::{Capabilities, sql};

use super::{format, parse};
use crate::storage::{Options, value_fault};
use crate::{Error, ErrorKind, Result};

/// The engines' CSV options that a user may not set: they would defeat the checks, or a method sets
/// them.
const OWN_OPTIONS: [&str; 16] = [
    "sep",
    "delimiter",
    "header",
    "nullValue",
    "nullRegex",
    "emptyValue",
    "quote",
    "escape",
    "escapeQuotes",
    "lineSep",
    "multiLine",
    "mode",
    "inferSchema",
    "allowTruncatedRows",
    "dateFormat",
    "timestampFormat",
];

#[derive(Debug, Clone, Default)]
pub struct Dialect {
    pub delimiter: Option<char>,
    pub null_text: Option<String>,
    pub has_decimal_comma: bool,
    pub thousands_separator: Option<char>,
    pub has_no_header: bool,
    pub is_verbatim: bool,
}

/// Fails if a field is too complex for a CSV cell, or if one of the [`OWN_OPTIONS`] is set.
pub fn check(ty: &Type, options: &Options, kind: ErrorKind) -> Result<()> {
    let remedy = "Colure parses and formats CSV cells itself, and has the methods `delimiter` and `null_text`";
    options.refuse(&OWN_OPTIONS, kind, remedy)?;
    let nested = ty.columns().into_iter().filter(|field| !parse::is_scalar(&field.ty.stored()));
    let nested: Vec<_> =
        nested.map(|field| format!("`{}` ({})", field.column, field.ty.stored())).collect();
    if nested.is_empty() {
        return Ok(());
    }
    let message = format!(
        "a CSV cell holds one plain value, and cannot hold {}: use Parquet or JSON Lines",
        nested.join(" or ")
    );
    Err(Error::new(kind, message))
}

/// Whether an empty cell is a valid value of the type, as it is for text and bytes.
pub fn can_be_empty(ty: &Type) -> bool {
    match ty.peeled() {
        Type::Option(content) => can_be_empty(content),
        other => *other == Type::String || other.stored() == SqlType::Binary,
    }
}

impl Dialect {
    pub fn delimiter(&self) -> Result<Option<u8>> {
        let byte = |delimiter: char| match u8::try_from(delimiter) {
            Ok(byte @ (b'\t' | 1..=8 | 14..=126)) if !b"\"\\".contains(&byte) => Ok(byte),
            _ => Err(Error::new(
                ErrorKind::Analysis,
                format!("{delimiter:?} cannot separate cells: use an ASCII character such as `;`"),
            )),
        };
        self.delimiter.map(byte).transpose()
    }

    pub fn decimal_point(&self) -> char {
        if self.has_decimal_comma { ',' } else { '.' }
    }

    /// Fails if a number could be read in two ways.
    pub fn check_separators(&self) -> Result<()> {
        let is_unfit =
            |it: &char| *it == self.decimal_point() || it.is_alphanumeric() || "+-".contains(*it);
        let Some(separator) = self.thousands_separator.filter(is_unfit) else { return Ok(()) };
        let message = format!(
            "{separator:?} cannot separate thousands, since it is a part of a number: for `1.234,5`, add `decimal_comma()`"
        );
        Err(Error::new(ErrorKind::Analysis, message))
    }

    /// The characters that may stand between thousands.
    pub fn thousands_separators(&self) -> Vec<char> {
        match self.thousands_separator {
            Some(' ') => vec![' ', '\u{a0}', '\u{202f}'],
            Some('\'') => vec!['\'', '\u{2019}'],
            other => Vec::from_iter(other),
        }
    }

    /// Removes the thousands separators if they are correctly placed, as in `1,234,567` or
    /// `12,34,567`.
    fn ungrouped(&self, text: &Expr) -> Expr {
        let escaped = |character: char| format!(r"\x{{{:x}}}", u32::from(character));
        let gap: String = self.thousands_separators().into_iter().map(escaped).collect();
        if gap.is_empty() {
            return text.clone();
        }
        let (gap, point) = (format!("[{gap}]"), escaped(self.decimal_point()));
        let whole = format!(
            "[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+|[1-9][0-9]?(?:{gap}[0-9]{{2}})+{gap}[0-9]{{3}}"
        );
        let is_grouped = parse::matches(text, &format!(" *[+-]?(?:{whole})(?:{point}[0-9]*)? *"));
        is_grouped.select(format::replaced(text, &gap, ""), text)
    }

    fn null_text(&self) -> Option<&str> {
        self.null_text.as_deref().filter(|text| !text.is_empty())
    }

    /// Parses a cell as the value of `field`. An empty cell is passed in as NULL.
    pub fn read(&self, engine: Capabilities, cell: &Expr, field: &Field, column: &str) -> Expr {
        let (ty, stored) = (&field.ty, field.ty.stored());
        let filled = if can_be_empty(ty) { cell.or_else("") } else { cell.clone() };
        let mut text = match (self.null_text(), ty.is_nullable()) {
            (Some(null), true) => filled.only_if(&filled.equals(null).not()),
            (None, true) if can_be_empty(ty) => {
                is_quotes(cell).select(sql!(substring(cell, 3) -> SqlType::String), cell)
            }
            _ => filled,
        };
        if let Some(format) = field.format {
            let text = text.only_if(&cell.is_not_null());
            let value = parse::stated(engine, &text, format, ty);
            let complaint = parse::complaint(column, cell, &parse::expected_format(format));
            return value
                .with_faults(&value_fault(&text.is_not_null().and(value.is_null()), complaint));
        }
        if stored.digits().is_some() || matches!(stored, SqlType::Float | SqlType::Double) {
            text = self.ungrouped(&text);
        }
        if self.has_decimal_comma
            && matches!(stored, SqlType::Float | SqlType::Double | SqlType::Decimal(_))
        {
            text = sql!(translate(text, ",.", ".,") -> SqlType::String);
        }
        let value = parse::checked_cell(&text, cell, &stored, column);
        if self.is_verbatim || stored != SqlType::String {
            return value;
        }
        // The engines replace bytes that are not UTF-8 with U+FFFD.
        let is_damaged = sql!(contains(cell, "\u{fffd}") -> SqlType::Boolean);
        let expected =
            "UTF-8 text: save the file as UTF-8, or keep the `\u{fffd}` with `.verbatim()`";
        value.with_faults(&value_fault(&is_damaged, parse::complaint(column, cell, expected)))
    }

    /// Formats a value as a cell. If it `is_alone` in its row, NULL becomes the empty text, since
    /// Spark would write no line for that row.
    pub fn write(&self, value: &Expr, ty: &Type, column: &str, is_alone: bool) -> Expr {
        let text = format::text(value);
        let cell = match (self.null_text(), ty.is_nullable()) {
            (Some(null), true) => {
                let message = format!("column `{column}` holds `{null}`, which is the `null_text`");
                text.or_else(null).with_faults(&value_fault(&text.equals(null), message.as_str()))
            }
            (None, true) if can_be_empty(ty) => {
                let message = format!(
                    "column `{column}` holds an empty text, or one of only quotes, which a CSV cell \
                     cannot tell from `None`: set `null_text`, such as `\\N`, on the writer and the reader"
                );
                text.with_faults(&value_fault(&is_quotes(&text), message.as_str()))
            }
            _ => text,
        };
        if is_alone { cell.or_else("") } else { cell }
    }
}

fn is_quotes(text: &Expr) -> Expr {
    let is_even = sql!(length(text) -> SqlType::Int).remainder(2).equals(0);
    sql!(btrim(text, "\"") -> SqlType::String).equals("").and(is_even)
}
