//! Differences in writing files and tables.

flags! {
    /// The JSON writer leaves out a map's entry whose value is NULL.
    drops_null_entries_from_json: Sail;
    /// Parquet gets its instants as INT96 by default, which other readers take for times without a
    /// zone.
    writes_int96: Spark;
    /// Files are written through Hadoop's committers, by which a client can move and delete them.
    has_hadoop_committers: Spark;
    /// A write can count its rows as they pass. Spark sends the count of a command from 4.0 on.
    observes_writes: Spark;
    /// A write whose client is gone runs on to its end. Sail's stops at its next heartbeat.
    finishes_abandoned_writes: Spark;
    /// A path that does not exist fails a listing, unless it is one of a pattern's alternatives.
    fails_to_list_absent_paths: Spark;
    /// A folder that a stream has written is read through its log, which leaves out uncommitted
    /// files.
    reads_stream_logs: Spark;
    /// A table in a format with a log can be named by its path, as ``delta.`/path` ``.
    names_tables_by_path: Spark;
    /// A table in a format with a log is created together with its rows, or not at all.
    creates_tables_atomically: Spark;
    /// A Delta table cannot replace just the partitions that a query has rows for. A write to a
    /// path that asks for that replaces them all.
    lacks_partition_overwrite: Sail;
    /// A table of plain files gives NULL in a partition column back as zero or as the empty string.
    loses_null_partitions: Sail;
    /// An Iceberg table keeps a partition's value in its metadata, so every value reads back.
    iceberg_holds_any_partition: Spark;
    /// `CREATE TABLE … LIKE` copies a table's format, options and buckets.
    copies_table_definitions: Spark;
    /// A write spreads its rows over several files unless it is partitioned, and then writes no
    /// file for no rows. Coalescing them would lose their order.
    spreads_rows_over_files: Sail;
    /// A new Delta table's column is `NOT NULL` if the query that creates it can give no NULL
    /// there.
    infers_not_null_columns: Sail;
    /// By default, a date before 1582 or an instant before 1900 fails a write of Parquet.
    refuses_to_write_old_dates: Spark before (4, 0);
    /// A write to a Delta path with constraints silently leaves out the columns that it is asked to
    /// add.
    drops_new_columns_under_constraints: Sail;
    /// There is no command for a merge, and SQL text cannot hold a closure.
    lacks_merge_command: Spark before (4, 0);
    /// A Delta or Iceberg table whose path has a character that URLs escape gets its log and its
    /// files in two other folders, whose names are escaped once and twice.
    misplaces_escaped_tables: Sail;
    /// A merge that looks at unmatched rows fails if a side of its `=` is not a column.
    fails_on_computed_merge_keys: Sail;
    /// No statement tells a table's current version, so its log is read.
    hides_table_versions: Sail;
    /// A session remembers a table's files until the table is refreshed.
    caches_table_listings: Spark;
}
