//! The commit for an engine that can only empty a folder and write rows to it.
//!
//! A copy cannot be undone, so an interrupted one is always finished from the staged rows.

use colure_runtime::lower::quoted;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::write_operation::SaveMode;
use colure_runtime::proto::{self, Relation};
use colure_runtime::schema::columns_from_proto;
use colure_runtime::types::SqlField;
use futures::{StreamExt, TryStreamExt, stream};

use super::claim::Claim;
use super::{Staging, folder_of, folders, mark_empty};
use crate::Result;
use crate::plan::relation;
use crate::storage::marks::store::AT_ONCE;
use crate::storage::marks::{Copying, Entry, Files, Record};
use crate::storage::{Location, View, scan};
use crate::write::refusal;
use crate::write::request::{Request, count};

pub(super) async fn commit(claim: &Claim, staging: &Staging, copying: &Copying) -> Result<()> {
    claim.note(&Record::Copy(copying.clone())).await?;
    resume(claim, claim.entry(), staging, copying).await
}

/// Carries out the copy, or the rest of it if an earlier attempt was interrupted.
pub(super) async fn resume(
    claim: &Claim,
    entry: &Entry,
    staging: &Staging,
    copying: &Copying,
) -> Result<()> {
    let (store, dataset) = (claim.store(), &entry.dataset);
    if folders(&store.files(&staging.folder()).await?) != copying.filled {
        return Err(refusal(format!(
            "the rows that were staged for `{dataset}` are gone. Delete `{}`, and overwrite it",
            entry.home
        )));
    }
    let options = copying.options.iter().map(|(name, value)| (&**name, &**value));
    let request =
        Request::new(&store.session, &copying.format, &store.options.clone().with_all(options));
    let parquet = Request::new(&store.session, "parquet", &store.options);
    let columns = match copying.filled.first() {
        Some(folder) => {
            let staged = staging.scan(&parquet, folder, &[])?;
            columns_from_proto(&store.session.analyze_schema(staged).await?)
        }
        None => Vec::new(),
    };
    let copier = Copier { claim, dataset, staging, copying, request, parquet, columns };

    all(copying.cleared.iter().map(|folder| copier.clear(folder)).collect()).await?;
    let landed = copier.landed().await?;
    all(copying.filled.iter().map(|folder| copier.fill(folder, &landed)).collect()).await?;
    if copying.filled.is_empty() && store.files(dataset).await?.is_empty() {
        return mark_empty(store, dataset).await;
    }
    copier.verify().await
}

/// Runs the requests a few at a time. After an error it waits for those already started, so that
/// none is still running when it returns.
async fn all(requests: Vec<impl Future<Output = Result<()>>>) -> Result<()> {
    let mut requests = requests.into_iter().peekable();
    while requests.peek().is_some() {
        let some = Vec::from_iter(requests.by_ref().take(AT_ONCE));
        stream::iter(futures::future::join_all(some).await).boxed().try_collect::<()>().await?;
    }
    Ok(())
}

struct Copier<'a> {
    claim: &'a Claim,
    dataset: &'a Location,
    staging: &'a Staging,
    copying: &'a Copying,
    /// The request that writes the dataset's files.
    request: Request,
    /// The request with which the staged Parquet files were written.
    parquet: Request,
    columns: Vec<SqlField>,
}

impl Copier<'_> {
    async fn clear(&self, folder: &str) -> Result<()> {
        self.claim.check()?;
        self.claim.store().remove(&self.dataset.join(folder)).await
    }

    /// The files that this write has put into the dataset so far.
    async fn landed(&self) -> Result<Files> {
        let Copying { filled, kept, .. } = self.copying;
        let mut files = self.claim.store().files(self.dataset).await?;
        files.retain(|file| filled.contains(folder_of(file)) && !kept.contains(file));
        Ok(files)
    }

    fn scan<'a>(&self, files: impl IntoIterator<Item = &'a String>) -> Result<Option<Relation>> {
        let engine = self.request.session.capabilities();
        let paths = files.into_iter().map(|file| self.dataset.join(file).for_reading(engine));
        let paths: Vec<_> = paths.collect::<Result<_>>()?;
        let Request { format, .. } = &self.request;
        Ok((!paths.is_empty())
            .then(|| scan(format, paths, &self.request.reading_options(), &self.columns)))
    }

    async fn fill(&self, folder: &str, landed: &Files) -> Result<()> {
        let session = &self.request.session;
        let mut rows = self.staging.scan(&self.parquet, folder, &self.columns)?;
        let mut views = Vec::new();
        if let Some(landed) = self.scan(landed.iter().filter(|file| folder_of(file) == folder))? {
            let (staged_rows, landed_rows) =
                (count(session, rows.clone()).await?, count(session, landed.clone()).await?);
            if landed_rows == staged_rows {
                return Ok(());
            }
            views = vec![View::create(session, rows).await?, View::create(session, landed).await?];
            rows = self.remainder(&views[0], &views[1]);
            if count(session, rows.clone()).await? + landed_rows != staged_rows {
                return Err(self.miscounted());
            }
        }
        self.claim.check()?;
        let sent = self
            .request
            .send(rows, SaveMode::Append, self.request.path(&self.dataset.join(folder))?)
            .await;
        drop(views);
        sent
    }

    /// The staged rows that are not in the dataset yet. Rows are compared by their text, since the
    /// engines cannot compare maps.
    fn remainder(&self, staged: &View, landed: &View) -> Relation {
        let names: Vec<_> = self.columns.iter().map(|column| quoted(&column.name)).collect();
        // A CSV file gives an empty text back as NULL.
        let cell = |name: &String| match &*self.request.format {
            "csv" => format!("coalesce({name}, '') AS {name}"),
            _ => name.clone(),
        };
        let row = format!("struct({})", Vec::from_iter(names.iter().map(cell)).join(", "));
        // Both texts are needed: Sail's JSON rounds decimals, and a cast to a string does not show
        // where one value ends and the next begins.
        let key = format!("concat(to_json({row}), CAST({row} AS STRING))");
        let query = format!(
            "SELECT {} FROM (SELECT *, row_number() OVER (PARTITION BY _colure_key ORDER BY _colure_key) AS _colure_copy \
             FROM (SELECT *, {key} AS _colure_key FROM {})) \
             LEFT JOIN (SELECT _colure_landed, count(1) AS _colure_copies \
             FROM (SELECT {key} AS _colure_landed FROM {}) GROUP BY _colure_landed) \
             ON _colure_key = _colure_landed WHERE _colure_copy > coalesce(_colure_copies, 0)",
            names.join(", "),
            staged.name,
            landed.name
        );
        relation(RelType::Sql(proto::Sql { query, ..Default::default() }))
    }

    async fn verify(&self) -> Result<()> {
        if self.copying.filled.is_empty() {
            return Ok(());
        }
        let session = &self.request.session;
        let staged = count(session, self.staging.scan(&self.parquet, "", &self.columns)?).await?;
        let landed = match self.scan(&self.landed().await?)? {
            Some(landed) => count(session, landed).await?,
            None => 0,
        };
        if staged == landed { self.claim.check() } else { Err(self.miscounted()) }
    }

    fn miscounted(&self) -> crate::Error {
        refusal(format!(
            "the new files in `{}` do not hold the rows that are staged in `{}`: another program may \
             have added a file",
            self.dataset,
            self.staging.folder()
        ))
    }
}
