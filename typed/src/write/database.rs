//! A database's table, through Spark's JDBC connector.
//!
//! The connector commits each task's rows separately, and overwrites by dropping the table. To make
//! a write atomic, the rows go either through a single task, or into a staging table from which one
//! transaction moves them to the target.

use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::write_operation::SaveMode as EngineMode;
use colure_runtime::proto::{self, Relation};
use colure_runtime::schema::{columns_from_proto, find};
use colure_runtime::types::{SqlField, SqlType};

use super::columns::Output;
use super::folder::fresh_id;
use super::matching::{self, Match};
use super::request::{Request, count};
use super::route::{Route, Target};
use super::{Job, SaveMode, conflict, exists, left_to_connector, refusal, unsettled, untouched};
use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::marks::store::is_final;
use crate::storage::{Options, scan};
use crate::{ErrorKind, Result, Row};

impl Job {
    pub(super) async fn write_database(&self) -> Result<usize> {
        let (request, mode) = (self.request("jdbc", &self.keys()?)?, self.intent.mode);
        let (Some(url), Some(name)) = (self.options.get("url"), self.options.get("dbtable")) else {
            return Err(refusal("a `jdbc` sink needs the options `url` and `dbtable`"));
        };
        let (database, is_postgres) =
            (Database(request.clone()), url.starts_with("jdbc:postgresql:"));
        let stored = database.columns(name, is_postgres).await?;
        let route = self.route(Target::Database { is_postgres, exists: stored.is_some() })?;
        let columns = match &stored {
            Some(_) if mode == SaveMode::ErrorIfExists => return Err(exists(name)),
            Some(_) if route == Route::Connector && mode == SaveMode::Overwrite => {
                self.stored_columns()
            }
            Some(stored) => self.columns_in_database(name, stored)?,
            None => self.stored_columns(),
        };
        let output = self.output_into(&columns, &[], true).await?;
        let is_staged =
            route == Route::Transaction && is_postgres && output.checks.are_provisional();
        if route == Route::Swap || is_staged {
            return database.swap(name, output, mode, stored.is_some()).await;
        }
        match route {
            Route::Transaction => {
                let input = Some(output.rows.into());
                let one_task = proto::Repartition { input, num_partitions: 1, shuffle: Some(true) };
                let mode =
                    if stored.is_some() { EngineMode::Append } else { EngineMode::ErrorIfExists };
                let sent =
                    request.send(relation(RelType::Repartition(one_task.into())), mode, None).await;
                // An error in the query itself comes before the inserting task starts its
                // transaction, so an existing table is known to be unchanged.
                sent.map_err(|error| match error.kind() {
                    ErrorKind::Panic | ErrorKind::Value | ErrorKind::UnexpectedNull
                        if stored.is_some() =>
                    {
                        error
                    }
                    _ => left_to_connector(error),
                })
            }
            _ => {
                request.send(output.rows, self.engine_mode(), None).await.map_err(left_to_connector)
            }
        }?;
        self.confirm_sent(&output.checks).await
    }

    /// The columns to send, under the table's names. Numbers get the table's types, so that Colure
    /// checks them and the database cannot round them. The database converts other values itself,
    /// and fills the remaining columns with their defaults.
    fn columns_in_database(&self, name: &str, stored: &[SqlField]) -> Result<Vec<SqlField>> {
        let own = self.stored_columns();
        let lost = matching::lacking(&own, stored);
        if self.intent.mode == SaveMode::Overwrite && !lost.is_empty() && !self.drops_columns {
            return Err(matching::would_drop(name, &lost));
        }
        let is_number =
            |ty: &SqlType| ty.digits().is_some() || matches!(ty, SqlType::Float | SqlType::Double);
        let columns = own.iter().filter_map(|column| {
            let theirs = find(stored, &column.name)?;
            let ty = if is_number(&column.ty) && is_number(&theirs.ty) {
                &theirs.ty
            } else {
                &column.ty
            };
            Some(SqlField::new(&theirs.name, ty.clone()))
        });
        let columns: Vec<_> = columns.collect();
        matching::check(name, &own, &columns, Match::Table).map(|()| columns)
    }
}

#[derive(Clone)]
struct Database(Request);

impl Database {
    fn options(&self) -> Options {
        self.0.options.without("dbtable").without("numPartitions")
    }

    fn table(&self, name: &str) -> Relation {
        scan("jdbc", Vec::new(), &self.options().with("dbtable", name), &[])
    }

    /// The table's columns, if it exists.
    async fn columns(&self, name: &str, is_postgres: bool) -> Result<Option<Vec<SqlField>>> {
        if is_postgres && !self.has(name).await? {
            return Ok(None);
        }
        match self.0.session.analyze_schema(self.table(name)).await {
            // Assume that the table is missing. If the error had another cause, creating the table
            // will fail.
            Err(error) if is_final(&error) && !is_postgres => Ok(None),
            schema => Ok(Some(columns_from_proto(&schema?))),
        }
    }

