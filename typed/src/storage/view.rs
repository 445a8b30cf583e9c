//! Temporary views.

use colure_runtime::lower;
use colure_runtime::proto::catalog::CatType;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use futures::TryStreamExt;

use super::{Named, Options, is_changed, named_table};
use crate::plan::relation;
use crate::{Error, ErrorKind, Result, Session};

/// A view that lasts as long as its handle.
pub struct View {
    session: Session,
    pub name: String,
}

impl View {
    pub async fn create(session: &Session, rows: Relation) -> Result<Self> {
        let view = Self { session: session.clone(), name: fresh_name() };
        define(session, &view.name, rows).await?;
        Ok(view)
    }

    pub fn relation(&self) -> Relation {
        read(&self.name)
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // A failure is ignored, since the view is removed with its session anyway.
        self.session.connection().runtime().spawn(remove(&self.session, &self.name));
    }
}

/// A name that no other view has.
pub fn fresh_name() -> String {
    format!("_colure_{}", uuid::Uuid::new_v4().simple())
}

/// Makes a view, which lasts until it is removed or its session ends. No row is read.
pub async fn create(session: &Session, name: &str, mut rows: Relation) -> Result<()> {
    session.connection().keep_checkpoints(&mut rows);
    define(session, name, rows).await
}

async fn define(session: &Session, name: &str, rows: Relation) -> Result<()> {
    let (input, name) = (Some(rows), name.to_owned());
    let create = proto::CreateDataFrameViewCommand { input, name, ..Default::default() };
    let command_type = Some(CommandType::CreateDataframeView(create));
    session.command(proto::Command { command_type }).await
}

/// Removes a view, if it exists.
pub fn remove(session: &Session, name: &str) -> impl Future<Output = Result<()>> + use<> {
    let request = CatType::DropTempView(proto::DropTempView { view_name: name.into() });
    session.batches(catalog(request)).try_for_each(|_| std::future::ready(Ok(())))
}

/// The files of the user's views that `text` names, on an engine that would skip a missing one. It
/// fails if one is missing already.
pub async fn files_behind(session: &Session, text: &str) -> Result<Vec<Named>> {
    let mut views = session.memory().views.clone();
    views.retain(|name, _| has_word(text, name));
    for (name, files) in &views {
        Named::confirm_all(session, files).await.map_err(|error| match is_changed(&error) {
            true => {
                let message = format!(
                    "a file that the view `{name}` reads is gone: call `create_view` again, or `drop_view`"
                );
                Error::new(ErrorKind::Analysis, message).with_source(error)
            }
            false => error,
        })?;
    }
    Ok(views.into_values().flatten().collect())
}

/// Whether SQL text has this word, in any letter case.
pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it.eq_ignore_ascii_case(word))
}

pub fn read(name: &str) -> Relation {
    named_table(&lower::quoted(name), &Options::default())
}

/// A question to the catalog.
pub fn catalog(question: CatType) -> Relation {
    relation(RelType::Catalog(proto::Catalog { cat_type: Some(question) }))
}
