//! Differences in writing files and tables.

flags! {
    /// The JSON writer leaves out a map's entry whose value is NULL.
    drops_null_entries_from_json: Sail;
}
