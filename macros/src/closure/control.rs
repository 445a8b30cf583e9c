//! Blocks, branches, loops and exits.

use quote::quote;
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprForLoop, ExprIf, ExprMatch, Local, Pat, Result, Stmt};

use super::expression::optional;
use super::scope::{Kind, is_same};
use super::tap::{Ties, tap};
use super::{Node, Translator, line, refuse};

pub fn unit() -> Node {
    quote!(N::Tuple(&[]))
}

/// Wraps the body in a labelled block, if some exit targets `label`.
pub fn labelled(is_used: bool, label: usize, body: Node) -> Node {
    if is_used { quote!(N::Labelled(#label, &#body)) } else { body }
}

impl Translator {
    pub(super) fn control(&mut self, expr: &mut Expr) -> Result<Node> {
        Ok(match expr {
            Expr::Block(block) => match &block.label {
                None => self.block(&mut block.block)?,
                Some(label) => {
                    self.scopes.enter(Kind::Block(label.name.clone()), None);
                    let body = self.block(&mut block.block)?;
                    let enclosure = self.scopes.leave();
                    labelled(enclosure.exits[0], enclosure.label, body)
                }
            },
            Expr::If(chain) => self.conditional(chain)?,
            Expr::Let(binding) => {
                let (value, pattern) =
                    (self.expression(&mut binding.expr)?, self.pattern(&binding.pat)?);
                quote!(N::Let(&#pattern, &#value))
            }
            Expr::Match(matching) => self.matching(matching)?,
            Expr::ForLoop(looping) => self.for_loop(looping)?,
            Expr::Return(exit) => {
                let label = self.scopes.exit(false, |kind| *kind == Kind::Closure);
                self.exit(label, exit.expr.as_deref_mut())?
            }
            Expr::Break(exit) => {
                let label = self.scopes.exit(false, |kind| is_target(kind, exit.label.as_ref()));
                self.exit(label, exit.expr.as_deref_mut())?
            }
            Expr::Continue(exit) => {
                let label = self.scopes.exit(true, |kind| is_target(kind, exit.label.as_ref()));
                self.exit(label, None)?
            }
            Expr::Try(attempt) => {
                let span = attempt.question_token.span;
                let operand = self.value(&mut attempt.expr)?;
                let returned = (unit(), self.scopes.returns(|| self.chain.literal(span)));
                let operands = vec![operand, returned];
                let (option, result) = self.operate("?", span, line(span), operands, false);
                tap(&mut attempt.expr, result, Ties::new());
                let label = self.scopes.exit(false, |kind| *kind == Kind::Closure);
                quote!(N::Try(#label, &#option))
            }
            Expr::While(syn::ExprWhile { while_token, .. }) => return unbounded(while_token),
            Expr::Loop(syn::ExprLoop { loop_token, .. }) => return unbounded(loop_token),
            _ => {
                return refuse(
                    expr,
                    "the engine cannot run this kind of expression",
                    "do it outside the closure, and capture the result",
                );
            }
        })
    }

    fn exit(&mut self, label: usize, value: Option<&mut Expr>) -> Result<Node> {
        let value = value.map_or(Ok(unit()), |value| self.expression(value))?;
        Ok(quote!(N::Exit(#label, &#value)))
    }

    pub(super) fn block(&mut self, block: &mut Block) -> Result<Node> {
        let mark = self.scopes.mark();
        let mut nodes = Vec::new();
        let mut gives_value = false;
        let counted = super::repetition::counted_closures(block);
        for (statement, is_counted) in block.stmts.iter_mut().zip(counted) {
            self.is_counted = is_counted;
            if let Stmt::Macro(call) = statement {
                let expr = Expr::Macro(syn::ExprMacro {
                    attrs: call.attrs.clone(),
                    mac: call.mac.clone(),
                });
                *statement = Stmt::Expr(expr, call.semi_token);
            }
            gives_value = matches!(statement, Stmt::Expr(_, None));
            nodes.push(match statement {
                Stmt::Local(local) => self.declaration(local)?,
                Stmt::Expr(expr, _) => self.expression(expr)?,
                _ => {
                    return refuse(
                        statement,
                        "Colure reads only a `const`, a `static` or a `use` inside a closure, and only in its outermost block",
                        "move it out of the closure",
                    );
                }
            });
        }
        self.scopes.forget(mark);
        nodes.extend((!gives_value).then(unit));
        Ok(quote!(N::Block(&[#(#nodes),*])))
    }

    fn declaration(&mut self, local: &mut Local) -> Result<Node> {
        if let Some(attribute) =
            local.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
        {
            return refuse(
                attribute,
                "Colure cannot see whether this statement is compiled",
                "choose the value outside the closure, and capture it",
            );
        }
        let Some(init) = &mut local.init else {
            self.pattern(&local.pat)?;
            return Ok(unit());
        };
        let value = self.expression(&mut init.expr)?;
        let otherwise =
            init.diverge.as_mut().map(|(_, otherwise)| self.expression(otherwise)).transpose()?;
        let pattern = self.pattern(&local.pat)?;
        let (binding, unit) = (quote!(N::Let(&#pattern, &#value)), unit());
        Ok(otherwise
            .map_or(binding.clone(), |otherwise| quote!(N::If(&[(#binding, #unit)], &#otherwise))))
    }

    /// A whole `else if` chain as one node, which becomes one flat `CASE`.
    fn conditional(&mut self, mut chain: &mut ExprIf) -> Result<Node> {
        let mut arms = Vec::new();
        let otherwise = loop {
            let mark = self.scopes.mark();
            let (condition, then) =
                (self.expression(&mut chain.cond)?, self.block(&mut chain.then_branch)?);
            self.scopes.forget(mark);
            arms.push(quote!((#condition, #then)));
            match chain.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise) {
                Some(Expr::If(next)) => chain = next,
                Some(otherwise) => break self.expression(otherwise)?,
                None => break unit(),
            }
        };
        Ok(quote!(N::If(&[#(#arms),*], &#otherwise)))
    }

    fn matching(&mut self, matching: &mut ExprMatch) -> Result<Node> {
        let subject = self.expression(&mut matching.expr)?;
        let mut arms = Vec::new();
        for arm in &mut matching.arms {
            if let Some(attribute) =
                arm.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
            {
                return refuse(
                    attribute,
                    "Colure cannot see whether this arm is compiled",
                    "use a guard on a captured `bool`",
                );
            }
            let guard = arm.guard.as_mut().map(|(_, guard)| &mut **guard);
            arms.push(self.arm(&arm.pat, guard, |this| this.expression(&mut arm.body))?);
            arm.comma.get_or_insert_default();
        }
        Ok(quote!(N::Match(&#subject, &[#(#arms),*])))
    }

    pub(super) fn arm(
        &mut self,
        pattern: &Pat,
        guard: Option<&mut Expr>,
        body: impl FnOnce(&mut Self) -> Result<Node>,
    ) -> Result<Node> {
        if guard.is_some() {
            super::pattern::check_guarded(pattern)?;
        }
        let mark = self.scopes.mark();
        let pattern = self.pattern(pattern)?;
        let guard = optional(guard.map(|guard| self.expression(guard)).transpose()?);
        let body = body(self)?;
        self.scopes.forget(mark);
        Ok(quote!(Arm(#pattern, #guard, #body)))
    }

    fn for_loop(&mut self, looping: &mut ExprForLoop) -> Result<Node> {
        let span = looping.for_token.span();
        let (line, operand) = (line(span), self.value(&mut looping.expr)?);
        let (items, result) = self.operate("for", span, line, vec![operand], false);
        tap(&mut looping.expr, result, Ties::new());

        let mark = self.scopes.mark();
        self.scopes.enter(
            Kind::Loop(looping.label.as_ref().map(|label| label.name.clone())),
            Some(result),
        );
        let (pattern, body) = (self.pattern(&looping.pat)?, self.block(&mut looping.body)?);
        let enclosure = self.scopes.leave();
        self.scopes.forget(mark);

        let (label, changes) = (enclosure.label, enclosure.changes);
        let body = labelled(enclosure.exits[1], label + 1, body);
        let looping = quote!(Loop { label: #label, pattern: #pattern, items: #items, body: #body, changes: &[#(#changes),*], line: #line });
        Ok(labelled(enclosure.exits[0], label, quote!(N::For(&#looping))))
    }
}

fn is_target(kind: &Kind, wanted: Option<&syn::Lifetime>) -> bool {
    let is_wanted =
        |label: &syn::Lifetime| wanted.is_some_and(|wanted| is_same(&label.ident, &wanted.ident));
    match kind {
        Kind::Loop(label) => wanted.is_none() || label.as_ref().is_some_and(is_wanted),
        Kind::Block(label) => is_wanted(label),
        Kind::Closure => false,
    }
}

fn unbounded(keyword: &impl quote::ToTokens) -> Result<Node> {
    refuse(
        keyword,
        "the engine has no loop that runs until a condition holds",
        "write a `for` loop over a list or a range, with `break`",
    )
}
