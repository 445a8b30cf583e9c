//! How a closure's failure travels inside an engine's error text.

/// Why a row fails its query.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Failure {
    /// The closure panics in Rust.
    Panic,
    /// A NULL in a field that is not an `Option`.
    Null,
    /// A value that its field or its column cannot hold.
    Value,
}

impl Failure {
    /// Ends the message, so that whatever the engine appends can be cut off.
    pub const END: &'static str = "[/colure]";

    /// Starts the message.
    pub fn start(self) -> &'static str {
        match self {
            Self::Panic => "[colure:panic]",
            Self::Null => "[colure:null]",
            Self::Value => "[colure:value]",
        }
    }

    /// The failure and its message, if `text` is an engine's report of one.
    pub fn find(text: &str) -> Option<(Self, &str)> {
        let (failure, start) = [Self::Panic, Self::Null, Self::Value]
            .into_iter()
            .filter_map(|failure| Some((failure, text.find(failure.start())?)))
            .min_by_key(|(_, start)| *start)?;
        let rest = &text[start + failure.start().len()..];
        // The end mark may be missing, because Spark truncates long messages.
        Some((failure, rest.split_once(Self::END).map_or(rest, |(message, _)| message)))
    }
}
