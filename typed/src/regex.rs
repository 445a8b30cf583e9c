//! Regular expressions for closures, with the regex crate's answers on both engines.
//!
//! ```
//! use colure::prelude::*;
//!
//! #[derive(Row)]
//! struct Click { url: String }
//!
//! fn orders(clicks: &TypedDataset<Click>) -> colure::Result<TypedDataset<i64>> {
//!     let order = colure::Regex::new(r"/orders/(\d+)")?;
//!     Ok(query!(clicks.filter_map(|c| order.captures(&c.url)?[1].parse::<i64>().ok())))
//! }
//! ```

pub use colure_runtime::ops::regex::{
    CaptureMatches, Captures, Error, Match, Matches, NoExpand, Regex, Replacer, Split, SplitN,
};

impl From<Error> for crate::Error {
    fn from(error: Error) -> Self {
        Self::caused_by(crate::ErrorKind::Value, error)
    }
}

/// A `&'static` [`Regex`] from a literal. A pattern that [`Regex::new`] refuses does not compile.
///
/// ```
/// # use colure::prelude::*;
/// # fn bots(agents: TypedDataset<String>) -> TypedDataset<String> {
/// query!(agents.filter(|agent| colure::regex!(r"(?i)bot\b").is_match(agent)))
/// # }
/// ```
#[macro_export]
macro_rules! regex {
    ($pattern:literal $(,)?) => {{
        static REGEX: ::std::sync::LazyLock<$crate::Regex> = ::std::sync::LazyLock::new(|| {
            $crate::Regex::new($crate::__private::checked_pattern!($pattern))
                .expect("the pattern was checked when it was compiled")
        });
        &*REGEX
    }};
}
