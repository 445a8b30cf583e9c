//! Records of text that do not become rows.

use colure_runtime::expr::{Expr, Fault, Faults};
use colure_runtime::types::SqlType;
use colure_runtime::value::Value;
use colure_runtime::{Failure, sql};

use super::Reader;
use crate::plan::{Frame, Step};
use crate::storage::Paths;
use crate::text::format::replaced;
use crate::{Result, Row, Rules, TypedDataset};

/// A record of a CSV or JSON file that does not fit the row type.
#[derive(Row, Debug, Clone, PartialEq, Eq)]
pub struct Reject {
    /// The record as the file has it, without its line end.
    pub text: String,
    /// The first thing that is wrong with it.
    pub reason: String,
    /// Its file. Sail can tell that for a path with up to 32 files.
    pub file: Option<String>,
}

/// The records of CSV or JSON files, each of which is a row or a [`Reject`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Records<T> {
    /// Each record as a pair. If the reject is `Some`, the row beside it has no meaningful value.
    all: TypedDataset<(T, Option<Reject>)>,
}

impl Reader {
    /// As [`csv`](Self::csv), but a ragged line or a bad cell is a [`Reject`] and no error.
    ///
    /// A header that does not fit `T` is still an [`ErrorKind::Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn load(session: Session) -> colure::Result<()> {
    /// let (sales, rejects) = session.read().csv_records::<Sale>("inbox").await?.split();
    /// rejects.write().json("rejects").await?;
    /// # Ok(()) }
    /// ```
    pub async fn csv_records<T: Row>(&self, paths: impl Paths) -> Result<Records<T>> {
        self.records("csv", paths).await
    }

    /// As [`json`](Self::json), but a malformed line or a bad value is a [`Reject`] and no error.
    ///
    /// Files in whose first records a field has no key are still an
    /// [`ErrorKind::Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Click { id: i64 }
    /// # async fn load(session: Session) -> colure::Result<()> {
    /// let clicks = session.read().json_records::<Click>("inbox").await?;
    /// clicks.rules().gate(colure::Threshold::Fraction(0.01)).await?;
    /// # Ok(()) }
    /// ```
    pub async fn json_records<T: Row>(&self, paths: impl Paths) -> Result<Records<T>> {
        self.records("json", paths).await
    }

    async fn records<T: Row>(&self, format: &'static str, paths: impl Paths) -> Result<Records<T>> {
        let reader = Self { keeps_rejects: true, ..self.clone() };
        Ok(Records { all: reader.open(format, self.origin(format, paths)?, T::row_type()).await? })
    }
}

impl<T: Row> Records<T> {
    /// The rows, and the records that are none. Nothing runs yet.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # fn example(sales: TypedDataset<Sale>, records: colure::Records<Sale>) {
    /// let (sales, rejects) = records.split();
    /// # }
    /// ```
    #[must_use]
    pub fn split(&self) -> (TypedDataset<T>, TypedDataset<Reject>) {
        let half = |are_rejected| Step::Records { are_rejected };
        (self.all.then("rows", half(false)), self.all.then("rejects", half(true)))
    }

    /// Starts a list of rules for the rows, whose report and gate count the rejects as quarantined.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(records: colure::Records<Sale>) -> colure::Result<()> {
    /// records.rules().gate(colure::Threshold::Rows(10)).await?;
    /// # Ok(()) }
    /// ```
    pub fn rules(&self) -> Rules<T> {
        let (rows, rejects) = self.split();
        rows.rules().with_rejects(rejects)
    }
}

/// Appends the name of the row's file to the message of each of the frame's faults.
pub(super) fn name_file(frame: &mut Frame, file: Option<&Expr>) {
    let Some(file) = file else { return };
    let end = Expr::concat([", in `".into(), file.clone(), "`".into(), Failure::END.into()]);
    let name = |faults: &Faults| -> Faults {
        let named = |fault: &Fault| {
            let message = match fault.message.as_text().and_then(|it| it.strip_suffix(Failure::END))
            {
                Some(text) => Expr::concat([text.into(), end.clone()]),
                None => sql!(replace(&fault.message, Failure::END, &end) -> SqlType::String),
            };
            Fault { message, ..fault.clone() }
        };
        faults.iter().map(named).collect()
    };
    frame.pending = name(&frame.pending);
    frame.row = frame.row.map_exprs(&mut |expr| expr.replace_faults(name(expr.faults())));
}

/// Turns faults into data: the frame's row becomes a pair of the row without its faults, and a
/// [`Reject`] that is `Some` where one of them occurs.
pub(super) fn set_apart(frame: &mut Frame, text: &Expr, file: Option<&Expr>) {
    let faults = std::mem::take(&mut frame.pending).union(&frame.row.faults());
    let marks = r"\A\[colure:[a-z]+\]|\[/colure\]\z";
    let reason = replaced(&faults.known_message(), marks, "");
    let file = Value::text(file.cloned().unwrap_or(Expr::null(SqlType::String))).some_unless_null();
    let fields = vec![Value::text(text.without_faults()), Value::text(reason), file];
    let reject = Value::from_fields(&Reject::row_type(), fields).some_if(faults.occurs().is_true());
    frame.row = Value::tuple([frame.row.map_exprs(&mut Expr::without_faults), reject]);
}
