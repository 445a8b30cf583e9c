//! Sets of characters, printed in full: Java's `\w` and its case folding are not Rust's.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

#[derive(Debug, Clone, PartialEq)]
pub struct Chars(ClassUnicode);

type Range = (char, char);

impl From<&Class> for Chars {
    fn from(class: &Class) -> Self {
        match class {
            Class::Unicode(class) => Self(class.clone()),
            // The parser has refused any byte that is not ASCII.
            Class::Bytes(class) => class.to_unicode_class().map_or_else(Self::none, Self),
        }
    }
}

impl Chars {
    pub fn none() -> Self {
        Self(ClassUnicode::empty())
    }

    pub fn all() -> Self {
        Self::none().others()
    }

    pub fn of(text: &str) -> Self {
        Self(ClassUnicode::new(text.chars().map(|c| ClassUnicodeRange::new(c, c))))
    }

    /// The characters of words, which `\b` looks for.
    pub fn word(is_unicode: bool) -> Self {
        let parsed = regex_syntax::parse(if is_unicode { r"\w" } else { r"(?-u:\w)" });
        match parsed.as_ref().map(|parsed| parsed.kind()) {
            Ok(HirKind::Class(class)) => class.into(),
            _ => unreachable!("`\\w` is a class"),
        }
    }

    fn changed(&self, change: impl FnOnce(&mut ClassUnicode)) -> Self {
        let mut class = self.0.clone();
        change(&mut class);
        Self(class)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.changed(|class| class.union(&other.0))
    }

    pub fn and(&self, other: &Self) -> Self {
        self.changed(|class| class.intersect(&other.0))
    }

    pub fn others(&self) -> Self {
        self.changed(ClassUnicode::negate)
    }

    pub fn is_empty(&self) -> bool {
        self.0.ranges().is_empty()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.and(other).is_empty()
    }

    pub fn is_single(&self) -> bool {
        self.0.literal().is_some()
    }

    /// Whether some of them take two units in UTF-16.
    pub fn has_pairs(&self) -> bool {
        self.0.ranges().last().is_some_and(|last| last.end() > '\u{ffff}')
    }

    /// The ranges without the surrogates, since Java would match half of a character with those.
    fn ranges(&self) -> Vec<Range> {
        let halves = |range: &ClassUnicodeRange| {
            let (low, high) = (range.start(), range.end());
            [(low, high.min('\u{d7ff}')), (low.max('\u{e000}'), high)]
        };
        self.0.iter().flat_map(halves).filter(|(low, high)| low <= high).collect()
    }

    /// A regular expression for one of them.
    pub fn listed(&self) -> String {
        match self.ranges()[..] {
            [] => r"[^\x{0}-\x{10ffff}]".to_owned(),
            [(low, high)] if low == high => escaped(low),
            ref ranges => format!("[{}]", ranges.iter().map(range).collect::<String>()),
        }
    }

    /// The same for Java, which tries a class's ranges one by one. A long list becomes a tree.
    pub fn searchable(&self) -> String {
        const FEW: usize = 8;
        fn branches(ranges: &[Range]) -> String {
            let guarded = |part: &[Range]| {
                let span = (part[0].0, part[part.len() - 1].1);
                format!("[{}&&[{}]]", range(&span), branches(part))
            };
            match ranges.len() {
                ..=FEW => ranges.iter().map(range).collect(),
                count => ranges.chunks(count.div_ceil(FEW).max(FEW)).map(guarded).collect(),
            }
        }
        let ranges = self.ranges();
        if ranges.len() > 2 * FEW { format!("[{}]", branches(&ranges)) } else { self.listed() }
    }
}

fn range(&(low, high): &Range) -> String {
    if low == high { escaped(low) } else { format!("{}-{}", escaped(low), escaped(high)) }
}

/// Escapes all but letters and digits. Java's lookbehind steps by whole characters only if the
/// pattern contains an unescaped one above U+FFFF.
fn escaped(character: char) -> String {
    match character.is_alphanumeric() {
        true => character.into(),
        false => format!(r"\x{{{:x}}}", u32::from(character)),
    }
}
