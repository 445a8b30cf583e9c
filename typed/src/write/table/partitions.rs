//! The catalog's list of a table's partitions, which Spark reads in place of the folders.

use colure_runtime::lower::quoted;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self};
use futures::{StreamExt, TryStreamExt, stream};
use percent_encoding::percent_decode_str;

use super::CatalogTable;
use crate::Result;
use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::marks::store::AT_ONCE;
use crate::storage::marks::{Description, Files};
use crate::write::{SaveMode, refusal};

/// How many partitions one statement names.
const PER_STATEMENT: usize = 200;

impl CatalogTable {
    /// Adds the partitions of these folders to the catalog. That is safe before their files arrive,
    /// since an empty partition changes no query's result.
    pub async fn add_partitions(&self, folders: &Files, mode: SaveMode) -> Result<()> {
        let Some(listed) = self.listed_partitions().await? else { return Ok(()) };
        let wanted: Files = folders.iter().map(|folder| self.specification(folder)).collect();
        let is_touched = |name: &&String| {
            mode == SaveMode::Overwrite || wanted.contains(&self.specification(name))
        };
        let checks: Vec<_> =
            listed.iter().filter(is_touched).map(|name| self.check_place(name)).collect();
        stream::iter(checks).buffer_unordered(AT_ONCE).try_collect::<()>().await?;
        let known: Files = listed.iter().map(|name| self.specification(name)).collect();
        self.alter_partitions(
            "ADD IF NOT EXISTS",
            " ",
            wanted.difference(&known).cloned().collect(),
        )
        .await
    }

    /// Updates the catalog after the files in `folders` are committed. An overwrite drops all the
    /// other partitions.
    pub async fn finish(&self, folders: &Files, mode: SaveMode) -> Result<()> {
        if mode == SaveMode::Overwrite
            && let Some(listed) = self.listed_partitions().await?
        {
            let [listed, filled] = [&listed, folders]
                .map(|all| Files::from_iter(all.iter().map(|it| self.specification(it))));
            self.alter_partitions(
                "DROP IF EXISTS",
                ", ",
                listed.difference(&filled).cloned().collect(),
            )
            .await?;
        }
        self.refresh().await
    }

    /// The partitions as their folders would be named, if the catalog keeps a list.
    async fn listed_partitions(&self) -> Result<Option<Files>> {
        if self.keys.is_empty() || self.description.fact("Partition Provider") != Some("Catalog") {
            return Ok(None);
        }
        let query = format!("SHOW PARTITIONS {}", self.name);
        let listed = relation(RelType::Sql(proto::Sql { query, ..Default::default() }));
        Ok(Some(collect::<String>(&self.session, listed).await?.into_iter().collect()))
    }

    async fn check_place(&self, name: &str) -> Result<()> {
        let subject = format!("{} {}", self.name, self.specification(name));
        let place = Description::of(&self.session, &subject).await?.folder();
        let usual = self.description.folder().map(|folder| folder.join(name));
        match place.zip(usual) {
            Some((place, usual))
                if place.to_string().trim_end_matches('/') != usual.to_string() =>
            {
                Err(refusal(format!(
                    "the partition `{name}` of `{}` lives in `{place}`, outside the table's layout, so \
                 it cannot be written whole or not at all. Move it, or accept that with `.unguarded()`",
                    self.shown()
                )))
            }
            _ => Ok(()),
        }
    }

    async fn alter_partitions(
        &self,
        verb: &str,
        separator: &str,
        partitions: Vec<String>,
    ) -> Result<()> {
        for some in partitions.chunks(PER_STATEMENT) {
            self.alter(&format!("{verb} {}", some.join(separator))).await?;
        }
        Ok(())
    }

    /// The `PARTITION (…)` clause for a folder. The clause takes no parameters before Spark 4.1, so
    /// the values are hexadecimal literals, which need no escaping and which Spark reads as text.
    fn specification(&self, folder: &str) -> String {
        let values = folder.split('/').filter_map(|name| name.split_once('='));
        let terms = self.keys.iter().zip(values).map(|(key, (_, value))| {
            if value == crate::storage::partition::NULL {
                return format!("{} = NULL", quoted(key));
            }
            let digits = percent_decode_str(value).map(|byte| format!("{byte:02x}"));
            format!("{} = X'{}'", quoted(key), String::from_iter(digits))
        });
        format!("PARTITION ({})", Vec::from_iter(terms).join(", "))
    }
}
