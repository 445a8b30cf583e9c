//! Writes regular expressions, each with texts that it is likely to match.

use crate::random::Random;

/// Characters on which Java and Rust differ: in case folding, classes, line ends or their length.
const NOISE: &str = "aabbc1 .,-_\n\r\u{85}\u{2028}\u{a0}éÉſKßΣς٣\u{301}\u{200d}😀𝒜𐐀$\\%\0";

/// Patterns for one character, and characters that they match.
const CHARS: [(&str, &str); 24] = [
    ("a", "a"),
    ("a", "a"),
    ("b", "b"),
    ("b", "b"),
    ("c", "c"),
    ("[ab]", "ab"),
    (",", ","),
    (r"\.", "."),
    ("😀", "😀"),
    (r"[%_\\]", r"%_\"),
    (r"\\", r"\"),
    (r"\n", "\n"),
    (".", "a😀\r\u{85}"),
    ("(?s:.)", "b\n𝒜"),
    (r"\w", "aé_\u{301}𝒜"),
    (r"\W", " ,😀"),
    (r"\d", "1٣"),
    (r"\s", " \u{a0}\u{85}"),
    (r"(?-u:\w)", "a1"),
    ("[^a,]", "b😀\n"),
    (r"\p{Lu}", "É𐐀Σ"),
    ("[[:alpha:]--b]", "ac"),
    ("(?i:[ks])", "KſS"),
    ("(?i:σ|𐐨)", "ςΣ𐐀"),
];
/// Some patterns use only this many entries of [`CHARS`], so that their parts compete for the same
/// text.
const FEW_CHARS: usize = 6;
const LOOKS: &str =
    r"^ $ ^ $ \b \b \B (?m:^) (?m:$) (?Rm:^) (?Rm:$) (?-u:\b) \b{start} \b{end} \b{end-half}";
const COUNTS: [(&str, usize, usize); 9] = [
    ("*", 0, 3),
    ("*", 0, 3),
    ("+", 1, 3),
    ("+", 1, 3),
    ("?", 0, 1),
    ("?", 0, 1),
    ("{2}", 2, 2),
    ("{0,3}", 0, 3),
    ("{2,}", 2, 4),
];

/// A pattern, and texts to try it on.
#[derive(Debug)]
pub struct Trial {
    /// The pattern, which Colure may refuse.
    pub pattern: String,
    /// The texts, most of which contain a match.
    pub texts: Vec<String>,
}

enum Part {
    Char(&'static str, &'static str),
    Look(&'static str),
    Sequence(Vec<Part>),
    Choice(Vec<Part>),
    Repeat(Box<Part>, String, usize, usize),
    Group(Box<Part>),
}

/// Patterns with short texts.
pub fn short(seed: u64) -> impl Iterator<Item = Trial> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || {
        let kinds = random.pick([FEW_CHARS, CHARS.len()]);
        let part = Part::Sequence(
            (0..1 + random.below(3)).map(|_| Part::new(&mut random, kinds, 3)).collect(),
        );
        let text = |_| {
            let pieces = (0..random.below(5)).map(|_| match random.percent(55) {
                true => part.sample(&mut random),
                false => random.pick(NOISE.chars()).into(),
            });
            pieces.collect()
        };
        Trial { texts: (0..12).map(text).collect(), pattern: part.source() }
    })
}

/// Patterns that repeat a group, with texts in which that group repeats `rounds` times.
pub fn long(seed: u64, rounds: usize) -> impl Iterator<Item = Trial> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || {
        let kinds = random.pick([FEW_CHARS, CHARS.len()]);
        let (body, end) = (Part::new(&mut random, kinds, 2), Part::new(&mut random, kinds, 1));
        let mut text = || {
            let all: String = (0..rounds).map(|_| body.sample(&mut random)).collect();
            all + &end.sample(&mut random)
        };
        let texts = vec![text(), text()];
        let count = random.pick(["*", "+", "+?"]);
        Trial { pattern: format!("^({}){count}{}", body.source(), end.source()), texts }
    })
}

impl Part {
    fn new(random: &mut Random, kinds: usize, depth: usize) -> Self {
        let inner = |random: &mut Random| Self::new(random, kinds, depth - 1);
        let several =
            |random: &mut Random| (0..2 + random.below(2)).map(|_| inner(random)).collect();
        match if depth == 0 { random.below(6) } else { random.below(20) } {
            0 if random.percent(70) => Self::Look(random.pick(LOOKS.split(' '))),
            0..6 => {
                let (source, members) = CHARS[random.below(kinds)];
                Self::Char(source, members)
            }
            6..10 => Self::Sequence(several(random)),
            10..12 => Self::Choice(several(random)),
            // A repeated group that is never empty, followed by another part. This shape takes the
            // most work to translate.
            12..14 => {
                let mut parts = vec![Self::new(random, kinds, 0), inner(random)];
                parts.rotate_left(random.below(2));
                let count = random.pick(["*", "+", "+", "*?", "+?"]).to_owned();
                let repeated = Self::Repeat(Box::new(Self::Sequence(parts)), count, 1, 3);
                Self::Sequence(vec![repeated, inner(random)])
            }
            14..18 => {
                let (count, min, max) = random.pick(COUNTS);
                let count = count.to_owned() + if random.percent(20) { "?" } else { "" };
                Self::Repeat(Box::new(inner(random)), count, min, max)
            }
            _ => Self::Group(Box::new(Self::new(random, kinds, depth))),
        }
    }

    fn source(&self) -> String {
        match self {
            Self::Char(source, _) | Self::Look(source) => (*source).to_owned(),
            Self::Sequence(parts) => parts.iter().map(Self::source).collect(),
            Self::Choice(options) => {
                format!("(?:{})", Vec::from_iter(options.iter().map(Self::source)).join("|"))
            }
            Self::Repeat(body, count, ..) => format!("(?:{}){count}", body.source()),
            Self::Group(inner) => format!("({})", inner.source()),
        }
    }

    /// A random text that this part matches, if its assertions hold.
    fn sample(&self, random: &mut Random) -> String {
        match self {
            Self::Char(_, members) => random.pick(members.chars()).into(),
            Self::Look(_) => String::new(),
            Self::Sequence(parts) => parts.iter().map(|part| part.sample(random)).collect(),
            Self::Choice(options) => random.pick(options).sample(random),
            Self::Repeat(body, _, min, max) => {
                (0..min + random.below(max - min + 1)).map(|_| body.sample(random)).collect()
            }
            Self::Group(inner) => inner.sample(random),
        }
    }
}
