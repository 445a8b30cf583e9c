//! JSON text as values, for closures and for the reader of files.

mod decode;
mod flat;
mod native;
mod outline;
mod raw;
pub mod syntax;

pub use decode::Decoder;
pub use raw::{Json, JsonKey, NotJson};
use syntax::{Numbers, Object};

use crate::check::{Helper, Named, described, methods};
use crate::codec::{Row, row_of};
use crate::expr::Expr;
use crate::program::Call;
use crate::types::{SqlField, Type};
use crate::value::{Value, read_column};

/// The value that a JSON text spells, or `None` if the text is malformed or does not fit `T`.
///
/// It reads any row type by the rules of the JSON reader, and gives the same in a closure and
/// outside.
///
/// ```
/// # use colure_runtime::ops::json;
/// assert_eq!(json::parse::<Vec<Option<i32>>>("[1, null]"), Some(vec![Some(1), None]));
/// assert_eq!(json::parse::<i32>("1.5"), None);
/// ```
pub fn parse<T: Row>(text: &str) -> Option<T> {
    text.parse::<Json>().ok()?.parse()
}

/// A type with the function's name carries its translation, as for a marked function.
#[doc(hidden)]
#[allow(non_camel_case_types)]
#[derive(Debug)]
pub struct parse {}

#[diagnostic::do_not_recommend]
impl Named for parse {
    type As = Self;
}

impl Helper for parse {}

described! { parse = Type::Transient("helper"); }

methods! {
    impl[] parse {
        "()" => |call, text| {
            let (text, faults) = (text.expr().without_faults(), text.faults());
            if let Some(record) = record(call, &text) {
                return record.map_exprs(&mut |expr| expr.replace_faults(faults.clone()));
            }
            let node = syntax::trimmed(&text).only_if(&syntax::is_valid(&text, Numbers::Strict));
            typed(call, &node.with_faults(&faults))
        };
    }
}

fn parse_node<T: Row>(node: &str) -> Option<T> {
    row_of(&native::value(node, &T::row_type(), None)?)
}

/// Parses the text into an `Option` of a struct, as the file reader parses a record. Returns `None`
/// where that does not apply, such as inside a lambda, which has no columns to hold the parts.
fn record(call: &Call<'_>, text: &Expr) -> Option<Value> {
    let ty = call.output.inner();
    let Type::Struct(shape) = &ty else { return None };
    let is_converted = ty.contains(&|ty| ty.conversion().is_some());
    if shape.transparent || shape.fields.is_empty() || is_converted || !text.variables().is_empty()
    {
        return None;
    }
    let decoder = Decoder::for_rust(call.engine);
    let parts = decoder.record_parts(text, &shape.fields, Numbers::Strict);
    let (object, mut fits) = (Object::of_record(text, &parts), vec![parts.is_not_null()]);
    let fields = shape.fields.iter().map(|field| {
        let (column, problem) = decoder.field(&object, field, field.column);
        let value =
            read_column(call.engine, &field.ty, &SqlField::new("", column.ty().clone()), &column);
        fits.extend([problem.is_null(), value.faults().occurs().is_true().not()]);
        value
    });
    Some(Value::from_fields(&ty, fields.collect()).some_if(Expr::all(fits)))
}

/// Decodes a node into the call's `Option`, which is `None` if the node is NULL or does not fit.
fn typed(call: &mut Call<'_>, node: &Expr) -> Value {
    let (ty, faults, node) = (call.output.inner(), node.faults(), node.without_faults());
    if ty.contains(&|ty| ty.conversion().is_some()) {
        let problem = "JSON cannot be parsed in a closure into a type with `#[row(with)]`, since \
                       only Rust knows whether the conversion succeeds: parse the stored type";
        return Value::garbage(&call.output).with_faults(&call.unheld(&true.into(), problem));
    }
    let decoder = Decoder::for_rust(call.engine);
    let (column, problem) = decoder.value(&decoder.outline(&node, &ty), &ty, None, Type::VALUE);
    // What would be an error in a source's column, such as a missing field, is `None` here.
    let value = read_column(call.engine, &ty, &SqlField::new("", column.ty().clone()), &column);
    let is_read = value.faults().occurs().is_true().not();
    let fits = Expr::all([node.is_not_null(), problem.is_null(), is_read]);
    value.some_if(fits).map_exprs(&mut |expr| expr.replace_faults(faults.clone()))
}
