//! Finds a helper's slice parameter that can also take a group, because the helper only aggregates
//! it.

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Ident, Pat, Signature, Token, Type};

/// The runtime has a group's translation for each of these.
const ADAPTORS: [&str; 5] = ["copied", "cloned", "map", "filter", "filter_map"];
const TOTALS: [&str; 8] = ["count", "sum", "min", "max", "min_by_key", "max_by_key", "any", "all"];

/// The position of the first parameter that can be a group.
pub fn groupable(signature: &Signature, body: &Block) -> Option<usize> {
    signature.inputs.iter().position(|parameter| {
        let FnArg::Typed(typed) = parameter else { return false };
        let (Pat::Ident(name), Type::Reference(ty)) = (&*typed.pat, &*typed.ty) else {
            return false;
        };
        let mut search = Search { name: &name.ident, repetitions: 0, is_list: false };
        search.visit_block(body);
        matches!(*ty.elem, Type::Slice(_)) && name.mutability.is_none() && !search.is_list
    })
}

struct Search<'a> {
    name: &'a Ident,
    repetitions: usize,
    /// Whether some use needs a list.
    is_list: bool,
}

impl Search<'_> {
    fn is_it(&self, expr: &Expr) -> bool {
        self.repetitions == 0 && matches!(expr, Expr::Path(path) if path.path.is_ident(self.name))
    }

    /// The arguments of the calls in the expression, if it is an iterator over the slice.
    fn arguments<'e>(&self, expr: &'e Expr) -> Option<Vec<&'e Expr>> {
        let Expr::MethodCall(call) = expr else { return None };
        if call.method == "iter" {
            return self.is_it(&call.receiver).then(Vec::new);
        }
        ADAPTORS.iter().any(|name| call.method == name).then_some(())?;
        Some(self.arguments(&call.receiver)?.into_iter().chain(&call.args).collect())
    }
}

impl Visit<'_> for Search<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::MethodCall(call) => {
                let is_size = call.method == "len" || call.method == "is_empty";
                let is_total = TOTALS.iter().any(|name| call.method == name);
                match self.arguments(&call.receiver).filter(|_| is_total) {
                    _ if is_size && self.is_it(&call.receiver) => {}
                    Some(inner) => {
                        inner.into_iter().chain(&call.args).for_each(|it| self.visit_expr(it))
                    }
                    None => visit::visit_expr(self, expr),
                }
            }
            // Passing the slice on is allowed: the other helper takes a group too, or makes a list
            // of it.
            Expr::Call(call) if matches!(&*call.func, Expr::Path(path) if is_free(&path.path)) => {
                let others: Vec<_> = call.args.iter().filter(|it| !self.is_it(it)).collect();
                others.into_iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::Closure(_) | Expr::ForLoop(_) => {
                self.repetitions += 1;
                visit::visit_expr(self, expr);
                self.repetitions -= 1;
            }
            Expr::Path(path) => self.is_list |= path.path.is_ident(self.name),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_local(&mut self, local: &syn::Local) {
        // A call of a local closure would look like that of a helper.
        self.is_list |=
            local.init.as_ref().is_some_and(|init| matches!(*init.expr, Expr::Closure(_)));
        visit::visit_local(self, local);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        match call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            Ok(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            Err(_) => self.is_list |= call.tokens.to_string().contains(&self.name.to_string()),
        }
    }
}

fn is_free(path: &syn::Path) -> bool {
    let is_lower =
        |name: String| name.starts_with(char::is_lowercase) && name != "min" && name != "max";
    path.segments.iter().all(|segment| is_lower(segment.ident.to_string()))
}
