//! A checkpoint's record of the stream that it belongs to.
//!
//! On a restart, Spark checks only that the state has the same types as before, and never looks at
//! the sink. So Colure keeps its own records, as lines of JSON in the checkpoint's folder `colure`.
//! Existing checkpoints depend on that format, so a test pins it.

use colure_runtime::types::Type;
use serde_json::{Value as Json, json};

use crate::storage::marks::{self, Files, Marks, STREAM_LOG, STREAM_OWNER, Store};
use crate::storage::{Location, Options};
use crate::{Error, ErrorKind, Result, Session};

const RECORDS: &str = "colure";
/// Spark writes a file to `offsets` before it runs a batch, and one to `commits` afterwards.
const BEGUN: &str = "offsets";
const DONE: &str = "commits";
const FORMAT: u64 = 1;

/// What must stay the same for a stream to resume from its checkpoint.
pub(super) struct Identity<'a> {
    pub sources: Vec<&'a str>,
    pub states: Vec<String>,
    pub sink: String,
    pub mode: &'static str,
    /// The row type, if the sink is a folder, where old and new files must have compatible columns.
    pub files_of: Option<&'a Type>,
}

#[derive(Clone)]
pub(super) struct Checkpoint {
    store: Store,
    pub folder: Location,
    /// The checkpoint's id. It is also written to the sink's folder, to tie the two together.
    id: String,
    records: Vec<Json>,
    has_begun: bool,
    pub has_written: bool,
}

impl Checkpoint {
    pub async fn open(session: &Session, folder: Location, options: &Options) -> Result<Self> {
        let store = Store::new(session, &folder, options);
        let files =
            store.files_in(&folder, [RECORDS, BEGUN, DONE].map(String::from).into()).await?;
        let has = |name: &str| files.iter().any(|file| file.starts_with(&format!("{name}/")));
        let lines = if has(RECORDS) { store.lines(&folder.join(RECORDS)).await? } else { vec![] };
        let records = lines.iter().map(|line| serde_json::from_str(line).unwrap_or_default());
        let records: Vec<Json> = records.collect();
        let id = records.first().and_then(|record| record["id"].as_str());
        let id = id.map_or_else(|| uuid::Uuid::new_v4().to_string(), String::from);
        let checkpoint =
            Self { store, folder, id, records, has_begun: has(BEGUN), has_written: has(DONE) };
        if checkpoint.has_begun && checkpoint.records.is_empty() {
            return Err(
                checkpoint.refusal("was not made by Colure, so what its state means is unknown")
            );
        }
        if checkpoint.records.iter().any(|record| record["format"] != FORMAT) {
            return Err(checkpoint.refusal("is damaged, or was made by a newer Colure"));
        }
        Ok(checkpoint)
    }

    /// Fails unless the checkpoint is new or was made by this same stream.
    pub fn check(&self, identity: &Identity) -> Result<()> {
        let own = self.record_of(identity);
        for part in ["sources", "sink", "mode"] {
            self.check_part(part, &own[part])?;
        }
        for record in self.binding() {
            if record["states"] != own["states"] {
                return Err(self.refusal(
                    "holds the state of other steps: a closure, a captured value or a window has \
                     changed at or before a step with state, or a join must keep other fields",
                ));
            }
            if let Some(change) = changed_column(&record["columns"], &own["columns"]) {
                return Err(self.refusal(&format!("has written files {change}")));
            }
        }
        Ok(())
    }

    /// The part of [`Self::check`] that must come before a table is created.
    pub fn check_sink(&self, sink: &str) -> Result<()> {
        self.check_part("sink", &json!(sink))
    }

    fn check_part(&self, part: &str, is: &Json) -> Result<()> {
        match self.binding().iter().map(|record| &record[part]).find(|was| *was != is) {
            Some(was) => Err(self.refusal(&format!("has the {part} {was}, and this stream {is}"))),
            None => Ok(()),
        }
    }

    /// The records that a starting stream must match. There are none until a batch has begun, so an
    /// unused checkpoint can be given to any stream.
    fn binding(&self) -> &[Json] {
        if self.has_begun { &self.records } else { &[] }
    }

