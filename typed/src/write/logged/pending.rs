//! The rows of a commit, between their query and the table's log.

use colure_runtime::proto::Relation;

use crate::Result;
use crate::storage::marks::Store;
use crate::storage::marks::store::is_final;
use crate::storage::{Checks, Location, limit};
use crate::write::columns::Output;
use crate::write::folder::{Staging, fresh_id};
use crate::write::request::Request;
use crate::write::route::Route;

pub(super) enum Pending {
    /// The query has run, and its rows are in the table's folder.
    Staged(Box<Staging>),
    /// The commit itself runs the query.
    Unstaged(Checks),
}

impl Pending {
    /// Stages the rows if the route or their sources need it. Returns what the commit is to read.
    pub async fn of(
        route: Route,
        store: &Store,
        folder: &Location,
        output: Output,
    ) -> Result<(Relation, Self)> {
        if route == Route::Commit && !output.checks.are_provisional() {
            return Ok((output.rows, Self::Unstaged(output.checks)));
        }
        let (request, columns) =
            (Request::new(&store.session, "parquet", &store.options), output.columns.clone());
        let (mut staging, query) = (Staging::new(store, folder, &fresh_id()), output.rows.clone());
        if let Err(error) = staging.fill(&request, output, true).await {
            return Err(staging.discard(error).await);
        }
        let rows = match staging.files.is_empty() {
            true => limit(query, 0),
            false => staging.scan(&request, "", &columns)?,
        };
        Ok((rows, Self::Staged(staging.into())))
    }

    pub fn is_known_to_be_empty(&self) -> bool {
        matches!(self, Self::Staged(staging) if staging.rows == 0)
    }

    /// The outcome of the write, with the number of rows if they were staged.
    pub async fn finish(self, committed: Result<()>) -> Result<usize> {
        match self {
            Self::Unstaged(checks) => {
                committed?;
                checks.confirm_written().await.map(|()| 0)
            }
            Self::Staged(mut staging) => {
                match &committed {
                    // The commit may still be reading the files. A later write deletes them.
                    Err(error) if !is_final(error) => staging.keep(),
                    _ => staging.remove(false).await,
                }
                committed.map(|()| staging.rows)
            }
        }
    }
}
