//! The pattern for `java.util.regex`, which Spark runs.
//!
//! Java backtracks, and prefers the same match as the regex crate. But it keeps a stack frame for
//! each round (iteration) of a repeated group, so a few thousand rounds overflow its stack. Atomic
//! rounds need no frame. So each round but the last checks by lookahead that it ends in the right
//! place, and is then made atomic, or "final".

use regex_syntax::hir::Look;

use crate::chars::Chars;
use crate::rounds::continuations;
use crate::tree::{Node, Repeat, opening};
use crate::{Forms, Result, before, refuse};

/// The most nested calls in Java's matcher. A thread's default stack holds several times as many.
const MAX_FRAMES: u64 = 2000;
const MAX_BYTES: usize = 1 << 20;
/// Up to this many rounds, it is affordable for Java to try every way to split the text among them.
const FEW_ROUNDS: u32 = 8;

pub fn forms(tree: &Node) -> Result<Forms> {
    if frames(tree) > MAX_FRAMES {
        return refuse(
            "its counts are so high that Java's stack could overflow",
            "write `+` or `*` in place of a high count, and test the length of the match",
        );
    }
    let (plain, grouped) =
        (print(tree, Rest::Nothing, Mode::Plain)?, print(tree, Rest::Nothing, Mode::Grouped)?);
    // Unlike Rust, Java finds empty matches inside a surrogate pair and directly after another
    // match, so rule those out.
    let searching = |pattern: &str| match tree.can_be_empty() {
        true => format!(r"(?![\x{{dc00}}-\x{{dfff}}])(?>{pattern})(?:(?!\G)|\A)"),
        false => format!("(?:{pattern})"),
    };
    Ok(Forms { before: before(&plain), plain: searching(&plain), grouped: searching(&grouped) })
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Grouped,
    Plain,
    /// Inside a lookahead, where all that matters is whether there is a match.
    Test,
}

/// What must match after a node, up to the end of the pattern or of a round that is final.
#[derive(Clone, Copy)]
enum Rest<'a> {
    Nothing,
    Nodes(&'a [Node], &'a Rest<'a>),
    /// An assertion, and the characters before which it may hold.
    Ahead(&'a str, &'a Chars),
    /// An unknown number of counted rounds, and the characters before which anything may follow.
    Rounds(&'a Chars),
}

impl Rest<'_> {
    fn always_matches(self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Nodes(nodes, rest) => {
                nodes.iter().all(Node::always_matches) && rest.always_matches()
            }
            Self::Ahead(..) | Self::Rounds(_) => false,
        }
    }

    fn opening(self) -> Chars {
        match self {
            Self::Nothing => Chars::all(),
            Self::Nodes(nodes, rest) => opening(nodes, &rest.opening()),
            Self::Ahead(_, chars) | Self::Rounds(chars) => chars.clone(),
        }
    }

    /// A pattern that matches where the rest does.
    fn test(self) -> Result<String> {
        match self {
            _ if self.always_matches() => Ok(String::new()),
            Self::Nodes([first, others @ ..], rest) => {
                Ok(print(first, Self::Nothing, Mode::Test)? + &Rest::Nodes(others, rest).test()?)
            }
            Self::Nodes(_, rest) => rest.test(),
            Self::Ahead(assertion, _) => Ok(assertion.to_owned()),
            Self::Nothing | Self::Rounds(_) => refuse(
                "a group with `*` or `+` inside one with a count could overflow Java's stack",
                "write the counted rounds out, or give the inner group a count too",
            ),
        }
    }
}

