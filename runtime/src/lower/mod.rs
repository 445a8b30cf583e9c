//! From the expression tree to Spark Connect's protobuf messages.

mod case;
mod literal;
mod message;
mod node;
mod sharing;

use message::{extract, lambda, variable};

pub use case::{exact_lower, exact_upper};
pub use message::{alias, column, every_column, expression, function, quoted};

use crate::expr::{Expr, IdMap, IdSet, Kind, fresh_number};
use crate::{dialect, proto};

/// Why an expression cannot be sent.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LowerError {
    /// It could overflow the server's stack.
    #[error(
        "a query nests its operations more than {} deep, which can crash the server: {}",
        Lowerer::MAX_DEPTH,
        Self::WAY_OUT
    )]
    TooDeep,
    /// It has more than this many operations.
    #[error("a query has more than {0} operations, which no engine plans in good time: {way}", way = Self::WAY_OUT)]
    TooLarge(usize),
    /// The translator met something that should not have compiled.
    #[error("Colure could not translate a closure that it accepted, which is a bug: it met {0}")]
    Invalid(&'static str),
}

impl LowerError {
    /// What to do about a query that is past a limit of size.
    pub const WAY_OUT: &str =
        "call `checkpoint()` on a dataset along the way, which cuts the plan short there";
}

type Lowered = Result<proto::Expression, LowerError>;
type Layers = Result<Vec<Vec<proto::Expression>>, LowerError>;

/// Lowers the expressions over one relation, and remembers which of them it has as columns.
#[derive(Debug, Default)]
pub struct Lowerer {
    columns: IdMap<String>,
    /// Shared subexpressions that are currently bound to lambda variables, and how to refer to
    /// each.
    bound: IdMap<proto::Expression>,
    scope: Vec<u64>,
    nodes: usize,
}

impl Lowerer {
    /// The deepest expression that is sent, in engine operations.
    pub const MAX_DEPTH: usize = 300;

    /// How many operations it has lowered.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// Whether the relation has the expression as a column.
    pub fn has_column(&self, expr: &Expr) -> bool {
        self.columns.contains_key(&expr.id())
    }

    /// States that the relation has the expression as the column `name`.
    pub fn adopt(&mut self, expr: &Expr, name: &str) {
        self.columns.insert(expr.id(), name.to_owned());
    }

    /// Moves the large subexpressions that `roots` share into columns, which later lowering refers
    /// to by name. Returns one list of columns for each projection to add, in order.
    pub fn hoist(&mut self, roots: &[Expr]) -> Layers {
        let checked: IdSet =
            roots.iter().filter_map(sharing::checked_value).map(Expr::id).collect();
        let mut layers = self.hoist_if(roots, &|expr, size| {
            dialect::is_worth_a_column(expr, size, checked.contains(&expr.id()))
        })?;
        layers.extend(self.generators(roots)?);
        Ok(layers)
    }

    /// Like [`Self::hoist`], but only for subexpressions that are too large to repeat, because
    /// Spark does not push a filter below a projection with a costly column.
    pub fn hoist_from_filter(&mut self, condition: &Expr) -> Layers {
        self.hoist_if(std::slice::from_ref(condition), &|_, _| false)
    }

    fn hoist_if(&mut self, roots: &[Expr], is_dear: sharing::IsDear) -> Layers {
        let is_column = |expr: &Expr| self.columns.contains_key(&expr.id());
        let can_move = |expr: &Expr| expr.variables().is_empty();
        let layers = sharing::layers(roots, &is_column, &can_move, is_dear, dialect::SMALL)?;
        let mut projections = Vec::new();
        for layer in layers {
            projections.extend(self.generators(&layer)?);
            let (arrays, elements) = sharing::applied_together(&layer);
            if !arrays.is_empty() {
                projections
                    .push(arrays.iter().map(|array| self.name(array)).collect::<Result<_, _>>()?);
            }
            let held = |expr: &Expr| {
                elements.get(&expr.id()).cloned().unwrap_or_else(|| dialect::computed_once(expr))
            };
            let others = layer.iter().filter(|expr| !dialect::needs_generator(expr));
            let others = others.map(|expr| self.share(expr, held(expr)));
            projections.push(others.collect::<Result<_, _>>()?);
        }
        Ok(projections)
    }

