//! Differences in listing and reading files.

flags! {
    /// Bytes that are not UTF-8 reach a query as they are, in a `string`.
    passes_invalid_utf8: Spark;
    /// A CSV row's last cell keeps its carriage return if the file's first line had none.
    keeps_carriage_returns: Spark;
}
