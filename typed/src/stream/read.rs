//! Opening a stream.

use std::path::Path;

use chrono::{DateTime, Utc};
use futures::FutureExt;

use super::{Steps, TypedStream};
use crate::plan::{Plan, Step};
use crate::read::arriving::{Arriving, Inlet};
use crate::{Reader, Reject, Result, Row, Session};

/// Opens streams, from [`Session::read_stream`].
///
/// Opening fails with [`ErrorKind::Setup`](crate::ErrorKind::Setup) on Sail, with
/// [`Analysis`](crate::ErrorKind::Analysis) if the source does not exist, and with
/// [`Schema`](crate::ErrorKind::Schema) if what it holds so far does not fit the row type. A record
/// that arrives later and does not fit stops the stream, unless it is opened for its records.
#[derive(Debug, Clone)]
#[must_use]
pub struct StreamReader {
    session: Session,
    reader: Reader,
    partitions: Vec<String>,
}

/// The records of a stream, each of which is a row or a [`Reject`].
#[derive(Debug, Clone)]
#[must_use]
pub struct StreamRecords<T> {
    rows: TypedStream<T>,
    rejects: TypedStream<Reject>,
}

/// A row of [`StreamReader::rate`].
#[derive(Row, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tick {
    /// When it was due.
    #[row(rename = "timestamp")]
    pub at: DateTime<Utc>,
    /// From 0.
    #[row(rename = "value")]
    pub number: i64,
}

impl Session {
    /// A reader of streams, which need Spark.
    ///
    /// ```no_run
    /// # async fn job(session: colure::Session) -> colure::Result<()> {
    /// let ticks = session.read_stream().rate(10).await?;
    /// # Ok(()) }
    /// ```
    pub fn read_stream(&self) -> StreamReader {
        StreamReader { session: self.clone(), reader: self.read(), partitions: Vec::new() }
    }
}

/// Declares the methods that forward to the same method of a dataset's reader.
macro_rules! settings {
    ($($name:ident($($argument:ident: $ty:ty),*) $example:literal;)*) => {$(
        #[doc = concat!("As [`Reader::", stringify!($name), "`].")]
        ///
        /// Opening the stream fails where that method makes opening a dataset fail.
        ///
        /// ```no_run
        /// # fn job(session: colure::Session) {
        #[doc = concat!("let reader = session.read_stream().", stringify!($name), "(", $example, ");")]
        /// # }
        /// ```
        pub fn $name(self, $($argument: $ty),*) -> Self {
            Self { reader: self.reader.$name($($argument),*), ..self }
        }
    )*};
}

