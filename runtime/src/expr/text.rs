//! The engines' text functions. Positions and lengths count characters unless they say bytes.

use super::Expr;
use crate::sql;
use crate::types::SqlType;

const ANY_CHARACTER: &str = "(?s).";

impl Expr {
    /// The text in lower case.
    pub fn lowercase(&self) -> Self {
        self.case_mapped("lower")
    }

    /// The text in upper case.
    pub fn uppercase(&self) -> Self {
        self.case_mapped("upper")
    }

    /// Applies `lower` or `upper`. Spark drops the inner of two nested case mappings, which is
    /// wrong for `µ` and `ß`, so an inner one is hidden in a `concat`.
    fn case_mapped(&self, function: &str) -> Self {
        let mut has_mapping = false;
        Self::walk([self], |part| {
            has_mapping |= matches!(part.kind(), super::Kind::Call(name) if ["lower", "upper"].contains(&&**name));
        });
        let apart =
            has_mapping.then(|| Self::call("concat", [self.clone(), "".into()], SqlType::String));
        Self::call(function, [apart.unwrap_or_else(|| self.clone())], SqlType::String)
    }

    /// The number of characters.
    pub fn char_count(&self) -> Self {
        self.measure("length", |text| text.chars().count())
    }

    /// The number of bytes in UTF-8.
    pub fn byte_count(&self) -> Self {
        self.measure("octet_length", str::len)
    }

    fn measure(&self, function: &str, fold: fn(&str) -> usize) -> Self {
        match self.as_text() {
            Some(text) => Self::long(fold(text) as i128).with_faults(self.faults()),
            None => Self::call(function, [self.clone()], SqlType::Int).within(0, i32::MAX.into()),
        }
    }

    /// The number of the first character, or 0 for the empty text.
    pub fn code_point(&self) -> Self {
        match self.as_text().and_then(|text| text.chars().next()) {
            Some(first) => Self::from(first as i32).with_faults(self.faults()),
            None => sql!(ascii(self) -> SqlType::Int).within(0, u32::from(char::MAX).into()),
        }
    }

    /// The characters, as an array.
    pub fn chars(&self) -> Self {
        self.all_matches(ANY_CHARACTER)
    }

    /// The text, if this is the array of its [`Self::chars`].
    pub fn text_of_chars(&self) -> Option<Self> {
        match self.arguments_of("regexp_extract_all")? {
            [text, regex, _] if regex.as_text() == Some(ANY_CHARACTER) => {
                Some(text.replace_faults(self.faults().clone()))
            }
            _ => None,
        }
    }

    /// Whether the regular expression, which both engines must accept on every row, matches a part.
    pub fn has_match(&self, regex: impl Into<Expr>) -> Self {
        sql!(rlike(self, regex.into()) -> SqlType::Boolean)
    }

    /// A group of the first match, or the empty text.
    pub fn first_match(&self, regex: impl Into<Expr>, group: i32) -> Self {
        sql!(regexp_extract(self, regex.into(), group) -> SqlType::String)
    }

    /// The matches of a regular expression that never matches the empty text.
    pub fn all_matches(&self, regex: impl Into<Expr>) -> Self {
        sql!(regexp_extract_all(self, regex.into(), 0) -> SqlType::array(SqlType::String))
    }

    /// The first `count` characters, or all if there are fewer.
    pub fn first_chars(&self, count: impl Into<Expr>) -> Self {
        sql!(substring(self, 1, count.into().as_count(i32::MAX)) -> SqlType::String)
    }

    /// What follows the first `count` characters.
    pub fn skip_chars(&self, count: impl Into<Expr>) -> Self {
        let count = count.into();
        if count.as_integer() == Some(0) {
            return self.with_faults(count.faults());
        }
        let start = count.as_count(i32::MAX - 1).plus(1).try_cast(SqlType::Int);
        sql!(substring(self, start) -> SqlType::String)
    }

    /// The last `count` characters, or all if there are fewer.
    pub fn last_chars(&self, count: impl Into<Expr>) -> Self {
        sql!(right(self, count.into().as_count(i32::MAX)) -> SqlType::String)
    }

    /// What comes before the last `count` characters.
    pub fn skip_last_chars(&self, count: impl Into<Expr>) -> Self {
        self.first_chars(self.char_count().minus(count))
    }

    /// The text's characters, or the array's elements, from last to first.
    pub fn backwards(&self) -> Self {
        match self.as_text() {
            Some(text) => {
                Self::from(&*text.chars().rev().collect::<String>()).with_faults(self.faults())
            }
            None => sql!(reverse(self) -> self.ty().clone()),
        }
    }

    /// The array's texts joined.
    pub fn joined_by(&self, separator: impl Into<Expr>) -> Self {
        let separator = separator.into();
        match self.text_of_chars().filter(|_| separator.as_text() == Some("")) {
            Some(text) => text.with_faults(separator.faults()),
            None => sql!(array_join(self, separator) -> SqlType::String),
        }
    }

    /// The nearest integer in `0..=limit`, as the `int` that the engines' functions take for a
    /// count.
    pub fn as_count(&self, limit: i32) -> Self {
        let arms = [(self.below(0), 0.into()), (self.above(limit), limit.into())];
        Self::case(arms, self.clone()).within(0, limit.into()).try_cast(SqlType::Int)
    }
}
