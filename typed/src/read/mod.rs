//! Sources.

use std::path::Path;

use arrow::ipc::writer::StreamWriter;
use colure_runtime::codec::encode_rows;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation, read};
use colure_runtime::schema;
use colure_runtime::types::SqlField;

use crate::plan::{Frame, relation};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

/// Reads files and tables, from [`Session::read`].
#[derive(Debug)]
pub struct Reader {
    session: Session,
}

impl Session {
    /// A reader of files and tables.
    pub fn read(&self) -> Reader {
        Reader { session: self.clone() }
    }

    /// The result of a SQL query, checked against `T`.
    pub async fn sql<T: Row>(&self, query: impl Into<String>) -> Result<TypedDataset<T>> {
        self.checked(
            "sql",
            relation(RelType::Sql(proto::Sql { query: query.into(), ..Default::default() })),
        )
        .await
    }

    /// A dataset of these rows.
    pub async fn from_rows<T: Row>(
        &self,
        rows: impl IntoIterator<Item = T>,
    ) -> Result<TypedDataset<T>> {
        let batch = encode_rows(&rows.into_iter().collect::<Vec<_>>())?;
        let write = || {
            let mut writer = StreamWriter::try_new(Vec::new(), &batch.schema())?;
            writer.write(&batch)?;
            writer.into_inner()
        };
        let data = write().map_err(|error| Error::new(ErrorKind::Internal, error.to_string()))?;
        let source = relation(RelType::LocalRelation(proto::LocalRelation {
            data: Some(data.into()),
            schema: None,
        }));
        self.bound("from_rows", source, &schema::columns_from_arrow(&batch.schema()))
    }

    async fn checked<T: Row>(
        &self,
        name: &'static str,
        source: Relation,
    ) -> Result<TypedDataset<T>> {
        let columns = schema::columns_from_proto(&self.analyze_schema(source.clone()).await?);
        self.bound(name, source, &columns)
    }

    fn bound<T: Row>(
        &self,
        name: &'static str,
        source: Relation,
        columns: &[SqlField],
    ) -> Result<TypedDataset<T>> {
        let ty = T::row_type();
        schema::check(&ty, columns, false)
            .map_err(|mismatches| Error::new(ErrorKind::Schema, mismatches.to_string()))?;
        let columns: Vec<_> = schema::bind(&ty, columns).into_iter().flatten().cloned().collect();
        Ok(TypedDataset::source(self, name, move |_| Frame::read(source.clone(), &ty, &columns)))
    }
}

impl Reader {
    /// A Parquet file or a folder of them, checked against `T`.
    pub async fn parquet<T: Row>(&self, path: impl AsRef<Path>) -> Result<TypedDataset<T>> {
        let paths = vec![path.as_ref().to_string_lossy().into_owned()];
        let source =
            read::DataSource { format: Some("parquet".into()), paths, ..Default::default() };
        let read = proto::Read {
            is_streaming: false,
            read_type: Some(read::ReadType::DataSource(source)),
        };
        self.session.checked("parquet", relation(RelType::Read(read))).await
    }
}
