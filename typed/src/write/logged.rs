//! Delta, Iceberg and Hudi, whose logs commit a write in one step.

mod merge;
mod pending;

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::write_operation::SaveMode as EngineMode;
use colure_runtime::proto::write_operation_v2::Mode;
use colure_runtime::proto::{self, Relation};
use colure_runtime::schema::{columns_from_proto, find};
use colure_runtime::types::{SqlField, SqlType};

use pending::Pending;

use super::columns::Output;
use super::folder::{self, Survey, check_shared, fresh_id};
use super::matching::{self, Match};
use super::request::Request;
use super::route::{Route, Target};
use super::table::{CatalogTable, check_key_types, check_keys};
use super::{Job, SaveMode, conflict, exists, refusal, unsettled, untouched};
use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::marks::store::is_final;
use crate::storage::marks::{self, Description, Store, UNBORN};
use crate::storage::{Location, limit, project, scan};
use crate::{Error, ErrorKind, Result, Session};

impl Job {
    pub(super) async fn write_logged_path(&self, format: &str, target: &Location) -> Result<usize> {
        let (keys, mode) = (self.keys()?, self.intent.mode);
        let route = self.route(Target::Logged { is_named: false })?;
        let request = self.request(format, &keys)?;
        let (store, path) =
            (Store::new(&self.session, target, &self.options), request.path(target)?);
        let source = scan(
            format,
            vec![target.for_writing(self.session.capabilities())?],
            &store.options,
            &[],
        );
        let stored = match self.session.analyze_schema(source.clone()).await {
            Ok(schema) => Some(columns_from_proto(&schema)),
            Err(error) => check_vacant(&store, target, format, error).await.map(|()| None)?,
        };
        let (request, columns, keys) = match &stored {
            Some(_) if mode == SaveMode::ErrorIfExists => return Err(exists(target)),
            Some(stored) => {
                let (request, columns) = self.evolve(request, target, stored)?;
                let stored_keys = self.keys_at(&store, target, format).await?;
                let is_replaced = request.options.get("overwriteSchema").is_some();
                (request, columns, if is_replaced || !keys.is_empty() { keys } else { stored_keys })
            }
            None => {
                check_spelling(&self.session, target)?;
                (request, self.stored_columns(), keys)
            }
        };
        if mode == SaveMode::OverwritePartitions && keys.is_empty() && format != "iceberg" {
            return Err(refusal(format!(
                "`{target}` has no partitions: use `SaveMode::Overwrite` to replace it all"
            )));
        }
        let scope = if mode == SaveMode::OverwritePartitions { "dynamic" } else { "static" };
        let request = match format {
            "iceberg" => request.with("overwrite-mode", scope),
            _ if self.session.capabilities().lacks_partition_overwrite() => request,
            _ => request.with("partitionOverwriteMode", scope),
        };
        let request = if request.options.get("overwriteSchema").is_some() {
            request.partitioned(&keys)
        } else {
            request
        };
        self.plan.prepare().await?;
        let output = self.output_to_stage(&columns, self.guarded_keys(format, &keys), true)?;
        check_shared(&store, target).await?;
        if stored.is_some()
            && request.options.get("mergeSchema").is_some()
            && self.session.capabilities().drops_new_columns_under_constraints()
        {
            add_columns_first(&request, target, source.clone(), &output).await?;
        }
        let (rows, pending) = Pending::of(route, &store, target, output).await?;
        if stored.is_none() {
            mark_unborn(&store, target, format, source).await?;
        }
        let committed = request.send(rows, self.engine_mode(), path).await.map_err(commit_error);
        let is_clean = match &committed {
            Ok(()) => true,
            Err(error) => {
                !error.is_outcome_unknown()
                    && store.files(target).await.is_ok_and(|it| it.is_empty())
            }
        };
        if stored.is_none() && is_clean {
            store.remove(&target.join(UNBORN)).await.ok();
            target.join(UNBORN).on_disk().into_iter().for_each(marks::disk::prune);
        }
        pending.finish(committed).await
    }

