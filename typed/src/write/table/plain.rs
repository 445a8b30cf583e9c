//! Writes a table of plain files as its folder. The engines' own inserts are unsafe, because they
//! delete the old rows before the query has succeeded.

use colure_runtime::proto::write_operation::SaveMode as EngineMode;
use colure_runtime::proto::write_operation::save_table::TableSaveMethod;
use colure_runtime::schema::find;

use super::{CatalogTable, check_key_types};
use crate::Result;
use crate::storage::marks::store::is_final;
use crate::storage::marks::{self, Store, quoted_parts};
use crate::storage::{Location, Options, named_table};
use crate::write::columns::Output;
use crate::write::folder::{self, Delivery, Staging, Survey};
use crate::write::request::{Request, to_table};
use crate::write::route::{Route, Target};
use crate::write::{Job, refusal};

impl Job {
    pub(super) async fn write_plain_table(
        &self,
        table: CatalogTable,
        format: &str,
        target: Location,
    ) -> Result<usize> {
        let engine = self.session.capabilities();
        let store = Store::new(&self.session, &target, &self.options);
        let route = self.route(folder::kind(&store).await?)?;
        if table.needs_own_insert() && (route != Route::Move || !engine.copies_table_definitions())
        {
            return self.insert(&table, Target::UnsafeTable).await;
        }
        check_key_types(&table.columns, &table.keys)?;
        let found = Survey::of(&store, &target).await?;
        if let Some((log, root)) = &found.log {
            return Err(refusal(format!(
                "`{}` is declared as `{format}` files, and `{root}` is {}",
                table.shown(),
                marks::described_as(log)
            )));
        }
        // The survey may have repaired an interrupted write, and the query may read this very
        // table. So drop the engine's cached list of its files.
        table.refresh().await.map_err(crate::write::untouched)?;
        self.plan.prepare().await?;
        let output =
            self.output_to_stage(&table.columns, &table.keys, !engine.loses_null_partitions())?;
        let key_types = table
            .keys
            .iter()
            .filter_map(|key| Some(find(&table.columns, key)?.ty.clone()))
            .collect();
        let (request, intent) = (self.request(format, &table.keys)?, self.intent);
        Delivery {
            store,
            target,
            intent,
            route,
            request,
            key_types,
            found,
            expected: None,
            table: Some(table),
        }
        .run(output)
        .await
    }
}

impl CatalogTable {
    /// Whether only the engine's insert writes this table correctly, because of its format,
    /// buckets, storage options or limits on the length of text.
    pub fn needs_own_insert(&self) -> bool {
        let format = self.description.format().unwrap_or_default();
        let has = |fact| self.description.fact(fact).is_some();
        // Hive's catalog gives every table this property.
        let has_options = self
            .description
            .fact("Storage Properties")
            .is_some_and(|it| it != "[serialization.format=1]");
        !["parquet", "orc", "avro", "arrow"].contains(&&*format)
            || has("Num Buckets")
            || has_options
            || self.description.limits_text()
    }

    /// Stages the rows by inserting them into a temporary twin of the table, which has the same
    /// definition but lives in the staging folder.
    pub async fn stage(
        &self,
        staging: &mut Staging,
        request: &Request,
        output: Output,
    ) -> Result<()> {
        let mut parts = quoted_parts(&self.name);
        parts.pop();
        parts.push(format!("colure_staging_{}", staging.id));
        let twin = Twin { table: self.clone(), name: parts.join(".") };
        let location = self.description.fact("Location").unwrap_or_default();
        let location = format!("{}/{}", location.trim_end_matches('/'), staging.relative_folder());
        self.execute(format!(
            "CREATE TABLE {} LIKE {} LOCATION {}",
            twin.name,
            self.name,
            literal(&location)
        ))
        .await?;
        let request = Request { format: String::new(), ..request.partitioned(&[]) };
        let to = to_table(&twin.name, TableSaveMethod::InsertInto);
        let write = request.send_observed(output.rows.clone(), EngineMode::Append, to);
        let staged = named_table(&twin.name, &Options::default());
        let filled = staging.fill_with(write, output, staged, true).await;
        if filled.as_ref().err().is_none_or(is_final) {
            twin.remove().await?;
        }
        filled
    }

    pub(super) async fn refresh(&self) -> Result<()> {
        marks::refresh_table(&self.session, &self.name).await
    }
}

/// A guard that removes the temporary table from the catalog when dropped. The files stay.
struct Twin {
    table: CatalogTable,
    name: String,
}

impl Twin {
    fn removal(&mut self) -> impl Future<Output = Result<()>> + use<> {
        let (session, name) = (self.table.session.clone(), std::mem::take(&mut self.name));
        async move { session.execute(format!("DROP TABLE IF EXISTS {name}")).await }
    }

    async fn remove(mut self) -> Result<()> {
        self.removal().await
    }
}

impl Drop for Twin {
    fn drop(&mut self) {
        if !self.name.is_empty() {
            self.table.session.connection().runtime().spawn(self.removal());
        }
    }
}

/// A SQL string literal with every special character escaped. It is needed because `LOCATION` takes
/// no parameter before Spark 4.1.
fn literal(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || b"/._:-".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("\\u{unit:04x}"),
    };
    format!("'{}'", String::from_iter(text.encode_utf16().map(escape)))
}
