//! What is sent differently to an older Spark. These run on every engine, with Rust as the oracle.

use colure_tests::specs;

/// Every letter with case, and sigma in each kind of place.
fn words() -> Vec<String> {
    let has_case = |c: &char| c.to_lowercase().ne([*c]) || c.to_uppercase().ne([*c]);
    let letters: Vec<_> = ('\0'..=char::MAX).filter(has_case).collect();
    let sigmas =
        ["Σ", "ΑΣ", "ΑΣΣ", "ΑΣ Σ", "ΑΣ.", "ΑΣ.Α", "Α'Σ", "Α1Σ", "ΑΣ1Α", "Α-Σ", "ΑΣ\u{301}", "ʰΣ"];
    letters.chunks(40).map(String::from_iter).chain(sigmas.map(Into::into)).collect()
}

specs! {
    letter_case(words()) {
        |word: &String| (word.to_lowercase(), word.to_uppercase());
        |word: &String| word.to_uppercase().to_lowercase();
        |word: &String| word.to_lowercase().to_uppercase();
    }
}
