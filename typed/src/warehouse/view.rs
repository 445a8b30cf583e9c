//! Datasets under a name, for SQL.

use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::{self};

use crate::storage::{again_if_changed, view};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// Names the dataset as a temporary view for [`Session::sql`], in place of any of that name. No
    /// row is read.
    ///
    /// The view has the files that its sources have now, and lasts until [`Session::drop_view`] or
    /// the session's end. A query over it fails where an action on the columns that it reads would,
    /// and once one of those files is gone.
    ///
    /// This call fails with [`ErrorKind::Analysis`] if `name` is not a plain word, and with
    /// [`ErrorKind::Schema`] if a source no longer fits its row type.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, amount: Decimal }
    /// # async fn job(session: Session, sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// query!(sales.filter(|s| s.amount > dec!(50))).create_view("large").await?;
    /// let shops = session.sql::<String>("SELECT DISTINCT shop FROM large").await?;
    /// # Ok(()) }
    /// ```
    pub async fn create_view(&self, name: impl AsRef<str>) -> Result<()> {
        let name = checked(name.as_ref())?.to_owned();
        let files = again_if_changed(|| async {
            self.plan().prepare_for_good().await?;
            let checks = self.plan().checks();
            checks.confirm().await.map(|()| checks.named())
        })
        .await?;
        let mut rows =
            self.translate(|context, frame| frame.into_view(context, &T::row_type(), true))?;
        self.session().connection().keep_checkpoints(&mut rows);
        let view = proto::CreateDataFrameViewCommand {
            input: Some(rows),
            name: name.clone(),
            is_global: false,
            replace: true,
        };
        let command_type = Some(CommandType::CreateDataframeView(view));
        self.session().command(proto::Command { command_type }).await?;
        self.session().memory().views.insert(name, files);
        Ok(())
    }
}

impl Session {
    /// Removes the view that [`TypedDataset::create_view`] made, if there is one.
    ///
    /// It fails with [`ErrorKind::Analysis`] if `name` is not a plain word.
    ///
    /// ```no_run
    /// # async fn job(session: colure::Session) -> colure::Result<()> {
    /// session.drop_view("large").await?;
    /// # Ok(()) }
    /// ```
    pub async fn drop_view(&self, name: impl AsRef<str>) -> Result<()> {
        let name = checked(name.as_ref())?;
        view::remove(self, name).await?;
        self.memory().views.remove(name);
        Ok(())
    }
}

/// Accepts only a plain word as a view's name. Spark parses the name as SQL and Sail does not, so
/// they would disagree on anything else.
fn checked(name: &str) -> Result<&str> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_word && name.starts_with(|c: char| !c.is_ascii_digit()) {
        true => Ok(name),
        false => Err(Error::new(
            ErrorKind::Analysis,
            format!("a view's name has ASCII letters, `_` and later digits, and {name:?} is none"),
        )),
    }
}
