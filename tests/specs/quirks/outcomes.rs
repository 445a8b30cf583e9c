//! How a step may end.

use super::bare::Answer;

#[derive(Debug)]
pub enum Outcome {
    Gives(&'static str),
    Has(&'static str),
    Lacks(&'static str),
    Fails(&'static str),
}

impl Outcome {
    pub fn fits(&self, answer: &Answer) -> bool {
        match (self, answer) {
            (Self::Gives(whole), Ok(text)) => text == whole,
            (Self::Has(words), Ok(text)) | (Self::Fails(words), Err(text)) => text.contains(words),
            (Self::Lacks(words), Ok(text)) => !text.contains(words),
            _ => false,
        }
    }
}

/// It succeeds, whatever it answers.
pub fn works() -> Outcome {
    Outcome::Has("")
}

/// It answers exactly this.
pub fn gives(whole: &'static str) -> Outcome {
    Outcome::Gives(whole)
}

/// Its answer has these words.
pub fn has(words: &'static str) -> Outcome {
    Outcome::Has(words)
}

/// It succeeds, and its answer does not have these words.
pub fn lacks(words: &'static str) -> Outcome {
    Outcome::Lacks(words)
}

/// It fails with these words.
pub fn fails(words: &'static str) -> Outcome {
    Outcome::Fails(words)
}
