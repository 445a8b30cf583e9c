//! `Option`.

use super::general::default;
use crate::check::{Capture, Described, HasExactClone, Method, Pure, methods, name};
use crate::expr::Expr;
use crate::program::{Context, Lower};
use crate::value::Value;

methods! {
    impl[T] Option<T> {
        "?" => |_, option| option;
        "inspect" where super::iter::IsForEffect<Self> => |_| Value::Never;
        "as_ref" | "as_deref" | "copied" => |_, option| option;
        "cloned" where HasExactClone<T> => |call, option| crate::ops::general::copy(call, option);
        "is_some" => |_, option| Value::bool(option.option().0);
        "is_none" => |_, option| Value::bool(option.option().0.not());
        "is_some_and" => |call, option, test| {
            let (present, passed) = map(call, &option, &test);
            Value::bool(present.and(passed.expr()))
        };
        "is_none_or" => |call, option, test| {
            let (present, passed) = map(call, &option, &test);
            Value::bool(present.not().or(passed.expr()))
        };
        "unwrap" => |call, option| unwrap(call, &option, "called `Option::unwrap()` on a `None` value".into());
        "expect" => |call, option, message| unwrap(call, &option, message.expr());
        "unwrap_or" => |call, option, fallback| unwrap_or(call, &option, fallback);
        "unwrap_or_else" => |call, option, fallback| {
            let (present, content) = option.option();
            call.either(&present, |_| content, |cx| cx.apply(&fallback, []))
        };
        "map" => |call, option, change| {
            let (present, changed) = map(call, &option, &change);
            changed.some_if(present)
        };
        "map_or" => |call, option, fallback, change| {
            let (present, changed) = map(call, &option, &change);
            call.select(&present, changed, fallback)
        };
        "map_or_else" => |call, option, fallback, change| {
            let (present, content) = option.option();
            call.either(&present, |cx| cx.apply(&change, [content]), |cx| cx.apply(&fallback, []))
        };
        "and" => |_, option, other| both(&option.option().0, &other);
        "and_then" => |call, option, next| {
            let (present, next) = map(call, &option, &next);
            both(&present, &next)
        };
        "flatten" => |_, option| {
            let (present, inner) = option.option();
            both(&present, &inner)
        };
        "filter" => |call, option, test| {
            let (present, passed) = map(call, &option, &test);
            option.option().1.some_if(present.and(passed.expr()))
        };
        "or" => |call, option, other| or(call, &option, &other);
        "or_else" => |call, option, other| {
            let other = call.under(&option.option().0.not(), |cx| cx.apply(&other, []));
            or(call, &option, &other)
        };
        "xor" => |call, option, other| {
            let differ = option.option().0.equals(other.option().0).not();
            or(call, &option, &other).option().1.some_if(differ)
        };
        "zip" => |_, option, other| {
            let ((has_a, a), (has_b, b)) = (option.option(), other.option());
            Value::tuple([a, b]).some_if(has_a.and(has_b))
        };
        "unzip" => |_, option| {
            let (present, pair) = option.option();
            Value::tuple(["0", "1"].into_iter().filter_map(|name| pair.field(name)).map(|part| part.clone().some_if(&present)))
        };
        "take" as Mutates => |call, option| {
            call.receiver = Some(option.option().1.some_if(false));
            option
        };
        "replace" as Mutates => |call, option, content| {
            call.receiver = Some(content.some_if(true));
            option
        };
    }
}

#[diagnostic::do_not_recommend]
impl<T: Default + Capture + Described, A, O> Method<{ name("unwrap_or_default") }, A, O>
    for Option<T>
{
    type Effect = Pure;
    type Needs = ();
    const LOWER: Lower = |call, arguments| {
        let fallback = default::<T>(call);
        unwrap_or(call, arguments.first().unwrap_or(&Value::Never), fallback)
    };
}

/// Whether the option is `Some`, and the closure's result there.
pub(super) fn map(context: &mut Context, option: &Value, closure: &Value) -> (Expr, Value) {
    let (present, content) = option.option();
    let result = context.under(&present, |cx| cx.apply(closure, [content]));
    (present, result)
}

fn both(condition: &Expr, option: &Value) -> Value {
    let (present, content) = option.option();
    content.some_if(condition.and(present))
}

fn or(context: &mut Context, option: &Value, other: &Value) -> Value {
    let (other_present, other_content) = other.option();
    unwrap_or(context, option, other_content).some_if(option.option().0.or(other_present))
}

fn unwrap_or(context: &mut Context, option: &Value, fallback: Value) -> Value {
    let (present, content) = option.option();
    context.select(&present, content, fallback)
}

fn unwrap(context: &mut Context, option: &Value, message: Expr) -> Value {
    let (present, content) = option.option();
    content.with_faults(&context.panic_if(&present.not(), message))
}
