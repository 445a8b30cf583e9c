//! The commands that write a relation, and the count of what they wrote.

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::write_operation::save_table::TableSaveMethod;
use colure_runtime::proto::write_operation::{SaveMode, SaveTable, SaveType};
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::{SqlType, Type};

use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::{Location, Options};
use crate::{Result, Session};

const MICROSECONDS: (&str, &str) = ("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");

#[derive(Clone)]
pub(super) struct Request {
    pub session: Session,
    /// The file format. It is empty for an insert into a table, which has its own.
    pub format: String,
    pub options: Options,
    pub keys: Vec<String>,
}

impl Request {
    pub fn new(session: &Session, format: &str, options: &Options) -> Self {
        let is_int96 = format == "parquet" && session.capabilities().writes_int96();
        let options = options.clone().with_all(is_int96.then_some(MICROSECONDS));
        Self { session: session.clone(), format: format.to_owned(), options, keys: Vec::new() }
    }

    pub fn partitioned(&self, keys: &[String]) -> Self {
        Self { keys: keys.to_vec(), ..self.clone() }
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        Self { options: self.options.clone().with(name, value), ..self.clone() }
    }

    pub fn path(&self, folder: &Location) -> Result<Option<SaveType>> {
        Ok(Some(SaveType::Path(folder.for_writing(self.session.capabilities())?)))
    }

    pub async fn send(&self, rows: Relation, mode: SaveMode, to: Option<SaveType>) -> Result<()> {
        self.session.command(self.command(rows, mode, to)).await
    }

    /// As [`Self::send`], and returns the number of rows that the query gave, if the engine reports
    /// it.
    pub async fn send_observed(
        &self,
        rows: Relation,
        mode: SaveMode,
        to: Option<SaveType>,
    ) -> Result<Option<usize>> {
        if !self.session.capabilities().observes_writes() {
            return self.send(rows, mode, to).await.map(|()| None);
        }
        let name = uuid::Uuid::new_v4().simple().to_string();
        let observed =
            proto::CollectMetrics { input: Some(rows.into()), name, metrics: vec![row_count()?] };
        let command = self.command(relation(RelType::CollectMetrics(observed.into())), mode, to);
        let rows = Box::pin(self.session.connection().observed_command(command)).await?;
        Ok(rows.and_then(|rows| rows.try_into().ok()))
    }

    fn command(&self, rows: Relation, mode: SaveMode, to: Option<SaveType>) -> proto::Command {
        let write = proto::WriteOperation {
            input: Some(rows),
            source: Some(self.format.clone()).filter(|format| !format.is_empty()),
            mode: mode.into(),
            partitioning_columns: self.keys.clone(),
            options: self.options.to_proto(),
            save_type: to,
            ..Default::default()
        };
        proto::Command { command_type: Some(CommandType::WriteOperation(write)) }
    }

    /// The options with which the engine reads back the files that this request writes.
    pub fn reading_options(&self) -> Options {
        let is_csv = self.format == "csv";
        let options = self.options.without("compression").with("recursiveFileLookup", "true");
        options.with_all(is_csv.then_some(("multiLine", "true")))
    }
}

pub(super) fn to_table(name: &str, method: TableSaveMethod) -> Option<SaveType> {
    Some(SaveType::Table(SaveTable { table_name: name.to_owned(), save_method: method.into() }))
}

/// The number of rows of a relation.
pub(super) async fn count(session: &Session, rows: Relation) -> Result<usize> {
    let total = proto::Aggregate {
        input: Some(rows.into()),
        group_type: proto::aggregate::GroupType::Groupby.into(),
        aggregate_expressions: vec![row_count()?],
        ..Default::default()
    };
    let counts = collect::<usize>(session, relation(RelType::Aggregate(total.into()))).await?;
    Ok(counts.into_iter().sum())
}

fn row_count() -> Result<proto::Expression> {
    let count = Expr::call("count", [Expr::from(1)], SqlType::Long);
    Ok(lower::alias(Lowerer::standalone(&count)?, Type::VALUE))
}