    /// Gives each of `exprs` that needs a generator its own projection, since a projection may hold
    /// only one generator.
    fn generators(&mut self, exprs: &[Expr]) -> Layers {
        let mut projections = Vec::new();
        for expr in exprs {
            if dialect::needs_generator(expr) && !self.columns.contains_key(&expr.id()) {
                projections.push(vec![self.share(expr, expr.generated())?]);
            }
        }
        Ok(projections)
    }

    /// Makes a column of `held`, an equivalent form of `expr`, and uses that column for both.
    fn share(&mut self, expr: &Expr, held: Expr) -> Lowered {
        let named = self.name(&held)?;
        self.columns.insert(expr.id(), self.columns[&held.id()].clone());
        Ok(named)
    }

    /// The expression under a new name, by which it is referred to from here on.
    fn name(&mut self, expr: &Expr) -> Lowered {
        let name = format!("_c{}", fresh_number());
        let named = alias(self.lower(expr)?, &name);
        self.columns.insert(expr.id(), name);
        Ok(named)
    }

    /// An expression that needs no columns beside the input's.
    pub fn standalone(expr: &Expr) -> Lowered {
        Self::default().in_place(expr)
    }

    /// Lowers the expression where no column can be added for what it shares.
    pub fn in_place(&mut self, expr: &Expr) -> Lowered {
        self.with_bindings(expr, &[])
    }

    /// Lowers the expression, referring by name to the columns that [`Self::hoist`] has made.
    pub fn lower(&mut self, expr: &Expr) -> Lowered {
        self.nodes += 1;
        if let Some(name) = self.columns.get(&expr.id()) {
            return Ok(column(name));
        }
        if let Some(bound) = self.bound.get(&expr.id()) {
            return Ok(bound.clone());
        }
        if let (Kind::Lambda(parameters), [body]) = (expr.kind(), expr.children()) {
            return Ok(lambda(parameters, self.with_bindings(body, parameters)?));
        }
        let mut operands = Vec::with_capacity(expr.children().len());
        for child in expr.children() {
            operands.push(self.lower(child)?);
        }
        node::lower(expr, operands)
    }

    /// Lowers a lambda's body. Its shared subexpressions cannot become columns, so they are bound
    /// to a variable instead, as in `transform(array(shared), v -> body)[0]`.
    fn with_bindings(&mut self, body: &Expr, parameters: &[u64]) -> Lowered {
        let outer = self.scope.len();
        self.scope.extend(parameters);
        let is_named = |expr: &Expr| {
            self.columns.contains_key(&expr.id()) || self.bound.contains_key(&expr.id())
        };
        let in_scope =
            |expr: &Expr| expr.variables().iter().all(|variable| self.scope.contains(variable));
        // Outside a lambda, a binding would be the first one, and Spark would generate no code.
        let repeated = dialect::SMALL * if self.scope.is_empty() { 4 } else { 1 };
        let body_alone = std::slice::from_ref(body);
        let layers = sharing::layers(body_alone, &is_named, &in_scope, &|_, _| false, repeated)?;

        // Binding a layer of shared values nests all the later layers three operations deeper.
        if layers.len() * 3 > Self::MAX_DEPTH / 2 {
            return Err(LowerError::TooDeep);
        }
        let mut bindings = Vec::new();
        for layer in &layers {
            let number = fresh_number();
            let mut fields = Vec::new();
            for (index, expr) in layer.iter().enumerate() {
                let name = literal::text(&format!("f{index}"));
                fields.extend([name.clone(), self.lower(expr)?]);
                self.bound.insert(expr.id(), extract(variable(number), name));
            }
            bindings.push((number, function("array", vec![function("named_struct", fields)])));
        }
        let mut lowered = self.lower(body)?;
        for (number, array) in bindings.into_iter().rev() {
            let results = function("transform", vec![array, lambda(&[number], lowered)]);
            lowered = function("get", vec![results, self.lower(&0.into())?]);
        }
        for expr in layers.iter().flatten() {
            self.bound.remove(&expr.id());
        }
        self.scope.truncate(outer);
        Ok(lowered)
    }
}
