//! JSON in closures. The Rust bodies are the oracle, and `rules.rs` pins what they give.

mod raw;
mod rules;
mod scalars;
mod shapes;

type Text = (String,);

fn texts<T: ToString>(texts: impl IntoIterator<Item = T>) -> Vec<Text> {
    texts.into_iter().map(|text| (text.to_string(),)).collect()
}

/// The texts, and each with one character left out, doubled, or replaced by one of `alphabet`.
fn with_typos(originals: &[&str], alphabet: &str) -> Vec<String> {
    let (mut all, mut others) = (Vec::new(), alphabet.chars().cycle());
    for text in originals {
        all.push(text.to_string());
        for (at, own) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + own.len_utf8()..]);
            all.extend([format!("{before}{after}"), format!("{before}{own}{own}{after}")]);
            all.extend(others.by_ref().take(3).map(|other| format!("{before}{other}{after}")));
        }
    }
    all
}

/// An array in an array, and so on.
fn nested(depth: usize) -> String {
    format!("{}1{}", "[".repeat(depth), "]".repeat(depth))
}
