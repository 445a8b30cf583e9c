//! Closures inside the closure.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{BinOp, Expr, ExprClosure, Ident, Pat, Result, Stmt};

use super::control::labelled;
use super::scope::{Enclosure, Kind, is_same, name_of};
use super::tap::bare;
use super::{Node, Slot, Translator, name_hash, path, refuse};

impl Translator {
    /// Builds a closure's `syntax::Definition`. Also returns the extra result of `translate`, and
    /// what was learned about the closure's scope.
    pub(super) fn lambda<'a, R>(
        &mut self,
        parameters: impl IntoIterator<Item = &'a mut Pat>,
        body: &mut Expr,
        over: Option<Slot>,
        translate: impl FnOnce(&mut Self, &mut Expr) -> Result<(Node, R)>,
    ) -> Result<(Node, (R, Enclosure))> {
        let mark = self.scopes.mark();
        self.scopes.enter(Kind::Closure, over);
        let parameters = parameters
            .into_iter()
            .map(|pattern| self.pattern(pattern))
            .collect::<Result<Vec<_>>>()?;
        let (body, extra) = translate(self, body)?;
        let enclosure = self.scopes.leave();
        self.scopes.forget(mark);
        let body = labelled(enclosure.exits[0], enclosure.label, body);
        Ok((quote!(Definition(&[#(#parameters),*], #body)), (extra, enclosure)))
    }

    /// A closure that is bound to a variable or called in place.
    pub(super) fn bound_closure(&mut self, closure: &mut ExprClosure) -> Result<Node> {
        check(closure)?;
        // If the number of calls is unknown, check the closure as if it ran for each element of a
        // list.
        let list = quote!(::core::marker::PhantomData::<[()]>);
        let is_counted = std::mem::take(&mut self.is_counted);
        let over = (!is_counted).then(|| self.chain.push("owner", closure.span(), list));
        let translate = |this: &mut Self, body: &mut Expr| Ok((this.expression(body)?, ()));
        let (lambda, (_, enclosure)) =
            self.lambda(&mut closure.inputs, &mut closure.body, over, translate)?;
        if enclosure.returns.is_some() {
            let result = self.chain.value(closure.span());
            super::tap::tap(&mut closure.body, result, Vec::new());
            restore_block(closure);
            self.chain.alike(enclosure.returns, result);
        }
        Ok(quote!(N::Closure(&#lambda)))
    }

    /// A closure that is passed to a method of `receiver`.
    pub(super) fn closure_argument(
        &mut self,
        closure: &mut ExprClosure,
        receiver: Option<Slot>,
    ) -> Result<(Node, Slot)> {
        check(closure)?;
        let (span, shape) = (closure.span(), shape(closure));
        let (lambda, (result, enclosure)) =
            self.lambda(&mut closure.inputs, &mut closure.body, receiver, Self::value)?;
        restore_block(closure);
        self.chain.alike(enclosure.returns, result);
        let reads = if enclosure.reads_outer { quote!(ReadsLocals) } else { quote!(Isolated) };
        let result = result.at(Span::call_site());
        let slot =
            self.chain.push("closure", span, quote!(#result, __colure::check::#reads, #shape));
        Ok((quote!(N::Closure(&#lambda)), slot))
    }
}

/// Puts the body back in braces after a tap has wrapped it, which a declared return type requires.
fn restore_block(closure: &mut ExprClosure) {
    if !matches!(closure.output, syn::ReturnType::Default) {
        let body = &closure.body;
        *closure.body = Expr::Verbatim(quote!({ #body }));
    }
}

fn check(closure: &ExprClosure) -> Result<()> {
    closure.asyncness.map_or(Ok(()), |keyword| {
        refuse(
            &keyword,
            "the engine cannot await anything",
            "await it outside the closure, and capture the result",
        )
    })
}

/// Turns a function's path into a closure that calls it, where a method takes a function.
pub fn expand_function(method: &str, position: usize, count: usize, argument: &mut Expr) {
    let Expr::Path(function) = bare(argument) else { return };
    let is_last = position + 1 == count;
    // The pattern of a text method may be a constant or a variable, so only a path such as
    // `char::is_numeric` is taken for a function.
    let is_predicate =
        function.path.segments.len() > 1 && path::last_name(&function.path).starts_with("is_");
    let is_ordering =
        path::owner(&function.path).is_some_and(|owner| path::last_name(&owner) == "Ordering");
    let arity = match method {
        "then" if is_ordering => return,
        "unwrap_or_else" | "or_else" | "then" | "then_with" | "ok_or_else"
        | "get_or_insert_with" | "or_insert_with" => 0,
        "map_or_else" if !is_last => 0,
        "map"
        | "map_or"
        | "map_or_else"
        | "and_then"
        | "filter"
        | "filter_map"
        | "flat_map"
        | "any"
        | "all"
        | "find_map"
        | "position"
        | "rposition"
        | "take_while"
        | "skip_while"
        | "map_while"
        | "is_some_and"
        | "is_none_or"
        | "is_ok_and"
        | "min_by_key"
        | "max_by_key"
        | "sort_by_key"
        | "sort_unstable_by_key"
        | "dedup_by_key"
        | "retain"
        | "partition"
        | "map_err"
            if is_last =>
        {
            1
        }
        "fold" | "reduce" | "min_by" | "max_by" | "sort_by" | "sort_unstable_by" | "chunk_by"
            if is_last =>
        {
            2
        }
        _ if is_predicate => 1,
        _ => return,
    };
    let span = function.span();
    let parameters: Vec<_> =
        (0..arity).map(|index| format_ident!("__colure_argument_{index}", span = span)).collect();
    *argument = syn::parse_quote_spanned!(span=> |#(#parameters),*| #function(#(#parameters),*));
}

/// An expression of type `Combines` if the closure combines its parameters in a known way, and of
/// type `Computes` otherwise.
fn shape(closure: &ExprClosure) -> TokenStream {
    let Some((operation, is_plain)) = combination(closure) else {
        return quote!(__colure::check::Computes);
    };
    let hash = name_hash(&operation);
    quote!(__colure::check::Combines::<_, #is_plain>(__colure::check::Name::<#hash>))
}

fn combination(closure: &ExprClosure) -> Option<(String, bool)> {
    let [total, item] = closure.inputs.iter().collect::<Vec<_>>()[..] else { return None };
    let total = variable(total)?;
    let mut body = &*closure.body;
    while let Expr::Block(block) = bare(body)
        && let [Stmt::Expr(only, None)] = &block.block.stmts[..]
    {
        body = only;
    }
    let (operation, left, right) = match bare(body) {
        Expr::Binary(binary)
            if matches!(binary.op, BinOp::Add(_) | BinOp::And(_) | BinOp::Or(_)) =>
        {
            (
                quote::ToTokens::to_token_stream(&binary.op).to_string(),
                &*binary.left,
                &*binary.right,
            )
        }
        Expr::MethodCall(call) if call.args.len() == 1 => {
            (call.method.to_string(), &*call.receiver, &call.args[0])
        }
        Expr::Call(call) if call.args.len() == 2 => {
            let Expr::Path(function) = bare(&call.func) else { return None };
            let is_known = path::owner(&function.path).is_some()
                || function.path.segments.len() > 1
                    && path::is_standard(&function.path, &["min", "max"]);
            (
                Some(path::last_name(&function.path)).filter(|_| is_known)?,
                &call.args[0],
                &call.args[1],
            )
        }
        _ => return None,
    };
    let is = |expr: &Expr, name: &Ident| {
        name_of(super::tap::base(expr)).is_some_and(|own| is_same(own, name))
            && !matches!(bare(expr), Expr::Field(_))
    };
    let operand = if is(left, total) { right } else { Some(left).filter(|_| is(right, total))? };
    // A longer `&&` or `||` chain is flattened into one node, so it has no single operand to
    // extract.
    let is_chain = matches!(bare(operand), Expr::Binary(inner) if matches!(inner.op, BinOp::And(_) | BinOp::Or(_)))
        && std::ptr::eq(operand, left);
    (!is_chain && is_self_contained(operand, total))
        .then(|| (operation, variable(item).is_some_and(|item| is(operand, item))))
}

/// The name, if the pattern only binds one.
pub fn variable(pattern: &Pat) -> Option<&Ident> {
    match pattern {
        Pat::Ident(name) if name.subpat.is_none() => Some(&name.ident),
        Pat::Type(typed) => variable(&typed.pat),
        _ => None,
    }
}

/// Whether the expression neither mentions `name` nor leaves its closure.
fn is_self_contained(expr: &Expr, name: &Ident) -> bool {
    struct Search<'a>(&'a Ident, bool);

    impl Visit<'_> for Search<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            self.1 |= match expr {
                Expr::Path(path) => path.path.is_ident(self.0),
                Expr::Macro(call) => call.mac.tokens.to_string().contains(&self.0.to_string()),
                other => matches!(other, Expr::Return(_) | Expr::Try(_)),
            };
            syn::visit::visit_expr(self, expr);
        }
    }

    let mut search = Search(name, false);
    search.visit_expr(expr);
    !search.1
}
