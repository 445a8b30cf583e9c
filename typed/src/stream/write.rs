//! Starting a stream.

use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;

use colure_runtime::check::Own;
use colure_runtime::proto;
use colure_runtime::proto::write_stream_operation_start::{SinkDestination, Trigger as Pace};
use colure_runtime::types::Type;
use futures::FutureExt;
use futures::future::BoxFuture;

use super::checkpoint::{Checkpoint, Identity};
use super::kinds::{Changes, ToDelta, ToFiles, ToKafka};
use super::starter::{Guards, Starter};
use super::watch::Watch;
use super::{Append, Complete, RunningStream, Steps, TypedStream, Updates};
use crate::plan::stream::{fingerprints, prune_joins};
use crate::storage::{Location, Options};
use crate::write::Streamed;
use crate::{Error, ErrorKind, Result, Row, Session, Translated, TypedDataset, Writer};

/// When a stream takes its next batch of rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trigger {
    /// As soon as the last batch is done and there are new rows.
    #[default]
    AsSoonAsPossible,
    /// At most once in each such time, in whole milliseconds.
    Every(Duration),
    /// Until it has read all that was there when it started. Then it ends.
    AvailableNow,
}

/// Starts a stream, from [`TypedStream::write`]. `M` is its output mode.
///
/// A start fails with [`ErrorKind::Write`] if the checkpoint belongs to other steps, sources or
/// sink, or the sink to another checkpoint; with [`ErrorKind::Schema`] if the row type does not fit
/// the sink; and with [`ErrorKind::Limit`] or [`ErrorKind::Analysis`] if a step had a wrong
/// argument, or the stream has too many sources.
#[must_use]
pub struct StreamWriter<T, S, M = Append> {
    launch: Launch,
    /// A dataset's writer, which builds the output columns and checks the options for the stream.
    writer: Writer<T>,
    kind: PhantomData<fn() -> (S, M)>,
}

/// The part of a stream's writer that has no type parameters, so that its code is compiled once.
struct Launch {
    session: Session,
    steps: Steps,
    ty: Type,
    checkpoint: PathBuf,
    trigger: Trigger,
    mode: &'static str,
}

impl<T: Row, S> TypedStream<T, S> {
    /// A writer that keeps the stream's position and state in the folder `checkpoint`, and goes on
    /// from there if the stream has run before.
    ///
    /// It touches nothing. [`StreamWriter`] says how the start can fail.
    ///
    /// ```no_run
    /// # async fn job(numbers: colure::TypedStream<i64>) -> colure::Result<()> {
    /// let running = numbers.write("checkpoints/numbers").parquet("numbers").await?;
    /// # Ok(()) }
    /// ```
    pub fn write(&self, checkpoint: impl AsRef<Path>) -> StreamWriter<T, S> {
        let launch = Launch {
            session: self.session.clone(),
            steps: self.steps.clone(),
            ty: T::row_type(),
            checkpoint: checkpoint.as_ref().to_owned(),
            trigger: Trigger::default(),
            mode: "append",
        };
        let writer = TypedDataset::of_plan(&self.session, self.steps.plan.clone()).write();
        StreamWriter { launch, writer, kind: PhantomData }
    }
}

/// Declares the methods that forward to the same method of a dataset's writer.
macro_rules! settings {
    ($($name:ident($($argument:ident: $ty:ty),*) $example:literal;)*) => {$(
        #[doc = concat!("As [`Writer::", stringify!($name), "`].")]
        ///
        /// The start fails where that method makes a dataset's write fail.
        ///
        /// ```no_run
        /// # fn job(numbers: colure::TypedStream<i64>) {
        #[doc = concat!("let writer = numbers.write(\"checkpoint\").", stringify!($name), "(", $example, ");")]
        /// # }
        /// ```
        pub fn $name(self, $($argument: $ty),*) -> Self {
            Self { writer: self.writer.$name($($argument),*), ..self }
        }
    )*};
}