    pub(super) async fn write_logged_table(
        &self,
        table: &CatalogTable,
        format: &str,
    ) -> Result<usize> {
        let route = self.route(Target::Logged { is_named: true })?;
        let (request, columns) =
            self.evolve(self.request(format, &[])?, table.shown(), &table.columns)?;
        if request.options.get("overwriteSchema").is_some() && columns != table.columns {
            matching::check(table.shown(), &columns, &table.columns, Match::Table)?;
        }
        let keys = self.guarded_keys(format, &table.keys);
        check_key_types(&columns, keys)?;
        self.plan.prepare().await?;
        let output = self.output_to_stage(&columns, keys, true)?;
        let key_columns: Vec<_> =
            table.keys.iter().filter_map(|key| find(&output.columns, key)).cloned().collect();
        let (rows, pending) = match table.description.folder() {
            Some(folder) => {
                let store = Store::new(&self.session, &folder, &self.options);
                check_shared(&store, &folder).await?;
                Pending::of(route, &store, &folder, output).await?
            }
            None if route == Route::Commit => (output.rows, Pending::Unstaged(output.checks)),
            None => {
                return Err(refusal(format!(
                    "`{}` has no folder in which to stage its rows",
                    table.shown()
                )));
            }
        };
        let lacks_mode = self.session.capabilities().lacks_partition_overwrite();
        let (mode, condition) = match self.intent.mode {
            SaveMode::ErrorIfExists | SaveMode::Append => (Mode::Append, None),
            SaveMode::Overwrite => (Mode::Overwrite, Some(Lowerer::standalone(&true.into())?)),
            SaveMode::OverwritePartitions if !lacks_mode => (Mode::OverwritePartitions, None),
            SaveMode::OverwritePartitions if pending.is_known_to_be_empty() => {
                return pending.finish(Ok(())).await;
            }
            SaveMode::OverwritePartitions => {
                (Mode::Overwrite, Some(self.in_partitions_of(&rows, &key_columns).await?))
            }
        };
        // For a full overwrite, force the static mode. Delta would otherwise follow a session
        // setting that limits it to the partitions with new rows.
        let is_whole = self.intent.mode == SaveMode::Overwrite && !lacks_mode;
        let write = proto::WriteOperationV2 {
            input: Some(rows),
            table_name: table.name.clone(),
            options: request
                .options
                .with_all(is_whole.then_some(("partitionOverwriteMode", "static")))
                .to_proto(),
            mode: mode.into(),
            overwrite_condition: condition,
            ..Default::default()
        };
        let command = proto::Command { command_type: Some(CommandType::WriteOperationV2(write)) };
        pending.finish(self.session.command(command).await.map_err(commit_error)).await
    }

    /// The columns that the table will have after the write, and the request with the options that
    /// allow that change of schema.
    pub(super) fn evolve(
        &self,
        request: Request,
        target: impl std::fmt::Display,
        stored: &[SqlField],
    ) -> Result<(Request, Vec<SqlField>)> {
        let own = self.stored_columns();
        let asks =
            |option| request.options.get(option).is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let is_delta = request.format == "delta";
        if is_delta && self.intent.mode == SaveMode::Overwrite {
            let lost = matching::lacking_anywhere(&own, stored);
            if asks("overwriteSchema") || self.drops_columns && !lost.is_empty() {
                return Ok((request.with("overwriteSchema", "true"), own));
            }
            if !lost.is_empty() {
                return Err(matching::would_drop(target, &lost));
            }
        }
        let fields = self.ty.columns();
        let added = fields.iter().zip(&own).filter(|(field, column)| {
            let is_allowed = asks("mergeSchema") || self.adds_columns && field.ty.is_nullable();
            is_delta && is_allowed && find(stored, &column.name).is_none()
        });
        let columns: Vec<_> =
            stored.iter().chain(added.map(|(_, column)| column)).cloned().collect();
        matching::check(target, &own, &columns, Match::Table)?;
        let request = Request { options: request.options.without("overwriteSchema"), ..request };
        Ok((
            if columns.len() > stored.len() {
                request.with("mergeSchema", "true")
            } else {
                request
            },
            columns,
        ))
    }

    /// The partition columns of the table at a path.
    pub(super) async fn keys_at(
        &self,
        store: &Store,
        target: &Location,
        format: &str,
    ) -> Result<Vec<String>> {
        let engine = self.session.capabilities();
        let keys = match format == "delta"
            && engine.names_tables_by_path()
            && (target.on_disk().is_some() || target.to_string().contains("://"))
            && store.options.to_proto().is_empty()
        {
            true => Description::of(
                &self.session,
                &format!("delta.{}", lower::quoted(&target.for_writing(engine)?)),
            )
            .await?
            .keys(),
            false => {
                match store.files(target).await?.iter().find(|file| file.ends_with(".parquet")) {
                    Some(file) => {
                        folder::partitions(file).map(|(name, _)| name.to_owned()).collect()
                    }
                    None => return self.keys(),
                }
            }
        };
        if format == "delta" && !self.drops_columns && self.options.get("overwriteSchema").is_none()
        {
            check_keys(&target.to_string(), &self.keys()?, &keys)?;
        }
        Ok(keys)
    }

    /// The partition columns whose values must be checked, because some would read back changed.
    fn guarded_keys<'a>(&self, format: &str, keys: &'a [String]) -> &'a [String] {
        if format == "iceberg" && self.session.capabilities().iceberg_holds_any_partition() {
            &[]
        } else {
            keys
        }
    }

    /// A condition that selects the partitions in which `rows` has at least one row.
    async fn in_partitions_of(
        &self,
        rows: &Relation,
        keys: &[SqlField],
    ) -> Result<proto::Expression> {
        let column = |key: &SqlField| Expr::column(&key.name, key.ty.clone());
        let texts = keys.iter().map(|key| column(key).cast(SqlType::String));
        let texts = Lowerer::standalone(&Expr::array(texts, SqlType::String))?;
        let input = Some(project(rows.clone(), vec![lower::alias(texts, "value")]).into());
        let distinct =
            proto::Deduplicate { input, all_columns_as_keys: Some(true), ..Default::default() };
        let partitions: Vec<Vec<Option<String>>> =
            collect(&self.session, relation(RelType::Deduplicate(distinct.into()))).await?;
        let has = |(key, text): (&SqlField, &Option<String>)| match text {
            Some(text) => column(key)
                .is_not_null()
                .and(column(key).equals(Expr::from(text.as_str()).cast(key.ty.clone()))),
            None => column(key).is_null(),
        };
        Ok(Lowerer::standalone(&Expr::any(
            partitions.iter().map(|values| Expr::all(keys.iter().zip(values).map(has))),
        ))?)
    }
}

