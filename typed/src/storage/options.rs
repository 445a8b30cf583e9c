//! The options of a reader or a writer.

use std::collections::HashMap;
use std::fmt;

use crate::{Error, ErrorKind, Result};

/// A list of options. Names are case-insensitive, as they are in the engines.
#[derive(Clone, Default)]
pub struct Options(Vec<(String, String)>);

impl Options {
    /// Sets an option, replacing any earlier value.
    pub fn with(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(&name));
        self.0.push((name, value.into()));
        self
    }

    pub fn with_all<'a>(self, options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        options.into_iter().fold(self, |options, (name, value)| options.with(name, value))
    }

    /// A copy of the options, with `defaults` added where they are not set.
    pub fn or_else<'a>(&'a self, defaults: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let chosen = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Self::default().with_all(defaults).with_all(chosen)
    }

    /// The options for the file system, such as credentials. Their names contain a dot.
    pub fn of_file_system(&self) -> Self {
        Self(self.0.iter().filter(|(name, _)| name.contains('.')).cloned().collect())
    }

    /// The options for the format. Their names contain no dot.
    pub fn of_format(&self) -> Vec<(String, String)> {
        self.0.iter().filter(|(name, _)| !name.contains('.')).cloned().collect()
    }

    /// A copy of the options without `name`.
    pub fn without(&self, name: &str) -> Self {
        Self(
            self.0.iter().filter(|(known, _)| !known.eq_ignore_ascii_case(name)).cloned().collect(),
        )
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Fails if one of `names` is set. Underscores are ignored, since Sail accepts that spelling
    /// too.
    pub fn refuse(&self, names: &[&str], kind: ErrorKind, remedy: &str) -> Result<()> {
        let is_refused = |name: &str| {
            names.iter().any(|refused| refused.eq_ignore_ascii_case(&name.replace('_', "")))
        };
        match self.0.iter().find(|(name, _)| is_refused(name)) {
            Some((name, _)) => {
                Err(Error::new(kind, format!("the option `{name}` cannot be set here: {remedy}")))
            }
            None => Ok(()),
        }
    }

    pub fn to_proto(&self) -> HashMap<String, String> {
        self.0.iter().cloned().collect()
    }
}

/// Prints only the names, since a value may be a secret.
impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}
