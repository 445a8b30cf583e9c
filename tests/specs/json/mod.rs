//! JSON in closures. The Rust bodies are the oracle, and `rules.rs` pins what they give.

mod raw;
mod rules;
mod scalars;
mod shapes;

use colure_tests::edges::with_typos;

type Text = (String,);

fn texts<T: ToString>(texts: impl IntoIterator<Item = T>) -> Vec<Text> {
    texts.into_iter().map(|text| (text.to_string(),)).collect()
}

/// The number 1 inside `depth` nested arrays.
fn nested(depth: usize) -> String {
    format!("{}1{}", "[".repeat(depth), "]".repeat(depth))
}
