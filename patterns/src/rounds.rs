//! Where a round of a repetition can end.

use std::collections::HashSet;

use crate::chars::Chars;
use crate::tree::Node;

/// With more states than this, the search through their pairs takes too long.
const MAX_STATES: usize = 600;
const ACCEPT: usize = 0;

enum State<'a> {
    /// Reads a character, and goes on to a state.
    Read(&'a Chars, usize),
    /// Goes on to any of these.
    Fork(Vec<usize>),
}

/// The characters with which one match of `body` can go on to a longer one: the digits for `a\d+`,
/// and none for `\d+a`. Assertions are taken to hold, so there may be fewer.
pub fn continuations(body: &Node) -> Chars {
    let mut states = vec![State::Fork(Vec::new())];
    let Some(start) = add(&mut states, body, ACCEPT) else { return Chars::all() };
    // Simulate two runs of the automaton on the same text. Where one accepts, any character that
    // the other can read next may extend the match.
    let (mut found, mut seen, mut pending) = (Chars::none(), HashSet::new(), vec![(start, start)]);
    while let Some((a, b)) = pending.pop() {
        if !seen.insert((a, b)) {
            continue;
        }
        match (&states[a], &states[b]) {
            (State::Fork(next), _) if a != ACCEPT => pending.extend(next.iter().map(|a| (*a, b))),
            (_, State::Fork(next)) => pending.extend(next.iter().map(|b| (a, *b))),
            (State::Fork(_), State::Read(chars, _)) => found = found.or(chars),
            (State::Read(own, a), State::Read(other, b)) => {
                pending.extend(own.overlaps(other).then_some((*a, *b)));
            }
        }
    }
    found
}

/// Adds the states that match `node` and go on to `next`, and gives the first.
fn add<'a>(states: &mut Vec<State<'a>>, node: &'a Node, next: usize) -> Option<usize> {
    fn push<'a>(states: &mut Vec<State<'a>>, state: State<'a>) -> Option<usize> {
        states.push(state);
        (states.len() <= MAX_STATES).then_some(states.len() - 1)
    }
    match node {
        Node::Char(chars) => push(states, State::Read(chars, next)),
        Node::Look(_) => Some(next),
        Node::Group(inner) => add(states, inner, next),
        Node::Sequence(parts) => parts.iter().try_rfold(next, |next, part| add(states, part, next)),
        Node::Choice(options) => {
            let starts = options.iter().map(|option| add(states, option, next));
            let fork = State::Fork(starts.collect::<Option<_>>()?);
            push(states, fork)
        }
        Node::Repeat(repeat) => {
            let optional = match repeat.max {
                Some(max) => (repeat.min..max).try_fold(next, |later, _| {
                    let round = add(states, &repeat.body, later)?;
                    push(states, State::Fork(vec![round, next]))
                })?,
                None => {
                    let fork = push(states, State::Fork(Vec::new()))?;
                    states[fork] = State::Fork(vec![add(states, &repeat.body, fork)?, next]);
                    fork
                }
            };
            (0..repeat.min).try_fold(optional, |next, _| add(states, &repeat.body, next))
        }
    }
}
