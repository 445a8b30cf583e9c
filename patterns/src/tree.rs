//! A pattern without flags, in which each class lists its characters.

use regex_syntax::hir::Look;

use crate::chars::Chars;

#[derive(Debug)]
pub enum Node {
    /// One character of a set.
    Char(Chars),
    /// An assertion, such as `^` or `\b`.
    Look(Look),
    Sequence(Vec<Node>),
    /// The first alternative that leads to a match.
    Choice(Vec<Node>),
    Repeat(Repeat),
    /// A capturing group. They are numbered in the order in which they open.
    Group(Box<Node>),
}

/// A repetition. If it can have more than one round, its body is never empty.
#[derive(Debug)]
pub struct Repeat {
    pub body: Box<Node>,
    pub min: u32,
    pub max: Option<u32>,
    pub is_greedy: bool,
}

impl Node {
    /// Whether it can match the empty text, assuming that every assertion evaluates to `holds`.
    fn is_empty_if(&self, holds: bool) -> bool {
        match self {
            Self::Char(_) => false,
            Self::Look(_) => holds,
            Self::Sequence(parts) => parts.iter().all(|part| part.is_empty_if(holds)),
            Self::Choice(options) => options.iter().any(|option| option.is_empty_if(holds)),
            Self::Repeat(repeat) => repeat.min == 0 || repeat.body.is_empty_if(holds),
            Self::Group(inner) => inner.is_empty_if(holds),
        }
    }

    pub fn can_be_empty(&self) -> bool {
        self.is_empty_if(true)
    }

    /// Whether it matches at every place of every text.
    pub fn always_matches(&self) -> bool {
        self.is_empty_if(false)
    }

    /// The characters that can come first where this node matches. `after` is the same set for what
    /// follows the node, and counts if the node matches nothing.
    pub fn opening(&self, after: &Chars) -> Chars {
        match self {
            Self::Char(chars) => chars.clone(),
            Self::Look(Look::End) => Chars::none(),
            Self::Look(Look::EndLF | Look::EndCRLF) => after.and(&Chars::of("\r\n")),
            Self::Look(_) => after.clone(),
            Self::Sequence(parts) => opening(parts, after),
            Self::Choice(options) => {
                options.iter().fold(Chars::none(), |all, option| all.or(&option.opening(after)))
            }
            Self::Repeat(repeat) if repeat.min == 0 => repeat.body.opening(after).or(after),
            Self::Repeat(repeat) => repeat.body.opening(after),
            Self::Group(inner) => inner.opening(after),
        }
    }
}

/// The [`Node::opening`] of a sequence.
pub fn opening(parts: &[Node], after: &Chars) -> Chars {
    parts.iter().rev().fold(after.clone(), |after, part| part.opening(&after))
}

impl Repeat {
    /// What follows the body in the usual syntax.
    pub fn quantifier(&self) -> String {
        let count = match (self.min, self.max) {
            (0, Some(1)) => "?".to_owned(),
            (0, None) => "*".to_owned(),
            (1, None) => "+".to_owned(),
            (min, None) => format!("{{{min},}}"),
            (min, Some(max)) => format!("{{{min},{max}}}"),
        };
        count + if self.is_greedy { "" } else { "?" }
    }
}
