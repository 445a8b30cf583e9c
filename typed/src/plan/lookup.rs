//! Turns look-ups in large captured collections into joins. If the collection stayed in an
//! expression, the engines would search it for every row, and Sail would also copy it for every
//! row.

use std::sync::Arc;

use arrow::array::{
    ArrayRef, BooleanArray, Decimal128Array, Float64Array, Int64Array, RecordBatch, StringArray,
};
use arrow::compute::cast;
use arrow::datatypes::{DataType, TimeUnit};
use arrow::ipc::writer::StreamWriter;
use colure_runtime::expr::{Expr, IdSet, Kind, Literal};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::join::JoinType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::SqlType;

use super::table::{Table, name_of, relation};
use crate::{Error, ErrorKind, Result};

/// The size limit of a captured collection. It is sent with each query, and the engines accept
/// messages of up to 128 MiB.
const MAX_BYTES: usize = 64 << 20;

impl Table {
    /// Joins in a column for each look-up in `roots`. A look-up that uses a lambda's variable has
    /// no single value for the row, so it stays an expression.
    pub(super) fn join_lookups(&mut self, roots: &[Expr]) -> Result<()> {
        let mut lookups = Vec::new();
        Expr::walk(roots.iter().filter(|root| root.has_lookup() && !self.is_traced), |expr| {
            let is_free = expr.variables().is_empty() && !self.lowerer.has_column(expr);
            lookups.extend((*expr.kind() == Kind::Lookup && is_free).then_some(expr));
        });
        // A key may contain another look-up, so join the shallowest keys first.
        lookups.sort_by_key(|lookup| lookup.children()[2].depth());
        while let Some(first) = lookups.first().copied() {
            let [keys, _, key] = first.children() else { break };
            let is_alike = |other: &&Expr| {
                (other.children()[0].id(), other.children()[2].id()) == (keys.id(), key.id())
            };
            let alike: Vec<_>;
            (alike, lookups) = lookups.into_iter().partition(is_alike);
            self.join_constants(keys, key, &alike)?;
        }
        Ok(())
    }

    /// Joins one collection on `key`, for all the `lookups` that share them. A look-up stays an
    /// expression if its keys or values are not plain literals.
    fn join_constants(&mut self, keys: &Expr, key: &Expr, lookups: &[&Expr]) -> Result<()> {
        let mut seen = IdSet::default();
        let is_first = Vec::from_iter(keys.children().iter().map(|key| seen.insert(key.id())));
        let column = |items: &[Expr], pick: &dyn Fn(&Expr) -> Expr, ty: &SqlType| {
            let kept = items.iter().zip(&is_first).filter(|(_, is_first)| **is_first);
            let array = constants(&Vec::from_iter(kept.map(|(item, _)| pick(item))), ty)?;
            Some((Expr::fresh_column(ty.clone()), array))
        };
        let fields = key.ty().fields().len();
        let part = |key: &Expr, at| if fields == 0 { key.clone() } else { key.field(at) };
        let own: Vec<_> = (0..fields.max(1)).map(|at| part(key, at)).collect();
        let known = own.iter().enumerate();
        let known = known.map(|(at, own)| column(keys.children(), &|key| part(key, at), own.ty()));
        let Some(mut columns) = known.collect::<Option<Vec<_>>>() else { return Ok(()) };

        // Sail derives scan filters from a join's key, and those fail on some kinds of key.
        // Computing such a key in a generator hides it from the optimiser.
        let own_key = match fields > 0 || key.has_lambda() || key.reads_no_column() {
            true => self.generate(key)?,
            false => self.add_columns(std::slice::from_ref(key))?.remove(0),
        };
        let clauses =
            columns.iter().enumerate().map(|(at, (known, _))| part(&own_key, at).equals(known));
        let join_condition = Some(Lowerer::standalone(&Expr::all(clauses))?);
        for lookup in lookups {
            if let Some(values) = column(lookup.children()[1].children(), &Expr::clone, lookup.ty())
            {
                self.lowerer.adopt(lookup, name_of(&values.0));
                columns.push(values);
            }
        }
        let (right, join_type) = (Some(local(&columns)?.into()), JoinType::LeftOuter.into());
        self.wrap(|left| {
            RelType::Join(
                proto::Join { left, right, join_condition, join_type, ..Default::default() }.into(),
            )
        });
        Ok(())
    }
}

fn local(columns: &[(Expr, ArrayRef)]) -> Result<Relation> {
    let write = || {
        let named = columns.iter().map(|(column, array)| (name_of(column), array.clone(), true));
        let batch = RecordBatch::try_from_iter_with_nullable(named)?;
        let mut writer = StreamWriter::try_new(Vec::new(), &batch.schema())?;
        writer.write(&batch)?;
        writer.into_inner()
    };
    let data = write().map_err(|error| Error::caused_by(ErrorKind::Internal, error))?;
    if data.len() > MAX_BYTES {
        let message = format!(
            "a captured map or set has more than {} MiB: make it a dataset with `from_rows`, and join that",
            MAX_BYTES >> 20
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let rows = relation(RelType::LocalRelation(proto::LocalRelation {
        data: Some(data.into()),
        schema: None,
    }));
    let names = columns.iter().map(|(column, _)| lower::column(name_of(column)));
    Ok(crate::storage::project(rows, names.collect()))
}

/// The items as an Arrow array, if all are literals of the scalar type `ty`.
fn constants(items: &[Expr], ty: &SqlType) -> Option<ArrayRef> {
    let is_plain = |item: &Expr| {
        item.ty() == ty && item.as_literal().is_some_and(|it| !matches!(it, Literal::Above(_)))
    };
    items.iter().all(is_plain).then_some(())?;
    let integers = || Int64Array::from_iter(items.iter().map(|it| Some(it.as_integer()? as i64)));
    let counts = |ty| cast(&integers(), &ty).ok();
    let floats = || Float64Array::from_iter(items.iter().map(Expr::as_float));
    match ty {
        SqlType::Boolean => {
            Some(Arc::new(BooleanArray::from_iter(items.iter().map(Expr::as_bool))))
        }
        SqlType::String => Some(Arc::new(StringArray::from_iter(items.iter().map(Expr::as_text)))),
        SqlType::Byte => counts(DataType::Int8),
        SqlType::Short => counts(DataType::Int16),
        SqlType::Int => counts(DataType::Int32),
        SqlType::Long => counts(DataType::Int64),
        SqlType::Date => cast(&counts(DataType::Int32)?, &DataType::Date32).ok(),
        SqlType::TimestampNtz => counts(DataType::Timestamp(TimeUnit::Microsecond, None)),
        SqlType::Timestamp => {
            let instants =
                integers().reinterpret_cast::<arrow::datatypes::TimestampMicrosecondType>();
            Some(Arc::new(instants.with_timezone("UTC")))
        }
        SqlType::Float => cast(&floats(), &DataType::Float32).ok(),
        SqlType::Double => Some(Arc::new(floats())),
        SqlType::Decimal(digits) => {
            let mantissas = Decimal128Array::from_iter(items.iter().map(Expr::as_integer));
            Some(Arc::new(
                mantissas.with_precision_and_scale(digits.precision, digits.scale as i8).ok()?,
            ))
        }
        _ => None,
    }
}
