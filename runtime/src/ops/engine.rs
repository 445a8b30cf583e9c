//! Calls of the functions that `engine_function!` declares. The engine decides their results, so
//! the promise to match Rust does not cover them.

use crate::Failure;
use crate::expr::{Expr, Fault, Faults};
use crate::program::Call;
use crate::types::{SqlField, SqlType};
use crate::value::{Value, read_column};

/// Calls the engine's function `name`, and checks its result as a source's column is checked.
pub fn call(call: &mut Call<'_>, name: &str, arguments: &[Value]) -> Value {
    let (ty, packed) = (call.output.clone(), Vec::from_iter(arguments.iter().map(Value::pack)));
    let unknown = SqlType::Other("an engine function's result".into());
    let given = Expr::call(name, packed.iter().map(Expr::without_faults), unknown);
    let converted = given.try_cast(ty.stored());

    let mut faults = Faults::of(&packed);
    let mut fail = |condition: &Expr, failure, problem: &str| {
        let text = format!("the engine function `{name}` gave {problem}");
        let message = Fault::message(failure, [text.as_str().into(), call.location()]);
        faults = faults.union(&call.record(condition, &message));
    };
    let is_missing = given.is_null().and(!ty.is_nullable());
    fail(&is_missing, Failure::Null, "NULL, and its result is not an `Option`");
    let is_lost = given.is_not_null().and(converted.is_null());
    fail(&is_lost, Failure::Value, "a value that its declared result cannot hold");

    let source = SqlField {
        nullable: ty.is_nullable(),
        ..SqlField::new(&format!("{name}(…)"), ty.stored())
    };
    let value = read_column(call.engine, &ty, &source, &converted);
    // `read_column` gives faults that apply to every row. Record them again, so that they apply
    // only where the call is reached.
    for fault in value.faults().iter() {
        faults = faults.union(&call.record(&fault.occurs(), &fault.message));
    }
    value.map_exprs(&mut |expr| expr.replace_faults(faults.clone()))
}
