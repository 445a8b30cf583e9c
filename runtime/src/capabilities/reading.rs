//! Differences in listing and reading files.

flags! {
    /// Bytes that are not UTF-8 reach a query as they are, in a `string`.
    passes_invalid_utf8: Spark;
    /// There is no function that tells whether a text is UTF-8.
    lacks_utf8_test: Spark before (4, 0);
    /// A CSV row's last cell keeps its carriage return if the file's first line had none.
    keeps_carriage_returns: Spark;
    /// Every path is taken for a pattern, with no escape but a URL's percent-encoding.
    escapes_paths_as_urls: Sail;
    /// A wildcard matches across folders and skips partitions, so patterns are applied to a
    /// listing.
    wildcards_cross_folders: Sail;
    /// A subfolder that is not a partition is read only on request.
    skips_plain_subfolders: Spark;
    /// Each byte of `%C3%A9` in a folder's name, as Sail and Arrow write `é`, becomes a character.
    misreads_escaped_partitions: Spark;
    /// A file that is named to a scan has no partition columns, whatever folders it is in.
    loses_partitions_of_named_files: Sail;
    /// A view of a folder keeps the files that the folder had when the view was made.
    pins_files_of_views: Spark;
    /// A hidden column gives the name, the size and the age of each row's file, without reading it.
    names_files_of_rows: Spark;
    /// In a union, each scan with a limit is a stage, which costs as much to start as a query.
    plans_unions_slowly: Spark;
    /// A CSV row with the wrong number of cells can be had as text. Otherwise it ends the query.
    keeps_unfit_csv_rows: Spark;
    /// The CSV parser takes a later cell's opening quote for the end of an unclosed one, and so
    /// joins rows. It also fails on a line of spaces.
    misreads_damaged_csv: Sail;
    /// The reader of text fails on bytes that are not UTF-8.
    fails_on_invalid_text: Sail;
    /// No schema is inferred from a Parquet file that has nanoseconds, a UUID or a time of day,
    /// though its columns can be read.
    refuses_files_for_one_column: Spark;
    /// A Parquet column of only NULLs and no type, as pandas writes one, is described as `int`.
    describes_voids_as_integers: Spark;
    /// A session cannot be copied, to ask a question under another setting.
    lacks_session_clones: Spark before (4, 1);
    /// A setting may move the old dates of a Parquet file to another calendar.
    rebases_old_dates: Spark;
    /// Columns keep the Arrow types of their files, some of which the protocol cannot describe.
    keeps_arrow_types: Sail;
    /// A field that a file declares free of NULL reads as zero or as the empty string where its
    /// struct is NULL.
    fills_fields_of_null_structs: Sail;
    /// A scan without a schema runs a job to infer one, for each query.
    infers_schema_by_job: Spark;
    /// A request to persist a relation is accepted, and nothing is held.
    ignores_persist: Sail;
    /// The hint `rebalance` does nothing.
    ignores_rebalance: Sail;
    /// A sort under an offset without a limit is dropped if the steps above need no order.
    drops_sorts_under_offsets: Sail;
    /// A pattern is compiled again for each batch, which for a long one takes longer than to use
    /// it.
    compiles_patterns_for_each_batch: Sail;
    /// `substring` takes bytes for text, and fails if they are not UTF-8.
    slices_only_text: Sail;
}
