//! Calls of methods, functions and constructors.

use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, Path, Result, Token};

use super::chain::{Name, Operation};
use super::operator::parenthesize;
use super::tap::{Ties, Translated, bare, base, tap};
use super::{Node, Slot, Translator, line, path, refuse};

/// Generic types and traits, whose bare name is not a complete type. For their associated
/// functions, the owner's type is taken from the first argument or the result.
const GENERIC_OWNERS: [&str; 20] = [
    "Option",
    "Result",
    "Vec",
    "HashMap",
    "HashSet",
    "BTreeMap",
    "BTreeSet",
    "DateTime",
    "Default",
    "From",
    "TryFrom",
    "Into",
    "AsRef",
    "Clone",
    "ToOwned",
    "ToString",
    "Ord",
    "PartialOrd",
    "Datelike",
    "Timelike",
];

impl Translator {
    pub(super) fn method_call(&mut self, expr: &mut Expr) -> Result<Translated> {
        let Expr::MethodCall(call) = expr else { unreachable!("only method calls come here") };
        let (name, span) = (call.method.unraw().to_string(), call.method.span());
        let name = name.trim_start_matches(super::borrow::BY_VALUE).to_owned();
        if ["first_mut", "last_mut", "get_mut"].contains(&&*name) {
            return refuse(
                &call.method,
                "the engine has no references into a collection",
                "assign to the element, as in `list[index].total += 1`, or use a map's `entry`",
            );
        }
        let mut form = self.method_form(&name, call);
        self.guards.method(&call.method, call.args.len());
        let fixed = call.args.iter().all(|argument| self.is_fixed(argument));
        let format = super::time_format::kind(&name, &call.args);
        let local = self.scopes.root(&call.receiver);
        let repetitions =
            local.as_ref().map(|local| self.scopes.repetitions(local)).unwrap_or_default();
        if name == "clone" && !repetitions.is_empty() {
            form = Some(quote!(Form::Repeated));
        }
        let is_shared =
            local.is_none() && matches!(base(&call.receiver), Expr::Path(_) | Expr::Index(_));

        let is_unrolled = super::repetition::is_unrolled(call);
        let ends_days = super::days::is_end_of_days(call);
        let mut ties = Ties::new();
        let receiver = self.receiver(&mut call.receiver, &mut ties)?;
        parenthesize(&mut call.receiver);
        if ends_days {
            form = Some(quote!(Form::Limited));
            self.next_form = Some(quote!(Form::Limit));
        }
        let arguments =
            self.arguments(&name, (!is_unrolled).then_some(receiver.1), &mut call.args)?;
        let operands = std::iter::once(receiver).chain(arguments).collect();
        self.chain.kind = format;
        let (mut node, result) =
            self.operate(Name { written: &name, form }, span, line(span), operands, fixed);

        match &local {
            Some(local) if local.is_mut && self.scopes.is_own(local) => {
                self.chain.restrict(result, quote!(__colure::check::OwnPlace));
                self.scopes.note_change(local);
                node = quote!(N::Update(&#node));
            }
            _ if is_shared || local.as_ref().is_some_and(|local| local.is_mut) => {
                self.chain.restrict(result, quote!(__colure::check::SharedPlace));
            }
            _ => {}
        }
        for repeated in repetitions {
            self.chain.restrict(result, repeated.at(proc_macro2::Span::call_site()));
        }
        tap(expr, result, ties);
        Ok(Translated(node, Some(result)))
    }

    fn arguments(
        &mut self,
        method: &str,
        receiver: Option<Slot>,
        arguments: &mut Punctuated<Expr, Token![,]>,
    ) -> Result<Vec<(Node, Slot)>> {
        let count = arguments.len();
        let translate = |(position, argument): (usize, &mut Expr)| {
            super::lambda::expand_function(method, position, count, argument);
            match argument {
                Expr::Closure(closure) => self.closure_argument(closure, receiver),
                other => self.value(other),
            }
        };
        arguments.iter_mut().enumerate().map(translate).collect()
    }

    pub(super) fn call(&mut self, expr: &mut Expr) -> Result<Translated> {
        let Expr::Call(call) = expr else { unreachable!("only calls come here") };
        let callee = match bare(&call.func) {
            Expr::Path(callee) if self.scopes.find(bare(&call.func)).is_none() => callee.clone(),
            _ => {
                let (closure, arguments) =
                    (self.expression(&mut call.func)?, self.expressions(&mut call.args)?);
                return Ok(quote!(N::Apply(&#closure, &[#(#arguments),*])).into());
            }
        };
        if callee.qself.as_ref().is_some_and(|qualified| qualified.position > 0) {
            return refuse(
                &callee,
                "Colure cannot tell which trait this is",
                "call it as a method, or as `Type::function`",
            );
        }
        if callee.qself.is_none() && path::is_variant(&callee.path) {
            self.confirm_variant(&callee.path);
            let (variant, fields) =
                (path::last_name(&callee.path), self.expressions(&mut call.args)?);
            let names = (0..fields.len()).map(|position| position.to_string());
            let fields = quote!(&[#((#names, #fields)),*], ::core::option::Option::None);
            return Ok(self.typed(expr, |fact| quote!(N::Construct(#fact, #variant, #fields))));
        }
        let (node, result) = self.function_call(call, &callee)?;
        tap(expr, result, Ties::new());
        Ok(Translated(node, Some(result)))
    }

    fn function_call(
        &mut self,
        call: &mut ExprCall,
        callee: &syn::ExprPath,
    ) -> Result<(Node, Slot)> {
        let last = &callee.path.segments.last().expect("a path has a segment").ident;
        let (mut name, span) = (last.unraw().to_string(), last.span());
        let fixed = call.args.iter().skip(1).all(|argument| self.is_fixed(argument));
        let format = super::time_format::kind(&name, &call.args);
        if call.args.len() > 12 {
            return refuse(
                &call.args,
                "a function takes 12 arguments at most here",
                "pass a struct that derives `Row`",
            );
        }
        let (nodes, slots): (Vec<_>, Vec<_>) =
            self.arguments("", None, &mut call.args)?.into_iter().unzip();
        let named = |this: &mut Self, ty: &dyn quote::ToTokens| {
            this.guards.method(last, slots.len().saturating_sub(1));
            this.chain.push(
                "owner",
                ty.span(),
                quote_spanned!(ty.span()=> ::core::marker::PhantomData::<#ty>),
            )
        };
        let mut bare_name = None;
        let owner = match (&callee.qself, path::owner(&callee.path)) {
            (Some(qualified), _) => named(self, &qualified.ty),
            (_, Some(generic)) if path::is_standard(&generic, &GENERIC_OWNERS) => {
                self.guards.genuine(&generic);
                if path::last_name(&generic) == "Ord" && ["min", "max", "cmp"].contains(&&*name) {
                    name.insert_str(0, "Ord::");
                }
                match slots.first() {
                    Some(receiver) if !is_constructor(&name) => *receiver,
                    _ => self.result_type(call, &callee.path),
                }
            }
            (_, Some(ty)) => named(self, &ty),
            (_, None)
                if callee.path.segments.len() > 1
                    && path::is_standard(&callee.path, &["min", "max"])
                    && !slots.is_empty() =>
            {
                self.guards.genuine(&callee.path);
                name.insert_str(0, "Ord::");
                slots[0]
            }
            (_, None)
                if callee.path.segments.len() > 1
                    && path::is_standard(&callee.path, &["once"])
                    && !slots.is_empty() =>
            {
                self.guards.genuine(&callee.path);
                name.insert_str(0, "iter::");
                slots[0]
            }
            (_, None) => {
                name = "()".to_owned();
                let marker = self.callee(&callee.path);
                if !super::callee::may_be_variable(&callee.path) {
                    marker
                } else {
                    let (slot, value) = self.chain.callee(&callee.path, marker);
                    // The dead branch unifies the callee's generic arguments with those of the
                    // reference taken outside the closure. The borrow checker skips unreachable
                    // code, so they may still borrow from the row.
                    let same = quote_spanned!(value.span()=> if true { &#callee } else { loop {}; #value });
                    *call.func = syn::parse_quote_spanned!(value.span()=> (*#same));
                    *bare_name.insert(slot)
                }
            }
        };
        self.chain.kind = format;
        let result = self.chain.operation(Operation {
            name: name.as_str().into(),
            span,
            owner,
            arguments: &slots,
            fixed,
        });
        let (fact, line) = (result.fact(), line(span));
        let node = quote!(N::Call(#fact, &[#(#nodes),*], #line));
        let named = bare_name.map(Slot::fact).map(|callee| quote!(N::Named(#callee, &#node)));
        Ok((named.unwrap_or(node), result))
    }

    /// A slot with the type of the call's result, which stands for the owner of a constructor.
    fn result_type(&mut self, call: &mut ExprCall, function: &Path) -> Slot {
        let slot = self.chain.value(function.span());
        let mut inner = Expr::Call(call.clone());
        tap(&mut inner, slot, Ties::new());
        *call = syn::parse_quote_spanned!(function.span()=> ::core::convert::identity(#inner));
        slot
    }
}

/// Whether an associated function has no receiver.
fn is_constructor(name: &str) -> bool {
    matches!(name, "new" | "default" | "with_capacity" | "try_from")
        || name.starts_with("parse_from")
        || name.starts_with("from")
}
