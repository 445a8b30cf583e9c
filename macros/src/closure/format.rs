//! Translates a format string into a concatenation of its text and its formatted arguments.

use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, Ident, LitStr, Result};

use super::macros::Arguments;
use super::spec::{Count, Spec};
use super::tap::{Ties, bare, tie};
use super::{Node, Slot, Translator, line, refuse};

enum Piece {
    Text(String),
    /// The argument's name or position, if given, and the text after the colon.
    Placeholder(String, String),
}

/// Splits a format string. Rustc reports a malformed one.
fn pieces(template: &str) -> Vec<Piece> {
    let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), template);
    while let Some(first) = rest.chars().next() {
        let is_escape = rest.starts_with("{{") || rest.starts_with("}}");
        if first == '{'
            && !is_escape
            && let Some((inside, after)) = rest[1..].split_once('}')
        {
            let (argument, spec) = inside.split_once(':').unwrap_or((inside, ""));
            pieces.push(Piece::Text(std::mem::take(&mut text)));
            pieces.push(Piece::Placeholder(argument.trim().to_owned(), spec.trim_end().to_owned()));
            rest = after;
        } else {
            text.push(first);
            rest = &rest[first.len_utf8() + usize::from(is_escape)..];
        }
    }
    pieces.push(Piece::Text(text));
    pieces
}

/// An argument, evaluated once into a variable.
struct Argument {
    name: Option<String>,
    variable: usize,
    slot: Slot,
    span: proc_macro2::Span,
}

impl Translator {
    /// In a helper, `self` has become a variable of another name, which `{self}` must use too.
    fn with_own_self(&self, template: LitStr) -> LitStr {
        let own = Ident::new(super::OWN_SELF, template.span());
        if !template.value().contains("{self")
            || self.scopes.find(&syn::parse_quote!(#own)).is_none()
        {
            return template;
        }
        let rename = |part: &str| {
            part.replace("{self}", &format!("{{{own}}}")).replace("{self:", &format!("{{{own}:"))
        };
        let parts = Vec::from_iter(template.value().split("{{").map(rename));
        LitStr::new(&parts.join("{{"), template.span())
    }

    /// The text that the format string at `arguments[start]` and the arguments after it give.
    pub(super) fn format(
        &mut self,
        arguments: &mut Arguments,
        start: usize,
        ties: &mut Ties,
        is_panic: bool,
    ) -> Result<Node> {
        let template = match arguments.iter().nth(start).map(bare) {
            Some(Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(template), .. })) => template.clone(),
            _ => {
                return refuse(
                    arguments,
                    "Colure needs the format string as a literal",
                    "write it out",
                );
            }
        };
        let template = self.with_own_self(template);
        arguments[start] = syn::parse_quote!(#template);
        let (mut statements, mut known) = (Vec::new(), Vec::new());
        for argument in arguments.iter_mut().skip(start + 1) {
            let (name, value) = match argument {
                Expr::Assign(named) => {
                    (Some(named.left.to_token_stream().to_string()), &mut *named.right)
                }
                value => (None, value),
            };
            let span = value.span();
            let (node, slot) = self.borrowed(value)?;
            known.push(self.bind_argument(name, node, slot, span, &mut statements));
        }

        let (mut parts, mut next) = (Vec::new(), 0..);
        for piece in pieces(&template.value()) {
            let (name, spec) = match piece {
                Piece::Text(text) => {
                    parts.push(quote!(N::Text(#text)));
                    continue;
                }
                Piece::Placeholder(name, spec) => (name, spec),
            };
            let Spec { fill, flags, width, precision, operation } = Spec::parse(&spec);
            let mut find = |this: &mut Self, name: &str| -> Result<_> {
                let position = match name.parse() {
                    _ if name.is_empty() => next.next(),
                    Ok(position) => Some(position),
                    Err(_) => Some(this.named_argument(
                        name,
                        &template,
                        &mut known,
                        &mut statements,
                        ties,
                    )?),
                };
                let argument = position.and_then(|position| known.get(position));
                Ok(argument.map(|&Argument { variable, slot, span, .. }| {
                    (quote!(N::Variable(#variable)), slot, span)
                }))
            };
            // `.*` takes its argument before the value does.
            let mut layout =
                Vec::from([fill.to_string(), flags].map(|text| quote!(N::Text(#text))));
            for count in [width, precision] {
                layout.extend(match count {
                    Count::Written(digits) => Some(quote!(N::Text(#digits))),
                    Count::Argument(name) => find(self, &name)?.map(|(node, ..)| node),
                });
            }
            let Some((value, slot, span)) = find(self, &name)? else { continue };
            let operation = match operation {
                Some(_) if is_panic => "{panic}",
                Some(operation) => operation,
                None if is_panic => {
                    parts.push(quote!(N::Text("{…}")));
                    continue;
                }
                None => {
                    return refuse(
                        &template,
                        "the engine cannot write exponents, addresses or `Debug` with options as Rust does",
                        "use a plain placeholder, or format the value after `collect`",
                    );
                }
            };
            // Only the value's type selects the translation, so its slot is reused for the layout
            // operands.
            let operands = std::iter::once(value).chain(layout).map(|node| (node, slot)).collect();
            let (text, result) = self.operate(operation, span, line(span), operands, true);
            self.chain.settle(result, span);
            parts.push(text);
        }
        Ok(quote!(N::Block(&[#(#statements,)* N::Concat(&[#(#parts),*])])))
    }

    fn bind_argument(
        &mut self,
        name: Option<String>,
        node: Node,
        slot: Slot,
        span: proc_macro2::Span,
        statements: &mut Vec<Node>,
    ) -> Argument {
        let variable = self.scopes.temporary();
        statements.push(quote!(N::Let(&P::Bind(#variable, &P::Any), &#node)));
        Argument { name, variable, slot, span }
    }

    /// The position of a named argument, which may be a variable that only the string mentions.
    fn named_argument(
        &mut self,
        name: &str,
        template: &LitStr,
        known: &mut Vec<Argument>,
        statements: &mut Vec<Node>,
        ties: &mut Ties,
    ) -> Result<usize> {
        if let Some(position) =
            known.iter().position(|argument| argument.name.as_deref() == Some(name))
        {
            return Ok(position);
        }
        let mut variable: Ident =
            syn::parse::Parser::parse_str(<Ident as syn::ext::IdentExt>::parse_any, name)
                .map_err(|error| syn::Error::new(template.span(), error))?;
        variable.set_span(template.span());
        let mut variable: Expr = syn::parse_quote!(#variable);
        let super::tap::Translated(node, slot) = self.translated(&mut variable)?;
        let slot = slot.unwrap_or_else(|| {
            let slot = self.chain.value(template.span());
            ties.push(tie(&variable, slot));
            slot
        });
        known.push(self.bind_argument(
            Some(name.to_owned()),
            node,
            slot,
            template.span(),
            statements,
        ));
        Ok(known.len() - 1)
    }
}
