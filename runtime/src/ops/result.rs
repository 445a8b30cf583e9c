//! `Result`, as an enum with the variants `Ok` and `Err`, and the errors that parsing gives.

use std::char::ParseCharError;
use std::convert::Infallible;
use std::num::{ParseFloatError, ParseIntError, TryFromIntError};
use std::str::ParseBoolError;
use std::sync::Arc;

use super::general::{Converts, default};
use super::text::debug;
use crate::check::{
    Capture, Describe, Described, ExactClone, ExactEq, Method, Pure, describe, described, grant,
    methods, name, plain,
};
use crate::expr::Expr;
use crate::program::{Call, Context, Lower};
use crate::types::{Enum, Field, Type, Variant};
use crate::value::Value;

/// Marks an error of the standard library or of a dependency, which is held as its `Debug` text.
pub(crate) const OPAQUE_ERROR: &str = "\0error";

describe! { @[T: Describe, E: Describe] Result<T, E> as Result<T::As, E::As>; }
described! { @[T, E] Result<T, E> = result_type(T::ty(), E::ty()); }
grant!(ExactEq: @[T: ExactEq, E: ExactEq] Result<T, E>);
grant!(ExactClone: @[T: ExactClone, E: ExactClone] Result<T, E>);

macro_rules! errors {
    ($($error:ty),*) => {
        plain! { $($error = Type::marked(OPAQUE_ERROR, Type::String);)* }
        grant!(ExactClone: $($error),*);
    };
}
errors!(ParseIntError, ParseFloatError, ParseBoolError, ParseCharError, TryFromIntError);
errors!(Infallible, rust_decimal::Error, chrono::ParseError, chrono::RoundingError);
grant!(ExactEq: ParseIntError, ParseFloatError, ParseBoolError, ParseCharError, Infallible);

// The `?` operator. Its second argument only supplies the return type of the enclosing closure.
impl<T, E, U, F, O> Method<{ name("?") }, (Self, Result<U, F>), O> for Result<T, E>
where
    E: Converts<F>,
    U: Described,
    F: Described,
{
    type Effect = Pure;
    type Needs = ();
    const LOWER: Lower = |call, arguments| {
        let Parts { is_ok, value, error } = Parts::of(&arguments[0]);
        let convert = E::OWN.unwrap_or(<F as Method<{ name("from") }, (F,), F>>::LOWER);
        let error = call.under(&is_ok.not(), |cx| cx.operate(convert, F::ty(), vec![error]));
        let failure = Parts { is_ok: false.into(), value: Value::Never, error };
        Value::tuple([value.some_if(is_ok), failure.joined(&Result::<U, F>::ty())])
    };
}

methods! {
    impl[T, E] Result<T, E> {
        "as_ref" | "as_deref" | "copied" => |_, result| result;
        "is_ok" => |_, result| Value::bool(Parts::of(&result).is_ok);
        "is_err" => |_, result| Value::bool(Parts::of(&result).is_ok.not());
        "ok" => |_, result| {
            let Parts { is_ok, value, .. } = Parts::of(&result);
            value.some_if(is_ok)
        };
        "err" => |_, result| {
            let Parts { is_ok, error, .. } = Parts::of(&result);
            error.some_if(is_ok.not())
        };
        "is_ok_and" => |call, result, test| {
            let Parts { is_ok, value, .. } = Parts::of(&result).map(call, &test);
            Value::bool(is_ok.and(value.expr()))
        };
        "is_err_and" => |call, result, test| {
            let Parts { is_ok, error, .. } = Parts::of(&result).map_err(call, &test);
            Value::bool(is_ok.not().and(error.expr()))
        };
        "transpose" => |call, result| {
            let Parts { is_ok, value, error } = Parts::of(&result);
            let (present, value) = value.option();
            let is_some = is_ok.not().or(present);
            Parts { is_ok, value, error }.joined(&call.output.inner()).some_if(is_some)
        };
        "unwrap" => |call, result| unwrap(call, &result, "called `Result::unwrap()` on an `Err` value".into());
        "expect" => |call, result, message| unwrap(call, &result, message.expr());
        "unwrap_or" => |call, result, fallback| Parts::of(&result).or(call, fallback);
        "unwrap_or_else" => |call, result, fallback| {
            let parts = Parts::of(&result).map_err(call, &fallback);
            call.select(&parts.is_ok, parts.value, parts.error)
        };
        "map" => |call, result, change| Parts::of(&result).map(call, &change).joined(&call.output);
        "map_err" => |call, result, change| Parts::of(&result).map_err(call, &change).joined(&call.output);
        "map_or" => |call, result, fallback, change| Parts::of(&result).map(call, &change).or(call, fallback);
        "map_or_else" => |call, result, fallback, change| {
            let parts = Parts::of(&result).map(call, &change).map_err(call, &fallback);
            call.select(&parts.is_ok, parts.value, parts.error)
        };
        "and_then" => |call, result, next| {
            let first = Parts::of(&result).map(call, &next);
            let second = Parts::of(&first.value);
            let error = call.select(&first.is_ok, second.error, first.error);
            Parts { is_ok: first.is_ok.and(second.is_ok), value: second.value, error }.joined(&call.output)
        };
        "or" => |call, result, other| or(call, Parts::of(&result), &other);
        "or_else" => |call, result, other| {
            let first = Parts::of(&result).map_err(call, &other);
            let other = first.error.clone();
            or(call, first, &other)
        };
    }
    impl[T] Option<T> {
        "ok_or" => |call, option, error| {
            let (is_ok, value) = option.option();
            Parts { is_ok, value, error }.joined(&call.output)
        };
        "ok_or_else" => |call, option, error| {
            let (is_ok, value) = option.option();
            let error = call.under(&is_ok.not(), |cx| cx.apply(&error, []));
            Parts { is_ok, value, error }.joined(&call.output)
        };
        "transpose" => |call, option| {
            let (present, result) = option.option();
            let Parts { is_ok, value, error } = Parts::of(&result);
            Parts { is_ok: present.not().or(is_ok), value: value.some_if(present), error }.joined(&call.output)
        };
    }
}

