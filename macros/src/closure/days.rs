//! Recognises the `take_while` that gives `iter_days` an end.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{BinOp, Expr, ExprMethodCall, Pat, UnOp};

use super::scope::{is_same, name_of};
use super::tap::bare;

/// Whether the call is `start.iter_days().take_while(|day| *day < end)`, with `<` or `<=`, and an
/// `end` that does not depend on the day.
pub(super) fn is_end_of_days(call: &ExprMethodCall) -> bool {
    let (Expr::MethodCall(days), Some(Expr::Closure(test))) =
        (bare(&call.receiver), call.args.first())
    else {
        return false;
    };
    let (Some(day), Expr::Binary(comparison)) =
        (test.inputs.first().and_then(bound_name), bare(&test.body))
    else {
        return false;
    };
    let left = match bare(&comparison.left) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => &unary.expr,
        left => left,
    };
    days.method == "iter_days"
        && call.method == "take_while"
        && matches!(comparison.op, BinOp::Lt(_) | BinOp::Le(_))
        && name_of(left).is_some_and(|used| is_same(used, day))
        && !may_read(comparison.right.to_token_stream(), day)
}

fn bound_name(pattern: &Pat) -> Option<&Ident> {
    match pattern {
        Pat::Ident(name) => Some(&name.ident),
        Pat::Reference(reference) => bound_name(&reference.pat),
        _ => None,
    }
}

/// Whether the tokens may use the variable `name`. A name after a single dot is a field or a method
/// and does not count, but one in a literal does, since that may be a format string.
fn may_read(tokens: TokenStream, name: &Ident) -> bool {
    let mut dots = 0;
    tokens.into_iter().any(|token| {
        let is_member = dots == 1;
        dots = if token.to_string() == "." { dots + 1 } else { 0 };
        match token {
            TokenTree::Group(group) => may_read(group.stream(), name),
            TokenTree::Ident(other) => is_same(&other, name) && !is_member,
            TokenTree::Literal(text) => text.to_string().contains(&name.to_string()),
            TokenTree::Punct(_) => false,
        }
    })
}