macro_rules! folders {
    ($($name:ident $what:literal;)*) => {$(
        #[doc = concat!("Starts to write ", $what, " into a folder, which then holds each row exactly once.")]
        ///
        /// It does not compile for [`Totals`](crate::Totals). The folder must be empty or this
        /// checkpoint's, or the start fails with [`ErrorKind::Write`]. Otherwise it fails as
        /// [any start](StreamWriter) does.
        ///
        /// ```no_run
        /// # async fn job(numbers: colure::TypedStream<i64>) -> colure::Result<()> {
        #[doc = concat!("let running = numbers.write(\"checkpoint\").", stringify!($name), "(\"numbers\").await?;")]
        /// # Ok(()) }
        /// ```
        pub fn $name(self, folder: impl AsRef<Path>) -> Starting where S: ToFiles<M> {
            self.launch.files(self.writer, stringify!($name), folder.as_ref().to_owned()).boxed()
        }
    )*};
}

impl<T: Row, S, M> StreamWriter<T, S, M> {
    settings! {
        option(name: impl Into<String>, value: impl Into<String>) r#""compression", "zstd""#;
        delimiter(delimiter: char) "';'";
        null_text(text: impl Into<String>) r#""NA""#;
        add_columns() "";
    }

    /// Sets when batches run. It may differ from one run to the next.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// let writer = numbers.write("checkpoint").trigger(colure::Trigger::AvailableNow);
    /// # }
    /// ```
    pub fn trigger(mut self, trigger: Trigger) -> Self {
        self.launch.trigger = trigger;
        self
    }

    /// As [`Writer::partition_by`]. For Kafka these fields are the message's key, as a JSON object.
    ///
    /// The start fails with [`ErrorKind::Write`] unless the closure gives some of the row's own
    /// fields, but not all of them.
    ///
    /// ```no_run
    /// # fn job(counts: colure::TypedStream<(String, i64)>) {
    /// let writer = colure::query!(counts.write("checkpoint").partition_by(|count| count.0));
    /// # }
    /// ```
    pub fn partition_by<K: Row>(self, fields: impl Translated<(Own<T>,), K>) -> Self {
        Self { writer: self.writer.partition_by(fields), ..self }
    }

    /// Writes all the totals after each batch, in place of the last ones.
    ///
    /// It compiles only for [`Totals`](crate::Totals), and only with Delta or Kafka as the sink.
    ///
    /// ```no_run
    /// # async fn job(counts: colure::TypedStream<(String, usize), colure::Totals>) -> colure::Result<()> {
    /// let running = counts.write("checkpoint").complete().delta("counts").await?;
    /// # Ok(()) }
    /// ```
    pub fn complete(self) -> StreamWriter<T, S, Complete>
    where
        S: Changes,
    {
        self.in_mode("complete")
    }

    /// Writes the totals whose groups a batch has added to.
    ///
    /// It compiles only for [`Totals`](crate::Totals), and only with Kafka as the sink.
    ///
    /// ```no_run
    /// # async fn job(counts: colure::TypedStream<(String, usize), colure::Totals>) -> colure::Result<()> {
    /// let running = counts.write("checkpoint").updates().kafka("localhost:9092", "counts").await?;
    /// # Ok(()) }
    /// ```
    pub fn updates(self) -> StreamWriter<T, S, Updates>
    where
        S: Changes,
    {
        self.in_mode("update")
    }

    fn in_mode<N>(self, mode: &'static str) -> StreamWriter<T, S, N> {
        StreamWriter {
            launch: Launch { mode, ..self.launch },
            writer: self.writer,
            kind: PhantomData,
        }
    }

    folders! {
        parquet "Parquet files";
        csv "CSV files, each with a header,";
        json "JSON Lines files";
    }