fn print(node: &Node, rest: Rest, mode: Mode) -> Result<String> {
    let text = match node {
        Node::Char(chars) => chars.searchable(),
        Node::Look(look) => assertion(*look),
        Node::Sequence(parts) => (parts.iter().enumerate())
            .map(|(index, part)| print(part, Rest::Nodes(&parts[index + 1..], &rest), mode))
            .collect::<Result<_>>()?,
        Node::Choice(options) => {
            let options = options.iter().map(|option| print(option, rest, mode));
            format!("(?:{})", options.collect::<Result<Vec<_>>>()?.join("|"))
        }
        Node::Group(inner) if mode == Mode::Grouped => format!("({})", print(inner, rest, mode)?),
        Node::Group(inner) => print(inner, rest, mode)?,
        Node::Repeat(repeat) => repetition(repeat, rest, mode)?,
    };
    if text.len() > MAX_BYTES {
        return refuse(
            "it is larger than 1 MiB with its classes written out",
            r"write ASCII classes, as in `(?-u:\w)` or `[0-9]`, or split it into several patterns",
        );
    }
    Ok(text)
}

/// The set, if the node is one character.
fn one_char(node: &Node) -> Option<&Chars> {
    match node {
        Node::Char(chars) => Some(chars),
        Node::Sequence(parts) if parts.len() == 1 => one_char(&parts[0]),
        _ => None,
    }
}

fn repetition(repeat: &Repeat, rest: Rest, mode: Mode) -> Result<String> {
    let (body, quantifier) = (&*repeat.body, repeat.quantifier());
    let lazy = if repeat.is_greedy { "" } else { "?" };
    Ok(match (one_char(body).map(Chars::searchable), repeat.min, repeat.max) {
        // Older versions of Java recurse on `{2,}` of a class, and none does on `*`.
        (Some(one), min @ 2.., None) => format!("{one}{{{min}}}{one}*{lazy}"),
        (Some(one), ..) => one + &quantifier,
        (None, _, Some(..=1)) => format!("(?:{}){quantifier}", print(body, rest, mode)?),
        (None, _, Some(max)) => counted(body, max, rest, mode)? + &quantifier,
        (None, ..=1, None) => unbounded(repeat, rest, mode)?,
        (None, min, None) => {
            // Every group in the body takes part in the last round, so the earlier rounds need no
            // groups.
            let early = if mode == Mode::Grouped { Mode::Plain } else { mode };
            let first = counted(body, min - 1, rest, early)?;
            format!("{first}{{{}}}{}", min - 1, unbounded(repeat, rest, mode)?)
        }
    })
}

/// The body of a repetition with up to `max` rounds.
fn counted(body: &Node, max: u32, rest: Rest, mode: Mode) -> Result<String> {
    let first = body.opening(&Chars::none());
    if max > FEW_ROUNDS {
        require_one_cut(&continuations(body), &first)?;
    }
    // The alternative `(?!)` never matches. It disables an optimisation in Java that keeps the
    // captures of a round after backtracking out of it.
    Ok(format!("(?:{}|(?!))", print(body, Rest::Rounds(&first.or(&rest.opening())), mode)?))
}

/// Any number of rounds, or at least one.
fn unbounded(repeat: &Repeat, rest: Rest, mode: Mode) -> Result<String> {
    let (body, is_optional) = (&*repeat.body, repeat.min == 0);
    if mode != Mode::Test && rest.always_matches() {
        let count = if is_optional { '*' } else { '+' };
        let manner = if repeat.is_greedy { '+' } else { '?' };
        return Ok(format!("(?>{}){count}{manner}", print(body, Rest::Nothing, mode)?));
    }
    // Only the last round captures, because Java never undoes the captures of an atomic round.
    let rounds = early_rounds(repeat, rest, mode)? + &print(body, rest, mode)?;
    Ok(match (is_optional, repeat.is_greedy) {
        (false, _) => rounds,
        (true, true) => format!("(?:{rounds})?"),
        (true, false) => format!("(?:{rounds})??"),
    })
}

