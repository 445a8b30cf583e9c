use colure_tests::edges::{Edges, Pair, pairs_of};
use colure_tests::specs;

use super::texts;

type Digit = Pair<char, u32>;

/// All of Latin-1, and the characters on both sides of each change in a Unicode property.
fn characters() -> Vec<char> {
    let properties = |c: char| {
        [c.is_alphabetic(), c.is_numeric(), c.is_whitespace(), c.is_uppercase(), c.is_lowercase()]
    };
    let neighbours = ('\u{100}'..=char::MAX).zip('\u{101}'..=char::MAX);
    let changes =
        neighbours.filter(|(a, b)| properties(*a) != properties(*b)).flat_map(|(a, b)| [a, b]);
    ('\0'..='\u{ff}').chain(changes).chain(['\u{d7ff}', '\u{e000}', char::MAX]).collect()
}

specs! {
    classes(characters()) {
        |c: &char| {
            (
                c.is_alphabetic(),
                c.is_numeric(),
                c.is_alphanumeric(),
                c.is_whitespace(),
                c.is_uppercase(),
                c.is_lowercase(),
                c.is_control(),
            )
        };
        |c: &char| {
            (
                c.is_ascii(),
                c.is_ascii_alphabetic(),
                c.is_ascii_alphanumeric(),
                c.is_ascii_control(),
                c.is_ascii_digit(),
                c.is_ascii_graphic(),
            )
        };
        |c: &char| {
            (
                c.is_ascii_hexdigit(),
                c.is_ascii_lowercase(),
                c.is_ascii_punctuation(),
                c.is_ascii_uppercase(),
                c.is_ascii_whitespace(),
            )
        };
        |c: &char| {
            (
                c.to_ascii_lowercase(),
                c.to_ascii_uppercase(),
                c.eq_ignore_ascii_case(&'K'),
                c.to_uppercase().to_string(),
                c.to_lowercase().collect::<String>(),
            )
        };
        |c: &char| {
            (
                c.len_utf8(),
                *c as u32,
                *c as u8,
                *c as i16,
                u32::from(*c),
                c.to_digit(10),
                c.to_digit(16),
                c.is_digit(8),
            )
        };
    }
    bytes(Vec::from_iter(0..=u8::MAX)) {
        |b: &u8| {
            (
                *b as char,
                char::from(*b),
                b.to_ascii_lowercase(),
                b.to_ascii_uppercase(),
                b.is_ascii(),
                b.is_ascii_alphanumeric(),
                b.is_ascii_whitespace(),
            )
        };
    }
    radixes(pairs_of(&char::edges(), &[0, 1, 2, 10, 11, 36, 37])) {
        #[Panics] |r: &Digit| r.a.to_digit(r.b);
        #[Panics] |r: &Digit| (char::from_digit(10, r.b), char::from_digit(r.b, 36));
    }
    of_a_text(texts()) {
        |s: &String| {
            (
                s.chars().count(),
                s.chars().next(),
                s.chars().last(),
                s.chars().rev().collect::<String>(),
                s.chars().take(2).collect::<String>(),
            )
        };
        |s: &String| {
            (
                s.chars().all(|c| c.is_ascii_digit()),
                s.chars().any(char::is_uppercase),
                s.chars().filter(|c| c.is_alphanumeric()).collect::<String>(),
            )
        };
        |s: &String| {
            let mut rest = s.chars();
            match rest.next() {
                Some(first) => first.to_uppercase().collect::<String>() + rest.as_str(),
                None => String::new(),
            }
        };
        |s: &String| {
            (
                s.char_indices().map(|(at, _)| at).collect::<Vec<_>>(),
                s.chars().filter_map(|c| c.to_digit(10)).sum::<u32>(),
            )
        };
        |s: &String| {
            (
                s.clone().into_bytes(),
                s.as_bytes().len(),
                s.bytes().map(u32::from).sum::<u32>(),
                s.bytes().all(|b| b.is_ascii_lowercase()),
            )
        };
    }
}
