mod characters;
mod engine_functions;
mod formatting;
mod parsing;
mod patterns;
mod regexes;
mod slicing;

use colure_tests::edges::{Edges, Pair, pairs_of};

type Texts = Pair<String>;
type Counted = Pair<String, usize>;

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

/// The edge values, and texts with overlapping matches, line ends and several kinds of space.
fn texts() -> Vec<String> {
    let more = [
        "aaa",
        "aaaaab",
        "a\r\nb\n\nc\r",
        "\n",
        ",a,",
        " x \u{a0}y\x0b\x0c",
        "Ab1 ٣e\u{301}",
        "K\u{212a}",
    ];
    [String::edges(), owned(&more)].concat()
}

fn with_needles() -> Vec<Texts> {
    pairs_of(
        &texts(),
        &owned(&["", "a", "aa", ",", ".", "\\", "%", "_", "\0", "é", "😀", "a,b", "$1"]),
    )
}

fn with_counts() -> Vec<Counted> {
    pairs_of(&texts(), &[0, 1, 2, 3, 4, 5, 9, 1 << 31, i64::MAX as usize])
}
