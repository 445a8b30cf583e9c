//! The pattern for an engine that runs the regex crate, in a version with other Unicode tables.

use regex_syntax::hir::Hir;

use crate::tree::Node;
use crate::{Forms, before};

/// Each form keeps the groups. Without them the parser could factor a common start out of
/// alternatives, which changes the match that it prefers.
pub fn forms(tree: &Node) -> Forms {
    let grouped = format!("(?:{})", print(tree));
    Forms { plain: grouped.clone(), before: before(&grouped), grouped }
}

fn print(node: &Node) -> String {
    match node {
        Node::Char(chars) => chars.listed(),
        Node::Look(look) => Hir::look(*look).to_string(),
        Node::Sequence(parts) => parts.iter().map(print).collect(),
        Node::Choice(options) => {
            format!("(?:{})", Vec::from_iter(options.iter().map(print)).join("|"))
        }
        Node::Repeat(repeat) => format!("(?:{}){}", print(&repeat.body), repeat.quantifier()),
        Node::Group(inner) => format!("({})", print(inner)),
    }
}
