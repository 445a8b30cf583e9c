//! A table's first write.
//!
//! Few formats can create a table together with its rows in one step. In the others the table is
//! created empty, with a property that tells readers that the rows are still to come.

use colure_runtime::lower::quoted;
use colure_runtime::proto::write_operation::SaveMode as EngineMode;
use colure_runtime::proto::write_operation::save_table::TableSaveMethod;
use colure_runtime::schema::find;

use super::newborn::Newborn;
use super::{CatalogTable, check_key_types};
use crate::storage::marks::store::is_final;
use crate::storage::marks::{BEING_CREATED, Store, column_list, quoted_parts};
use crate::write::columns::Output;
use crate::write::folder::{Survey, check_shared, fresh_id};
use crate::write::logged::commit_error;
use crate::write::request::to_table;
use crate::write::{
    Job, LOGGED_FORMATS, SaveMode, conflict, exists, refusal, unsettled, untouched,
};
use crate::{Error, Result};

impl Job {
    pub(super) async fn create_table(&self, name: &str, keys: &[String]) -> Result<usize> {
        let format = self.table_format.as_deref().unwrap_or("parquet");
        if ["csv", "json", "text"].contains(&format) {
            return Err(refusal(format!(
                "a `{format}` table would not read back what was written: write the files to a path"
            )));
        }
        crate::ignored::refuse_in_write(self.session.engine(), format, &self.options)?;
        let columns = self.stored_columns();
        check_key_types(&columns, keys)?;
        let engine = self.session.capabilities();
        if LOGGED_FORMATS.contains(&format)
            && engine.creates_tables_atomically()
            && !self.intent.is_counted
        {
            let output = self.output_for_engine(keys).await?;
            if !output.checks.are_provisional() {
                return self.create_with_rows(name, format, keys, output).await;
            }
        }
        // Both engines put the partition columns of plain files last.
        let data = columns.iter().filter(|column| !keys.iter().any(|key| **key == *column.name));
        let ordered: Vec<_> = match LOGGED_FORMATS.contains(&format) {
            true => columns.clone(),
            false => {
                data.chain(keys.iter().filter_map(|key| find(&columns, key))).cloned().collect()
            }
        };
        let partitions = match Vec::from_iter(keys.iter().map(|key| quoted(key))).join(", ") {
            none if none.is_empty() => none,
            keys => format!("PARTITIONED BY ({keys})"),
        };
        let id = fresh_id();
        let statement = format!(
            "CREATE TABLE {} ({}) USING {} {partitions} TBLPROPERTIES ('{BEING_CREATED}' = '{id}')",
            quoted_parts(name).join("."),
            column_list(&ordered),
            quoted(format)
        );
        if let Err(error) = self.session.execute(statement).await {
            let is_taken =
                is_final(&error) && CatalogTable::find(&self.session, name).await?.is_some();
            return Err(if is_taken { conflict(name) } else { untouched(error) });
        }
        self.fill_table(CatalogTable::open(&self.session, name).await?, keys, &id).await
    }

    async fn create_with_rows(
        &self,
        name: &str,
        format: &str,
        keys: &[String],
        output: Output,
    ) -> Result<usize> {
        let (request, to) =
            (self.request(format, keys)?, to_table(name, TableSaveMethod::SaveAsTable));
        let newborn = match format {
            "delta" => Newborn::of(&self.session, name, &self.options).await.map_err(untouched)?,
            _ => None,
        };
        if let Some(newborn) = &newborn
            && let Some(table) = newborn.prepare(name).await.map_err(untouched)?
        {
            return Box::pin(self.write_existing(table, keys)).await;
        }
        request.send(output.rows, EngineMode::ErrorIfExists, to).await.map_err(commit_error)?;
        if let Some(newborn) = newborn {
            newborn.finish().await;
        }
        output.checks.confirm_written().await?;
        // The catalog chooses a new table's folder, so that can be checked only after creating it.
        let table = CatalogTable::open(&self.session, name).await.map_err(unsettled)?;
        let Some(folder) = table.description.folder() else { return Ok(0) };
        match check_shared(&Store::new(&self.session, &folder, &self.options), &folder).await {
            Ok(()) => Ok(0),
            Err(error) if is_final(&error) && table.drop().await.is_ok() => Err(error),
            Err(error) => Err(unsettled(error)),
        }
    }

    /// Takes over a table whose first write has not finished, perhaps because its writer was
    /// killed.
    pub(super) async fn adopt_table(&self, table: CatalogTable, keys: &[String]) -> Result<usize> {
        let is_plain = table.description.format().is_some_and(|it| !LOGGED_FORMATS.contains(&&*it));
        if let Some(folder) = table.description.folder().filter(|_| is_plain) {
            Survey::of(&Store::new(&self.session, &folder, &self.options), &folder).await?;
            table.refresh().await.map_err(untouched)?;
        }
        if self.intent.mode == SaveMode::ErrorIfExists && self.has_rows(&table).await? {
            return Err(exists(table.shown()));
        }
        let id = fresh_id();
        let property = format!("SET TBLPROPERTIES ('{BEING_CREATED}' = '{id}')");
        table.alter(&property).await.map_err(untouched)?;
        self.fill_table(table, keys, &id).await
    }

    async fn fill_table(&self, table: CatalogTable, keys: &[String], id: &str) -> Result<usize> {
        let written = self.write_to(table.clone(), keys).await;
        if let Err(error) = &written {
            if is_final(error) && !error.is_outcome_unknown() {
                self.drop_unfilled(&table, id).await.ok();
            }
            return written;
        }
        let unset = format!("UNSET TBLPROPERTIES IF EXISTS ('{BEING_CREATED}')");
        table.alter(&unset).await.map_err(unsettled).and(written)
    }

    /// Drops the table after a failed first write, unless it has rows or another writer has taken
    /// it over.
    async fn drop_unfilled(&self, table: &CatalogTable, id: &str) -> Result<(), Error> {
        table.refresh().await?;
        if !self.has_rows(table).await?
            && CatalogTable::open(&self.session, &table.name).await?.description.creator()
                == Some(id)
        {
            table.drop().await?;
        }
        Ok(())
    }
}

impl CatalogTable {
    pub(super) async fn alter(&self, change: &str) -> Result<()> {
        self.execute(format!("ALTER TABLE {} {change}", self.name)).await
    }

    async fn drop(&self) -> Result<()> {
        self.execute(format!("DROP TABLE IF EXISTS {}", self.name)).await
    }
}
