//! Rows and Arrow batches that the program holds.

use std::any::Any;
use std::sync::Arc;

use arrow::array::{ArrayRef, RecordBatch};
use arrow::compute::{CastOptions, cast_with_options, concat_batches};
use arrow::datatypes::{DataType, Field, Schema, SchemaRef, TimeUnit};
use arrow::error::ArrowError;
use arrow::ipc::writer::StreamWriter;
use colure_runtime::codec::encode_rows;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::schema;
use colure_runtime::types::{SqlType, Type};

use super::columns::{self, Column};
use super::{Part, dataset};
use crate::connection::Checkpoint;
use crate::plan::relation;
use crate::storage::{View, all_of};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

const MIB: usize = 1 << 20;
/// The limits exist because the engine keeps all these rows in the memory of one process, where
/// Spark needs several objects for each.
const MAX_ROWS: usize = 10_000_000;
const MAX_BYTES: usize = 512 * MIB;
/// Data larger than this is uploaded once, in pieces of this size, and not sent with each query.
const PIECE_BYTES: usize = 4 * MIB;
/// A server that never frees a view's rows gets up to this many pieces with each query instead.
const MAX_INLINE_PIECES: usize = 4;
/// A row cannot be split across pieces, and the engines accept messages of up to 128 MiB.
const MAX_ROW_BYTES: usize = 100 * MIB;

impl Session {
    /// A dataset of these rows: at most 10 million, and 512 MiB as Arrow.
    ///
    /// It fails with [`Limit`](crate::ErrorKind::Limit) for more, and with
    /// [`Value`](crate::ErrorKind::Value) for a value that no column holds.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let pairs = session.from_rows([(1, "a".to_owned()), (2, "b".to_owned())]).await?;
    /// # Ok(()) }
    /// ```
    pub async fn from_rows<T: Row>(
        &self,
        rows: impl IntoIterator<Item = T>,
    ) -> Result<TypedDataset<T>> {
        let batch = {
            let rows = rows.into_iter();
            within_limits(rows.size_hint().0, 0)?;
            let rows: Vec<_> = rows.take(MAX_ROWS + 1).collect();
            within_limits(rows.len(), 0)?;
            encode_rows(&rows)?
        };
        Ok(dataset(self, "from_rows", vec![self.upload(batch, &T::row_type()).await?]))
    }

    /// A dataset of these Arrow batches, which share a schema that is checked against `T`.
    ///
    /// The limits are those of [`from_rows`](Self::from_rows).
    ///
    /// It fails with [`Schema`](crate::ErrorKind::Schema) if the columns do not fit.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session, sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// use futures::TryStreamExt;
    ///
    /// let batches: Vec<_> = sales.to_arrow().try_collect().await?;
    /// let again = session.from_arrow::<Sale>(batches).await?;
    /// # Ok(()) }
    /// ```
    pub async fn from_arrow<T: Row>(
        &self,
        batches: impl IntoIterator<Item = RecordBatch>,
    ) -> Result<TypedDataset<T>> {
        let batches: Vec<_> = batches.into_iter().collect();
        let ty = T::row_type();
        let batch = match batches.first() {
            Some(first) => joined(first.schema(), &batches, &ty)?,
            None => encode_rows::<T>(&[])?,
        };
        Ok(dataset(self, "from_arrow", vec![self.upload(batch, &ty).await?]))
    }

    async fn upload(&self, batch: RecordBatch, ty: &Type) -> Result<Part> {
        let bound = columns::bind(ty, &columns_of(&batch.schema()), false)?;
        let (source, held) = self.hold(batch).await?;
        let part = columns::part(source, ty, bound);
        Ok(Box::new(move |context| {
            let _kept_with_the_dataset = &held;
            part(context)
        }))
    }

    /// Makes a relation of the batch, and a guard that must live for as long as the relation is
    /// used.
    pub(crate) async fn hold(&self, batch: RecordBatch) -> Result<(Relation, Held)> {
        let is_empty = batch.num_rows() == 0;
        let mut pieces = pieces(batch)?;
        let mut held: Vec<Held> = Vec::new();
        let count = pieces.len();
        for piece in pieces.iter_mut().filter(|_| count > 1) {
            if self.capabilities().keeps_dropped_views() {
                if let Some(stored) = Checkpoint::create(self.connection(), piece.clone()).await? {
                    *piece = stored.relation();
                    held.push(Box::new(stored));
                    continue;
                } else if count <= MAX_INLINE_PIECES {
                    break;
                }
            }
            let view = View::create(self, std::mem::take(piece)).await?;
            *piece = view.relation();
            held.push(Box::new(view));
        }
        let mut source = all_of(self.capabilities(), pieces);
        if is_empty {
            // On an empty batch Sail evaluates every constant branch, which would raise faults. A
            // limit of 0 keeps the batch from reaching them.
            source = relation(RelType::Limit(
                proto::Limit { input: Some(source.into()), limit: 0 }.into(),
            ));
        }
        Ok((source, Box::new(held)))
    }
}

/// A guard that keeps uploaded rows on the server until it is dropped.
type Held = Box<dyn Any + Send + Sync>;

fn within_limits(rows: usize, bytes: usize) -> Result<()> {
    if rows <= MAX_ROWS && bytes <= MAX_BYTES {
        return Ok(());
    }
    let message = format!(
        "a dataset from memory holds at most {MAX_ROWS} rows and {} MiB: write the rows to files, and read those",
        MAX_BYTES / MIB
    );
    Err(Error::new(ErrorKind::Limit, message))
}

