//! Expressions by kind: literals, variables, fields and the building of values.

use proc_macro2::Literal;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprRange, ExprStruct, Lit, Member, RangeLimits, Result, UnOp};

use super::tap::{Ties, Translated, bare, base, tap};
use super::{Node, Slot, Translator, refuse};

impl Translator {
    pub(super) fn expression(&mut self, expr: &mut Expr) -> Result<Node> {
        Ok(self.translated(expr)?.0)
    }

    pub(super) fn expressions<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a mut Expr>,
    ) -> Result<Vec<Node>> {
        exprs.into_iter().map(|expr| self.expression(expr)).collect()
    }

    pub(super) fn translated(&mut self, expr: &mut Expr) -> Result<Translated> {
        self.expand_borrow(expr)?;
        self.expand_element(expr)?;
        super::element::expand_formats(expr);
        if let Some((literal, is_negative)) = literal(expr) {
            let literal = literal.clone();
            return self.literal(expr, &literal, is_negative);
        }
        for (used, declared) in self.scopes.namesakes(base(expr)) {
            self.guards.distinct(used, declared);
        }
        if self.is_captured(expr) {
            return Ok(self.capture(expr));
        }
        if let Some(local) = self.scopes.find(expr) {
            self.scopes.note_read(&local);
            let number = local.number;
            return Ok(quote!(N::Variable(#number)).into());
        }
        Ok(match expr {
            Expr::Paren(inner) => self.translated(&mut inner.expr)?,
            Expr::Group(inner) => self.translated(&mut inner.expr)?,
            Expr::Reference(reference) if reference.mutability.is_some() => {
                return refuse(
                    reference,
                    "Colure cannot follow a change through a `&mut` reference",
                    "assign to a `let mut` variable, or return the new value",
                );
            }
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => {
                self.translated(expr)?
            }
            Expr::Field(field) => {
                let (base, name) = (self.expression(&mut field.base)?, member(&field.member));
                quote!(N::Field(&#base, #name)).into()
            }
            Expr::Tuple(tuple) if tuple.elems.len() > 12 => {
                return refuse(
                    tuple,
                    "a tuple has 12 elements at most here",
                    "use a struct that derives `Row`",
                );
            }
            Expr::Tuple(tuple) => {
                let elements = self.expressions(&mut tuple.elems)?;
                quote!(N::Tuple(&[#(#elements),*])).into()
            }
            Expr::Array(array) => {
                let elements = self.expressions(&mut array.elems)?;
                self.typed(expr, |fact| quote!(N::List(#fact, &[#(#elements),*])))
            }
            Expr::Repeat(repeat) => {
                let (value, length) = (self.value(&mut repeat.expr)?, &repeat.len);
                let count = self.captured(
                    &quote!(const { let count: ::core::primitive::usize = #length; count }),
                );
                let fact = count.fact();
                self.repeated(expr, value, (quote!(N::Constant(#fact)), count))
            }
            Expr::Struct(structure) => {
                let construct = self.structure(structure)?;
                self.typed(expr, construct)
            }
            Expr::Range(range) => {
                let limits = self.range(range)?;
                self.typed(expr, |fact| quote!(N::Construct(#fact, "", &[#(#limits),*], ::core::option::Option::None)))
            }
            Expr::Path(path) => {
                self.guards.genuine(&path.path);
                self.typed(expr, |fact| quote!(N::Constant(#fact)))
            }
            Expr::Unary(_) | Expr::Binary(_) | Expr::Cast(_) | Expr::Index(_) | Expr::Assign(_) => {
                self.operator(expr)?
            }
            Expr::MethodCall(_) => self.method_call(expr)?,
            Expr::Call(_) => self.call(expr)?,
            Expr::Macro(_) => self.macro_call(expr)?,
            Expr::Closure(closure) => self.bound_closure(closure)?.into(),
            _ => self.control(expr)?.into(),
        })
    }

    /// `[value; count]` or `vec![value; count]`, whose parts are translated.
    pub(super) fn repeated(
        &mut self,
        expr: &mut Expr,
        value: (Node, Slot),
        count: (Node, Slot),
    ) -> Translated {
        let span = expr.span();
        let (node, result) =
            self.operate("[;]", span, super::line(span), vec![value, count], false);
        tap(expr, result, Ties::new());
        Translated(node, Some(result))
    }

    /// Taps `expr`, which must not be a place expression, and builds a node from its type's fact.
    pub(super) fn typed(
        &mut self,
        expr: &mut Expr,
        node: impl FnOnce(Literal) -> Node,
    ) -> Translated {
        let slot = match literal(expr) {
            Some(_) => self.chain.literal(expr.span()),
            None => self.chain.value(expr.span()),
        };
        tap(expr, slot, Ties::new());
        Translated(node(self.chain.record(slot)), Some(slot))
    }

    fn literal(&mut self, expr: &mut Expr, literal: &Lit, is_negative: bool) -> Result<Translated> {
        let sign = if is_negative { "-" } else { "" };
        Ok(match literal {
            Lit::Bool(value) => quote!(N::Bool(#value)).into(),
            Lit::Str(text) => quote!(N::Text(#text)).into(),
            Lit::Char(character) => quote!(N::Char(#character)).into(),
            Lit::Int(integer) if !integer.suffix().starts_with('f') => {
                let value: i128 = format!("{sign}{}", integer.base10_digits())
                    .parse()
                    .map_err(|error| syn::Error::new(integer.span(), error))?;
                self.typed(expr, |fact| quote!(N::Integer(#value, #fact)))
            }
            Lit::Int(integer) => {
                let digits = format!("{sign}{}", integer.base10_digits());
                self.typed(expr, |fact| quote!(N::Float(#digits, #fact)))
            }
            Lit::Float(float) => {
                let digits = format!("{sign}{}", float.base10_digits());
                self.typed(expr, |fact| quote!(N::Float(#digits, #fact)))
            }
            _ => self.capture(expr),
        })
    }

    /// Whether the expression is a variable from outside, a constant, or a field of one.
    pub(super) fn is_captured(&self, expr: &Expr) -> bool {
        match expr {
            // `None` is not captured, because its type can only be inferred inside the closure.
            Expr::Path(path) => {
                self.scopes.find(expr).is_none() && !super::path::is_none(&path.path)
            }
            Expr::Field(field) => self.is_captured(bare(&field.base)),
            Expr::Const(_) => true,
            Expr::Cast(cast) => literal(bare(&cast.expr)).is_some(),
            _ => false,
        }
    }

    /// Evaluates the expression outside the closure.
    pub(super) fn capture(&mut self, expr: &impl ToTokens) -> Translated {
        let slot = self.captured(expr);
        let fact = slot.fact();
        Translated(quote!(N::Constant(#fact)), Some(slot))
    }

    fn captured(&mut self, expr: &impl ToTokens) -> Slot {
        let span = expr.span();
        self.chain.capture(span, quote_spanned!(span=> &(#expr)))
    }

    fn structure(
        &mut self,
        structure: &mut ExprStruct,
    ) -> Result<impl FnOnce(Literal) -> Node + use<>> {
        let variant = self.variant_or_struct(&structure.path);
        let mut fields = Vec::new();
        for field in &mut structure.fields {
            let (name, value) = (member(&field.member), self.expression(&mut field.expr)?);
            fields.push(quote!((#name, #value)));
        }
        let base = structure.rest.as_mut().map(|base| self.expression(base)).transpose()?;
        let base = optional(base.map(|base| quote!(&#base)));
        Ok(move |fact| quote!(N::Construct(#fact, #variant, &[#(#fields),*], #base)))
    }

    fn range(&mut self, range: &mut ExprRange) -> Result<Vec<Node>> {
        let end = if matches!(range.limits, RangeLimits::Closed(_)) { "last" } else { "end" };
        let limits = [("start", &mut range.start), (end, &mut range.end)].into_iter();
        let limits = limits.filter_map(|(name, limit)| Some((name, limit.as_mut()?)));
        limits
            .map(|(name, limit)| self.expression(limit).map(|limit| quote!((#name, #limit))))
            .collect()
    }

    /// Whether the expression is the same for every row, and reaches a lowering as a literal.
    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Reference(reference) => self.is_fixed(&reference.expr),
            Expr::Unary(unary) => {
                literal(bare(expr)).is_some()
                    || !matches!(unary.op, UnOp::Not(_)) && self.is_fixed(&unary.expr)
            }
            Expr::Array(array) => array.elems.iter().all(|element| self.is_fixed(element)),
            Expr::Range(range) => {
                range.start.iter().chain(&range.end).all(|limit| self.is_fixed(limit))
            }
            Expr::Macro(call) => super::macros::is_constant(&call.mac),
            other => matches!(other, Expr::Lit(_)) || self.is_captured(other),
        }
    }
}

/// A literal, and whether it is negated. The sign is kept with it, because `-128i8` is valid and
/// `128i8` is not.
fn literal(expr: &Expr) -> Option<(&Lit, bool)> {
    match expr {
        Expr::Lit(literal) => Some((&literal.lit, false)),
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => match bare(expr) {
            Expr::Lit(literal) => Some((&literal.lit, true)),
            _ => None,
        },
        _ => None,
    }
}

pub fn member(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// An `Option`, spelled so that no import of the user's can change it.
pub fn optional(content: Option<Node>) -> Node {
    match content {
        Some(content) => quote!(::core::option::Option::Some(#content)),
        None => quote!(::core::option::Option::None),
    }
}
