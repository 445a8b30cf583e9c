//! The columns that a write sends, for each kind of target.

use colure_runtime::Capabilities;
use colure_runtime::expr::Expr;
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::schema::find;
use colure_runtime::types::{Field, SqlField, SqlType};
use colure_runtime::value::{Value, map_entries};

use super::{Job, refusal};
use crate::Result;
use crate::storage::{Checks, value_fault};
use crate::text::format;
use crate::text::parse::is_scalar;
use crate::text::reshape::{reshape, retype};

/// The rows as they are to be written, with every fault raised.
pub(super) struct Output {
    pub rows: Relation,
    pub columns: Vec<SqlField>,
    pub checks: Checks,
}

/// Gives the column to write for a field's value.
pub(super) type Encode<'a> = &'a mut dyn FnMut(&Field, &Expr) -> Result<Expr>;

impl Output {
    /// The columns stored inside the files: all but the partition `keys`, which are in folder
    /// names.
    pub fn columns_without(&self, keys: &[String]) -> Vec<SqlField> {
        let is_key = |column: &&SqlField| keys.iter().any(|key| **key == *column.name);
        self.columns.iter().filter(|column| !is_key(column)).cloned().collect()
    }
}

impl Job {
    /// The query's rows with these fields in this order. Each gets the name that it is paired with,
    /// and the value that `encode` makes of it.
    pub(super) fn output(&self, fields: &[(&str, &Field)], encode: Encode) -> Result<Output> {
        let checks = self.plan.checks();
        let (frame, context) = self.plan.translate(self.session.capabilities())?;
        let values = frame.named_columns(&self.ty);
        let mut encoded = Vec::new();
        for (name, field) in fields {
            for (_, value) in values.iter().filter(|(column, _)| *column == field.column) {
                encoded.push((*name, encode(field, value)?));
            }
        }
        let columns = encoded.iter().map(|(name, value)| SqlField::new(name, value.ty().clone()));
        Ok(Output {
            columns: columns.collect(),
            rows: frame.into_columns(&context, encoded)?,
            checks,
        })
    }

    /// The rows in their stored types, for a new target whose partition folders the engine names
    /// itself.
    pub(super) async fn output_for_engine(&self, keys: &[String]) -> Result<Output> {
        self.output_into(&self.stored_columns(), keys, true).await
    }

    /// The rows in their stored types, for the `noop` sink, which discards them.
    pub(super) async fn output_to_drop(&self) -> Result<Output> {
        self.plan.prepare().await?;
        let fields = self.ty.columns();
        let named = Vec::from_iter(fields.iter().map(|field| (field.column, field)));
        self.output(&named, &mut |field, value| Ok(stored(value, field)))
    }

    /// The rows in the order, the names and the types of a target's columns. No value is rounded.
    /// The engine's own write commits them, so their query cannot be repeated.
    pub(super) async fn output_into(
        &self,
        columns: &[SqlField],
        keys: &[String],
        holds_none: bool,
    ) -> Result<Output> {
        self.plan.prepare_for_good().await?;
        self.output_to_stage(columns, keys, holds_none)
    }

    /// As [`Self::output_into`], of a prepared plan. The caller must confirm its checks.
    pub(super) fn output_to_stage(
        &self,
        columns: &[SqlField],
        keys: &[String],
        holds_none: bool,
    ) -> Result<Output> {
        let (own, fields) = (self.stored_columns(), self.ty.columns());
        let field_for = |column: &SqlField| {
            let name = &find(&own, &column.name)?.name;
            fields.iter().find(|field| *field.column == **name)
        };
        let named: Vec<_> =
            columns.iter().filter_map(|it| Some((&*it.name, field_for(it)?))).collect();
        self.output(&named, &mut |field, value| {
            let value = converted(value, field, columns);
            let value = match self.session.capabilities().infers_not_null_columns() {
                true => never_provably_filled(&value),
                false => value,
            };
            Ok(guarded(&value, field.column, keys, holds_none))
        })
    }

    /// The columns that `partition_by` names, outermost first.
    pub(super) fn keys(&self) -> Result<Vec<String>> {
        let Some(closure) = &self.partition_by else { return Ok(Vec::new()) };
        let fields = self.ty.columns();
        let value = |field: &Field| {
            Value::unpack(&field.ty, &Expr::column(field.column, field.ty.stored()))
        };
        let row = Value::from_columns(&self.ty, fields.iter().map(value).collect());
        let outcome = Context::new(self.session.capabilities()).run(closure, vec![row.clone()]);
        let refuse =
            |why: String| refusal(format!("`partition_by` at {} {why}", closure.location()));
        let (columns, mut keys) = (row.columns(), Vec::new());
        for key in outcome.value.columns() {
            let position = columns.iter().position(|column| column.id() == key.id());
            let Some(field) = position.filter(|_| outcome.faults.is_empty()).map(|at| &fields[at])
            else {
                let why = "must return a field of the row, or a tuple of fields: to partition by a \
                           computed value, `map` it into a field first";
                return Err(refuse(why.into()));
            };
            let (name, ty) = (field.column, field.ty.stored());
            if !is_scalar(&ty) || matches!(ty, SqlType::Float | SqlType::Double | SqlType::Binary) {
                return Err(refuse(format!(
                    "returns `{name}`, and a folder cannot be named for a {ty}"
                )));
            }
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || "_- ".contains(c)) {
                return Err(refuse(format!(
                    "returns `{name}`, whose name the engines escape differently: use ASCII letters, digits, `_` and `-`"
                )));
            }
            if keys.iter().any(|key| key == name) {
                return Err(refuse(format!("returns `{name}` twice")));
            }
            keys.push(name.to_owned());
        }
        if keys.len() == fields.len() {
            return Err(refuse(
                "returns every field, which leaves nothing to put in the files".into(),
            ));
        }
        Ok(keys)
    }
}

