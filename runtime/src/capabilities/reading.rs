//! Differences in listing and reading files.

flags! {
    /// Bytes that are not UTF-8 reach a query as they are, in a `string`.
    passes_invalid_utf8: Spark;
    /// A CSV row's last cell keeps its carriage return if the file's first line had none.
    keeps_carriage_returns: Spark;
    /// Every path is taken for a pattern, with no escape but a URL's percent-encoding.
    escapes_paths_as_urls: Sail;
    /// A wildcard matches across folders and skips partitions, so patterns are applied to a listing.
    wildcards_cross_folders: Sail;
    /// A subfolder that is not a partition is read only on request.
    skips_plain_subfolders: Spark;
    /// Each byte of `%C3%A9` in a folder's name, as Sail and Arrow write `é`, becomes a character.
    misreads_escaped_partitions: Spark;
    /// A scan can check each CSV file's header against the names that it is given.
    checks_csv_headers: Spark;
    /// By default a CSV row with a stray quote or the wrong number of cells is patched up.
    forgives_damaged_csv: Spark;
    /// A setting may move the old dates of a Parquet file to another calendar.
    rebases_old_dates: Spark;
    /// Columns keep the Arrow types of their files, some of which the protocol cannot describe.
    keeps_arrow_types: Sail;
    /// A scan without a schema runs a job to infer one, for each query.
    infers_schema_by_job: Spark;
}
