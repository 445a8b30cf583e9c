//! What a writer notes before it touches a folder, so that another can finish or undo its work.
//!
//! The format is stored on disk, so it must not change. Each line is a word, a space and a
//! percent-encoded value, and the order of the lines does not matter.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::Files;

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b' ');

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    /// The writer has changed nothing.
    Nothing,
    /// The `new` files move into the folder. Once they are all there, the `old` ones are deleted.
    Move {
        new: Files,
        old: Files,
    },
    Copy(Copying),
}

/// A commit by copying: the `cleared` paths are deleted, and then the engine copies the staged rows
/// into the `filled` folders.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Copying {
    pub format: String,
    /// The options of the format, without those of the file system.
    pub options: Vec<(String, String)>,
    /// These paths are relative to the dataset. The empty path is the dataset's own folder.
    pub cleared: Files,
    pub filled: Files,
    /// The old files that stay in the `filled` folders.
    pub kept: Files,
}

impl Record {
    pub fn text(&self) -> String {
        let line =
            |word: &str, value: &str| format!("{word} {}", utf8_percent_encode(value, ESCAPED));
        let each = |word, files: &Files| Vec::from_iter(files.iter().map(|file| line(word, file)));
        let lines = match self {
            Self::Nothing => vec![vec![line("alive", "")]],
            Self::Move { new, old } => {
                vec![vec![line("move", "")], each("new", new), each("old", old)]
            }
            Self::Copy(Copying { format, options, cleared, filled, kept }) => vec![
                vec![line("copy", format)],
                options
                    .iter()
                    .map(|(name, value)| line("option", &format!("{name}={value}")))
                    .collect(),
                each("clear", cleared),
                each("fill", filled),
                each("keep", kept),
            ],
        };
        lines.concat().join("\n")
    }

    pub fn parse(lines: &[String]) -> Self {
        let values = |word: &str| -> Files {
            let values = lines.iter().filter_map(|line| line.strip_prefix(word)?.strip_prefix(' '));
            values.map(|value| percent_decode_str(value).decode_utf8_lossy().into_owned()).collect()
        };
        if !values("move").is_empty() {
            return Self::Move { new: values("new"), old: values("old") };
        }
        let Some(format) = values("copy").pop_first() else { return Self::Nothing };
        let pair = |it: String| it.split_once('=').map(|(name, value)| (name.into(), value.into()));
        let options = values("option").into_iter().filter_map(pair).collect();
        let [cleared, filled, kept] = ["clear", "fill", "keep"].map(values);
        Self::Copy(Copying { format, options, cleared, filled, kept })
    }

    /// Whether a folder with these files holds exactly the old rows or exactly the new, and no
    /// mixture.
    pub fn leaves_whole(&self, files: &Files) -> bool {
        let only =
            |these: &Files, others: &Files| these.is_subset(files) && others.is_disjoint(files);
        match self {
            Self::Nothing => true,
            Self::Move { new, old } => only(new, old) || only(old, new),
            Self::Copy(_) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files<const N: usize>(names: [&str; N]) -> Files {
        names.map(String::from).into()
    }

    #[test]
    fn the_stored_form_is_fixed() {
        let copying = Copying {
            format: "csv".into(),
            options: vec![("sep".into(), "\t".into())],
            cleared: files([""]),
            filled: files(["k=é %"]),
            kept: files(["a"]),
        };
        let forms = [
            (Record::Nothing, "alive "),
            (Record::Move { new: files(["a\nb"]), old: files(["c"]) }, "move \nnew a%0Ab\nold c"),
            (
                Record::Copy(copying),
                "copy csv\noption sep=%09\nclear \nfill k=%C3%A9%20%25\nkeep a",
            ),
        ];
        for (record, text) in forms {
            assert_eq!(record.text(), text);
            assert_eq!(
                Record::parse(&Vec::from_iter(text.lines().rev().map(String::from))),
                record
            );
        }
    }
}
