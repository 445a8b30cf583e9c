//! The public `Regex` type.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use colure_patterns::{Error, Pattern};
use regex::{CaptureMatches, CaptureNames, Captures, Match, Matches, Replacer, Split, SplitN};

use super::search::Shared;

/// A regular expression that closures can use, with the syntax and the answers of the regex crate.
///
/// It is a type of its own because a `regex::Regex` hides the flags that it was built with. It is
/// cheap to clone.
#[derive(Clone)]
pub struct Regex(pub(super) Arc<Shared>);

impl Regex {
    /// Parses a pattern, and refuses one on which an engine could differ from Rust.
    ///
    /// The [`Error`] says whether the syntax is wrong or an engine would differ.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// assert!(Regex::new("(").is_err());
    /// ```
    pub fn new(pattern: &str) -> Result<Self, Error> {
        Ok(Self(Arc::new(Arc::new(Pattern::new(pattern)?))))
    }

    /// Whether the text has a match.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert!(number.is_match("a1"));
    /// ```
    pub fn is_match(&self, text: &str) -> bool {
        self.0.regex.is_match(text)
    }

    /// The first match.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.find("a12").map(|it| it.as_str()), Some("12"));
    /// ```
    pub fn find<'h>(&self, text: &'h str) -> Option<Match<'h>> {
        self.0.regex.find(text)
    }

    /// The matches, which do not overlap.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.find_iter("1 22").count(), 2);
    /// ```
    pub fn find_iter<'r, 'h>(&'r self, text: &'h str) -> Matches<'r, 'h> {
        self.0.regex.find_iter(text)
    }

    /// The groups of the first match.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(&number.captures("a12").unwrap()["n"], "12");
    /// ```
    pub fn captures<'h>(&self, text: &'h str) -> Option<Captures<'h>> {
        self.0.regex.captures(text)
    }

    /// The groups of each match.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert!(number.captures_iter("1 22").map(|it| it[1].len()).eq([1, 2]));
    /// ```
    pub fn captures_iter<'r, 'h>(&'r self, text: &'h str) -> CaptureMatches<'r, 'h> {
        self.0.regex.captures_iter(text)
    }

    /// The texts before, between and after the matches.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert!(number.split("a1b2c").eq(["a", "b", "c"]));
    /// ```
    pub fn split<'r, 'h>(&'r self, text: &'h str) -> Split<'r, 'h> {
        self.0.regex.split(text)
    }

    /// At most `limit` such texts, of which the last is all the rest.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert!(number.splitn("a1b2c", 2).eq(["a", "b2c"]));
    /// ```
    pub fn splitn<'r, 'h>(&'r self, text: &'h str, limit: usize) -> SplitN<'r, 'h> {
        self.0.regex.splitn(text, limit)
    }

    /// Replaces the first match by a text, in which `$1` and `$name` are groups, or by what a
    /// closure makes of its [`Captures`].
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.replace("1 2", "($n)"), "(1) 2");
    /// ```
    pub fn replace<'h>(&self, text: &'h str, new: impl Replacer) -> Cow<'h, str> {
        self.0.regex.replace(text, new)
    }

    /// As [`Self::replace`], for each match.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.replace_all("1 2", "#"), "# #");
    /// ```
    pub fn replace_all<'h>(&self, text: &'h str, new: impl Replacer) -> Cow<'h, str> {
        self.0.regex.replace_all(text, new)
    }

    /// As [`Self::replace`], for the first `limit` matches, or for all if that is 0.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.replacen("1 2 3", 2, "#"), "# # 3");
    /// ```
    pub fn replacen<'h>(&self, text: &'h str, limit: usize, new: impl Replacer) -> Cow<'h, str> {
        self.0.regex.replacen(text, limit, new)
    }

    /// The pattern as it was written.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.as_str(), "(?<n>[0-9]+)");
    /// ```
    pub fn as_str(&self) -> &str {
        self.0.regex.as_str()
    }

    /// The number of groups, with the whole match.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert_eq!(number.captures_len(), 2);
    /// ```
    pub fn captures_len(&self) -> usize {
        self.0.regex.captures_len()
    }

    /// The name of each group that has one.
    ///
    /// ```
    /// # use colure_runtime::ops::regex::Regex;
    /// let number = Regex::new("(?<n>[0-9]+)").unwrap();
    /// assert!(number.capture_names().eq([None, Some("n")]));
    /// ```
    pub fn capture_names(&self) -> CaptureNames<'_> {
        self.0.regex.capture_names()
    }
}

impl FromStr for Regex {
    type Err = Error;

    fn from_str(pattern: &str) -> Result<Self, Error> {
        Self::new(pattern)
    }
}

impl fmt::Display for Regex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.regex.fmt(formatter)
    }
}

impl fmt::Debug for Regex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0.regex, formatter)
    }
}
