//! The folder of a Delta table that Spark is creating.
//!
//! Delta refuses to create a table in a folder that has files, even those of its own interrupted
//! attempt, unless the folder has a log without a commit. So a mark is put into the log's folder
//! first. No data is ever deleted: of two writers, the one that makes the first commit wins.

use std::time::Duration;

use colure_runtime::lower;
use colure_runtime::proto::catalog::CatType;
use colure_runtime::proto::{self};

use super::CatalogTable;
use crate::dataset::collect;
use crate::storage::marks::store::{is_final, location_of};
use crate::storage::marks::{self, Store, UNBORN, name_parts, quoted_parts};
use crate::storage::{Location, Options, catalog, project};
use crate::{Result, Session};

const LOG: &str = "_delta_log";
/// How long to wait for a live writer that has committed to add its table to the catalog.
const REGISTERING: Duration = Duration::from_secs(10);

pub(super) struct Newborn {
    store: Store,
    folder: Location,
}

impl Newborn {
    /// Predicts the new table's folder. That is possible only in Spark's own catalog, which keeps a
    /// table inside its database's folder, so for any other the result is `None`.
    pub async fn of(session: &Session, name: &str, options: &Options) -> Result<Option<Self>> {
        let mut parts = name_parts(name);
        let table = parts.pop().unwrap_or_default().to_lowercase();
        if parts.is_empty() {
            let current = catalog(CatType::CurrentDatabase(Default::default()));
            parts = collect::<String>(session, current).await?;
        }
        let db_name = Vec::from_iter(parts.iter().map(|part| lower::quoted(part))).join(".");
        let database = catalog(CatType::GetDatabase(proto::GetDatabase { db_name }));
        let facts = project(database, ["catalog", "locationUri"].map(lower::column).into());
        let found = match collect::<(Option<String>, Option<String>)>(session, facts).await {
            Err(error) if is_final(&error) => return Ok(None),
            found => found?,
        };
        Ok(match &found[..] {
            [(Some(catalog), Some(url))] if catalog == "spark_catalog" => {
                let folder = location_of(url).join(&table);
                Some(Self { store: Store::new(session, &folder, options), folder })
            }
            _ => None,
        })
    }

    /// Marks a vacant folder. Returns the table if an earlier writer turns out to have committed
    /// it.
    pub async fn prepare(&self, name: &str) -> Result<Option<CatalogTable>> {
        let mark = format!("{LOG}/{UNBORN}");
        let (files, log) = tokio::try_join!(
            self.store.files(&self.folder),
            self.store.files_in(&self.folder, vec![mark.clone(), LOG.to_owned()])
        )?;
        if files.is_empty() && log.is_empty() {
            self.store.put(&self.mark(), "The table is being created.".into()).await?;
        }
        let is_marked = log.iter().any(|file| file.starts_with(&mark));
        match is_marked && log.iter().any(|file| file.ends_with(".json")) {
            true => self.register(name).await.map(Some),
            false => Ok(None),
        }
    }

    /// Adds the table to the catalog, for a writer that committed its rows and was then
    /// interrupted.
    async fn register(&self, name: &str) -> Result<CatalogTable> {
        let session = &self.store.session;
        if CatalogTable::find(session, name).await?.is_none() {
            tokio::time::sleep(REGISTERING).await;
            let folder = self.folder.for_writing(session.capabilities())?;
            let create = proto::CreateTable {
                table_name: quoted_parts(name).join("."),
                path: Some(folder),
                source: Some("delta".into()),
                ..Default::default()
            };
            if CatalogTable::find(session, name).await?.is_none() {
                marks::has_any(session, catalog(CatType::CreateTable(create))).await?;
            }
        }
        self.finish().await;
        CatalogTable::open(session, name).await
    }

    pub async fn finish(&self) {
        self.store.remove(&self.mark()).await.ok();
        self.mark().on_disk().into_iter().for_each(marks::disk::prune);
    }

    fn mark(&self) -> Location {
        self.folder.join(LOG).join(UNBORN)
    }
}
