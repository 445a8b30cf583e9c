//! Paths as users mean them, and as each engine must be told them.

use std::fmt;
use std::path::{Path, PathBuf};

use colure_runtime::Capabilities;
use wildmatch::WildMatch;

use crate::{Error, ErrorKind, Result, Session};

/// One path, or an array, a slice or a `Vec` of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a path or a list of paths",
    note = "pass a `&str`, a `String`, a `&Path`, a `PathBuf`, or an array or a `Vec` of one of them"
)]
pub trait Paths {
    /// The paths in order.
    ///
    /// ```no_run
    /// use colure::Paths;
    ///
    /// assert_eq!(["sales/2023", "sales/2024"].paths().len(), 2);
    /// ```
    fn paths(&self) -> Vec<PathBuf>;
}

macro_rules! paths {
    ($($(@[$($generics:tt)*])? $ty:ty = |$value:ident| $paths:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl$(<$($generics)*>)? Paths for $ty {
            fn paths(&self) -> Vec<PathBuf> {
                let $value = self;
                $paths
            }
        }
    )*};
}

paths! {
    str = |path| vec![path.into()];
    String = |path| vec![path.into()];
    Path = |path| vec![path.into()];
    PathBuf = |path| vec![path.into()];
    std::ffi::OsStr = |path| vec![path.into()];
    std::ffi::OsString = |path| vec![path.into()];
    @[P: Paths + ToOwned + ?Sized] std::borrow::Cow<'_, P> = |path| P::paths(path);
    @[P: Paths + ?Sized] &P = |path| P::paths(path);
    @[P: Paths] [P] = |list| list.iter().flat_map(P::paths).collect();
    @[P: Paths] Vec<P> = |list| list[..].paths();
    @[P: Paths, const N: usize] [P; N] = |list| list[..].paths();
}

const WILDCARDS: [char; 2] = ['*', '?'];
const PATTERN_SYNTAX: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// A path or a URL, in which every character stands for itself unless it is a pattern.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Location {
    text: String,
    /// Whether `*` and `?` are wildcards.
    is_pattern: bool,
}

impl Location {
    pub fn new(session: &Session, path: &Path, kind: ErrorKind) -> Result<Self> {
        let invalid = |why: &str| Error::new(kind, format!("the path {path:?} {why}"));
        let text = path.to_str().ok_or_else(|| invalid("is not UTF-8"))?;
        if text.is_empty() {
            return Err(invalid("is empty"));
        }
        let location = Self::literal(text);
        if !session.is_local() || !location.origin().0.is_empty() {
            return Ok(location);
        }
        let absolute =
            std::path::absolute(&location.text).map_err(|error| invalid(&error.to_string()))?;
        Ok(Self::literal(absolute.to_str().ok_or_else(|| invalid("is not UTF-8"))?))
    }

    pub fn literal(text: &str) -> Self {
        let text = match text.strip_prefix("file:") {
            Some(path) if path.starts_with("///") => &path[2..],
            Some(path) if path.starts_with('/') && !path.starts_with("//") => path,
            _ => text,
        };
        Self { text: text.to_owned(), is_pattern: false }
    }

    /// The file at a URL that an engine gave.
    pub fn of_url(url: &str) -> Self {
        Self::literal(&percent_encoding::percent_decode_str(url).decode_utf8_lossy())
    }

    /// Whether it is relative to a directory that only the engine knows.
    pub fn is_relative(&self) -> bool {
        self.origin().0.is_empty() && !self.text.starts_with('/')
    }

    /// The same text as a pattern, if it has wildcards.
    pub fn as_pattern(&self) -> Option<Self> {
        (!self.is_web() && self.text.contains(WILDCARDS))
            .then(|| Self { is_pattern: true, ..self.clone() })
    }

    /// For a pattern, the folder above its first wildcard. Otherwise the whole path.
    pub fn base(&self) -> Self {
        match &self.text[..self.pattern_start()] {
            "" => Self::literal("./"),
            base => Self::literal(base),
        }
    }

    pub fn is_pattern(&self) -> bool {
        self.is_pattern
    }

