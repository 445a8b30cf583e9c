//! Rewrites the body of `Display::fmt` as a function that returns the text.

use proc_macro2::Span;
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Error, Expr, FnArg, Ident, ImplItemFn, Pat, Result, Signature, Stmt, Token, parse_quote,
};

/// The signature and the body of a method that gives what `fmt` writes.
pub fn as_text(function: &ImplItemFn) -> Result<(Signature, Block)> {
    let mut inputs = function.sig.inputs.iter();
    let (Some(receiver), Some(FnArg::Typed(formatter))) = (inputs.next(), inputs.next()) else {
        return Err(Error::new_spanned(&function.sig, "this is not the `fmt` of `Display`"));
    };
    let formatter = match &*formatter.pat {
        Pat::Ident(name) => Some(&name.ident),
        _ => None,
    };
    let (mut body, text) = (function.block.clone(), Ident::new("__colure_text", Span::call_site()));
    let mut writes = Writes { formatter, text: &text, misused: None };
    writes.visit_block_mut(&mut body);
    if let Some(span) = writes.misused {
        let message = "Colure follows a formatter only through `write!`, `writeln!` and `write_str`\n\n\
                       help: write `write!(f, \"{}\", value)`";
        return Err(Error::new(span, message));
    }
    let name = &function.sig.ident;
    Ok((
        parse_quote!(fn #name(#receiver) -> ::std::string::String),
        parse_quote!({ let mut #text = ::std::string::String::new(); let () = #body; #text }),
    ))
}

/// Replaces each write by an append, and each `fmt::Result` by `()`, since an append cannot fail.
struct Writes<'a> {
    formatter: Option<&'a Ident>,
    text: &'a Ident,
    misused: Option<Span>,
}

impl Writes<'_> {
    fn is_formatter(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Path(path) if self.formatter.is_some_and(|own| path.path.is_ident(own)))
    }

    fn append(&self, expr: &Expr) -> Option<Expr> {
        let (text, span) = (self.text, Span::call_site().located_at(expr.span()));
        let added = match expr {
            Expr::MethodCall(call)
                if call.method == "write_str" && self.is_formatter(&call.receiver) =>
            {
                call.args.to_token_stream()
            }
            Expr::Macro(syn::ExprMacro { mac, .. }) => {
                let name =
                    mac.path.get_ident().filter(|name| *name == "write" || *name == "writeln")?;
                let arguments =
                    mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
                self.is_formatter(arguments.first()?).then_some(())?;
                let rest: Vec<_> = arguments.iter().skip(1).collect();
                let rest = if rest.is_empty() { quote!("") } else { quote!(#(#rest),*) };
                let end = (name == "writeln").then(|| quote!(+ "\n"));
                quote_spanned!(span=> &(::std::format!(#rest) #end))
            }
            _ => return None,
        };
        Some(syn::parse_quote_spanned!(span=> #text.push_str(#added)))
    }
}

impl VisitMut for Writes<'_> {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Macro(call) = statement {
            let expr = syn::ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() };
            *statement = Stmt::Expr(Expr::Macro(expr), call.semi_token);
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(append) = self.append(expr) {
            *expr = append;
            return;
        }
        if self.is_formatter(expr) {
            self.misused.get_or_insert(expr.span());
        }
        // A `?` or a `return` in an inner closure leaves only that closure, so it is not rewritten.
        if matches!(expr, Expr::Closure(_)) {
            let is_used = self
                .formatter
                .is_some_and(|own| crate::row::mentions(expr.to_token_stream(), &[own]));
            self.misused = self.misused.or(is_used.then(|| expr.span()));
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        let text = self.text;
        *expr = match &*expr {
            Expr::Try(attempt) => (*attempt.expr).clone(),
            Expr::Return(syn::ExprReturn { expr: Some(last), .. }) => {
                parse_quote!({ let () = #last; return #text })
            }
            Expr::Call(call) if call.to_token_stream().to_string().replace(' ', "") == "Ok(())" => {
                parse_quote!(())
            }
            _ => return,
        };
    }
}
