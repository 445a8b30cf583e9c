//! Desugars some expressions into simpler ones before translation. The closure is never called, so
//! a replacement only needs the same types and the same meaning.

use proc_macro2::Span;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprMethodCall, Ident, Pat, UnOp};

use super::Translator;
use super::lambda::variable as bound_name;
use super::scope::name_of;
use super::tap::bare;

/// The methods that are taken to change an element of a list.
const CHANGES: [&str; 4] = ["push", "push_str", "insert", "extend"];

impl Translator {
    /// Rewrites a change to an element of one of the closure's own collections as taking the
    /// element out, changing it, and putting it back.
    pub(super) fn expand_element(&self, expr: &mut Expr) -> syn::Result<()> {
        let span = Span::call_site().located_at(expr.span());
        let [value, key, item, result] = ["value", "key", "item", "result"]
            .map(|name| Ident::new(&format!("__colure_{name}_{}", self.scopes.count()), span));
        let is_change = match &*expr {
            Expr::Assign(_) => true,
            Expr::Binary(binary) => is_assignment(binary.op),
            Expr::MethodCall(call) => is_entry(call) || self.changes_element(call),
            _ => false,
        };
        if !is_change || leaves_loop(expr) {
            return Ok(());
        }
        let mut change = expr.clone();
        let is_only_entry = matches!(&change, Expr::MethodCall(call) if is_entry(call));
        let (place, assigned) = match &mut change {
            Expr::Assign(syn::ExprAssign { left, right, .. })
            | Expr::Binary(syn::ExprBinary { left, right, .. }) => {
                let assigned = std::mem::replace(&mut **right, syn::parse_quote!(#value));
                (&mut **left, Some(quote_spanned!(span=> let #value = #assigned;)))
            }
            entry if is_only_entry => (entry, None),
            Expr::MethodCall(call) => (&mut *call.receiver, None),
            _ => return Ok(()),
        };
        let Some(element) = self.element(place) else { return Ok(()) };
        if let Some(exit) = super::borrow::first_exit(expr).filter(|_| is_entry_of_self(element)) {
            return Err(syn::Error::new_spanned(
                exit,
                "Colure cannot follow an exit in the middle of a change to an entry of `self`\n\n\
                 help: bind the value with `let` first, and change the entry in a statement of its own",
            ));
        }
        let (take, put) = match std::mem::replace(element, syn::parse_quote!(#item)) {
            Expr::Index(syn::ExprIndex { expr: list, index, .. }) => (
                quote_spanned!(span=> let #key = #index; let mut #item = #list.__colure_element(#key);),
                quote_spanned!(span=> #list.__colure_set(#key, #item);),
            ),
            Expr::MethodCall(ExprMethodCall { receiver, method, args, .. }) => {
                let Some((entry, change)) = entry_of(&receiver) else { return Ok(()) };
                let (map, wanted) = (&entry.receiver, &entry.args);
                let mut modify = quote!();
                if let Some(mut change) = change.cloned() {
                    super::borrow::take_by_value(&mut change)?;
                    let (parameter, body) = (&change.inputs, &change.body);
                    let name = parameter.first().and_then(bound_name);
                    modify = quote_spanned!(span=> .map(|#parameter| { #body; #name }));
                }
                let fallback = match method.to_string().as_str() {
                    "or_default" => quote_spanned!(span=> unwrap_or_default()),
                    "or_insert" => quote_spanned!(span=> unwrap_or(#args)),
                    _ => quote_spanned!(span=> unwrap_or_else(#args)),
                };
                let take =
                    quote_spanned!(span=> let mut #item = #map.remove(&#key) #modify.#fallback;);
                (
                    quote_spanned!(span=> let #key = #wanted; #take),
                    quote_spanned!(span=> #map.insert(#key, #item);),
                )
            }
            _ => return Ok(()),
        };
        Undereference(&item).visit_expr_mut(&mut change);
        let change = if is_only_entry { quote!(()) } else { quote!(#change) };
        *expr = syn::parse_quote_spanned!(span=> { #assigned #take let #result = #change; #put #result });
        Ok(())
    }

    fn changes_element(&self, call: &ExprMethodCall) -> bool {
        let mut place = bare(&call.receiver);
        loop {
            place = match place {
                Expr::Field(field) => bare(&field.base),
                Expr::Index(_) => return CHANGES.iter().any(|name| call.method == name),
                Expr::MethodCall(entry) => return is_entry(entry),
                _ => return false,
            }
        }
    }

    /// Finds the `list[i]` or map entry within `place`, if its collection belongs to a `mut`
    /// variable of this closure.
    fn element<'a>(&self, place: &'a mut Expr) -> Option<&'a mut Expr> {
        let is_own = |collection: &Expr| {
            self.scopes
                .root(collection)
                .is_some_and(|local| local.is_mut && self.scopes.is_own(&local))
        };
        let is_element = match &*place {
            Expr::Index(index) => is_own(&index.expr),
            Expr::MethodCall(call) if is_entry(call) => {
                entry_of(&call.receiver).is_some_and(|(entry, _)| is_own(&entry.receiver))
            }
            _ => false,
        };
        if is_element {
            return Some(place);
        }
        match place {
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => self.element(expr),
            _ => None,
        }
    }
}

fn is_assignment(operator: syn::BinOp) -> bool {
    let name = quote!(#operator).to_string();
    name.ends_with('=') && !["==", "!=", "<=", ">="].contains(&name.as_str())
}

/// Whether the call is `map.entry(key).or_default()` or one of its kin.
fn is_entry(call: &ExprMethodCall) -> bool {
    ["or_default", "or_insert", "or_insert_with"].iter().any(|name| call.method == name)
        && entry_of(&call.receiver).is_some()
}

/// Whether this is an entry of a map in a method's receiver. The caller sees that map after a
/// `return` or a `?`, which would have skipped putting the entry back.
fn is_entry_of_self(element: &Expr) -> bool {
    let Expr::MethodCall(call) = element else { return false };
    let map = entry_of(&call.receiver).map(|(entry, _)| super::tap::base(&entry.receiver));
    map.and_then(name_of).is_some_and(|name| name == super::OWN_SELF)
}

/// The call `map.entry(key)`, and the closure of an `and_modify` after it.
fn entry_of(expr: &Expr) -> Option<(&ExprMethodCall, Option<&syn::ExprClosure>)> {
    let Expr::MethodCall(call) = bare(expr) else { return None };
    match (bare(&call.receiver), call.args.first()) {
        _ if call.method == "entry" => Some((call, None)),
        (Expr::MethodCall(entry), Some(Expr::Closure(change))) => {
            let is_named = change.inputs.first().and_then(bound_name).is_some();
            let is_known = call.method == "and_modify" && entry.method == "entry";
            (is_known && is_named).then_some((entry, Some(change)))
        }
        _ => None,
    }
}

/// Whether a `break` or a `continue` leaves the expression, which would skip putting the element
/// back.
fn leaves_loop(expr: &Expr) -> bool {
    #[derive(Default)]
    struct Search {
        is_found: bool,
        is_in_own_loop: bool,
    }

    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            if let Expr::Break(syn::ExprBreak { label, .. })
            | Expr::Continue(syn::ExprContinue { label, .. }) = expr
            {
                self.is_found |= label.is_some() || !self.is_in_own_loop;
            }
            syn::visit::visit_expr(self, expr);
        }

        fn visit_expr_for_loop(&mut self, own: &syn::ExprForLoop) {
            self.visit_expr(&own.expr);
            let was_in_own_loop = std::mem::replace(&mut self.is_in_own_loop, true);
            self.visit_block(&own.body);
            self.is_in_own_loop = was_in_own_loop;
        }
    }

    let mut search = Search::default();
    search.visit_expr(expr);
    search.is_found
}

/// Rewrites `*item` as `item`, since the variable that replaces an entry is not a reference.
struct Undereference<'a>(&'a Ident);

impl VisitMut for Undereference<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. })
                if name_of(bare(inner)) == Some(self.0) =>
            {
                *expr = (**inner).clone();
            }
            _ => syn::visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// Rewrites `["…", "…"].iter().find_map(|format| …)` as one attempt for each format, since a time's
/// format must be a literal.
pub fn expand_formats(expr: &mut Expr) {
    let Expr::MethodCall(call) = &*expr else { return };
    let (Expr::MethodCall(items), Some(Expr::Closure(closure))) =
        (bare(&call.receiver), call.args.first())
    else {
        return;
    };
    let (Expr::Array(formats), Some(mut parameter)) =
        (bare(&items.receiver), closure.inputs.first())
    else {
        return;
    };
    while let Pat::Reference(syn::PatReference { pat, .. }) | Pat::Type(syn::PatType { pat, .. }) =
        parameter
    {
        parameter = pat;
    }
    let Pat::Ident(name) = parameter else { return };
    let is_listed = formats.elems.iter().all(|format| matches!(bare(format), Expr::Lit(_)));
    if call.method != "find_map"
        || !is_listed
        || items.method != "iter" && items.method != "into_iter"
    {
        return;
    }
    let attempts = formats.elems.iter().map(|format| {
        let (mut body, mut fill) = ((*closure.body).clone(), Fill(&name.ident, format, 0));
        fill.visit_expr_mut(&mut body);
        // Give up if the name is still mentioned: it may be another variable of that name, or a use
        // that needs the parameter.
        (fill.2 > 0 && mentions(quote!(#body), &name.ident) == 0).then_some(body)
    });
    if let Some(attempts) = attempts.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
        let span = Span::call_site().located_at(call.method.span());
        *expr = syn::parse_quote_spanned!(span=> ::core::option::Option::None #(.or_else(|| #attempts))*);
    }
}

fn mentions(tokens: proc_macro2::TokenStream, name: &Ident) -> usize {
    let count = |token| match token {
        proc_macro2::TokenTree::Ident(own) => usize::from(own == *name),
        proc_macro2::TokenTree::Group(group) => mentions(group.stream(), name),
        _ => 0,
    };
    tokens.into_iter().map(count).sum()
}

/// Puts a literal where a variable is the format of `parse_from_str`, and counts those places.
struct Fill<'a>(&'a Ident, &'a Expr, usize);

impl VisitMut for Fill<'_> {
    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        let parses = matches!(bare(&call.func), Expr::Path(path) if super::path::last_name(&path.path) == "parse_from_str");
        if let Some(format) = call.args.last_mut().filter(|_| parses)
            && name_of(super::tap::base(format)) == Some(self.0)
        {
            *format = self.1.clone();
            self.2 += 1;
        }
        syn::visit_mut::visit_expr_call_mut(self, call);
    }
}