    async fn has(&self, name: &str) -> Result<bool> {
        schema_of(name)?;
        let question = format!("SELECT to_regclass('{name}') IS NOT NULL AS value");
        Ok(self.ask::<bool>(self.options().with("query", question)).await? == [true])
    }

    async fn ask<R: Row>(&self, options: Options) -> Result<Vec<R>> {
        collect(&self.0.session, scan("jdbc", Vec::new(), &options, &[])).await
    }

    /// Runs statements in one transaction. The connector has no call for that, so they are sent as
    /// the `sessionInitStatement` of a trivial query.
    async fn execute(&self, statements: &str) -> Result<()> {
        let options =
            self.options().with("sessionInitStatement", format!("BEGIN; {statements}; COMMIT"));
        self.ask::<i32>(options.with("query", "SELECT 1 AS value")).await.map(drop)
    }

    async fn swap(
        &self,
        name: &str,
        output: Output,
        mode: SaveMode,
        is_there: bool,
    ) -> Result<usize> {
        let (schema, unqualified) = schema_of(name)?;
        let mut staging = StagingTable {
            database: self.clone(),
            name: format!("{schema}colure_staging_{}", fresh_id()),
        };
        let staged = staging.name.clone();
        let columns =
            output.columns.iter().map(|column| format!("\"{}\"", column.name.replace('"', "\"\"")));
        let columns = Vec::from_iter(columns).join(", ");
        let fill = async {
            if is_there {
                self.execute(&format!(
                    "CREATE UNLOGGED TABLE {staged} AS SELECT {columns} FROM {name} WITH NO DATA"
                ))
                .await?;
            }
            let request = self.0.with("dbtable", &staged);
            let sent = request.send_observed(output.rows, EngineMode::Append, None).await;
            let observed = output.checks.confirmed(sent).await?;
            let rows = count(
                &self.0.session,
                self.table(&format!("(SELECT 1 AS one FROM {staged}) AS staged")),
            )
            .await?;
            match observed.filter(|observed| *observed != rows) {
                Some(observed) => Err(refusal(format!(
                    "the query gave {observed} rows, and the database took {rows}"
                ))),
                None => Ok(rows),
            }
        };
        let rows = match fill.await {
            Ok(rows) => rows,
            Err(error) => {
                if is_final(&error) {
                    staging.removal().await.ok();
                }
                return Err(untouched(error));
            }
        };
        // `TRUNCATE` is used because `DELETE` could cascade to the rows of other tables.
        let empty =
            if mode == SaveMode::Overwrite { format!("TRUNCATE {name};") } else { String::new() };
        let swap = match is_there {
            true => format!(
                "{empty} INSERT INTO {name} ({columns}) SELECT {columns} FROM {staged}; DROP TABLE {staged}"
            ),
            false => format!("ALTER TABLE {staged} RENAME TO {unqualified}"),
        };
        let Err(error) = self.execute(&swap).await else {
            staging.name.clear();
            return Ok(rows);
        };
        // A commit would have dropped or renamed the staging table. So if that table can still be
        // dropped here, the transaction has not committed, and no longer can.
        match is_final(&error) && staging.removal().await.is_ok() {
            true if !is_there && self.has(name).await? => Err(conflict(name)),
            true => Err(error),
            false => Err(unsettled(error)),
        }
    }
}

/// A guard that drops the staging table from the database when it goes out of scope.
struct StagingTable {
    database: Database,
    name: String,
}

impl StagingTable {
    fn removal(&mut self) -> impl Future<Output = Result<()>> + use<> {
        let (database, name) = (self.database.clone(), std::mem::take(&mut self.name));
        async move { database.execute(&format!("DROP TABLE {name}")).await }
    }
}

impl Drop for StagingTable {
    fn drop(&mut self) {
        if !self.name.is_empty() {
            self.database.0.session.connection().runtime().spawn(self.removal());
        }
    }
}

/// Splits a table's name into its schema, with the dot, and the rest. The name is pasted into SQL,
/// so anything but a plain or quoted name is refused.
fn schema_of(name: &str) -> Result<(&str, &str)> {
    let (mut is_quoted, mut start) = (false, 0);
    let mut is_name = !name.is_empty();
    for (at, character) in name.char_indices() {
        match character {
            '"' => is_quoted = !is_quoted,
            '.' if !is_quoted => start = at + 1,
            '\'' | '\\' => is_name = false,
            other => is_name &= is_quoted || other.is_alphanumeric() || other == '_',
        }
    }
    match is_name && !is_quoted {
        true => Ok(name.split_at(start)),
        false => Err(refusal(format!(
            "the option `dbtable` must name a table, as `shop.sales` does, and is `{name}`"
        ))),
    }
}
