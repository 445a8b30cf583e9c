//! Helpers that parse an engine's plan. Plans print strings without quotes, so a string that looks
//! like syntax can make the result wrong.

/// Splits at each `separator` that is outside all brackets and every `CASE`. `brackets` lists pairs
/// of an opening and a closing character.
pub(super) fn split<'a>(text: &'a str, separator: &str, brackets: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let mut cases = 0usize;
    for (index, character) in text.char_indices() {
        cases += usize::from(text[index..].starts_with("CASE WHEN "));
        cases = cases.saturating_sub(text[..index].ends_with(" END").into());
        match brackets.find(character) {
            Some(position) if position % 2 == 0 => depth += 1,
            Some(_) => depth = depth.saturating_sub(1),
            None if depth + cases == 0
                && index >= start
                && text[index..].starts_with(separator) =>
            {
                parts.push(&text[start..index]);
                start = index + separator.len();
            }
            None => {}
        }
    }
    parts.push(&text[start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

/// The items of a list in square brackets.
pub(super) fn items(list: &str) -> Vec<&str> {
    split(
        list.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(list),
        ", ",
        "()[]",
    )
}

/// The operands of a chain of `AND`, however it is parenthesised.
pub(super) fn conjuncts(condition: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut pending = vec![condition];
    while let Some(condition) = pending.pop() {
        let inside = condition.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let parts = split(condition, " AND ", "()");
        let is_chain = split(condition, " OR ", "()").len() == 1 && !condition.starts_with("CASE ");
        match inside {
            Some(inside) if split(condition, " ", "()").len() == 1 => pending.push(inside),
            _ if parts.len() > 1 && is_chain => pending.extend(parts.into_iter().rev()),
            _ => found.push(condition),
        }
    }
    found
}

/// The names of the columns in an expression, where each is followed by `mark` and its number.
pub(super) fn columns(expression: &str, mark: char) -> Vec<&str> {
    let marks = expression
        .match_indices(mark)
        .filter(|(index, _)| expression[index + 1..].starts_with(char::is_numeric));
    marks.map(|(index, _)| last_word(&expression[..index])).collect()
}

/// The names of the functions that an expression calls.
pub(super) fn functions(expression: &str) -> impl Iterator<Item = &str> {
    expression
        .match_indices('(')
        .map(|(index, _)| last_word(&expression[..index]))
        .filter(|name| !name.is_empty())
}

fn last_word(text: &str) -> &str {
    &text[text
        .trim_end_matches(|character: char| character.is_alphanumeric() || character == '_')
        .len()..]
}

/// Removes the ids that the engine appends to column names, such as the `#12L` in `amount#12L`.
pub(super) fn unnumbered(expression: &str, mark: char) -> String {
    let mut parts = expression.split(mark);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.trim_start_matches(char::is_numeric) {
        rest if rest.len() == part.len() => format!("{text}{mark}{part}"),
        rest => text + rest.strip_prefix('L').unwrap_or(rest),
    })
}

pub(super) fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.into_iter().filter(|name| seen.insert(name.clone())).collect()
}
