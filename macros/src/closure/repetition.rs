//! Closures that are called a known number of times. Each call of one may aggregate a group.

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprMethodCall, Ident, Lit, Pat, Stmt, Token};

use super::scope::name_of;
use super::tap::bare;

/// The runtime translates `map` once for each element up to this many.
const MOST: i128 = 64;

/// Whether the call is `map` over a short range or array that is written out.
pub fn is_unrolled(call: &ExprMethodCall) -> bool {
    let number = |limit: &Option<Box<Expr>>| match bare(limit.as_deref()?) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse::<i128>().ok(),
        _ => None,
    };
    let is_short = match bare(&call.receiver) {
        Expr::Range(range) => number(&range.start)
            .zip(number(&range.end))
            .is_some_and(|(start, end)| end - start < MOST),
        Expr::MethodCall(items) if items.method == "iter" || items.method == "into_iter" => {
            matches!(bare(&items.receiver), Expr::Array(array) if array.elems.len() as i128 <= MOST)
        }
        _ => false,
    };
    call.method == "map" && is_short
}

/// For each statement, whether it binds a closure that is called a known number of times: it is
/// never passed on, or called from a loop or another closure, except by an unrolled `map`.
pub fn counted_closures(block: &Block) -> Vec<bool> {
    let is_counted = |(position, statement): (usize, &Stmt)| {
        let Stmt::Local(syn::Local { pat: Pat::Ident(name), init: Some(init), .. }) = statement
        else {
            return false;
        };
        if !matches!(bare(&init.expr), Expr::Closure(_)) {
            return false;
        }
        let mut search = Search { name: &name.ident, repetitions: 0, escapes: false };
        block.stmts[position + 1..].iter().for_each(|later| search.visit_stmt(later));
        !search.escapes
    };
    block.stmts.iter().enumerate().map(is_counted).collect()
}

struct Search<'a> {
    name: &'a Ident,
    repetitions: usize,
    escapes: bool,
}

impl Search<'_> {
    fn is_it(&self, expr: &Expr) -> bool {
        name_of(bare(expr)) == Some(self.name)
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Call(call) if self.is_it(&call.func) && self.repetitions == 0 => {
                call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::MethodCall(call) if is_unrolled(call) && self.repetitions == 0 => {
                self.visit_expr(&call.receiver);
                for argument in &call.args {
                    match argument {
                        Expr::Closure(closure) => self.visit_expr(&closure.body),
                        _ if self.is_it(argument) => {}
                        other => self.visit_expr(other),
                    }
                }
            }
            Expr::Closure(_) | Expr::ForLoop(_) => {
                self.repetitions += 1;
                visit::visit_expr(self, expr);
                self.repetitions -= 1;
            }
            Expr::Path(_) => self.escapes |= self.is_it(expr),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        match call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            Ok(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            Err(_) => self.escapes |= call.tokens.to_string().contains(&self.name.to_string()),
        }
    }
}