    /// Stores the stream's identity in the checkpoint. This must happen before the first batch.
    pub async fn record(&self, identity: &Identity<'_>) -> Result<()> {
        let (own, folder) = (self.record_of(identity), self.folder.join(RECORDS));
        if !self.has_begun && self.records.iter().any(|record| *record != own) {
            self.store.remove(&folder).await?;
        } else if self.records.contains(&own) {
            return Ok(());
        }
        self.store.put(&folder, own.to_string()).await
    }

    fn record_of(&self, identity: &Identity) -> Json {
        let fields = identity.files_of.iter().flat_map(|ty| ty.columns());
        let columns = fields.map(|field| {
            json!([field.column, field.ty.stored().to_string(), field.ty.is_nullable()])
        });
        json!({
            "format": FORMAT,
            "id": self.id,
            "sources": identity.sources,
            "states": identity.states,
            "sink": identity.sink,
            "mode": identity.mode,
            "columns": Vec::from_iter(columns),
        })
    }

    /// Whether `folder` already belongs to this checkpoint. Fails if it does not and is not empty:
    /// Spark would silently skip each batch whose number another stream has used there, and its log
    /// would hide any other files from readers.
    pub async fn owns(&self, folder: &Location, options: &Options) -> Result<bool> {
        let store = Store::new(&self.store.session, folder, options);
        let marks = Marks::with_logs(&store, folder, &Files::new(), &[]).await?;
        let is_own = marks.has(STREAM_OWNER)
            && store.lines(&folder.join(STREAM_OWNER)).await?.iter().all(|id| *id == self.id);
        let has_log =
            marks.has(STREAM_LOG) || store.hides_stream_log(&folder.join(STREAM_LOG)).await?;
        let problem = if self.has_written && !(is_own && has_log) {
            "is no longer the folder that the checkpoint has written its rows to".to_owned()
        } else if is_own && self.has_begun {
            return Ok(true);
        } else if let Some((format, _)) = marks.logged_format([].into_iter()).filter(|_| !is_own) {
            format!("is {}, and not this checkpoint's", marks::described_as(format))
        } else if has_log && !is_own || !store.files(folder).await?.is_empty() {
            "holds files that this checkpoint has not written".to_owned()
        } else {
            return Ok(is_own);
        };
        let message = format!(
            "`{folder}` {problem}. A checkpoint and its folder belong together: use a new one of each"
        );
        Err(Error::new(ErrorKind::Write, message))
    }

    /// Marks `folder` as this checkpoint's. The mark also tells readers that the folder is a
    /// stream's output before Spark's log has its first entry.
    pub async fn claim(&self, folder: &Location, options: &Options) -> Result<()> {
        let store = Store::new(&self.store.session, folder, options);
        store.put(&folder.join(STREAM_OWNER), self.id.clone()).await
    }

    /// The watermark with which a batch ran, in milliseconds, or `None` if Spark no longer keeps
    /// that batch's file in `offsets`.
    pub async fn watermark_of(&self, batch: i64) -> Option<i64> {
        if batch < 0 {
            return Some(0);
        }
        let note = self.folder.join(&format!("{BEGUN}/{batch}"));
        let lines = self.store.lines_of(&[note]).await.ok()?;
        lines
            .iter()
            .find_map(|it| serde_json::from_str::<Json>(it).ok()?["batchWatermarkMs"].as_i64())
    }

    fn refusal(&self, problem: &str) -> Error {
        let message = format!(
            "the checkpoint `{}` {problem}. Undo the change, or start from the beginning with a new \
             checkpoint and a new sink",
            self.folder
        );
        Error::new(ErrorKind::Write, message)
    }
}

/// Describes why old files with the columns `was` cannot be read with the columns `is`, if they
/// cannot. Adding an `Option` column is the only change allowed.
fn changed_column(was: &Json, is: &Json) -> Option<String> {
    let (was, is) = (was.as_array()?, is.as_array()?);
    let is_in = |all: &[Json], one: &Json| all.iter().any(|it| it[0] == one[0] && it[1] == one[1]);
    if let Some(lost) = was.iter().find(|column| !is_in(is, column)) {
        return Some(format!(
            "with the column {} as {}, which this row type lacks",
            lost[0], lost[1]
        ));
    }
    let added = is.iter().find(|column| !is_in(was, column) && column[2] != true)?;
    Some(format!("without the column {}, which is no `Option`", added[0]))
}