/// Fails if the engine would put the table's files somewhere else than in `folder`.
fn check_spelling(session: &Session, folder: &Location) -> Result<()> {
    let is_escaped = |c: &char| !c.is_ascii_graphic() || "\"#%*<>?[\\]^`{|}~".contains(*c);
    match folder.segments().concat().chars().find(is_escaped) {
        Some(escaped) if session.capabilities().misplaces_escaped_tables() => {
            Err(refusal(format!(
                "Sail would put the files of a table at `{folder}` in other folders, because of its {escaped:?}: \
             choose a path without it"
            )))
        }
        _ => Ok(()),
    }
}

/// Marks the folder as a table that is being created. `source` reads that table, and is used to
/// detect that another writer has created it first.
async fn mark_unborn(
    store: &Store,
    target: &Location,
    format: &str,
    source: Relation,
) -> Result<()> {
    let mark = target.join(UNBORN).join(&fresh_id());
    match store.put(&mark, format!("A `{format}` table is being created.")).await {
        // A writer that has created the table removes every mark, even one that is being written.
        Err(error) if is_final(&error) && store.session.analyze_schema(source).await.is_ok() => {
            Err(conflict(target))
        }
        marked => marked.map_err(untouched),
    }
}

/// Adds the new columns by an append of no rows, since Sail can silently drop their values in a
/// real write. Fails unless the table, which `source` reads, then has all the output's columns.
async fn add_columns_first(
    request: &Request,
    target: &Location,
    source: Relation,
    output: &Output,
) -> Result<()> {
    let sent =
        request.send(limit(output.rows.clone(), 0), EngineMode::Append, request.path(target)?);
    sent.await.map_err(|error| untouched(commit_error(error)))?;
    let stored = columns_from_proto(&request.session.analyze_schema(source).await?);
    match matching::lacking(&stored, &output.columns).first() {
        None => Ok(()),
        Some(name) => Err(refusal(format!(
            "this engine cannot add `{name}` to `{target}`, which has constraints or `NOT NULL` \
             columns: write to it as a table, or from Spark"
        ))),
    }
}

/// Fails unless a new table may be created in `target`. `unreadable` is the error from trying to
/// read it as an existing table.
async fn check_vacant(
    store: &Store,
    target: &Location,
    format: &str,
    unreadable: Error,
) -> Result<()> {
    if !is_final(&unreadable) {
        return Err(unreadable);
    }
    let found = Survey::of(store, target).await?;
    let what = match (&found.log, found.files.first()) {
        (Some((UNBORN, _)), _) | (None, None) => return Ok(()),
        // The table has a log but no commit: its creation is under way, or has failed.
        (Some((log, _)), _) if *log == format && found.is_unborn => return Ok(()),
        (Some((log, root)), _) if *log == format && root.segments() == target.segments() => {
            return Err(unreadable);
        }
        (Some((log, root)), _) => format!("`{root}` is {}", marks::described_as(log)),
        (None, Some(file)) => format!(
            "`{target}` is a folder of plain `{}` files, such as `{file}`",
            folder::format_of(file).unwrap_or("data")
        ),
    };
    Err(refusal(format!(
        "{what}, whose rows a new `{format}` table there would hide: write to another path"
    )))
}

/// Classifies a commit's error as a refusal, a conflict or an unknown outcome, where it is one.
pub(super) fn commit_error(error: Error) -> Error {
    const CONFLICTS: [&str; 9] = [
        "DELTA_CONCURRENT",
        "DELTA_PROTOCOL_CHANGED",
        "DELTA_METADATA_CHANGED",
        "CommitFailedException",
        "Found conflicting",
        "Transaction failed",
        "Failed to commit transaction",
        "commit conflict",
        "concurrent",
    ];
    let text = error.to_string();
    match error.kind() {
        ErrorKind::Analysis if text.contains("already exists") => refusal(text),
        _ if error.error_class() == Some("DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION") => {
            let advice = "Another writer may be creating it. If none is, move those files away";
            Error::new(ErrorKind::Conflict, format!("{text} {advice}"))
        }
        ErrorKind::Analysis | ErrorKind::Execution
            if CONFLICTS.iter().any(|sign| text.contains(sign))
                && !text.contains("java.util.concurrent") =>
        {
            Error::new(ErrorKind::Conflict, text)
                .with_class(error.error_class().map(String::from))
                .with_retryable(true)
        }
        // The store may have accepted the commit even though the engine reports a failure.
        ErrorKind::Execution if !error.error_class().is_some_and(|it| it.starts_with("DELTA_")) => {
            unsettled(error)
        }
        _ => error,
    }
}
