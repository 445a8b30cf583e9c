//! Differences in the Spark Connect protocol.

flags! {
    /// A result resumes from the oldest response that the server still has, with no sign of any
    /// that are missing.
    resumes_with_silent_gaps: Sail;
    /// Partition filters are named only in the logical plans of an extended `explain`.
    explains_partitions_only_when_extended: Sail;
    /// Some session settings change what a query or a write gives.
    has_harmful_settings: Spark;
}
