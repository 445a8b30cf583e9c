//! Builds the tree for a parsed pattern, adding the helper groups needed to report the user's
//! groups.
//!
//! An engine gives only a group's text, and the empty text if it took no part. So more groups are
//! added, whose texts tell whether one took part and where it lies.

use regex_syntax::hir::{Hir, HirKind, Look, Repetition};

use crate::chars::Chars;
use crate::tree::{Node, Repeat};
use crate::{Result, refuse};

/// One of the user's groups, in terms of the engine's groups.
#[derive(Debug, Clone, Default)]
pub struct Group {
    /// The group with its text.
    pub text: usize,
    /// An engine group that is empty exactly if this group took no part in the match. `None` if it
    /// always takes part.
    pub witness: Option<usize>,
    /// The groups that together cover the text from its end to that of the match.
    pub after: Vec<usize>,
}

/// What is known of whether a part of the pattern took part in a match.
#[derive(Clone, Copy)]
enum Presence {
    Certain,
    /// It took part if the engine group with this number is not empty.
    Witnessed(usize),
    Unknown,
}

struct Builder {
    groups: Vec<Option<Group>>,
    /// The user's groups, in the order in which they were met.
    met: Vec<usize>,
    opened: usize,
    is_repeated: bool,
}

/// The tree, and each of the `count` groups of the pattern.
pub fn locate(pattern: &Hir, count: usize) -> Result<(Node, Vec<Option<Group>>)> {
    // Each user group adds up to three groups to the engine's pattern, and needs a search of its
    // own.
    if count > 100 {
        return refuse("it has 100 groups or more", "write `(?:…)` for those that you do not read");
    }
    let mut builder =
        Builder { groups: vec![None; count], met: Vec::new(), opened: 0, is_repeated: false };
    builder.groups[0] = Some(Group::default());
    Ok((builder.node(pattern, Presence::Certain)?, builder.groups))
}

fn has_group(part: &Hir) -> bool {
    part.properties().explicit_captures_len() > 0
}

fn can_be_empty(part: &Hir) -> bool {
    match part.kind() {
        HirKind::Empty | HirKind::Look(_) => true,
        HirKind::Literal(_) | HirKind::Class(_) => false,
        HirKind::Repetition(repeat) => repeat.min == 0 || can_be_empty(&repeat.sub),
        HirKind::Capture(group) => can_be_empty(&group.sub),
        HirKind::Concat(parts) => parts.iter().all(can_be_empty),
        HirKind::Alternation(options) => options.iter().any(can_be_empty),
    }
}

impl Builder {
    /// The number of the next group, and the group around what `inner` builds with that number.
    fn group(
        &mut self,
        inner: impl FnOnce(&mut Self, usize) -> Result<Node>,
    ) -> Result<(usize, Node)> {
        self.opened += 1;
        let number = self.opened;
        Ok((number, Node::Group(Box::new(inner(self, number)?))))
    }

    fn node(&mut self, part: &Hir, presence: Presence) -> Result<Node> {
        let is_witness =
            matches!(presence, Presence::Unknown) && has_group(part) && !can_be_empty(part);
        Ok(match part.kind() {
            HirKind::Capture(own) => {
                let text = self.opened + 1;
                let presence = if is_witness { Presence::Witnessed(text) } else { presence };
                let witness = match presence {
                    Presence::Certain => None,
                    Presence::Witnessed(witness) => Some(witness),
                    Presence::Unknown => {
                        return refuse(
                            "the engines cannot tell whether this optional group is empty or took no part",
                            "let the group match at least one character, as in `(a+)?`, or write `(?:…)`",
                        );
                    }
                };
                self.groups[own.index as usize] = Some(Group { text, witness, after: Vec::new() });
                self.met.push(own.index as usize);
                self.group(|this, _| this.node(&own.sub, presence))?.1
            }
            _ if is_witness => self.group(|this, own| this.node(part, Presence::Witnessed(own)))?.1,
            HirKind::Empty => Node::Sequence(Vec::new()),
            HirKind::Literal(bytes) => {
                let one = |c: char| Node::Char(Chars::of(c.encode_utf8(&mut [0; 4])));
                Node::Sequence(String::from_utf8_lossy(&bytes.0).chars().map(one).collect())
            }
            HirKind::Class(class) => Node::Char(class.into()),
            HirKind::Look(
                Look::WordAsciiNegate | Look::WordStartHalfAscii | Look::WordEndHalfAscii,
            ) => {
                return refuse(
                    "this ASCII boundary can match between the bytes of one character",
                    "leave out the `(?-u)` around it",
                );
            }
            HirKind::Look(look) => Node::Look(*look),
            HirKind::Concat(parts) => self.sequence(parts, presence)?,
            HirKind::Alternation(options) => {
                let options = options.iter().map(|option| self.optional(option));
                Node::Choice(options.collect::<Result<_>>()?)
            }
            HirKind::Repetition(repeat) => self.repeat(repeat, presence)?,
        })
    }

    fn optional(&mut self, part: &Hir) -> Result<Node> {
        if self.is_repeated && has_group(part) {
            return refuse(
                "a group is optional inside a repetition, so its text may be that of any round",
                "write `(?:…)` for the inner group, or match one round and use `captures_iter`",
            );
        }
        self.node(part, Presence::Unknown)
    }

    fn repeat(&mut self, repeat: &Repetition, presence: Presence) -> Result<Node> {
        let Repetition { min, max, greedy: is_greedy, sub } = repeat;
        let (is_repeated, outer) = (max.is_none_or(|max| max > 1), self.is_repeated);
        if is_repeated && can_be_empty(sub) {
            return refuse(
                "it repeats something that can be empty, which Java and Rust end differently",
                "let each round match at least one character: `(?:a*b?)*` is `[ab]*`",
            );
        }
        // `(a*)?` is never skipped, since it could match nothing instead.
        let is_taken = *is_greedy && can_be_empty(sub) && sub.properties().look_set().is_empty();
        let presence = if *min > 0 || is_taken { presence } else { Presence::Unknown };
        if *min == 0 && !is_taken && outer {
            let body = Box::new(self.optional(sub)?);
            return Ok(Node::Repeat(Repeat { body, min: 0, max: *max, is_greedy: *is_greedy }));
        }
        self.is_repeated |= is_repeated;
        let body = Box::new(self.node(sub, presence)?);
        self.is_repeated = outer;
        Ok(Node::Repeat(Repeat { body, min: *min, max: *max, is_greedy: *is_greedy }))
    }

    /// Builds a concatenation. Everything after a user's group is captured too, so that the group's
    /// position can be computed from the lengths of those texts.
    fn sequence(&mut self, parts: &[Hir], presence: Presence) -> Result<Node> {
        let (first, mut nodes) = (self.met.len(), Vec::new());
        for run in parts.chunk_by(|a, b| !has_group(a) && !has_group(b)) {
            let (earlier, number) = (first..self.met.len(), self.opened + 1);
            let build = |this: &mut Self, _| {
                let parts = run.iter().map(|part| this.node(part, presence));
                Ok(Node::Sequence(parts.collect::<Result<_>>()?))
            };
            let is_bare = earlier.is_empty() || matches!(run[0].kind(), HirKind::Capture(_));
            nodes.push(if is_bare { build(self, number)? } else { self.group(build)?.1 });
            for index in &self.met[earlier] {
                self.groups[*index].iter_mut().for_each(|group| group.after.push(number));
            }
        }
        Ok(Node::Sequence(nodes))
    }
}
