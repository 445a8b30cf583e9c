//! What an adapter to another Spark Connect client needs. Temporary views carry rows between two
//! clients of one server session.

use colure_runtime::program::{Context, Program};
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;
use colure_runtime::{lower, schema};

use crate::plan::{Frame, name_of};
pub use crate::read::binding::Binding;
use crate::storage::view;
pub use crate::storage::view::{
    create as create_view, fresh_name as view_name, remove as drop_view,
};
use crate::{Result, Row, Session, TypedDataset};

/// The user under whom the server keeps the session.
pub fn user_id(session: &Session) -> &str {
    session.user_id()
}

/// A view's columns, checked against `ty`.
pub async fn bind(session: &Session, view: &str, ty: Type) -> Result<Binding> {
    session.read().binding(&view::read(view), ty).await
}

/// A view's rows, checked against `T`.
pub async fn from_view<T: Row>(session: &Session, view: &str) -> Result<TypedDataset<T>> {
    session.read().checked("dataframe", view::read(view)).await
}

/// The dataset for a reader that may drop any column and add any filter.
///
/// Each column raises its own faults, so dropping one does not hide another's. A NULL that a column
/// merely passes on is not checked: the column then stays plain, and filters on it can be pushed
/// down.
pub fn to_relation<T: Row>(dataset: &TypedDataset<T>) -> Result<Relation> {
    dataset.translate(|context, frame| frame.into_view(context, &T::row_type(), false))
}

/// The view's rows that pass a predicate over `ty`, with all their columns unchanged.
pub async fn filter_view(
    session: &Session,
    view: &str,
    ty: Type,
    predicate: &Program,
) -> Result<Relation> {
    let binding = bind(session, view, ty).await?;
    let source = schema::columns_from_proto(&session.analyze_schema(view::read(view)).await?);
    let (table, columns) = Frame::rename(view::read(view), &source)?;
    let row = binding.row(|wanted| {
        let found = source.iter().zip(&columns).find(|(field, _)| field.name == wanted.name);
        found.map_or("", |(_, column)| name_of(column))
    });
    let (verdict, context) =
        &Context::translate(session.capabilities(), |cx| cx.run(predicate, vec![row.clone()]));
    let mut frame = Frame::new(table, row, verdict.faults.clone());
    frame.filter(&verdict.value.expr());
    if !frame.pending.is_empty() {
        frame.raise_pending(context)?;
    }
    let mut table = std::mem::take(frame.table(context)?);
    let outputs = table.lower(&columns)?.into_iter().zip(&source);
    table.project(outputs.map(|(output, field)| lower::alias(output, &field.name)).collect());
    table.into_relation()
}
