//! The grammar of CSV, as regular expressions that mean the same on both engines.

use super::header::Header;

/// The text between a cell's quotes. The quantifiers are possessive (`*+`), since Java's matcher
/// would otherwise recurse for each character.
const INSIDE: &str = r#"[^"]*+(?:""[^"]*+)*+"#;

pub(super) struct Grammar {
    delimiter: String,
    /// One cell, with its quotes.
    cell: String,
}

impl Grammar {
    /// Accepts only the cells on which all CSV parsers agree.
    pub fn strict(header: &Header) -> Self {
        let d = format!(r"\x{:02x}", header.delimiter);
        let cell = format!(r#"(?:"{INSIDE}"|[^"{d}\r\n][^{d}\r\n]*+|)"#);
        Self { delimiter: d, cell }
    }

    /// As [`Self::strict`], but allows spaces after a closing quote, and in a padded file also
    /// before an opening one.
    pub fn tolerant(header: &Header) -> Self {
        let Self { delimiter: d, cell: strict } = Self::strict(header);
        let cell = match header.is_padded {
            _ if header.delimiter == b' ' => strict,
            true => format!(r#"(?: *"{INSIDE}" *| *[^ "{d}\r\n][^{d}\r\n]*+| *)"#),
            false => format!(r#"(?:"{INSIDE}" *|[^"{d}\r\n][^{d}\r\n]*+|)"#),
        };
        Self { delimiter: d, cell }
    }

    /// A cell as the first group, and the delimiter after it.
    pub fn ended_cell(&self) -> String {
        format!("({}){}", self.cell, self.delimiter)
    }

    /// A whole record of any width.
    pub fn record(&self) -> String {
        format!("(?:{}{})*+{}", self.cell, self.delimiter, self.cell)
    }

    /// The next record of a file and its line end, or else the next line.
    pub fn record_or_line(&self) -> String {
        format!(r"{}(?:[\r\n]|\z)|[^\r\n]*+[\r\n]?", self.record())
    }

    /// A line that starts a record, and ends inside quotes.
    pub fn opening_line(&self) -> String {
        format!(r#"(?:{}{})*+ *"{INSIDE}"#, self.cell, self.delimiter)
    }

    /// A line that starts inside quotes, and ends its record.
    pub fn closing_line(&self) -> String {
        format!(r#"{INSIDE}"(?:{}{})?"#, self.delimiter, self.record())
    }

    /// A line that starts and ends inside quotes.
    pub fn inner_line(&self) -> String {
        format!(r#"{INSIDE}(?:"{}{})?"#, self.delimiter, self.opening_line())
    }

    /// A cell in quotes, with the delimiter before it as the first group.
    pub fn quoted_cell(&self) -> String {
        format!(r#"(\A|{})"{INSIDE}""#, self.delimiter)
    }
}