    /// Starts to write to a Delta table, which then holds each row exactly once. It is created if
    /// need be. If it exists, its columns must fit the row type, or the start fails with
    /// [`ErrorKind::Schema`].
    ///
    /// For [`Totals`](crate::Totals) it compiles only after [`complete`](Self::complete). Otherwise
    /// it fails as [any start](StreamWriter) does.
    ///
    /// ```no_run
    /// # async fn job(numbers: colure::TypedStream<i64>) -> colure::Result<()> {
    /// let running = numbers.write("checkpoint").delta("numbers").await?;
    /// # Ok(()) }
    /// ```
    pub fn delta(self, table: impl AsRef<Path>) -> Starting
    where
        S: ToDelta<M>,
    {
        self.launch.delta(self.writer, table.as_ref().to_owned()).boxed()
    }

    /// Starts to send each row to a Kafka topic as a JSON object, at least once: after a crash, the
    /// rows of the batch that was running are sent again. A broker that is out of reach stops the
    /// stream.
    ///
    /// For [`Totals`](crate::Totals) it compiles only after [`updates`](Self::updates) or
    /// [`complete`](Self::complete). Otherwise it fails as [any start](StreamWriter) does.
    ///
    /// ```no_run
    /// # async fn job(numbers: colure::TypedStream<i64>) -> colure::Result<()> {
    /// let running = numbers.write("checkpoint").kafka("localhost:9092", "numbers").await?;
    /// # Ok(()) }
    /// ```
    pub fn kafka(self, servers: &str, topic: &str) -> Starting
    where
        S: ToKafka<M>,
    {
        self.launch.kafka(self.writer, servers.to_owned(), topic.to_owned()).boxed()
    }
}

/// The methods that start a stream return this boxed future. As `async fn`s, they would make rustc
/// report an unsupported sink three times.
type Starting = BoxFuture<'static, Result<RunningStream>>;

const CHECKPOINT: &str = "checkpointLocation";

enum Sink {
    Folder(Location),
    Table(Location),
    Topic(String),
}

impl Sink {
    /// The name under which a checkpoint records this sink. A folder's name includes its partition
    /// columns. A table's does not, since the table stores them itself.
    fn name(&self, format: &str, keys: &[String]) -> String {
        let place =
            |path: &Location| format!("{format} {}", path.to_string().trim_end_matches('/'));
        match self {
            Self::Folder(folder) => {
                keys.iter().fold(place(folder), |name, key| format!("{name}/{key}=*"))
            }
            Self::Table(table) => place(table),
            Self::Topic(topic) => format!("{format} {topic}"),
        }
    }
}

impl Launch {
    fn located(&self, path: &Path) -> Result<Location> {
        Location::new(&self.session, path, ErrorKind::Write)
    }

    async fn files<T: Row>(
        self,
        writer: Writer<T>,
        format: &str,
        folder: PathBuf,
    ) -> Result<RunningStream> {
        let (folder, checkpoint) = (self.located(&folder)?, self.checkpoint(&writer).await?);
        let streamed = writer.streamed_files(format).await?;
        writer.check_shared(&folder).await?;
        self.start(checkpoint, format, Sink::Folder(folder), streamed).boxed().await
    }

    async fn delta<T: Row>(self, mut writer: Writer<T>, table: PathBuf) -> Result<RunningStream> {
        let (table, checkpoint) = (self.located(&table)?, self.checkpoint(&writer).await?);
        checkpoint.check_sink(&Sink::Table(table.clone()).name("delta", &[]))?;
        let streamed = writer.streamed_delta(&table, checkpoint.has_written).await?;
        self.start(checkpoint, "delta", Sink::Table(table), streamed).boxed().await
    }

    async fn kafka<T: Row>(
        self,
        writer: Writer<T>,
        servers: String,
        topic: String,
    ) -> Result<RunningStream> {
        let checkpoint = self.checkpoint(&writer).await?;
        let mut streamed = writer.streamed_messages().await?;
        streamed.options =
            streamed.options.with("kafka.bootstrap.servers", servers).with("topic", &topic);
        self.start(checkpoint, "kafka", Sink::Topic(topic), streamed).boxed().await
    }

