//! The standard macros, which are read by name under a guard, and macros that give constants.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Macro, Pat, Result, Token};

use super::control::unit;
use super::tap::{Ties, Translated, tap};
use super::{Node, Translator, line, path, refuse};

const STANDARD: [&str; 10] = [
    "format",
    "vec",
    "matches",
    "panic",
    "unreachable",
    "todo",
    "unimplemented",
    "assert",
    "assert_eq",
    "assert_ne",
];
const EFFECTS: [&str; 7] = ["println", "print", "eprintln", "eprint", "dbg", "write", "writeln"];

/// Whether the macro is evaluated as a constant, which gives its true value whatever it expands to.
pub fn is_constant(call: &Macro) -> bool {
    ["dec", "concat", "stringify", "env", "include_str", "cfg"]
        .contains(&path::last_name(&call.path).as_str())
}

/// The arguments of `matches!`.
struct Matches {
    subject: Expr,
    pattern: Pat,
    guard: Option<Expr>,
}

impl Parse for Matches {
    fn parse(input: ParseStream) -> Result<Self> {
        let (subject, _) = (input.parse()?, input.parse::<Token![,]>()?);
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Self { subject, pattern, guard })
    }
}

pub type Arguments = Punctuated<Expr, Token![,]>;

impl Translator {
    pub(super) fn macro_call(&mut self, expr: &mut Expr) -> Result<Translated> {
        let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else {
            unreachable!("only macros come here")
        };
        let (name, span) = (path::last_name(&call.path), call.path.span());
        if is_constant(call) {
            return Ok(self.capture(&quote::quote_spanned!(span=> const { #call })));
        }
        // `regex!` takes only a literal, so it is built once outside the closure, and captured.
        if name == "regex" {
            return Ok(self.capture(&call.clone()));
        }
        if EFFECTS.contains(&name.as_str()) {
            return refuse(
                &call.path,
                "this is a side effect, and the closure runs in the engine, which only computes values",
                "look at the rows with `show`, or build text with `format!`",
            );
        }
        if !path::is_standard(&call.path, &STANDARD) {
            return refuse(
                &call.path,
                "Colure cannot see what this macro expands to",
                "write its expansion out, or bind its result with `let` outside the closure",
            );
        }
        self.guards.genuine(&call.path);
        if name == "matches" {
            return Ok(self.matches(call)?.into());
        }
        let repetition = |input: ParseStream| {
            Ok((input.parse::<Expr>()?, input.parse::<Token![;]>()?, input.parse::<Expr>()?))
        };
        if name == "vec"
            && let Ok((mut value, _, mut count)) = call.parse_body_with(repetition)
        {
            let parts = (self.value(&mut value)?, self.value(&mut count)?);
            call.tokens = quote!(#value; #count);
            return Ok(self.repeated(expr, parts.0, parts.1));
        }
        let mut arguments = call.parse_body_with(Arguments::parse_terminated)?;
        let mut ties = Ties::new();
        let node = match name.as_str() {
            "vec" => {
                let elements = self.expressions(&mut arguments)?;
                call.tokens = arguments.into_token_stream();
                return Ok(self.typed(expr, |fact| quote!(N::List(#fact, &[#(#elements),*]))));
            }
            "format" => self.format(&mut arguments, 0, &mut ties, false)?,
            "assert" | "assert_eq" | "assert_ne" => {
                self.assertion(&name, span, &mut arguments, &mut ties)?
            }
            _ => {
                let (bare, prefix) = match name.as_str() {
                    "panic" => ("explicit panic", None),
                    "unreachable" => ("internal error: entered unreachable code", Some(": ")),
                    "todo" => ("not yet implemented", Some(": ")),
                    _ => ("not implemented", Some(": ")),
                };
                let prefix = prefix.map_or(String::new(), |colon| format!("{bare}{colon}"));
                self.panic(span, bare, &prefix, &mut arguments, 0, &mut ties)?
            }
        };
        call.tokens = arguments.into_token_stream();
        if name == "format" {
            let slot = self.chain.value(span);
            tap(expr, slot, ties);
            return Ok(Translated(node, Some(slot)));
        }
        if !ties.is_empty() {
            *expr = syn::parse_quote_spanned!(span=> ({ #(#ties;)* #expr }));
        }
        Ok(node.into())
    }

    fn matches(&mut self, call: &mut Macro) -> Result<Node> {
        let Matches { mut subject, pattern, mut guard } = call.parse_body()?;
        let tested = self.expression(&mut subject)?;
        let arm = self.arm(&pattern, guard.as_mut(), |_| Ok(quote!(N::Bool(true))))?;
        let guard = guard.iter();
        call.tokens = quote!(#subject, #pattern #(if #guard)*);
        Ok(
            quote!(N::Match(&#tested, &[#arm, Arm(P::Any, ::core::option::Option::None, N::Bool(false))])),
        )
    }

    /// A panic whose message is `bare`, or `prefix` and the format arguments from `start` on.
    fn panic(
        &mut self,
        span: Span,
        bare: impl ToTokens,
        prefix: &str,
        arguments: &mut Arguments,
        start: usize,
        ties: &mut Ties,
    ) -> Result<Node> {
        let message = match arguments.len() > start {
            true => {
                let formatted = self.format(arguments, start, ties, true)?;
                quote!(N::Concat(&[N::Text(#prefix), #formatted]))
            }
            false => quote!(N::Text(#bare)),
        };
        let line = line(span);
        Ok(quote!(N::Panic(&#message, #line)))
    }

    fn assertion(
        &mut self,
        name: &str,
        span: Span,
        arguments: &mut Arguments,
        ties: &mut Ties,
    ) -> Result<Node> {
        let operands = if name == "assert" { 1 } else { 2 };
        if arguments.len() < operands {
            return Ok(unit());
        }
        let (condition, panic) = if name == "assert" {
            let text = arguments[0].to_token_stream();
            let condition = self.expression(&mut arguments[0])?;
            let bare = quote!(::core::concat!("assertion failed: ", ::core::stringify!(#text)));
            (condition, self.panic(span, bare, "", arguments, 1, ties)?)
        } else {
            let operator = if name == "assert_eq" { "==" } else { "!=" };
            let sides = vec![self.borrowed(&mut arguments[0])?, self.borrowed(&mut arguments[1])?];
            let (condition, result) = self.operate(operator, span, line(span), sides, false);
            ties.push(super::tap::tie(&syn::parse_quote!(true), result));
            let bare = format!("assertion `left {operator} right` failed");
            (condition, self.panic(span, &bare, &format!("{bare}: "), arguments, 2, ties)?)
        };
        let unit = unit();
        Ok(quote!(N::If(&[(#condition, #unit)], &#panic)))
    }
}
