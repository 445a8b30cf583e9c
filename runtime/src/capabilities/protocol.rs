//! Differences in the Spark Connect protocol.

flags! {
    /// A result resumes from the oldest response that the server still has, with no sign of any
    /// that are missing.
    resumes_with_silent_gaps: Sail;
    /// Partition filters are named only in the logical plans of an extended `explain`.
    explains_partitions_only_when_extended: Sail;
    /// Some session settings change what a query or a write gives.
    has_harmful_settings: Spark;
    /// A cast has no mode, and SQL's parameters are only literals.
    has_first_protocol: Spark before (4, 0);
    /// No call fetches an error's details, so it has no causes, and is cut to 2,048 characters.
    shortens_errors: Spark before (4, 0);
    /// A lambda over another's result takes rounds of the analyser, which gives up after 100.
    runs_out_of_analysis_rounds: Spark before (4, 0);
    /// A checkpoint can stay on the executors, and be removed again. Otherwise it needs a folder,
    /// and a request to remove it does nothing.
    checkpoints_on_executors: Spark;
    /// There is no command for a checkpoint.
    lacks_checkpoints: Spark before (4, 0);
    /// A session lasts until it expires.
    cannot_release_sessions: Spark before (4, 0);
    /// A temporary view's plan, with any rows in it, stays in memory until its session ends.
    keeps_dropped_views: Sail;
}
