//! What an adapter to another Spark Connect client needs. Temporary views carry rows between two
//! clients of one server session.

use colure_runtime::expr::{Expr, Fault};
use colure_runtime::program::{Context, Program};
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;
use colure_runtime::{Failure, lower, schema};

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
/// Each column raises its own faults, but for a NULL that it only passes on: that stays a plain
/// column, on which a filter can be pushed down.
pub fn to_relation<T: Row>(dataset: &TypedDataset<T>) -> Result<Relation> {
    dataset.translate(|context, mut frame| {
        let mut columns = frame.named_columns(&T::row_type());
        for (field, (name, column)) in T::row_type().columns().iter().zip(&mut columns) {
            // Declared digits bind, so that the view can be read as `T`. A needless cast would stop pushdown.
            let is_declared = field.ty.contains(&|ty| matches!(ty, Type::Decimal(Some(_))));
            if is_declared && !field.ty.stored().holds(column.ty()) {
                *column = column.stored_as(&field.ty.stored(), name);
            }
            let faults = column.faults().filter(|fault| !passes_null_on(column, fault));
            *column = column.replace_faults(faults);
        }
        let has_faults = columns.iter().any(|(_, column)| !column.faults().is_empty());
        if has_faults || !frame.pending.is_empty() {
            let verdict = raise_pending(context, &mut frame)?;
            for (_, column) in &mut columns {
                *column = column.raising(&column.faults().under(&verdict));
            }
        }
        frame.into_columns(context, columns)
    })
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
        raise_pending(context, &mut frame)?;
    }
    let mut table = std::mem::take(frame.table(context)?);
    let outputs = table.lower(&columns)?.into_iter().zip(&source);
    table.project(outputs.map(|(output, field)| lower::alias(output, &field.name)).collect());
    table.into_relation()
}

fn passes_null_on(column: &Expr, fault: &Fault) -> bool {
    let failure = fault.message.as_text().and_then(Failure::find);
    matches!(failure, Some((Failure::Null, _))) && fault.occurs().id() == column.is_null().id()
}

/// Raises the faults that fail a whole row in a generator, which no later projection removes and no
/// optimiser moves below the steps so far. Returns its column, which is true, and which keeps
/// whatever refers to it from moving there either.
fn raise_pending(context: &Context, frame: &mut Frame) -> Result<Expr> {
    let checked = Expr::from(1).raising(&std::mem::take(&mut frame.pending));
    let verdict = frame.table(context)?.generate(&checked)?.above(0);
    frame.filter(&verdict);
    Ok(verdict)
}
