//! Differences in how expressions and operators are planned and computed.

flags! {
    /// No code is generated for a step with a lambda, which makes it several times slower.
    lambdas_are_slow: Spark;
    /// A lambda that the optimiser has pushed into a scan fails there.
    fails_on_lambdas_in_scans: Sail;
    /// A join makes a filter for a scan from the bounds of its key, and fails to find those of a
    /// nested list or struct. A part of a key that differs from another only in casts is refused.
    fails_on_complex_join_keys: Sail;
    /// For a filter or a sort above them, projections are put into one another, so that a column
    /// which each uses twice doubles with each.
    inlines_stacked_projections: Sail;
    /// A constant list is copied for each row that looks into it.
    copies_constant_lists: Sail;
    /// `split_part` makes only the part that is asked for, and is quicker than two searches.
    splits_off_parts_quickly: Sail;
    /// Every column of a file may hold NULL, whatever the file declares.
    takes_columns_for_nullable: Spark;
    /// Trimming searches its set for each character, so a short set is quicker.
    trims_by_searching: Spark;
    /// Each window function is a pass of its own, so one sum of decimals beats three of integers.
    runs_windows_one_by_one: Sail;
    /// `collect_list` keeps NULLs when it runs as a window function.
    collects_nulls_in_windows: Sail;
    /// `try_multiply` takes no decimals.
    lacks_decimal_try_multiply: Sail;
    /// A sum of wide decimals wraps around on overflow, and so needs an estimate beside it.
    decimal_sum_wraps: Sail;
    /// A sum beside a distinct count is summed twice, which changes a decimal's type.
    sums_twice_beside_distinct: Sail;
    /// A sum of more than 18 digits is kept as bytes, and out of the quick hash table.
    wide_decimal_sums_are_slow: Spark;
    /// A frame moves by taking out the rows that leave it. That rounds a sum of floats, never gets
    /// rid of an infinity, and is impossible for `min_by`.
    subtracts_from_frames: Sail;
    /// A join without keys may give a batch without rows, on which some functions fail, such as the
    /// engine's own check of a divisor.
    loop_gives_empty_batches: Sail;
    /// An inner join on `<=>` is merged with a join right above it, and then no longer matches NULL
    /// with NULL. A generator between the two stops that.
    merges_joins_without_nulls: Sail;
    /// A filter that has become a constant is pushed under an aggregate without keys, which then
    /// gives its row for no rows. A limit above the aggregate stops that.
    total_needs_limit: Sail;
    /// Where a file's statistics answer an aggregate without keys, that answer takes the place of
    /// one above it that has a `min_by`. A join between the two stops that.
    mixes_up_totals: Sail;
    /// Projections above a limit are moved beneath it. Two of them there turn a top-k into a whole
    /// sort, and are computed on rows of each partition that the limit then drops.
    projects_under_limits: Spark;
    /// What occurs twice in a condition is computed ahead of any `AND` that would skip it.
    hoists_common_subexpressions: Spark;
    /// `(a OR f) AND (b OR f)` becomes `(a AND b) OR f`, which no scan can use if it cannot use
    /// `b`.
    factors_out_common_disjuncts: Spark;
    /// The sides of a union must agree in what may be NULL inside a nested value.
    unites_only_equal_nullability: Sail;
    /// A union's later side gets the first one's names only if it is a projection. Otherwise the
    /// query fails when a filter on a constant leaves just that side.
    loses_names_in_unions: Sail;
    /// Whether a choice or a test can be NULL is worked out twice, and an aggregate above a union
    /// fails if the two answers differ.
    misjudges_nullability: Sail;
    /// `min_by` and `max_by` fail to merge their partial results if a list is inside the key.
    cannot_compare_nested_lists: Sail;
    /// `xxhash64` fails on a batch in which each of its operands has one value for all the rows, as
    /// a partition column has.
    cannot_hash_uniform_batches: Sail;
    /// Regular expressions are those of `java.util.regex`, and not the regex crate's.
    matches_patterns_as_java: Spark;
    /// Letter case follows the JVM's locale, with another rule for sigma.
    maps_case_as_java: Spark before (4, 0);
    /// Letters that are newer than the engine's Unicode keep their case.
    maps_case_by_old_unicode: Spark before (4, 2);
}
