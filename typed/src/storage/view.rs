//! A temporary view that lasts as long as its handle.

use colure_runtime::proto::catalog::CatType;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use futures::TryStreamExt;

use super::{Options, named_table};
use crate::plan::relation;
use crate::{Result, Session};

pub struct View {
    session: Session,
    pub name: String,
}

impl View {
    pub async fn create(session: &Session, input: Relation) -> Result<Self> {
        let name = format!("_colure_{}", uuid::Uuid::new_v4().simple());
        let view = Self { session: session.clone(), name: name.clone() };
        let create =
            proto::CreateDataFrameViewCommand { input: Some(input), name, ..Default::default() };
        session
            .command(proto::Command {
                command_type: Some(CommandType::CreateDataframeView(create)),
            })
            .await?;
        Ok(view)
    }

    pub fn relation(&self) -> Relation {
        named_table(&self.name, &Options::default())
    }
}

impl Drop for View {
    fn drop(&mut self) {
        let view_name = std::mem::take(&mut self.name);
        let answer =
            self.session.batches(catalog(CatType::DropTempView(proto::DropTempView { view_name })));
        // If this fails, the view goes with its session.
        self.session.connection().runtime().spawn(answer.try_collect::<Vec<_>>());
    }
}

/// A question to the catalog.
pub fn catalog(question: CatType) -> Relation {
    relation(RelType::Catalog(proto::Catalog { cat_type: Some(question) }))
}
