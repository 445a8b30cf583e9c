//! Tables in the catalog.

mod creation;
mod newborn;
mod partitions;
mod plain;

use colure_runtime::proto::catalog::CatType;
use colure_runtime::proto::write_operation::save_table::TableSaveMethod;
use colure_runtime::proto::{self};
use colure_runtime::schema::{columns_from_proto, find};
use colure_runtime::types::{SqlField, SqlType};

use super::matching::{self, Match};
use super::request::to_table;
use super::route::Target;
use super::{Job, LOGGED_FORMATS, SaveMode, exists, left_to_connector, refusal};
use crate::dataset::collect;
use crate::storage::marks::{self, Description, quoted_parts};
use crate::storage::{FILE_FORMATS, Options, catalog, named_table};
use crate::{Result, Session};

/// A table that exists.
#[derive(Clone)]
pub(super) struct CatalogTable {
    session: Session,
    /// The table's name for SQL, with each part in backticks.
    pub name: String,
    pub columns: Vec<SqlField>,
    /// The partition columns, outermost first.
    pub keys: Vec<String>,
    pub description: Description,
}

impl CatalogTable {
    async fn find(session: &Session, name: &str) -> Result<Option<Self>> {
        let question = proto::TableExists { table_name: name.to_owned(), db_name: None };
        match collect::<bool>(session, catalog(CatType::TableExists(question))).await? == [true] {
            true => Self::open(session, name).await.map(Some),
            false => Ok(None),
        }
    }

    pub async fn open(session: &Session, name: &str) -> Result<Self> {
        let name = quoted_parts(name).join(".");
        let schema = session.analyze_schema(named_table(&name, &Options::default()));
        let (schema, description) = tokio::try_join!(schema, Description::of(session, &name))?;
        let (columns, listed) = (columns_from_proto(&schema), description.keys());
        // Take the order from the columns, which matches the folders. Sail's description has
        // another.
        let keys = columns.iter().map(|column| column.name.to_string());
        let keys =
            keys.filter(|name| listed.iter().any(|key| key.eq_ignore_ascii_case(name))).collect();
        Ok(Self { session: session.clone(), name, columns, keys, description })
    }

    pub fn shown(&self) -> String {
        self.name.replace('`', "")
    }

    /// Runs a statement. The caller must have quoted all of the user's text in it.
    async fn execute(&self, statement: String) -> Result<()> {
        self.session.execute(statement).await
    }
}

impl Job {
    pub(super) async fn write_table(&self, name: &str) -> Result<usize> {
        let keys = self.keys()?;
        self.request("", &[])?;
        let Some(table) = CatalogTable::find(&self.session, name).await? else {
            return self.create_table(name, &keys).await;
        };
        self.write_existing(table, &keys).await
    }

    async fn write_existing(&self, table: CatalogTable, keys: &[String]) -> Result<usize> {
        if table.description.creator().is_some() {
            return self.adopt_table(table, keys).await;
        }
        if self.intent.mode == SaveMode::ErrorIfExists {
            return Err(exists(table.shown()));
        }
        self.write_to(table, keys).await
    }

    async fn write_to(&self, table: CatalogTable, keys: &[String]) -> Result<usize> {
        let name = table.shown();
        let is_computed = !table.description.transforms().is_empty();
        if !is_computed {
            check_keys(&name, keys, &table.keys)?;
        }
        if self.intent.mode == SaveMode::OverwritePartitions
            && table.keys.is_empty()
            && !is_computed
        {
            return Err(refusal(format!(
                "`{name}` has no partitions: use `SaveMode::Overwrite` to replace it all"
            )));
        }
        let format = table.description.format().unwrap_or_default();
        if LOGGED_FORMATS.contains(&&*format) {
            return self.write_logged_table(&table, &format).await;
        }
        let is_view = table.description.fact("Type").is_none_or(|kind| kind.contains("VIEW"));
        if format.is_empty() && is_view && table.description.fact("Name").is_none() {
            return Err(refusal(format!("`{name}` is a view, or a table without files")));
        }
        matching::check(&name, &self.stored_columns(), &table.columns, Match::Table)?;
        let is_plain = format == "hive" || FILE_FORMATS.contains(&&*format);
        match table.description.folder().filter(|_| is_plain && !self.intent.is_unguarded) {
            Some(folder) => self.write_plain_table(table, &format, folder).await,
            None => self.insert(&table, Target::Connector).await,
        }
    }

    /// Writes with the engine's own insert, which matches columns by position.
    async fn insert(&self, table: &CatalogTable, target: Target) -> Result<usize> {
        self.route(target)?;
        let holds_none = !self.session.capabilities().loses_null_partitions();
        let output = self
            .output_into(&table.description.in_order(&table.columns), &table.keys, holds_none)
            .await?;
        let (request, to) =
            (self.request("", &[])?, to_table(&table.name, TableSaveMethod::InsertInto));
        request.send(output.rows, self.engine_mode(), to).await.map_err(left_to_connector)?;
        self.confirm_sent(&output.checks).await
    }

    async fn has_rows(&self, table: &CatalogTable) -> Result<bool> {
        marks::has_rows(&self.session, &table.name).await
    }
}

/// Fails if `partition_by` is set, and names other columns than the table's.
pub(super) fn check_keys(target: &str, own: &[String], stored: &[String]) -> Result<()> {
    let lowercase =
        |keys: &[String]| marks::Files::from_iter(keys.iter().map(|key| key.to_lowercase()));
    if own.is_empty() || lowercase(own) == lowercase(stored) {
        return Ok(());
    }
    Err(refusal(format!("`{target}` is partitioned by {stored:?}, and this write by {own:?}")))
}

/// Fails for a partition column of an unsafe type. A catalog would name a time's partition in the
/// session's zone, and Sail cannot name a decimal's.
pub(super) fn check_key_types(columns: &[SqlField], keys: &[String]) -> Result<()> {
    let is_sound = |ty: &SqlType| {
        ty.integer_range().is_some()
            || matches!(
                ty,
                SqlType::Boolean | SqlType::String | SqlType::CollatedString | SqlType::Date
            )
    };
    match keys.iter().filter_map(|key| find(columns, key)).find(|column| !is_sound(&column.ty)) {
        Some(SqlField { name, ty, .. }) => Err(refusal(format!(
            "a table's partition column is an integer, a `bool`, text or a date, and `{name}` is {ty}"
        ))),
        None => Ok(()),
    }
}
