//! A checkpoint's record of the stream that it belongs to.
//!
//! Spark checks only that a state has the same types as before, and never looks at the sink. So
//! Colure keeps lines of JSON in the folder `colure` beside Spark's own. They are stored data,
//! pinned by a test.

use colure_runtime::types::Type;
use serde_json::{Value as Json, json};

use crate::storage::marks::{self, Files, Marks, STREAM_LOG, STREAM_OWNER, Store};
use crate::storage::{Location, Options};
use crate::{Error, ErrorKind, Result, Session};

const RECORDS: &str = "colure";
/// Spark notes a batch in the first before it runs, and in the second when it is done.
const BEGUN: &str = "offsets";
const DONE: &str = "commits";
const FORMAT: u64 = 1;

/// What must stay the same for a stream to go on.
pub(super) struct Identity<'a> {
    pub sources: Vec<&'a str>,
    pub states: Vec<String>,
    pub sink: String,
    pub mode: &'static str,
    /// The row type, if the sink is a folder, whose files must all read as one.
    pub files_of: Option<&'a Type>,
}

#[derive(Clone)]
pub(super) struct Checkpoint {
    store: Store,
    pub folder: Location,
    /// Which the sink's folder has too.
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

    /// Fails unless the checkpoint is new, or this stream's.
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

    /// A stream that has never begun a batch may be replaced by any other.
    fn binding(&self) -> &[Json] {
        if self.has_begun { &self.records } else { &[] }
    }

    /// Notes the stream, before its first batch.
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

    /// Whether `folder` is this checkpoint's already. Fails unless it is that, or empty: Spark would
    /// silently skip each batch whose number another stream has used there, and hide other files.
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

    /// The mark also tells a reader that the folder is a stream's before its log has an entry.
    pub async fn claim(&self, folder: &Location, options: &Options) -> Result<()> {
        let store = Store::new(&self.store.session, folder, options);
        store.put(&folder.join(STREAM_OWNER), self.id.clone()).await
    }

    /// The watermark with which a batch ran, in milliseconds, while Spark keeps that batch's note.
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

/// How the files with the columns `was` would not read as those with `is`. An `Option` may be added.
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
