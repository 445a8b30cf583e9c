//! Patterns. They are left as they are in the closure: the runtime knows the type of what they
//! match.

use quote::quote;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, Pat, PatIdent, RangeLimits, Result, Token};

use super::expression::{member, optional};
use super::{Node, Translator, path, refuse};

impl Translator {
    /// Translates a pattern and declares its variables.
    pub(super) fn pattern(&mut self, pattern: &Pat) -> Result<Node> {
        self.subpattern(pattern, self.scopes.mark())
    }

    fn subpatterns<'a>(
        &mut self,
        patterns: impl IntoIterator<Item = &'a Pat>,
        mark: usize,
    ) -> Result<Vec<Node>> {
        patterns.into_iter().map(|pattern| self.subpattern(pattern, mark)).collect()
    }

    fn subpattern(&mut self, pattern: &Pat, mark: usize) -> Result<Node> {
        Ok(match pattern {
            Pat::Wild(_) | Pat::Rest(_) => quote!(P::Any),
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Type(syn::PatType { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. }) => self.subpattern(pat, mark)?,
            Pat::Ident(name) if is_constant(name) => self.constant(&name.ident.clone().into()),
            Pat::Ident(name) if name.by_ref.is_some() && name.mutability.is_some() => {
                return refuse(
                    name,
                    "Colure cannot follow a change through a `&mut` reference",
                    "bind the value, and assign the new one to a `let mut` variable",
                );
            }
            Pat::Ident(name) => {
                self.guards.binding(&name.ident);
                let variable = self.scopes.declare(&name.ident, name.mutability.is_some(), mark);
                let inner = name
                    .subpat
                    .as_ref()
                    .map_or(Ok(quote!(P::Any)), |(_, inner)| self.subpattern(inner, mark))?;
                quote!(P::Bind(#variable, &#inner))
            }
            Pat::Path(constant) if constant.qself.is_none() => self.constant(&constant.path),
            Pat::Lit(literal) => {
                let literal = self.limit(&Expr::Lit(literal.clone()))?;
                quote!(P::Equal(#literal))
            }
            Pat::Range(range) => {
                let mut limit = |limit: &Option<Box<Expr>>| {
                    limit.as_ref().map(|limit| self.limit(limit)).transpose().map(optional)
                };
                let (start, end) = (limit(&range.start)?, limit(&range.end)?);
                let is_inclusive = matches!(range.limits, RangeLimits::Closed(_));
                quote!(P::Range(#start, #end, #is_inclusive))
            }
            Pat::Or(alternatives) => {
                let alternatives = self.subpatterns(&alternatives.cases, mark)?;
                quote!(P::Or(&[#(#alternatives),*]))
            }
            Pat::Tuple(tuple) => self.positional("", &tuple.elems, mark)?,
            Pat::TupleStruct(tuple) => {
                let variant = self.variant_or_struct(&tuple.path);
                self.positional(&variant, &tuple.elems, mark)?
            }
            Pat::Struct(structure) => {
                let variant = self.variant_or_struct(&structure.path);
                let names = structure.fields.iter().map(|field| member(&field.member));
                let patterns =
                    self.subpatterns(structure.fields.iter().map(|field| &*field.pat), mark)?;
                quote!(P::Named(#variant, &[#((#names, #patterns)),*]))
            }
            Pat::Slice(slice) => {
                let (first, rest, last) = self.around_rest(&slice.elems, mark)?;
                let rest = optional(rest.map(|rest| quote!(&#rest)));
                quote!(P::Slice(&[#(#first),*], #rest, &[#(#last),*]))
            }
            _ => {
                return refuse(
                    pattern,
                    "Colure does not translate this kind of pattern",
                    "match on a literal or a constant, or use a guard",
                );
            }
        })
    }

    fn constant(&mut self, constant: &syn::Path) -> Node {
        if path::is_none(constant) || path::is_no_local_time(constant) {
            self.guards.genuine(constant);
            return quote!(P::Positional("None", &[], &[]));
        }
        let constant = self.capture(constant).0;
        quote!(P::Equal(#constant))
    }

    /// Translates a literal or a range bound in a pattern. A number's type is unknown here, so it
    /// is kept at full width, which compares the same.
    fn limit(&mut self, limit: &Expr) -> Result<Node> {
        let (sign, unsigned) = match limit {
            Expr::Unary(negative) => ("-", &*negative.expr),
            other => ("", other),
        };
        Ok(match unsigned {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(integer), .. })
                if !integer.suffix().starts_with('f') =>
            {
                let value: i128 = integer.base10_parse()?;
                let value = if sign.is_empty() { value } else { -value };
                quote!(N::Number(#value))
            }
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(float), .. }) => {
                let digits = format!("{sign}{}", float.base10_digits());
                quote!(N::Digits(#digits))
            }
            _ => self.expression(&mut limit.clone())?,
        })
    }

    fn positional(
        &mut self,
        variant: &str,
        patterns: &Punctuated<Pat, Token![,]>,
        mark: usize,
    ) -> Result<Node> {
        let (first, _, last) = self.around_rest(patterns, mark)?;
        Ok(quote!(P::Positional(#variant, &[#(#first),*], &[#(#last),*])))
    }

    /// The patterns before a `..`, the `..` itself, and those after it.
    fn around_rest(
        &mut self,
        patterns: &Punctuated<Pat, Token![,]>,
        mark: usize,
    ) -> Result<(Vec<Node>, Option<Node>, Vec<Node>)> {
        let is_rest = |pattern: &Pat| match pattern {
            Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => {
                matches!(**inner, Pat::Rest(_))
            }
            other => matches!(other, Pat::Rest(_)),
        };
        let mut first = self.subpatterns(patterns, mark)?;
        let mut rest = first
            .split_off(patterns.iter().position(is_rest).unwrap_or(patterns.len()))
            .into_iter();
        Ok((first, rest.next(), rest.collect()))
    }
}

/// Guesses from its capital letter whether a name in a pattern is a constant. A wrong guess fails
/// to compile: a constant is evaluated outside the closure, and a binding has a guard.
fn is_constant(name: &PatIdent) -> bool {
    let is_plain = name.by_ref.is_none() && name.mutability.is_none() && name.subpat.is_none();
    is_plain && path::is_capitalized(&name.ident)
}

/// Refuses alternatives inside a guarded pattern that bind a variable. Rust would try the guard
/// again for each.
pub fn check_guarded(pattern: &Pat) -> Result<()> {
    #[derive(Default)]
    struct Search<'a> {
        inside: Option<&'a syn::PatOr>,
        found: Option<&'a syn::PatOr>,
    }

    impl<'a> Visit<'a> for Search<'a> {
        fn visit_pat_or(&mut self, alternatives: &'a syn::PatOr) {
            let outer = self.inside.replace(alternatives);
            syn::visit::visit_pat_or(self, alternatives);
            self.inside = outer;
        }

        fn visit_pat_ident(&mut self, name: &'a PatIdent) {
            self.found = self.found.or(self.inside.filter(|_| !is_constant(name)));
            syn::visit::visit_pat_ident(self, name);
        }
    }

    let mut search = Search::default();
    match pattern {
        Pat::Or(outermost) => outermost.cases.iter().for_each(|case| search.visit_pat(case)),
        other => search.visit_pat(other),
    }
    search.found.map_or(Ok(()), |nested| {
        refuse(
            nested,
            "Colure does not translate a guard over nested alternatives that bind a variable",
            "move the `|` to the top of the pattern",
        )
    })
}
