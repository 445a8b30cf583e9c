//! Operators, casts, indexing and assignment.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, Result, UnOp};

use super::chain::{Name, Operation};
use super::tap::{Ties, Translated, bare, tap, tie_in_place};
use super::{Node, Slot, Translator, refuse, start_line};

impl Translator {
    /// The node and the result's slot of an operation on its first operand's type.
    pub(super) fn operate<'a>(
        &mut self,
        name: impl Into<Name<'a>>,
        span: Span,
        line: u32,
        operands: Vec<(Node, Slot)>,
        fixed: bool,
    ) -> (Node, Slot) {
        let (nodes, slots): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        let result = self.chain.operation(Operation {
            name: name.into(),
            span,
            owner: slots[0],
            arguments: &slots,
            fixed,
        });
        let fact = result.fact();
        (quote!(N::Call(#fact, &[#(#nodes),*], #line)), result)
    }

    pub(super) fn operator(&mut self, expr: &mut Expr) -> Result<Translated> {
        let line = start_line(expr);
        let (mut fixed, mut form) = (false, None);
        let (name, span, operands) = match expr {
            Expr::Unary(unary) => {
                let name = if matches!(unary.op, UnOp::Neg(_)) { "neg" } else { "!" };
                (name.to_owned(), unary.op.span(), vec![self.value(&mut unary.expr)?])
            }
            Expr::Cast(cast) => {
                ("as".to_owned(), cast.as_token.span, vec![self.value(&mut cast.expr)?])
            }
            Expr::Index(index) => {
                let operands = vec![self.borrowed(&mut index.expr)?, self.value(&mut index.index)?];
                parenthesize(&mut index.expr);
                let (node, result) =
                    self.operate("[]", index.bracket_token.span.join(), line, operands, false);
                tie_in_place(expr, result);
                parenthesize(expr);
                return Ok(Translated(node, Some(result)));
            }
            Expr::Assign(assign) => {
                let (value, place) =
                    (self.expression(&mut assign.right)?, self.place(&mut assign.left)?);
                return Ok(quote!(N::Assign(&#place, &#value)).into());
            }
            Expr::Binary(binary) => {
                let name = binary.op.to_token_stream().to_string();
                form = self.operator_form(&name, &binary.right);
                fixed = self.is_fixed(&binary.right);
                let operands = match binary.op {
                    BinOp::And(_) | BinOp::Or(_) => return Ok(self.short_circuit(binary)?.into()),
                    BinOp::Eq(_)
                    | BinOp::Ne(_)
                    | BinOp::Lt(_)
                    | BinOp::Le(_)
                    | BinOp::Gt(_)
                    | BinOp::Ge(_) => {
                        vec![self.borrowed(&mut binary.left)?, self.borrowed(&mut binary.right)?]
                    }
                    _ if name.ends_with('=') => return self.compound_assignment(expr, line),
                    _ => vec![self.value(&mut binary.left)?, self.value(&mut binary.right)?],
                };
                (name, binary.op.span(), operands)
            }
            _ => unreachable!("only operators come here"),
        };
        let (node, result) =
            self.operate(Name { written: &name, form }, span, line, operands, fixed);
        tap(expr, result, Ties::new());
        Ok(Translated(node, Some(result)))
    }

    /// A whole chain as one node, so that a long one costs no recursion.
    fn short_circuit(&mut self, chain: &mut ExprBinary) -> Result<Node> {
        let operator = chain.op;
        let mut operands = vec![&mut *chain.right];
        let mut rest = &mut *chain.left;
        loop {
            if !matches!(rest, Expr::Binary(binary) if binary.op == operator) {
                operands.push(rest);
                break;
            }
            let Expr::Binary(binary) = rest else { break };
            operands.push(&mut binary.right);
            rest = &mut binary.left;
        }
        let operands = self.expressions(operands.into_iter().rev())?;
        Ok(match operator {
            BinOp::And(_) => quote!(N::And(&[#(#operands),*])),
            _ => quote!(N::Or(&[#(#operands),*])),
        })
    }

    fn compound_assignment(&mut self, expr: &mut Expr, line: u32) -> Result<Translated> {
        let Expr::Binary(binary) = expr else { unreachable!("only binary operators come here") };
        let fixed = self.is_fixed(&binary.right);
        let name = binary.op.to_token_stream().to_string();
        let written = &name[..name.len() - 1];
        let name = Name { written, form: self.operator_form(written, &binary.right) };
        let place = self.place(&mut binary.left)?;
        let mut ties = Ties::new();
        let before = self.receiver(&mut binary.left, &mut ties)?;
        // Rust evaluates the right side first.
        let ((value, slot), kept) = (self.value(&mut binary.right)?, self.scopes.temporary());
        let operands = vec![before, (quote!(N::Variable(#kept)), slot)];
        let (after, result) = self.operate(name, binary.op.span(), line, operands, fixed);
        ties.push(super::tap::tie(&binary.left, result));
        let unit = self.chain.value(binary.op.span());
        tap(expr, unit, ties);
        Ok(quote!(N::Block(&[N::Let(&P::Bind(#kept, &P::Any), &#value), N::Assign(&#place, &#after)])).into())
    }

    /// The target of an assignment.
    fn place(&mut self, place: &mut Expr) -> Result<Node> {
        let is_simple = |mut place: &Expr| loop {
            match bare(place) {
                Expr::Field(field) => place = &field.base,
                other => break matches!(other, Expr::Path(_)),
            }
        };
        match self.scopes.root(place) {
            Some(local) if self.scopes.is_own(&local) && is_simple(place) => {
                self.scopes.note_change(&local);
                self.expression(place)
            }
            _ if matches!(super::tap::base(place), Expr::Path(_)) => refuse(
                place,
                "this changes a value outside its closure, which is a side effect: the engine computes values, and keeps nothing from one call to the next",
                "return the value from the closure and aggregate it, or use `fold` or a `for` loop over a local `let mut`",
            ),
            _ => refuse(
                place,
                "Colure can assign only to a `let mut` variable, or to a field or an element of one",
                "build the new value with `map` or `collect`, or assign one variable at a time",
            ),
        }
    }
}

/// Parenthesises a unary expression. A tie can turn `x` into `*tie(&x)`, which binds less tightly
/// than a following method call or index.
pub fn parenthesize(expr: &mut Expr) {
    if matches!(expr, Expr::Unary(_)) {
        let inner = std::mem::replace(expr, Expr::PLACEHOLDER);
        let paren_token = syn::token::Paren(inner.span());
        *expr =
            Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: Box::new(inner) });
    }
}
