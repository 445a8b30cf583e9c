//! Finds what to compute once, so that a plan's size stays linear in its source.

use super::{LowerError, Lowerer};
use crate::dialect::{SMALL, raises};
use crate::expr::{Expr, IdMap, Kind};

const MANY_USES: u64 = 8;

/// Whether a subexpression of this size, though not large, is too slow to repeat.
pub(super) type IsDear<'a> = &'a dyn Fn(&Expr, u64) -> bool;

#[derive(Clone, Copy)]
struct Measure {
    size: u64,
    depth: usize,
    /// The number of layers of shared columns that must be computed before this expression.
    layer: usize,
}

const LEAF: Measure = Measure { size: 1, depth: 1, layer: 0 };

struct Search<'a> {
    is_named: &'a dyn Fn(&Expr) -> bool,
    can_move: &'a dyn Fn(&Expr) -> bool,
    is_dear: IsDear<'a>,
    /// The size up to which an expression is repeated in error messages.
    most_in_messages: u64,
    uses: IdMap<usize>,
    /// Use counts that ignore error messages, which are only computed for a row that fails.
    usual_uses: IdMap<usize>,
    measures: IdMap<Measure>,
    layers: Vec<Vec<Expr>>,
}

/// Finds the subexpressions of `roots` that are used more than once and are large or slow. They are
/// grouped into layers, each of which depends only on earlier ones.
pub(super) fn layers(
    roots: &[Expr],
    is_named: &dyn Fn(&Expr) -> bool,
    can_move: &dyn Fn(&Expr) -> bool,
    is_dear: IsDear,
    most_in_messages: u64,
) -> Result<Vec<Vec<Expr>>, LowerError> {
    let uses = count_uses(roots, is_named);
    let usual_uses =
        count_uses(roots, &|it| is_named(it) || it.arguments_of("raise_error").is_some());
    let mut search = Search {
        is_named,
        can_move,
        is_dear,
        most_in_messages,
        uses,
        usual_uses,
        measures: IdMap::default(),
        layers: Vec::new(),
    };
    for root in roots {
        search.measure(root)?;
    }
    Ok(search.layers)
}

/// Where a layer applies the same lambda to many values, batches them into one `transform` so that
/// the engine plans the lambda once. Returns the batched arrays, and the element that replaces each
/// original expression.
pub(super) fn applied_together(layer: &[Expr]) -> (Vec<Expr>, IdMap<Expr>) {
    let mut left =
        Vec::from_iter(layer.iter().filter_map(|expr| Some((expr, expr.application()?))));
    let (mut arrays, mut elements) = (Vec::new(), IdMap::default());
    while let Some(&(_, (_, lambda))) = left.first() {
        let alike =
            Vec::from_iter(left.extract_if(.., |(_, (_, other))| other.id() == lambda.id()));
        if alike.len() >= MANY_USES as usize {
            let array = Expr::mapped(
                &Vec::from_iter(alike.iter().map(|(_, (value, _))| (*value).clone())),
                lambda,
            );
            elements.extend(
                alike.iter().zip(0..).map(|((expr, _), place)| (expr.id(), array.at(place))),
            );
            arrays.push(array);
        }
    }
    (arrays, elements)
}

fn count_uses(roots: &[Expr], is_leaf: &dyn Fn(&Expr) -> bool) -> IdMap<usize> {
    let mut uses = IdMap::default();
    let mut stack: Vec<_> = roots.iter().collect();
    while let Some(expr) = stack.pop() {
        let count = uses.entry(expr.id()).or_insert(0);
        *count += 1;
        if *count == 1 && !is_leaf(expr) {
            stack.extend(expr.children());
        }
    }
    uses
}

impl Search<'_> {
    fn measure(&mut self, expr: &Expr) -> Result<Measure, LowerError> {
        if expr.children().is_empty() || (self.is_named)(expr) {
            return Ok(LEAF);
        }
        if let Some(known) = self.measures.get(&expr.id()) {
            return Ok(*known);
        }
        let mut own = Measure { depth: 0, ..LEAF };
        for child in expr.children() {
            let child = self.measure(child)?;
            own.size = own.size.saturating_add(child.size);
            own.depth = own.depth.max(child.depth);
            own.layer = own.layer.max(child.layer);
        }
        if has_long_pattern(expr) {
            own.size = own.size.saturating_add(SMALL);
        }
        own.depth += match expr.kind() {
            Kind::And | Kind::Or => expr.children().len().next_power_of_two().ilog2() as usize,
            Kind::Call(name) => {
                let is_hidden = |child| crate::dialect::must_not_regroup(name, child);
                1 + usize::from(expr.children().iter().any(is_hidden))
            }
            _ => 1,
        };
        let is_shared = self.uses[&expr.id()] > 1 && !matches!(expr.kind(), Kind::Lambda(_));
        let uses = self.usual_uses.get(&expr.id()).copied().unwrap_or(0) as u64;
        // Many copies of something small are as slow to plan as two of something large.
        let weight = own.size.saturating_mul((uses / MANY_USES).max(1));
        let is_dear = || uses > 1 && (self.is_dear)(expr, weight) && (self.can_move)(expr);
        // A second copy in an error's message costs nothing on the rows that do not fail.
        let large = if uses > 1 { SMALL } else { self.most_in_messages };
        if is_shared && (own.size > large || is_dear()) {
            if (self.can_move)(expr) && !raises(expr) {
                self.layers.resize(self.layers.len().max(own.layer + 1), Vec::new());
                self.layers[own.layer].push(expr.clone());
                own = Measure { layer: own.layer + 1, ..LEAF };
            } else {
                // It cannot become a column. It will be bound to a variable inside its lambda and
                // measured there, so it counts as a leaf here.
                own = Measure { layer: own.layer, ..LEAF };
            }
        }
        if own.depth > Lowerer::MAX_DEPTH || own.layer > Lowerer::MAX_DEPTH {
            return Err(LowerError::TooDeep);
        }
        self.measures.insert(expr.id(), own);
        Ok(own)
    }
}

/// A long pattern is one node, but it is as slow to send and to compile as many.
fn has_long_pattern(expr: &Expr) -> bool {
    let pattern = expr.arguments_of("regexp_extract_all").and_then(|all| all.get(1)?.as_text());
    pattern.is_some_and(|pattern| pattern.len() > 1000)
}

/// If `expr` is a `CASE` that raises faults, the value that it gives on rows without one.
pub(super) fn checked_value(expr: &Expr) -> Option<&Expr> {
    expr.results().next().filter(|_| raises(expr))
}
