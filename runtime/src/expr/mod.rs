//! The expression tree.
//!
//! No expression here may raise, whatever its input: engines reorder and hoist freely, so no guard
//! protects one. Where Rust would panic, the expression gives NULL or any other garbage, and a
//! [`Fault`] beside it records the condition. On a row with no fault, an expression that Rust would
//! have evaluated is NULL only where it stores a `None`.

mod arithmetic;
mod build;
mod compare;
mod fault;
mod fraction;
mod id;
mod literal;
mod logic;
mod statistics;
mod text;
mod time;

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use compare::Comparison;
pub use fault::{Fault, Faults};
pub use id::{Id, IdMap, IdSet};
pub use literal::Literal;

use crate::types::SqlType;

/// The deepest condition that an optimiser may move.
pub(crate) const MOVABLE_DEPTH: usize = 30;

/// A column expression, and the faults of the rows on which it is garbage.
#[derive(Debug, Clone)]
pub struct Expr {
    node: Rc<Node>,
    faults: Faults,
}

#[derive(Debug, Clone)]
struct Node {
    id: Id,
    kind: Kind,
    children: Vec<Expr>,
    ty: SqlType,
    range: Option<(i128, i128)>,
    sign_source: Option<Expr>,
    variables: Vec<u64>,
    size: u64,
    depth: usize,
    has_lambda: bool,
    has_lookup: bool,
    reads_column: bool,
}

/// What a node does with its children.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A column of the input, by its unquoted name.
    Column(Rc<str>),
    /// A constant.
    Literal(Literal),
    /// An engine function or operator.
    Call(Rc<str>),
    /// A cast that cannot fail.
    Cast,
    /// A cast that gives NULL for a value that does not fit.
    TryCast,
    /// A field of a struct.
    Field(Rc<str>),
    /// Conditions and results in turn, then the result where no condition holds.
    Case,
    /// All of any number of conditions.
    And,
    /// Any of any number of conditions.
    Or,
    /// Negation.
    Not,
    /// The test for NULL.
    IsNull,
    /// The engine's own comparison.
    Compare(Comparison),
    /// Whether the first child equals one of the others, which are literals.
    In,
    /// A time or a duration in whole microseconds, and its extra nanoseconds, which are not sent.
    Fraction,
    /// A wrapper that keeps simplifications from taking its only child apart.
    Whole,
    /// Looks up the third child in the first, a constant array of keys, and gives the matching
    /// element of the second, or NULL.
    Lookup,
    /// A lambda's parameter.
    Variable(u64),
    /// The argument of a higher-order function.
    Lambda(Vec<u64>),
    /// Marks a bug in the translator, which is reported when the plan is lowered.
    Invalid(&'static str),
}