    /// Whether the pattern matches a file, or a folder above it. `names` are the segments of the
    /// file's path below [`Self::base`].
    pub fn matches(&self, names: &[&str]) -> bool {
        let patterns = self.text[self.pattern_start()..].split('/').filter(|it| !it.is_empty());
        patterns.enumerate().all(|(depth, pattern)| {
            names.get(depth).is_some_and(|name| WildMatch::new(pattern).matches(name))
        })
    }

    fn pattern_start(&self) -> usize {
        match self.text.find(WILDCARDS).filter(|_| self.is_pattern) {
            Some(wildcard) => self.text[..wildcard].rfind('/').map_or(0, |slash| slash + 1),
            None => self.text.len(),
        }
    }

    pub fn join(&self, relative: &str) -> Self {
        Self::literal(&format!("{}/{relative}", self.text.trim_end_matches('/')))
    }

    /// The path beside this one that has the given name.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let (origin, path) = self.origin();
        let path = path.trim_end_matches('/');
        let (parent, own) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        (!matches!(own, "" | "." | "..")).then(|| Self::literal(&format!("{origin}{parent}{name}")))
    }

    /// The path, if it is an absolute one on the engine's own file system.
    pub fn on_disk(&self) -> Option<&Path> {
        Some(Path::new(&self.text)).filter(|path| path.is_absolute())
    }

    /// The names along the path, with `.` and `..` resolved.
    pub fn segments(&self) -> Vec<&str> {
        self.origin().1.split('/').fold(Vec::new(), |mut segments, segment| {
            match segment {
                "" | "." => {}
                ".." => drop(segments.pop()),
                name => segments.push(name),
            }
            segments
        })
    }

    /// The scheme and the host, if any, and the rest.
    fn origin(&self) -> (&str, &str) {
        match self.text.split_once("://") {
            Some((scheme, rest)) if !scheme.contains('/') => {
                self.text.split_at(scheme.len() + 3 + rest.find('/').unwrap_or(rest.len()))
            }
            _ => ("", &self.text),
        }
    }

    pub fn is_web(&self) -> bool {
        self.text.starts_with("http://") || self.text.starts_with("https://")
    }

    pub fn for_reading(&self, engine: Capabilities) -> Result<String> {
        if engine.escapes_paths_as_urls() || self.is_web() {
            return self.for_writing(engine);
        }
        let (origin, path) = self.origin();
        let mut escaped = origin.to_owned();
        for character in path.chars() {
            if (character == '\\' || PATTERN_SYNTAX.contains(&character))
                && !self.is_wildcard(character)
            {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        Ok(escaped)
    }

    pub fn for_writing(&self, engine: Capabilities) -> Result<String> {
        let (origin, path) = self.origin();

        if !engine.escapes_paths_as_urls()
            || self.is_web()
            || origin.is_empty() && !path.contains(PATTERN_SYNTAX)
        {
            return Ok(self.text.clone());
        }
        if origin.is_empty() && !path.starts_with('/') {
            let message = format!("Sail takes `{self}` for a pattern: give its absolute path");
            return Err(Error::new(ErrorKind::Analysis, message));
        }
        let mut url = if origin.is_empty() { "file://" } else { origin }.to_owned();
        for c in path.chars() {
            match PATTERN_SYNTAX.contains(&c) || c.is_ascii_control() || "%#\\ ".contains(c) {
                true => url += &format!("%{:02X}", u32::from(c)),
                false => url.push(c),
            }
        }
        Ok(url)
    }

    fn is_wildcard(&self, character: char) -> bool {
        self.is_pattern && WILDCARDS.contains(&character)
    }
}

/// Leaves out a URL's user, password and query, which may be secret.
impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (origin, path) = self.origin();
        let Some((scheme, authority)) = origin.split_once("://") else {
            return formatter.write_str(path);
        };
        let host = authority.rsplit('@').next().unwrap_or_default();
        let path =
            path.split_once('?').filter(|(_, query)| query.contains('=')).map_or(path, |p| p.0);
        write!(formatter, "{scheme}://{host}{path}")
    }
}
