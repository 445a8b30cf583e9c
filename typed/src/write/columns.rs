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
use crate::storage::parse::is_scalar;
use crate::storage::reshape::reshape;
use crate::storage::{format, value_fault};

/// The rows as they are to be written, with every fault raised.
pub(super) struct Output {
    pub rows: Relation,
    pub columns: Vec<SqlField>,
}

/// Gives the column to write for a field's value.
pub(super) type Encode<'a> = &'a mut dyn FnMut(&Field, &Expr) -> Result<Expr>;

impl Job {
    pub(super) fn output(&self, encode: Encode) -> Result<Output> {
        self.output_in_order(&self.ty.columns(), encode)
    }

    pub(super) fn output_in_order(&self, fields: &[Field], encode: Encode) -> Result<Output> {
        let (frame, context) = self.plan.translate(self.session.capabilities())?;
        let values = frame.named_columns(&self.ty);
        let mut encoded = Vec::new();
        for field in fields {
            for (name, value) in values.iter().filter(|(name, _)| *name == field.column) {
                encoded.push((*name, encode(field, value)?));
            }
        }
        let columns = encoded.iter().map(|(name, value)| SqlField::new(name, value.ty().clone()));
        Ok(Output { columns: columns.collect(), rows: frame.into_columns(&context, encoded)? })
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

/// The value in the type that stores its field.
pub(super) fn stored(value: &Expr, field: &Field) -> Expr {
    value.stored_as(&field.ty.stored(), field.column)
}

/// The stored value, for a target whose partitions the engine names.
pub(super) fn for_engine(value: &Expr, field: &Field, keys: &[String], holds_none: bool) -> Expr {
    guarded(&stored(value, field), field.column, keys, holds_none)
}

/// The value, with a fault if it is a partition's and would read back as another.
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

/// The value with text in place of what JSON has no type for.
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

/// Every way in which values of type `own` do not go into a column of type `target`, by name.
/// With `by_value`, any exact number may go into any other, since each value is checked.
pub(super) fn mismatches(
    own: &SqlType,
    target: &SqlType,
    path: &str,
    by_value: bool,
) -> Vec<String> {
    let inside =
        |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
    match (own, target) {
        (SqlType::Struct(own), SqlType::Struct(target)) => {
            let ours = own.iter().flat_map(|field| match find(target, &field.name) {
                Some(column) => mismatches(&field.ty, &column.ty, &inside(&field.name), by_value),
                None => vec![format!("`{}` is not in the target", inside(&field.name))],
            });
            let theirs = target.iter().filter(|column| find(own, &column.name).is_none());
            ours.chain(
                theirs.map(|column| format!("`{}` is not in the row type", inside(&column.name))),
            )
            .collect()
        }
        (SqlType::Array(own), SqlType::Array(target)) => {
            mismatches(own, target, &format!("{path}[]"), by_value)
        }
        (SqlType::Map(..), SqlType::Map(..)) => {
            mismatches(&own.entries(), &target.entries(), path, by_value)
        }
        _ if own == target => Vec::new(),
        (SqlType::Float, SqlType::Double) | (SqlType::String, SqlType::CollatedString)
            if by_value =>
        {
            Vec::new()
        }
        _ if by_value && own.digits().and(target.digits()).is_some() => Vec::new(),
        _ => vec![format!("`{path}` is {own} in the row type and {target} in the target")],
    }
}

pub(super) fn refuse_mismatches(target: impl std::fmt::Display, found: &[String]) -> Result<()> {
    if found.is_empty() {
        return Ok(());
    }
    let message = format!(
        "the row type does not match the columns of `{target}`:\n  - {}",
        found.join("\n  - ")
    );
    Err(crate::Error::new(crate::ErrorKind::Schema, message))
}