/// A number that no other call returns, greater than all before it.
pub fn fresh_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Expr {
    /// Deeper trees are cut off while they are built, before they can overflow our own stack.
    const MAX_DEPTH: usize = 1500;
    pub(crate) const TOO_DEEP: &'static str = "too deep";

    fn new(kind: Kind, children: Vec<Expr>, ty: SqlType) -> Self {
        let depth = 1 + children.iter().map(|child| child.node.depth).max().unwrap_or(0);
        if depth > Self::MAX_DEPTH {
            return Self::new(Kind::Invalid(Self::TOO_DEEP), Vec::new(), ty);
        }
        let id = Id::of(&kind, &ty, &children);
        let mut faults = Faults::of(&children);
        let mut variables: Vec<u64> =
            children.iter().flat_map(|child| child.variables()).copied().collect();
        match &kind {
            Kind::Variable(variable) => variables.push(*variable),
            Kind::Lambda(bound) => {
                variables.retain(|variable| !bound.contains(variable));
                faults =
                    faults.filter(|fault| bound.iter().all(|variable| fault.number < *variable));
            }
            _ => {}
        }
        variables.sort_unstable();
        variables.dedup();

        let node = Node {
            id,
            range: match kind {
                Kind::Literal(Literal::Integer(value)) => Some((value, value)),
                _ => None,
            },
            size: children.iter().fold(1, |size, child| child.node.size.saturating_add(size)),
            depth,
            sign_source: None,
            has_lambda: matches!(kind, Kind::Lambda(_)) || children.iter().any(Expr::has_lambda),
            has_lookup: kind == Kind::Lookup || children.iter().any(Expr::has_lookup),
            reads_column: matches!(kind, Kind::Column(_))
                || !children.iter().all(Expr::reads_no_column),
            variables,
            kind,
            children,
            ty,
        };
        Self { node: Rc::new(node), faults }
    }

    /// The structural identity, which ignores faults.
    pub fn id(&self) -> Id {
        self.node.id
    }

    /// What the root does.
    pub fn kind(&self) -> &Kind {
        &self.node.kind
    }

    /// The root's operands.
    pub fn children(&self) -> &[Expr] {
        &self.node.children
    }

    /// The engine type.
    pub fn ty(&self) -> &SqlType {
        &self.node.ty
    }

    /// The free lambda variables, oldest first.
    pub fn variables(&self) -> &[u64] {
        &self.node.variables
    }

    /// The number of nodes if nothing were shared.
    pub fn size(&self) -> u64 {
        self.node.size
    }

    /// The length of the longest path to a leaf.
    pub fn depth(&self) -> usize {
        self.node.depth
    }

    /// Whether a higher-order function occurs inside, or in what a column inside stands for.
    pub fn has_lambda(&self) -> bool {
        self.node.has_lambda
    }

    /// Whether a [`Kind::Lookup`] occurs inside.
    pub fn has_lookup(&self) -> bool {
        self.node.has_lookup
    }

    /// Whether the value is the same for every row.
    pub fn reads_no_column(&self) -> bool {
        !self.node.reads_column
    }

    /// The faults of the rows on which the value is garbage.
    pub fn faults(&self) -> &Faults {
        &self.faults
    }

    /// The same value, with `faults` added to its own.
    pub fn with_faults(&self, faults: &Faults) -> Self {
        self.replace_faults(self.faults.union(faults))
    }

    /// The same value with exactly these faults. The children's faults are not updated, so code
    /// that takes an expression apart must give the parts the faults of the whole.
    pub fn replace_faults(&self, faults: Faults) -> Self {
        Self { node: self.node.clone(), faults }
    }

    /// The same value, for a caller that accounts for its faults in another way.
    pub fn without_faults(&self) -> Self {
        self.replace_faults(Faults::default())
    }

    /// The bounds of an integer on every row, garbage included.
    pub fn range(&self) -> (i128, i128) {
        let widest = (i64::MIN.into(), i64::MAX.into());
        self.node.range.or_else(|| self.ty().integer_range()).unwrap_or(widest)
    }

    /// States that an integer is NULL or within these bounds on every row, garbage included.
    pub fn within(mut self, least: i128, greatest: i128) -> Self {
        let (low, high) = self.range();
        if low.max(least) <= high.min(greatest) {
            Rc::make_mut(&mut self.node).range = Some((low.max(least), high.min(greatest)));
        }
        self
    }

    /// Records whether this column is computed with a higher-order function. That matters because
    /// an optimiser may inline the column's definition.
    pub fn hiding_lambda(mut self, has_lambda: bool) -> Self {
        Rc::make_mut(&mut self.node).has_lambda = has_lambda;
        self
    }

    /// Marks this column as too deep to inline, so that a filter on it gets a barrier.
    pub fn out_of_reach(mut self) -> Self {
        Rc::make_mut(&mut self.node).depth = MOVABLE_DEPTH + 1;
        self
    }

    /// States that where this decimal is zero, it has the sign of `source` in Rust.
    pub fn signed_as(mut self, source: &Expr) -> Self {
        let node = Rc::make_mut(&mut self.node);
        // Expressions with one id are interchangeable, so the source of the sign becomes a part of
        // the id.
        node.id = node.id.with(source.id());
        node.sign_source = Some(source.clone());
        self
    }

    /// States that this decimal comes from a source, which has no negative zero.
    pub fn as_stored_decimal(mut self) -> Self {
        Rc::make_mut(&mut self.node).sign_source = Some(Self::decimal(0, 0));
        self
    }

    /// What [`Self::signed_as`] stated.
    pub fn sign_source(&self) -> Option<&Expr> {
        self.node.sign_source.as_ref()
    }

    /// The arguments, if the root calls the function `name`.
    pub fn arguments_of(&self, name: &str) -> Option<&[Expr]> {
        matches!(self.kind(), Kind::Call(called) if **called == *name).then(|| self.children())
    }

    /// The expression without faults, and with `value` for the lambda variable `variable`.
    pub fn with_variable(&self, variable: u64, value: &Expr) -> Self {
        match self.kind() {
            _ if !self.variables().contains(&variable) => self.without_faults(),
            Kind::Variable(_) => value.without_faults(),
            kind => {
                let children =
                    self.children().iter().map(|child| child.with_variable(variable, value));
                Self::new(kind.clone(), children.collect(), self.ty().clone())
            }
        }
    }

    /// Calls `visit` once on each distinct subexpression of `roots`, parents first.
    pub fn walk<'a>(roots: impl IntoIterator<Item = &'a Expr>, mut visit: impl FnMut(&'a Expr)) {
        let mut seen = IdSet::default();
        let mut stack: Vec<_> = roots.into_iter().collect();
        while let Some(expr) = stack.pop() {
            if seen.insert(expr.id()) {
                visit(expr);
                stack.extend(expr.children());
            }
        }
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}
