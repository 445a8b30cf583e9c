//! Rewrites the `&mut` references that can be translated, which are those with no other path to
//! their value. Each becomes a `mut` variable whose final value is written back.

use proc_macro2::Span;
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprClosure, ExprMethodCall, Ident, Pat, Result, UnOp};

use super::scope::name_of;
use super::tap::bare;
use super::{Translator, refuse};

/// The prefix of a stand-in method, whose closure takes by value what the real one takes as `&mut`.
pub const BY_VALUE: &str = "__colure_by_value_";

/// Rewrites `body` so that the variable `name` is a value instead of a `&mut` reference to one.
pub fn by_value(name: &Ident, body: &mut Expr) -> Result<()> {
    struct Rewrite<'a> {
        name: &'a Ident,
        /// A use that passes the reference itself on, after which changes could not be tracked.
        escape: Option<Expr>,
    }

    impl VisitMut for Rewrite<'_> {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            let name = self.name;
            let is_it = |expr: &Expr| name_of(bare(expr)) == Some(name);
            match expr {
                Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. })
                    if is_it(inner) =>
                {
                    *expr = (**inner).clone();
                }
                Expr::Field(field) if is_it(&field.base) => {}
                Expr::Index(index) if is_it(&index.expr) => self.visit_expr_mut(&mut index.index),
                Expr::MethodCall(call) if is_it(&call.receiver) => {
                    call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                }
                Expr::Path(_) if is_it(expr) => self.escape = Some(expr.clone()),
                _ => visit_mut::visit_expr_mut(self, expr),
            }
        }

        fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
            // A body that is not a list of expressions belongs to `matches!` or `vec![x; n]`.
            // Neither can hold on to a `&mut`, so skipping them is safe.
            if let Ok(mut arguments) =
                call.parse_body_with(super::macros::Arguments::parse_terminated)
            {
                let only_reads = !call.path.is_ident("vec");
                for argument in &mut arguments {
                    if !(only_reads && matches!(argument, Expr::Path(_))) {
                        self.visit_expr_mut(argument);
                    }
                }
                call.tokens = arguments.into_token_stream();
            }
        }
    }

    let mut rewrite = Rewrite { name, escape: None };
    rewrite.visit_expr_mut(body);
    rewrite.escape.map_or(Ok(()), |escape| {
        refuse(
            &escape,
            "Colure cannot follow a `&mut` reference that is handed on",
            "write `*name` to read or assign the value, or use its fields and methods",
        )
    })
}

/// Makes the first parameter of a closure a `mut` variable, if it is a plain name.
pub fn take_by_value(closure: &mut ExprClosure) -> Result<bool> {
    let Some(mut first) = closure.inputs.first_mut() else { return Ok(false) };
    if let Pat::Type(typed) = first {
        if let syn::Type::Reference(reference) = &*typed.ty {
            typed.ty = reference.elem.clone();
        }
        first = &mut typed.pat;
    }
    let Pat::Ident(name) = first else { return Ok(false) };
    name.mutability.get_or_insert_default();
    by_value(&name.ident, &mut closure.body).map(|()| true)
}

impl Translator {
    /// Rewrites `scan`, and a `for` loop over `&mut` references into one of the closure's own
    /// lists.
    pub(super) fn expand_borrow(&self, expr: &mut Expr) -> Result<()> {
        match expr {
            Expr::MethodCall(ExprMethodCall { method, args, .. }) if method == "scan" => {
                if let Some(Expr::Closure(closure)) = args.last_mut()
                    && take_by_value(closure)?
                {
                    *method = format_ident!("{BY_VALUE}scan", span = method.span());
                }
            }
            Expr::ForLoop(looping) => {
                let list = match bare(&looping.expr) {
                    Expr::MethodCall(call) if call.method == "iter_mut" => &*call.receiver,
                    Expr::Reference(lent) if lent.mutability.is_some() => &*lent.expr,
                    _ => return Ok(()),
                };
                let is_own = self.scopes.root(list).is_some_and(|it| self.scopes.is_own(&it));
                let (Pat::Ident(item), true) = (&*looping.pat, is_own) else { return Ok(()) };
                let (item, block) = (&item.ident, &looping.body);
                let mut body = syn::parse_quote!(#block);
                by_value(item, &mut body)?;
                if let Some(exit) = first_exit(&body) {
                    return refuse(
                        exit,
                        "Colure cannot follow an exit from a loop over `&mut` references",
                        "put the change under an `if`, or loop over the positions and assign to `list[i]`",
                    );
                }
                let span = Span::call_site().located_at(looping.expr.span());
                let at = format_ident!("__colure_at_{}", self.scopes.count(), span = span);
                *expr = syn::parse_quote_spanned!(span=> for #at in 0..#list.len() {
                    let mut #item = #list.__colure_element(#at);
                    #body;
                    #list.__colure_set(#at, #item);
                });
            }
            _ => {}
        }
        Ok(())
    }
}

/// The first `break`, `continue`, `return` or `?` in `body`, which could skip the write-back.
pub(super) fn first_exit(body: &Expr) -> Option<&Expr> {
    struct Search<'a>(Option<&'a Expr>);

    impl<'a> Visit<'a> for Search<'a> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            match expr {
                Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Try(_) => {
                    self.0 = self.0.or(Some(expr));
                }
                Expr::Closure(_) => {}
                _ => syn::visit::visit_expr(self, expr),
            }
        }
    }

    let mut search = Search(None);
    search.visit_expr(body);
    search.0
}
