//! Differences in running streams.

flags! {
    /// A stream's trigger and checkpoint are accepted and ignored, and there are no watermarks.
    ignores_stream_checkpoints: Sail;
    /// No aggregate counts how often each value occurs, by which late rows are counted one by one.
    lacks_frequency_counts: Spark before (4, 1);
}