/// The rounds before the last one.
fn early_rounds(repeat: &Repeat, rest: Rest, mode: Mode) -> Result<String> {
    let body = &*repeat.body;
    let (first, longer, next) = (body.opening(&Chars::none()), continuations(body), rest.opening());
    require_one_cut(&longer, &first)?;
    // A round that another follows is as long as it can be.
    let round = print(body, Rest::Nothing, Mode::Test)?;
    let longest = format!("(?>{round}(?!{}))", longer.searchable());
    let may_stop_short = next.overlaps(&longer);
    if mode == Mode::Test || !repeat.is_greedy && !may_stop_short {
        return Ok(format!("{longest}*?"));
    }
    if !may_stop_short && !next.overlaps(&first) {
        return Ok(format!("(?:{longest}(?={round}))*+"));
    }

    let (end, openings) = (rest.test()?, first.or(&next));
    let preferred = |ahead: String| -> Result<String> {
        Ok(format!("(?>{}{ahead})", print(body, Rest::Ahead(&ahead, &openings), Mode::Plain)?))
    };
    if !repeat.is_greedy {
        let step = preferred(format!("(?=(?:{longest}*?{round})?{end})"))?;
        return Ok(format!("(?:{step}(?!{end}))*+"));
    }
    let step = match may_stop_short {
        true => preferred(format!("(?={}|{end})", first.searchable()))?,
        false => longest,
    };
    // Each step advances to the next place where the last round could start, so this takes linear
    // time.
    Ok(format!("(?:{step}+?(?={round}{end}))*+"))
}

/// Requires that a text can be cut into rounds in only one way.
fn require_one_cut(longer: &Chars, first: &Chars) -> Result<()> {
    match longer.overlaps(first) {
        false => Ok(()),
        true => refuse(
            "a round of a repeated group could also start inside the one before it, \
             and Java would try each way to cut the text",
            r"let the rounds end in one place: `(?:\w+\s?)+` is `\w+(?:\s\w+)*\s?`, and `(?:a+|b)*` is `(?:a|b)*`",
        ),
    }
}

/// Spells out an assertion, because Java's `^`, `$` and `\b` use different line ends and word
/// characters.
fn assertion(look: Look) -> String {
    let is_ascii = matches!(look, Look::WordAscii | Look::WordStartAscii | Look::WordEndAscii);
    let template = match look {
        Look::Start => return r"\A".to_owned(),
        Look::End => return r"\z".to_owned(),
        Look::StartLF => return r"(?:\A|(?<=\n))".to_owned(),
        Look::EndLF => return r"(?=\n|\z)".to_owned(),
        Look::StartCRLF => return r"(?:\A|(?<=\n)|(?<=\r)(?!\n))".to_owned(),
        Look::EndCRLF => return r"(?:(?=\r|\z)|(?<!\r)(?=\n))".to_owned(),
        Look::WordAscii | Look::WordUnicode => "(?:(?<=W)(?!W)|(?<!W)(?=W))",
        Look::WordAsciiNegate | Look::WordUnicodeNegate => "(?:(?<=W)(?=W)|(?<!W)(?!W))",
        Look::WordStartAscii | Look::WordStartUnicode => "(?<!W)(?=W)",
        Look::WordEndAscii | Look::WordEndUnicode => "(?<=W)(?!W)",
        Look::WordStartHalfAscii | Look::WordStartHalfUnicode => "(?<!W)",
        Look::WordEndHalfAscii | Look::WordEndHalfUnicode => "(?!W)",
    };
    template.replace('W', &Chars::word(!is_ascii).searchable())
}

/// About how many calls Java nests to match the node, on any text.
fn frames(node: &Node) -> u64 {
    const GROUP: u64 = 5;
    match node {
        Node::Char(chars) => (!chars.is_single()).into(),
        Node::Look(_) => GROUP,
        Node::Sequence(parts) => parts.iter().map(frames).fold(1, u64::saturating_add),
        Node::Choice(options) => {
            options.iter().map(frames).max().unwrap_or(0).saturating_add(GROUP)
        }
        Node::Group(inner) => frames(inner).saturating_add(2),
        Node::Repeat(Repeat { body, min, max, .. }) => match (one_char(body), max) {
            // Java uses a stack frame wherever a character's UTF-16 length differs from the
            // previous one's.
            (Some(chars), Some(max)) if chars.has_pairs() => u64::from(max - min) + 2,
            (Some(_), _) => 2,
            (None, _) => {
                let rounds = u64::from(max.unwrap_or(min.saturating_add(2)));
                frames(body).saturating_add(GROUP).saturating_mul(rounds)
            }
        },
    }
}
