//! Chooses how a write reaches its target. This is a pure function, with no I/O.

use colure_runtime::Capabilities;

use super::SaveMode;

/// What the caller asks for.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Intent {
    pub mode: SaveMode,
    pub is_counted: bool,
    pub is_unguarded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// Plain files on a local engine's disk.
    OwnDisk,
    /// Plain files anywhere else. A vendor may have replaced Spark's way of committing them.
    Files {
        has_standard_commit: bool,
    },
    /// A table of Delta, Iceberg or Hudi, which the engine knows by a name or only by its path.
    Logged {
        is_named: bool,
    },
    Database {
        is_postgres: bool,
        exists: bool,
    },
    /// A table of plain files that only the engine's own insert can write.
    UnsafeTable,
    /// Anything that a connector writes in a way of its own.
    Connector,
    /// The sink that drops its rows.
    Nowhere,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Route {
    /// The files are staged inside the target and renamed. Then the old ones are deleted.
    Move,
    /// The rows are staged beside the target, and the engine copies them.
    Copy,
    /// The target's log commits the query's rows.
    Commit,
    /// As `Commit`, but the rows are first staged inside the table, to count them or find their
    /// partitions.
    StageAndCommit,
    /// One task inserts all the rows in one transaction.
    Transaction,
    /// The rows go to a table in the same database, and one transaction moves them.
    Swap,
    /// The engine's own write, with no guarantee.
    Connector,
}

/// The route, or the reason that there is no safe one.
pub(super) fn choose(
    target: Target,
    intent: Intent,
    engine: Capabilities,
) -> Result<Route, &'static str> {
    use SaveMode::*;

    let Intent { mode, is_counted, is_unguarded } = intent;
    let lacks_mode = mode == OverwritePartitions && engine.lacks_partition_overwrite();
    Ok(match target {
        Target::OwnDisk => Route::Move,
        Target::Files { has_standard_commit: true } if engine.has_hadoop_committers() => {
            Route::Move
        }
        Target::Files { .. } => Route::Copy,
        Target::Logged { is_named: false } if lacks_mode => {
            return Err("this engine would delete every partition of the path when asked to \
                        overwrite some: write to it as a table");
        }
        Target::Logged { .. } if is_counted || lacks_mode => Route::StageAndCommit,
        Target::Logged { .. } => Route::Commit,
        _ if mode == OverwritePartitions => {
            return Err("this target has no safe way to replace only some partitions");
        }
        Target::Database { is_postgres: true, exists } if !is_unguarded => {
            if exists && mode == Append && !is_counted { Route::Transaction } else { Route::Swap }
        }
        _ if is_counted => {
            return Err(
                "this target does not say how many rows it stores: leave out `counted`, and call `count`",
            );
        }
        _ if is_unguarded => Route::Connector,
        Target::Database { exists: true, .. } if mode == Overwrite => {
            return Err("only on PostgreSQL can a table's rows be replaced in one transaction. \
                        Append to a new table, or accept with `.unguarded()` that a failure loses the old rows");
        }
        Target::Database { .. } => Route::Transaction,
        Target::UnsafeTable => {
            return Err(
                "this engine cannot write such a table whole or not at all. Write the files \
                        to a path, use Parquet or Delta, or accept a partial write with `.unguarded()`",
            );
        }
        Target::Connector if mode == Overwrite => {
            return Err("a connector may delete the old rows before the query has succeeded. \
                        If this one does not, or they may be lost, say so with `.unguarded()`");
        }
        Target::Connector | Target::Nowhere => Route::Connector,
    })
}

#[cfg(test)]
mod tests {
    use colure_runtime::Engine;

    use super::Route::*;
    use super::*;

    const SPARK: Capabilities = Capabilities::new(Engine::Spark, (4, 2));
    const SAIL: Capabilities = Capabilities::new(Engine::Sail, (0, 7));
    const MODES: [SaveMode; 4] = [
        SaveMode::ErrorIfExists,
        SaveMode::Append,
        SaveMode::Overwrite,
        SaveMode::OverwritePartitions,
    ];

    #[test]
    fn each_target_has_its_route_in_each_mode() {
        let files = |has_standard_commit| Target::Files { has_standard_commit };
        let logged = |is_named| Target::Logged { is_named };
        let database = |is_postgres, exists| Target::Database { is_postgres, exists };
        let plain = Intent::default();
        let counted = Intent { is_counted: true, ..plain };
        let unguarded = Intent { is_unguarded: true, ..plain };
        let all = |route| [Some(route); 4];
        let but_partitions = |route| [Some(route), Some(route), Some(route), None];
        let adding = |route| [Some(route), Some(route), None, None];
        let table = [
            (Target::OwnDisk, SAIL, unguarded, all(Move)),
            (files(true), SPARK, counted, all(Move)),
            (files(false), SPARK, plain, all(Copy)),
            (files(true), SAIL, plain, all(Copy)),
            (logged(false), SPARK, plain, all(Commit)),
            (logged(true), SPARK, counted, all(StageAndCommit)),
            (logged(false), SAIL, plain, but_partitions(Commit)),
            (logged(true), SAIL, plain, [Commit, Commit, Commit, StageAndCommit].map(Some)),
            (database(true, true), SPARK, plain, [Some(Swap), Some(Transaction), Some(Swap), None]),
            (database(true, true), SPARK, counted, but_partitions(Swap)),
            (database(true, false), SPARK, plain, but_partitions(Swap)),
            (database(false, true), SPARK, plain, adding(Transaction)),
            (database(false, false), SPARK, plain, but_partitions(Transaction)),
            (database(false, true), SPARK, unguarded, but_partitions(Connector)),
            (Target::UnsafeTable, SAIL, plain, [None; 4]),
            (Target::UnsafeTable, SAIL, unguarded, but_partitions(Connector)),
            (Target::Connector, SPARK, plain, adding(Connector)),
            (Target::Connector, SPARK, counted, [None; 4]),
            (Target::Nowhere, SPARK, plain, but_partitions(Connector)),
        ];
        for (target, engine, intent, routes) in table {
            let chosen = MODES.map(|mode| choose(target, Intent { mode, ..intent }, engine).ok());
            assert_eq!(chosen, routes, "{target:?} on {engine:?} with {intent:?}");
        }
    }
}