/// Converts a field's value to the type of its column in `columns`, which are the target's.
pub(super) fn converted(value: &Expr, field: &Field, columns: &[SqlField]) -> Expr {
    let wanted = find(columns, field.column).map_or(field.ty.stored(), |it| it.ty.clone());
    let wanted = retype(&wanted, None, &mut |ty, _| match ty {
        SqlType::CollatedString => SqlType::String,
        other => other.clone(),
    });
    let (by_name, _) = reshape(value, &wanted, &|value, _| (value.clone(), false.into()));
    by_name.stored_as(&wanted, field.column)
}

/// The value in the type that stores its field.
pub(super) fn stored(value: &Expr, field: &Field) -> Expr {
    value.stored_as(&field.ty.stored(), field.column)
}

/// The same value, disguised so that no optimiser can prove it or its parts to be non-NULL. Sail
/// would otherwise declare the column of a new Delta table `NOT NULL`.
fn never_provably_filled(value: &Expr) -> Expr {
    let always = Expr::call("rand", [Expr::from(0)], SqlType::Double).below(2.0);
    value.nullable().only_if(&always)
}

/// If `name` is a partition column, adds faults for the values that would read back changed: the
/// empty string, Hive's name for NULL, and `None` unless the target `holds_none`.
pub(super) fn guarded(value: &Expr, name: &str, keys: &[String], holds_none: bool) -> Expr {
    if !keys.iter().any(|key| key.eq_ignore_ascii_case(name)) {
        return value.clone();
    }
    let fault = |condition: Expr, what: &str| {
        let message = format!(
            "partition column `{name}` holds {what}, which this target would read back as another value"
        );
        value_fault(&condition, message.as_str())
    };
    let is_reserved = match value.ty() {
        SqlType::String => value.is_in(["".into(), crate::storage::partition::NULL.into()]),
        _ => false.into(),
    };
    value
        .with_faults(&fault(is_reserved, "the empty string or Hive's name for NULL"))
        .with_faults(&fault(value.is_null().and(!holds_none), "`None`"))
}

/// Prepares a value for a JSON file: dates, times, bytes and map keys become text, and what the
/// file cannot hold becomes a fault.
pub(super) fn for_json(value: &Expr, name: &str, engine: Capabilities) -> Expr {
    let (converted, is_not_finite) =
        reshape(value, &json_type(value.ty()), &|value, to| match to {
            SqlType::String => (format::text(value), false.into()),
            SqlType::Float | SqlType::Double => {
                let size =
                    colure_runtime::sql!(abs(value.cast(SqlType::Double)) -> SqlType::Double);
                (value.clone(), value.is_nan().or(size.equals(f64::INFINITY)))
            }
            _ => (value.clone(), false.into()),
        });
    let message = format!("column `{name}` holds a NaN or an infinity, which JSON cannot");
    let converted = converted.with_faults(&value_fault(&is_not_finite, message.as_str()));
    let message = format!(
        "column `{name}` holds a map with a `None`, whose entry Sail's JSON writer would drop"
    );
    let is_dropped = has_null_entry(value).and(engine.drops_null_entries_from_json());
    converted.with_faults(&value_fault(&is_dropped, message.as_str()))
}

fn json_type(ty: &SqlType) -> SqlType {
    match ty {
        SqlType::Array(element) => SqlType::array(json_type(element)),
        SqlType::Map(key, value) if is_scalar(key) => {
            SqlType::map(SqlType::String, json_type(value))
        }
        SqlType::Map(..) => json_type(&ty.entries()),
        SqlType::Struct(fields) => SqlType::structure(
            fields.iter().map(|field| SqlField::new(&field.name, json_type(&field.ty))),
        ),
        SqlType::Date | SqlType::Timestamp | SqlType::TimestampNtz | SqlType::Binary => {
            SqlType::String
        }
        other => other.clone(),
    }
}

fn has_null_entry(value: &Expr) -> Expr {
    match value.ty() {
        SqlType::Array(_) => value.exists(has_null_entry),
        SqlType::Map(key, _) => map_entries(value)
            .exists(|entry| entry.field(1).is_null().and(is_scalar(key)).or(has_null_entry(entry))),
        SqlType::Struct(fields) => {
            Expr::any((0..fields.len()).map(|at| has_null_entry(&value.field(at))))
        }
        _ => false.into(),
    }
}
