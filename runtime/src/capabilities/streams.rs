//! Differences in running streams.

flags! {
    /// A stream's trigger and checkpoint are accepted and ignored, and there are no watermarks.
    ignores_stream_checkpoints: Sail;
    /// No aggregate counts how often each value occurs, by which late rows are counted one by one.
    lacks_frequency_counts: Spark before (4, 1);
    /// A Parquet column is read only as its own type: no integer as a wider one or as a decimal.
    lacks_parquet_widening: Spark before (4, 0);
}
