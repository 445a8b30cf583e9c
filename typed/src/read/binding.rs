//! Binds a row type to the columns of a relation that Colure did not build, such as a merge's
//! target.

use colure_runtime::Capabilities;
use colure_runtime::expr::Expr;
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, Type};
use colure_runtime::value::{self, Value};

use super::Reader;
use super::columns::{self, Column};
use crate::Result;

/// For each column of a row type, the source's column that it reads.
#[derive(Clone)]
pub struct Binding {
    engine: Capabilities,
    ty: Type,
    columns: Vec<Column>,
}

impl Reader {
    pub(crate) async fn binding(&self, source: &Relation, ty: Type) -> Result<Binding> {
        let columns = columns::bind(&ty, &self.columns_of(source, &ty).await?, self.is_exact)?;
        Ok(Binding { engine: self.session.capabilities(), ty, columns })
    }
}

impl Binding {
    /// The row as a symbolic value. `name` gives the name by which to refer to each source column.
    pub fn row<'a>(&'a self, name: impl Fn(&'a SqlField) -> &'a str) -> Value {
        let read = self.columns.iter().zip(self.ty.columns()).map(|(column, field)| {
            let found = Expr::column(name(&column.found), column.found.ty.clone());
            column.read(self.engine, &found, &field)
        });
        value::read_row(self.engine, &self.ty, &read.collect::<Vec<_>>())
    }
}
