//! Recognises the patterns in which a decimal operation is exact, such as a division that is
//! rounded at once. Each is a `Form` in the runtime.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{BinOp, Expr, ExprMethodCall, Lit, Pat, UnOp};

use super::scope::{is_same, name_of};
use super::tap::bare;
use super::{Translator, path};

const ROUNDINGS: [&str; 7] =
    ["round", "round_dp", "round_dp_with_strategy", "trunc", "trunc_with_scale", "floor", "ceil"];

impl Translator {
    /// The special form, if any, of the binary operator `name`.
    pub(super) fn operator_form(&mut self, name: &str, right: &Expr) -> Option<TokenStream> {
        match self.next_form.take() {
            None if name == "/" && decimal_digits(right).is_some_and(divides_exactly) => {
                match bare(right) {
                    Expr::Call(call) => self.guards.genuine_owner(&call.func),
                    constant => self.guards.exact_divisor(constant),
                }
                Some(quote!(Form::Exact))
            }
            form => form,
        }
    }

    /// The special form, if any, of the method `name`. Its receiver must be translated next.
    pub(super) fn method_form(&mut self, name: &str, call: &ExprMethodCall) -> Option<TokenStream> {
        let converts = name == "to_f64"
            && matches!(bare(&call.receiver), Expr::MethodCall(rounding)
                if rounding.method == "round_dp" || rounding.method == "round_dp_with_strategy");
        let receivers = match converts {
            true => Some(quote!(Form::Converted)),
            false => rounds_a_division(call).then(|| quote!(Form::Rounded)),
        };
        let own = std::mem::replace(&mut self.next_form, receivers);
        if converts { Some(quote!(Form::Rounded)) } else { own }
    }
}

/// Whether the call is `(a / b).round()`, `a.checked_div(b).map(|q| q.round())` or one of their
/// kin.
fn rounds_a_division(call: &ExprMethodCall) -> bool {
    match (bare(&call.receiver), call.args.last()) {
        (Expr::Binary(binary), _) => matches!(binary.op, BinOp::Div(_)) && is_rounding(call),
        (Expr::MethodCall(division), Some(Expr::Closure(closure))) => {
            let maps = ["map", "map_or", "map_or_else"].iter().any(|name| call.method == name);
            division.method == "checked_div" && maps && only_rounds(closure)
        }
        _ => false,
    }
}

fn is_rounding(call: &ExprMethodCall) -> bool {
    ROUNDINGS.iter().any(|name| call.method == name)
}

fn only_rounds(closure: &syn::ExprClosure) -> bool {
    let (Some(Pat::Ident(parameter)), Expr::MethodCall(call)) =
        (closure.inputs.first(), bare(&closure.body))
    else {
        return false;
    };
    is_rounding(call)
        && name_of(bare(&call.receiver)).is_some_and(|used| is_same(used, &parameter.ident))
}

/// The digits of a decimal constant, without its sign and point.
fn decimal_digits(expr: &Expr) -> Option<u64> {
    let of_decimal = |name: &syn::Path| {
        path::owner(name).is_some_and(|owner| path::last_name(&owner) == "Decimal")
    };
    match bare(expr) {
        Expr::Macro(call) if path::last_name(&call.mac.path) == "dec" => {
            literal_digits(&call.mac.parse_body().ok()?)
        }
        Expr::Path(name) if of_decimal(&name.path) => match path::last_name(&name.path).as_str() {
            "ONE" | "NEGATIVE_ONE" | "TEN" | "ONE_HUNDRED" | "ONE_THOUSAND" => Some(1),
            "TWO" => Some(2),
            _ => None,
        },
        Expr::Call(call) => {
            let Expr::Path(name) = bare(&call.func) else { return None };
            let is_known = matches!(path::last_name(&name.path).as_str(), "from" | "new")
                && of_decimal(&name.path)
                && call.args.iter().all(|argument| literal_digits(argument).is_some());
            literal_digits(call.args.first().filter(|_| is_known)?)
        }
        _ => None,
    }
}

fn literal_digits(expr: &Expr) -> Option<u64> {
    match bare(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => literal_digits(&unary.expr),
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(integer) => integer.base10_parse().ok(),
            Lit::Float(float) => {
                float.base10_digits().split(['e', 'E']).next()?.replace('.', "").parse().ok()
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether dividing by these digits always terminates within 10 more decimal places.
fn divides_exactly(mut digits: u64) -> bool {
    while digits > 0 && digits.is_multiple_of(10) {
        digits /= 10;
    }
    10u64.pow(10).checked_rem(digits) == Some(0)
}
