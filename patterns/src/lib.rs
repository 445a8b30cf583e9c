//! Regular expressions that mean the same in Rust, Spark and Sail. Use them through the `colure`
//! crate.
//!
//! A pattern is parsed as the regex crate parses it, and printed again for each engine. This is a
//! crate of its own so that a macro can refuse a literal for the same reasons as the runtime.
#![warn(missing_docs)]

mod chars;
mod groups;
mod java;
mod rounds;
mod rust;
mod tree;

pub use groups::Group;

/// A regular expression for any one character, on both engines.
const ANY: &str = r"[\x{0}-\x{10ffff}]";

/// Why a pattern is refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The regex crate refuses it too.
    #[error(transparent)]
    Invalid(#[from] regex::Error),
    /// An engine could give another answer than the regex crate, or none.
    #[error("the pattern has no exact form on the engines: {reason}\n\nhelp: {remedy}")]
    Inexact {
        /// What stands in the way.
        reason: &'static str,
        /// What to write.
        remedy: &'static str,
    },
}

type Result<T> = std::result::Result<T, Error>;

fn refuse<T>(reason: &'static str, remedy: &'static str) -> Result<T> {
    Err(Error::Inexact { reason, remedy })
}

/// A pattern that both engines can run.
#[derive(Debug)]
pub struct Pattern {
    /// The pattern as Rust runs it.
    pub regex: regex::Regex,
    /// How to get each group from an engine, starting with group 0. `None` is a group that can
    /// never take part in a match.
    pub groups: Vec<Option<Group>>,
    /// Whether a match may be empty.
    pub can_be_empty: bool,
    /// The forms for `java.util.regex`.
    pub java: Forms,
    /// The forms for an engine that runs the regex crate.
    pub rust: Forms,
}

/// A pattern's texts for one engine. Repeated searches with them find what `find_iter` finds.
#[derive(Debug)]
pub struct Forms {
    /// For whole matches.
    pub plain: String,
    /// With the groups that a [`Group`] refers to.
    pub grouped: String,
    /// Its group 1 is the text before the first match.
    pub before: String,
}

impl Pattern {
    /// Parses a pattern in the syntax of the regex crate.
    pub fn new(pattern: &str) -> Result<Self> {
        // Both limits are below the crate's own, which Sail applies to a somewhat larger pattern.
        const NESTING: u32 = 40;
        let regex =
            regex::RegexBuilder::new(pattern).nest_limit(NESTING).size_limit(9 << 20).build()?;
        let parsed = regex_syntax::parse(pattern)
            .map_err(|error| regex::Error::Syntax(error.to_string()))?;
        let (tree, groups) = groups::locate(&parsed, regex.captures_len())?;
        let (java, rust) = (java::forms(&tree)?, rust::forms(&tree));
        Ok(Self { regex, groups, can_be_empty: tree.can_be_empty(), java, rust })
    }
}

fn before(pattern: &str) -> String {
    format!(r"\A({ANY}*?)(?:{pattern})")
}
