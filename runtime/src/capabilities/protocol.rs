//! Differences in the Spark Connect protocol.

flags! {
    /// A result resumes from the oldest response that the server still has, with no sign of any
    /// that are missing.
    resumes_with_silent_gaps: Sail;
}