fn columns_of(schema: &Schema) -> Vec<Column> {
    schema::columns_from_arrow(schema).into_iter().map(Column::typed).collect()
}

/// Splits the batch into relations of about [`PIECE_BYTES`]. Copies of a plan share their bytes.
fn pieces(batch: RecordBatch) -> Result<Vec<Relation>> {
    let write = |piece: &RecordBatch| {
        let mut writer = StreamWriter::try_new(Vec::new(), &piece.schema())?;
        writer.write(piece)?;
        writer.into_inner()
    };
    let sizes = batch.columns().iter().map(|column| column.to_data().get_slice_memory_size());
    let size = sizes.sum::<Result<usize, _>>().map_err(internal)?;
    within_limits(batch.num_rows(), size)?;
    let (mut pending, mut pieces) = (vec![(batch, size)], Vec::new());
    while let Some((piece, estimate)) = pending.pop() {
        let rows = piece.num_rows();
        let data = (estimate <= PIECE_BYTES || rows <= 1).then(|| write(&piece)).transpose();
        match data.map_err(internal)? {
            Some(data) if data.len() <= 2 * PIECE_BYTES || rows <= 1 => {
                if data.len() > MAX_ROW_BYTES {
                    let message =
                        format!("a row from memory holds at most {} MiB", MAX_ROW_BYTES / MIB);
                    return Err(Error::new(ErrorKind::Limit, message));
                }
                let local = proto::LocalRelation { data: Some(data.into()), schema: None };
                pieces.push(relation(RelType::LocalRelation(local)));
            }
            _ => {
                let halves = [piece.slice(rows / 2, rows - rows / 2), piece.slice(0, rows / 2)];
                pending.extend(halves.map(|half| (half, estimate / 2)));
            }
        }
    }
    Ok(pieces)
}

/// The columns that `ty` reads, in one batch and in the encodings that both engines take.
fn joined(schema: SchemaRef, batches: &[RecordBatch], ty: &Type) -> Result<RecordBatch> {
    within_limits(batches.iter().map(RecordBatch::num_rows).sum(), 0)?;
    let positions = columns::positions(ty, &columns_of(&schema), false)?;
    let mut projected = Vec::new();
    for batch in batches {
        if batch.schema().fields() != schema.fields() {
            return Err(Error::new(
                ErrorKind::Schema,
                "the batches do not all have the same schema",
            ));
        }
        let column = |&position: &usize| {
            let name = schema.field(position).name();
            let unfit = |why| {
                Error::new(ErrorKind::Value, format!("column `{name}` cannot be sent: {why}"))
            };
            Ok((name, plain(batch.column(position)).map_err(unfit)?, true))
        };
        let columns = positions.iter().map(column).collect::<Result<Vec<_>>>()?;
        projected.push(RecordBatch::try_from_iter_with_nullable(columns).map_err(internal)?);
    }
    let schema = projected.first().map_or(schema, RecordBatch::schema);
    concat_batches(&schema, &projected).map_err(internal)
}

fn plain(column: &ArrayRef) -> Result<ArrayRef, String> {
    let strict = CastOptions { safe: false, ..Default::default() };
    let cast = |column: &ArrayRef, ty: &DataType| {
        cast_with_options(column, ty, &strict).map_err(|error| error.to_string())
    };
    let found = column.data_type();
    let plain = cast(column, &plain_type(found, TimeUnit::Microsecond))?;
    let finest = plain_type(found, TimeUnit::Nanosecond);
    if finest != *plain.data_type() && cast(&plain, &finest)? != cast(column, &finest)? {
        return Err("it holds nanoseconds, and a row holds microseconds".to_owned());
    }
    Ok(plain)
}

/// The Arrow type that both engines accept for these values. Times in nanoseconds get the unit
/// `finest`.
fn plain_type(ty: &DataType, finest: TimeUnit) -> DataType {
    let field = |field: &Field| {
        Arc::new(Field::new(
            field.name(),
            plain_type(field.data_type(), finest),
            field.is_nullable(),
        ))
    };
    match (ty, SqlType::from_arrow(ty)) {
        (DataType::Dictionary(_, values), _) => plain_type(values, finest),
        (
            DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _),
            _,
        ) => DataType::List(field(item)),
        (DataType::Map(entries, is_sorted), _) => DataType::Map(field(entries), *is_sorted),
        (DataType::Struct(fields), _) => {
            DataType::Struct(fields.iter().map(|it| field(it)).collect())
        }
        (DataType::Timestamp(unit, zone), _) => DataType::Timestamp(
            if *unit == TimeUnit::Nanosecond { finest } else { TimeUnit::Microsecond },
            zone.as_ref().map(|_| "UTC".into()),
        ),
        (_, SqlType::Short) => DataType::Int16,
        (_, SqlType::Int) => DataType::Int32,
        (_, SqlType::Long) => DataType::Int64,
        (_, SqlType::Float) => DataType::Float32,
        (_, SqlType::Decimal(digits)) => DataType::Decimal128(digits.precision, digits.scale as i8),
        (_, SqlType::String) => DataType::Utf8,
        (_, SqlType::Binary) => DataType::Binary,
        (_, SqlType::Date) => DataType::Date32,
        _ => ty.clone(),
    }
}

fn internal(error: ArrowError) -> Error {
    Error::caused_by(ErrorKind::Internal, error)
}
