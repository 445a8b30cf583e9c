//! Sending a change to the rows of a Delta or Iceberg table.

use colure_runtime::expr::Expr;
use colure_runtime::lower;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::schema::{columns_from_proto, find};
use colure_runtime::types::{Field, SqlField, Type};

use super::{Pending, check_spelling, commit_error};
use crate::dataset::collect;
use crate::plan::{Merging, Statement, Target};
use crate::storage::marks::Store;
use crate::storage::{Location, Options, again_if_changed, named_table, scan};
use crate::warehouse::{Format, Place};
use crate::write::columns::{Output, converted, guarded};
use crate::write::folder::check_shared;
use crate::write::matching::{self, Match};
use crate::write::refusal;
use crate::write::route::Route;
use crate::write::table::CatalogTable;
use crate::{Result, Row, Session, TypedDataset};

impl Place {
    /// The catalog's table of this name.
    pub(crate) async fn named(session: &Session, name: &str) -> Result<Self> {
        let table = CatalogTable::open(session, name).await?;
        let format = match table.description.format().as_deref() {
            Some("delta") => Format::Delta,
            Some("iceberg") => Format::Iceberg,
            other => {
                let what = other.map_or("a view".into(), |it| format!("a `{it}` table"));
                return Err(refusal(format!(
                    "`{}` is {what}, and only Delta and Iceberg tables can change rows in one commit: \
                     read it with `session.read().table(…)`, and write it with `.table_format(\"delta\")`",
                    table.shown()
                )));
            }
        };
        let keeps_any =
            format == Format::Iceberg && session.capabilities().iceberg_holds_any_partition();
        Ok(Self {
            format,
            shown: table.shown(),
            folder: table.description.folder(),
            path: None,
            guarded_keys: if keeps_any { Vec::new() } else { table.keys },
            name: table.name,
        })
    }

    /// The Delta table in a folder, whose rows are `rows`.
    pub(crate) async fn of_delta<T: Row>(rows: &TypedDataset<T>, folder: Location) -> Result<Self> {
        let session = rows.session();
        check_spelling(session, &folder)?;
        if folder.is_relative() {
            return Err(refusal(format!(
                "a server finds a Delta table by its absolute path, and `{folder}` is none"
            )));
        }
        let (path, store) = (
            folder.for_writing(session.capabilities())?,
            Store::new(session, &folder, &Options::default()),
        );
        Ok(Self {
            format: Format::Delta,
            name: format!("delta.{}", lower::quoted(&path)),
            shown: folder.to_string(),
            guarded_keys: rows.write().job.keys_at(&store, &folder, "delta").await?,
            folder: Some(folder),
            path: Some(path),
        })
    }

    fn relation(&self) -> Relation {
        match &self.path {
            Some(path) => scan("delta", vec![path.clone()], &Options::default(), &[]),
            None => named_table(&self.name, &Options::default()),
        }
    }

    /// Makes the change in one commit. The table's rows are of type `ty`.
    pub(crate) async fn change(&self, session: &Session, ty: Type, merging: Merging) -> Result<()> {
        let engine = session.capabilities();
        if engine.lacks_merge_command() {
            return Err(refusal(format!(
                "{engine} cannot change the rows of `{}`: that takes Spark 4.0",
                self.shown
            )));
        }
        again_if_changed(|| self.change_once(session, &ty, &merging)).await
    }

    async fn change_once(&self, session: &Session, ty: &Type, merging: &Merging) -> Result<()> {
        if let Some(source) = &merging.source {
            source.plan.prepare().await?;
        }
        let checks = merging.source.as_ref().map(|source| source.plan.checks()).unwrap_or_default();
        let (reader, rows) = (session.read(), self.relation());
        let (binding, schema) = tokio::try_join!(
            reader.binding(&rows, ty.clone()),
            session.analyze_schema(rows.clone())
        )?;
        let stored = columns_from_proto(&schema);

        let own = |field: &Field| SqlField::new(field.column, field.ty.stored());
        // An inserted row must supply every column. An updated row keeps the columns that its type
        // lacks.
        if merging.new.is_some() {
            let own = Vec::from_iter(ty.columns().iter().map(own));
            matching::check(&self.shown, &own, &stored, Match::Table)?;
        }
        let store = |field: &Field, value: &Expr| {
            let column = Vec::from_iter(find(&stored, field.column).cloned());
            matching::check(&self.shown, &[own(field)], &column, Match::Table)?;
            let name = column.first().map_or(field.column, |it| &it.name);
            Ok((
                name.to_owned(),
                guarded(&converted(value, field, &stored), name, &self.guarded_keys, true),
            ))
        };
        let Statement { merge: statement, source: (source, columns), check } = {
            let target = Target {
                ty,
                relation: &rows,
                row: binding.row(|column| &column.name),
                store: &store,
            };
            merging.translate(session.capabilities(), &target)?
        };
        let clauses = [
            &statement.match_actions,
            &statement.not_matched_actions,
            &statement.not_matched_by_source_actions,
        ];
        if clauses.iter().all(|clauses| clauses.is_empty()) {
            return Ok(());
        }
        if let Some(check) = check {
            collect::<usize>(session, check).await?;
        }
        let (source, pending) = match &self.folder {
            Some(folder) => {
                let store = Store::new(session, folder, &Options::default());
                check_shared(&store, folder).await?;
                let output = Output { rows: source, columns, checks };
                Pending::of(Route::Commit, &store, folder, output).await?
            }
            None => (source, Pending::Unstaged(checks)),
        };
        let statement = proto::MergeIntoTableCommand {
            target_table_name: self.name.clone(),
            source_table_plan: Some(source),
            ..statement
        };
        let command_type = Some(CommandType::MergeIntoTableCommand(statement));
        let committed = session.command(proto::Command { command_type }).await;
        pending.finish(committed.map_err(commit_error)).await.map(drop)
    }
}
