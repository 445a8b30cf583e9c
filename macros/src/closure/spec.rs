//! What stands after the colon of a format string's placeholder. Rustc reports a malformed one.

/// A width or a precision.
pub enum Count {
    /// Digits, or nothing if it is not given.
    Written(String),
    /// An argument's name or position, or nothing for the next argument.
    Argument(String),
}

pub struct Spec {
    pub fill: char,
    /// The alignment, `+`, `#`, `0` and the trait's letter, as far as they are given.
    pub flags: String,
    pub width: Count,
    pub precision: Count,
    /// The runtime's name for this kind of placeholder, if it has a translation.
    pub operation: Option<&'static str>,
}

impl Spec {
    pub fn parse(mut rest: &str) -> Self {
        const ALIGNMENTS: [char; 3] = ['<', '^', '>'];
        let mut fill = ' ';
        if let Some(first) = rest.chars().next()
            && rest[first.len_utf8()..].starts_with(ALIGNMENTS)
        {
            (fill, rest) = (first, &rest[first.len_utf8()..]);
        }
        let mut flags = String::new();
        for flag in [&ALIGNMENTS[..], &['+', '-'], &['#'], &['0']] {
            if let Some(after) = rest.strip_prefix(flag).filter(|after| !after.starts_with('$')) {
                flags.push_str(&rest[..1]);
                rest = after;
            }
        }
        let (width, rest) = count(rest);
        let (precision, kind) = match (rest.strip_prefix(".*"), rest.strip_prefix('.')) {
            (Some(kind), _) => (Count::Argument(String::new()), kind),
            (_, Some(after)) => count(after),
            _ => (Count::Written(String::new()), rest),
        };
        let is_precise = !matches!(&precision, Count::Written(digits) if digits.is_empty());
        let operation = match kind {
            "" if is_precise => Some("{:.}"),
            "" => Some("{:}"),
            "x" | "X" | "b" | "o" => Some("{:x}"),
            "?" if !is_precise && !flags.contains('#') => Some("{:?}"),
            _ => None,
        };
        Self { fill, flags: flags + kind, width, precision, operation }
    }
}

fn count(text: &str) -> (Count, &str) {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if let Some((name, after)) = text.split_once('$').filter(|(name, _)| is_name(name)) {
        return (Count::Argument(name.to_owned()), after);
    }
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (Count::Written(text[..text.len() - after.len()].to_owned()), after)
}