    async fn checkpoint<T: Row>(&self, writer: &Writer<T>) -> Result<Checkpoint> {
        let folder = self.located(&self.checkpoint)?;
        writer.options().refuse(&[CHECKPOINT], ErrorKind::Write, "`write` takes the checkpoint")?;
        writer.check_shared(&folder).await?;
        Checkpoint::open(&self.session, folder, writer.options()).boxed().await
    }

    async fn start(
        self,
        checkpoint: Checkpoint,
        format: &str,
        sink: Sink,
        Streamed { mut rows, options, keys, checks }: Streamed,
    ) -> Result<RunningStream> {
        if checks.are_provisional() {
            let message = "the stream joins a table of plain files, so a batch could see a part of a write to it: call `cache()` on that dataset, or use Delta";
            return Err(Error::new(ErrorKind::Analysis, message));
        }
        let engine = self.session.capabilities();
        let mut meaning = {
            let (frame, context) = self.steps.meaning.translate(engine)?;
            frame.into_stored(&context, &self.ty)?
        };
        prune_joins(&mut rows, &mut meaning);
        let (path, folder) = match &sink {
            Sink::Folder(folder) => (Some(folder.for_writing(engine)?), Some(folder)),
            Sink::Table(table) => (Some(table.for_writing(engine)?), None),
            Sink::Topic(_) => (None, None),
        };
        let identity = Identity {
            sources: self.steps.sources.iter().map(|source| &*source.name).collect(),
            states: fingerprints(meaning),
            sink: sink.name(format, &keys),
            mode: self.mode,
            files_of: folder.map(|_| &self.ty),
        };
        // The rate source makes Spark run one batch of the usual kind in place of `AvailableNow`.
        let lists_once =
            self.trigger == Trigger::AvailableNow && !identity.sources.contains(&"rate");
        let guards = Guards::of(&self.steps.sources, lists_once)?;
        let approved = guards.inspect().await?;
        admit(&checkpoint, &identity, folder, &options).await?;

        let command = proto::WriteStreamOperationStart {
            input: Some(rows),
            format: format.to_owned(),
            options: options.with(CHECKPOINT, checkpoint.folder.for_writing(engine)?).to_proto(),
            partitioning_column_names: keys,
            trigger: Some(self.trigger.pace()),
            output_mode: self.mode.to_owned(),
            sink_destination: path.map(SinkDestination::Path),
            ..Default::default()
        };
        let starter = Starter { session: self.session, command, guards };
        let watch = Watch::start(starter, approved, Some(checkpoint), (self.steps, checks)).await?;
        Ok(RunningStream { watch })
    }
}

/// Ties the checkpoint to the stream and to the sink's folder. All checks run before anything is
/// written.
async fn admit(
    checkpoint: &Checkpoint,
    identity: &Identity<'_>,
    folder: Option<&Location>,
    options: &Options,
) -> Result<()> {
    checkpoint.check(identity)?;
    let unclaimed = match folder {
        Some(folder) if !checkpoint.owns(folder, options).await? => Some(folder),
        _ => None,
    };
    checkpoint.record(identity).await?;
    match unclaimed {
        Some(folder) => checkpoint.claim(folder, options).await,
        None => Ok(()),
    }
}

impl Trigger {
    fn pace(self) -> Pace {
        let every = |millis: u128| Pace::ProcessingTimeInterval(format!("{millis} milliseconds"));
        match self {
            Self::AsSoonAsPossible => every(0),
            Self::Every(time) => every(time.as_millis()),
            Self::AvailableNow => Pace::AvailableNow(true),
        }
    }
}

impl<T, S, M> fmt::Debug for StreamWriter<T, S, M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("StreamWriter")
            .field("mode", &self.launch.mode)
            .field("trigger", &self.launch.trigger)
            .finish_non_exhaustive()
    }
}
