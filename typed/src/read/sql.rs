//! SQL, with its parameters bound as typed literals.

use std::sync::{Arc, Mutex, PoisonError};

use colure_runtime::check::{Capture, Described};
use colure_runtime::expr::{Expr, Literal};
use colure_runtime::lower::Lowerer;
use colure_runtime::program::Context;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::{Datum, SqlType, Type};
use futures::future::BoxFuture;

use super::Part;
use crate::plan::{Frame, Plan, Source, relation};
use crate::storage::{Checked, Checks, Options, view};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

/// The values for a statement's markers: a tuple or one value for `?`, or a row struct for `:name`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be bound to the markers of a SQL statement",
    note = "pass a tuple or one value for `?`, or a struct that derives `Row` for `:name`"
)]
pub trait Parameters {
    #[doc(hidden)]
    fn described(&self) -> (Datum, Type);
}

#[diagnostic::do_not_recommend]
impl<P: Capture<Sent: Described>> Parameters for P {
    fn described(&self) -> (Datum, Type) {
        (self.datum(), P::Sent::ty())
    }
}

impl Session {
    /// The result of a SQL query, checked against `T`.
    ///
    /// A statement that is not a query, such as `SHOW TABLES`, runs once, now.
    ///
    /// It fails with [`Analysis`](crate::ErrorKind::Analysis) if the engine rejects the SQL, and
    /// with [`Schema`](crate::ErrorKind::Schema) if the result does not fit `T`.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.sql::<Sale>("SELECT * FROM shop.sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn sql<T: Row>(&self, query: impl Into<String>) -> Result<TypedDataset<T>> {
        self.dataset_of(proto::Sql { query: query.into(), ..Default::default() }).await
    }

    /// As [`sql`](Self::sql), with values for its `?` or `:name` markers. They never become SQL
    /// text.
    ///
    /// It fails as `sql` does, also if a marker has no value.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session, since: NaiveDate) -> colure::Result<()> {
    /// let sales = session.sql_with::<Sale>("SELECT * FROM sales WHERE day >= ?", since).await?;
    /// # Ok(()) }
    /// ```
    pub async fn sql_with<T: Row>(
        &self,
        query: impl Into<String>,
        parameters: impl Parameters,
    ) -> Result<TypedDataset<T>> {
        self.dataset_of(bound(self, query.into(), parameters.described())?).await
    }

    /// Runs a SQL statement that returns nothing of interest, such as `CREATE TABLE`.
    ///
    /// It fails with [`Analysis`](crate::ErrorKind::Analysis) if the engine rejects the SQL. After
    /// any other error, [`is_outcome_unknown`](crate::Error::is_outcome_unknown) says whether it
    /// may have taken effect.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// session.execute("CREATE DATABASE IF NOT EXISTS shop").await?;
    /// # Ok(()) }
    /// ```
    pub async fn execute(&self, statement: impl Into<String>) -> Result<()> {
        self.run_statement(proto::Sql { query: statement.into(), ..Default::default() }).await
    }

    /// As [`execute`](Self::execute), with values for its `?` or `:name` markers.
    ///
    /// It fails as `execute` does. Sail takes parameters only in queries.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session, since: NaiveDate) -> colure::Result<()> {
    /// session.execute_with("DELETE FROM sales WHERE day < ?", since).await?;
    /// # Ok(()) }
    /// ```
    pub async fn execute_with(
        &self,
        statement: impl Into<String>,
        parameters: impl Parameters,
    ) -> Result<()> {
        self.run_statement(bound(self, statement.into(), parameters.described())?).await
    }

    async fn run_statement(&self, sql: proto::Sql) -> Result<()> {
        let checks = Checks(vec![check_views(self, &sql.query).await?]);
        self.run_sql(sql).await?;
        checks.confirm_written().await
    }

    async fn dataset_of<T: Row>(&self, sql: proto::Sql) -> Result<TypedDataset<T>> {
        let (text, checked) = (sql.query.clone(), check_views(self, &sql.query).await?.into());
        let part = self.read().typed(self.run_sql(sql).await?, &T::row_type()).await?;
        let query = Query { session: self.clone(), text, part, checked };
        Ok(TypedDataset::of_plan(self, Plan::source("sql", Arc::new(query))))
    }

    /// Sends SQL as a command, and returns a relation for its result. The engine runs a statement
    /// now and returns its rows, and returns a query without running it. Sent as a relation, a
    /// statement would run again for each action.
    pub(crate) async fn run_sql(&self, sql: proto::Sql) -> Result<Relation> {
        let may_reset_settings = view::has_word(&sql.query, "reset");
        let input = relation(RelType::Sql(sql));
        let command = proto::SqlCommand { input: Some(input), ..Default::default() };
        let command = proto::Command { command_type: Some(CommandType::SqlCommand(command)) };
        let result = Box::pin(self.connection().command_result(command)).await?;
        if may_reset_settings {
            Box::pin(self.connection().restore_settings()).await?;
        }
        result.ok_or_else(|| {
            Error::new(ErrorKind::Internal, "the server gave no result for a SQL statement")
        })
    }
}

/// The result of SQL text, which may read views of files.
struct Query {
    session: Session,
    text: String,
    part: Part,
    checked: Mutex<Arc<Checked>>,
}

impl Source for Query {
    fn open(&self, context: &mut Context) -> Result<Frame> {
        (self.part)(context)
    }

    fn refresh(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            let checked = check_views(&self.session, &self.text).await?;
            *self.checked.lock().unwrap_or_else(PoisonError::into_inner) = checked;
            Ok(())
        })
    }

    fn checked(&self) -> Option<Arc<Checked>> {
        Some(self.checked.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

async fn check_views(session: &Session, text: &str) -> Result<Arc<Checked>> {
    let named = Box::pin(view::files_behind(session, text)).await?;
    Ok(Arc::new(Checked { named, ..Checked::nothing(session, &Options::default()) }))
}

fn bound(session: &Session, query: String, (datum, ty): (Datum, Type)) -> Result<proto::Sql> {
    let values = Context::new(session.capabilities()).constant(&datum, &ty);
    let mut sql = proto::Sql { query, ..Default::default() };
    for (field, value) in ty.columns().iter().zip(values.columns()) {
        if !value.faults().is_empty() {
            let message = "a parameter has nanoseconds, or is past the 64-bit signed integers";
            return Err(Error::new(ErrorKind::Value, message));
        }
        // Send a NULL without a type, since Spark refuses a cast as a parameter.
        let is_null = value.as_literal() == Some(&Literal::Null);
        let value = Lowerer::standalone(&if is_null { Expr::null(SqlType::Null) } else { value })?;
        match matches!(ty.peeled(), Type::Struct(_)) && field.name.parse::<u8>().is_err() {
            true => drop(sql.named_arguments.insert(field.column.to_owned(), value)),
            false => sql.pos_arguments.push(value),
        }
    }
    Ok(sql)
}