/// Declares two methods for each source: one gives rows, and the other gives rows and rejects.
macro_rules! sources {
    ($($(#[doc = $doc:literal])* $rows:ident, $records:ident($($argument:ident: $ty:ty),*) $example:literal = $inlet:expr;)*) => {$(
        $(#[doc = $doc])*
        ///
        /// It fails as [opening any stream](StreamReader) does.
        ///
        /// ```no_run
        /// # #[derive(colure::Row)] struct Click { user: i64 }
        /// # async fn job(session: colure::Session) -> colure::Result<()> {
        #[doc = concat!("let clicks = session.read_stream().", stringify!($rows), "::<Click>(", $example, ").await?;")]
        /// # Ok(()) }
        /// ```
        pub async fn $rows<T: Row>(&self, $($argument: $ty),*) -> Result<TypedStream<T>> {
            self.rows($inlet).await
        }

        #[doc = concat!("As [`", stringify!($rows), "`](Self::", stringify!($rows), "), but a record that does not fit is a [`Reject`] and no error.")]
        ///
        /// Otherwise it fails as [opening any stream](StreamReader) does.
        ///
        /// ```no_run
        /// # #[derive(colure::Row)] struct Click { user: i64 }
        /// # async fn job(session: colure::Session) -> colure::Result<()> {
        #[doc = concat!("let (clicks, rejects) = session.read_stream().", stringify!($records), "::<Click>(", $example, ").await?.split();")]
        /// # Ok(()) }
        /// ```
        pub async fn $records<T: Row>(&self, $($argument: $ty),*) -> Result<StreamRecords<T>> {
            self.records($inlet).await
        }
    )*};
}

impl StreamReader {
    settings! {
        exact() "";
        option(name: impl Into<String>, value: impl Into<String>) r#""startingOffsets", "latest""#;
        delimiter(delimiter: char) "':'";
        null_text(text: impl Into<String>) r#""NA""#;
        decimal_comma() "";
        thousands_separator(separator: char) "','";
        without_header() "";
        verbatim() "";
    }

    sources! {
        /// The Parquet files that are in a folder, and those that arrive there.
        parquet, parquet_records(folder: impl AsRef<Path>) r#""clicks""# = Inlet::Folder("parquet", folder.as_ref());
        /// The CSV files of a folder. Fields bind to the names in each file's header.
        csv, csv_records(folder: impl AsRef<Path>) r#""clicks""# = Inlet::Folder("csv", folder.as_ref());
        /// The JSON files of a folder, with an object on each line.
        json, json_records(folder: impl AsRef<Path>) r#""clicks""# = Inlet::Folder("json", folder.as_ref());
        /// The rows of a Delta table, and those that are appended. An update or a delete stops the
        /// stream.
        delta, delta_records(table: impl AsRef<Path>) r#""clicks""# = Inlet::Delta(table.as_ref());
        /// The messages of a Kafka topic from its earliest, each a JSON object. `servers` are
        /// separated by commas.
        kafka, kafka_records(servers: &str, topic: &str) r#""localhost:9092", "clicks""# = Inlet::Kafka { servers, topic };
    }

    /// Makes up this many rows each second, for trials.
    ///
    /// It fails with [`ErrorKind::Setup`](crate::ErrorKind::Setup) on Sail.
    ///
    /// ```no_run
    /// # async fn job(session: colure::Session) -> colure::Result<()> {
    /// let ticks = session.read_stream().rate(10).await?;
    /// # Ok(()) }
    /// ```
    pub async fn rate(&self, rows_per_second: u32) -> Result<TypedStream<Tick>> {
        self.rows(Inlet::Rate(rows_per_second)).await
    }

    /// Takes at most this many files of a folder or a Delta table into one batch, the oldest first.
    ///
    /// With 0, the stream fails when it starts.
    ///
    /// ```no_run
    /// # fn job(session: colure::Session) {
    /// let reader = session.read_stream().files_per_batch(100);
    /// # }
    /// ```
    pub fn files_per_batch(self, count: u32) -> Self {
        self.option("maxFilesPerTrigger", count.to_string())
    }

    /// Names the columns whose values are in the names of folders, such as `day=2024-01-31`, if no
    /// such folder exists yet. A file in one that is not known stops the stream.
    ///
    /// ```no_run
    /// # fn job(session: colure::Session) {
    /// let reader = session.read_stream().partitions(["day"]);
    /// # }
    /// ```
    pub fn partitions(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { partitions: names.into_iter().map(Into::into).collect(), ..self }
    }

    async fn open<T: Row>(&self, inlet: Inlet<'_>, keeps_rejects: bool) -> Result<Arriving> {
        let ty = T::row_type();
        self.reader.clone().arriving(inlet, &ty, &self.partitions, keeps_rejects).boxed().await
    }

    async fn rows<T: Row>(&self, inlet: Inlet<'_>) -> Result<TypedStream<T>> {
        Ok(self.stream(self.open::<T>(inlet, false).await?))
    }

    async fn records<T: Row>(&self, inlet: Inlet<'_>) -> Result<StreamRecords<T>> {
        let all = self.open::<T>(inlet, true).await?;
        let half = |are_rejected| Arriving {
            plan: Plan::new("records", Step::Records { are_rejected }, vec![all.plan.clone()]),
            ..all.clone()
        };
        Ok(StreamRecords { rows: self.stream(half(false)), rejects: self.stream(half(true)) })
    }

    fn stream<T: Row>(&self, source: Arriving) -> TypedStream<T> {
        TypedStream::of_steps(
            &self.session,
            Steps::of_source(source.plan.clone(), T::row_type(), vec![source]),
        )
    }
}

impl<T: Row> StreamRecords<T> {
    /// The rows, and the records that are none. Each is written with a checkpoint of its own.
    ///
    /// ```no_run
    /// # async fn job(records: colure::StreamRecords<i64>) -> colure::Result<()> {
    /// let (rows, rejects) = records.split();
    /// let aside = rejects.write("checkpoints/rejects").json("rejects").await?;
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn split(&self) -> (TypedStream<T>, TypedStream<Reject>) {
        (self.rows.clone(), self.rejects.clone())
    }
}