#[diagnostic::do_not_recommend]
impl<T: Default + Capture + Described, E, A, O> Method<{ name("unwrap_or_default") }, A, O>
    for Result<T, E>
{
    type Effect = Pure;
    type Needs = ();
    const LOWER: Lower = |call, arguments| {
        let fallback = default::<T>(call);
        Parts::of(arguments.first().unwrap_or(&Value::Never)).or(call, fallback)
    };
}

/// The call's `Result`: `Ok(value)` where `is_ok`, which is never NULL, and elsewhere the opaque
/// error with the `Debug` text `error`. A `{…}` in that text stands for all the rest.
pub(crate) fn result(call: &Call<'_>, is_ok: &Expr, value: Value, error: Expr) -> Value {
    let error = Value::unpack(&Type::marked(OPAQUE_ERROR, Type::String), &error);
    Parts { is_ok: is_ok.clone(), value, error }.joined(&call.output)
}

/// The `T` of the type `Result<T, E>`.
pub(crate) fn ok_type(result: &Type) -> Type {
    Parts::of(&Value::garbage(result)).value.ty()
}

fn result_type(value: Type, error: Type) -> Type {
    let variant = |name, ty| Variant { name, tag: name, fields: vec![Field::new("0", "_1", ty)] };
    Type::Enum(Arc::new(Enum::new(vec![variant("Ok", value), variant("Err", error)])))
}

/// A `Result` taken apart. Each side is garbage where the other holds.
pub(crate) struct Parts {
    pub is_ok: Expr,
    pub value: Value,
    pub error: Value,
}

impl Parts {
    pub fn of(result: &Value) -> Self {
        let Value::Enum(_, tag, payloads) = result else {
            return Self { is_ok: false.into(), value: Value::Never, error: Value::Never };
        };
        let side = |index: usize| {
            let payload = payloads.get(index).and_then(|fields| fields.first());
            payload.map_or(Value::Never, |value| value.clone().with_faults(tag.faults()))
        };
        Self { is_ok: tag.equals("Ok"), value: side(0), error: side(1) }
    }

    pub fn joined(self, ty: &Type) -> Value {
        let Type::Enum(shape) = ty else { return Value::invalid("a Result that is no enum") };
        let sides = [self.value, self.error].into_iter().zip(&shape.variants);
        let payloads = sides.map(|(side, variant)| vec![side.completed(&variant.fields[0].ty)]);
        Value::Enum(shape.clone(), self.is_ok.select("Ok", "Err"), payloads.collect())
    }

    fn map(self, context: &mut Context, change: &Value) -> Self {
        Self { value: context.under(&self.is_ok, |cx| cx.apply(change, [self.value])), ..self }
    }

    fn map_err(self, context: &mut Context, change: &Value) -> Self {
        let error = context.under(&self.is_ok.not(), |cx| cx.apply(change, [self.error]));
        Self { error, ..self }
    }

    fn or(self, context: &mut Context, fallback: Value) -> Value {
        context.select(&self.is_ok, self.value, fallback)
    }
}

fn or(call: &mut Call<'_>, first: Parts, other: &Value) -> Value {
    let second = Parts::of(other);
    let is_ok = first.is_ok.or(second.is_ok);
    Parts { is_ok, value: first.or(call, second.value), error: second.error }.joined(&call.output)
}

fn unwrap(context: &mut Context, result: &Value, message: Expr) -> Value {
    let Parts { is_ok, value, error } = Parts::of(result);
    let message = Expr::concat([message, ": ".into(), debug(&error).unwrap_or("{…}".into())]);
    value.with_faults(&context.panic_if(&is_ok.not(), message))
}
