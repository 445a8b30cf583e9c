//! Finds the keys behind a comparing closure, so that a list can be sorted by the engine's own
//! sort.
//!
//! The closure is translated for two symbolic elements. If it only compares the same keys of both,
//! it is evaluated for every combination of those keys' orderings, which reveals their priority and
//! direction.

use std::cmp::Ordering;

use super::Pass;
use crate::expr::{Expr, IdSet, Kind};
use crate::program::Context;
use crate::types::{SqlType, Type};
use crate::value::{SortColumn, Value};

const MOST_KEYS: usize = 5;
/// The largest comparator that is analysed. The walk revisits shared subexpressions, so it could
/// otherwise take exponential time.
const MOST_NODES: u64 = 2000;

/// What a closure sorts by.
pub(super) struct Keys {
    pub pass: Pass,
    pub keys: Vec<SortColumn>,
    /// True for an element, such as a NaN, for which the keys do not describe the closure.
    pub is_odd: Expr,
}

struct Pair {
    first: Expr,
    second: Expr,
    /// The keys that the closure compares, written in terms of the first element.
    keys: Vec<Expr>,
    /// Tests on a single element, such as `is_nan`. The analysis assumes that they are false.
    oddities: Vec<Expr>,
}

pub(super) fn keys(context: &mut Context, list: &Value, order: &Value) -> Option<Keys> {
    let (pass, other) = (Pass::of(list), Pass::of(list));
    let (result, faults) = context.for_each(|cx| cx.apply(order, [pass.item.clone(), other.item]));
    let verdict = Expr::case([(faults.occurs(), "a fault".into())], result.expr());
    (verdict.size() <= MOST_NODES).then_some(())?;
    let (first, second) = (pass.element.clone(), other.element);
    let mut pair = Pair { first, second, keys: Vec::new(), oddities: Vec::new() };
    pair.survey(&verdict)?;
    let keys = pair.lexical_order(&verdict)?;
    let mut seen = IdSet::default();
    let is_odd = Expr::any(pair.oddities.into_iter().filter(|test| seen.insert(test.id())));
    Some(Keys { pass, keys, is_odd: is_odd.replace_faults(result.faults()) })
}

impl Pair {
    fn reads(&self, expr: &Expr) -> [bool; 2] {
        [&self.first, &self.second].map(|it| expr.variables().contains(&it.variables()[0]))
    }

    fn of_first(&self, expr: &Expr) -> Expr {
        expr.with_variable(self.second.variables()[0], &self.first)
    }

    /// If `test` compares the same key of both elements, returns that key and whether the second
    /// element is on the left.
    fn compared(&self, test: &Expr) -> Option<(Expr, bool)> {
        let (Kind::Compare(_), [left, right]) = (test.kind(), test.children()) else { return None };
        let (own, other, is_swapped) = match (self.reads(left), self.reads(right)) {
            ([true, false], [false, true]) => (left, right, false),
            ([false, true], [true, false]) => (right, left, true),
            _ => return None,
        };
        let is_scalar =
            !matches!(own.ty(), SqlType::Array(_) | SqlType::Struct(_) | SqlType::Map(..));
        (is_scalar && self.of_first(other).id() == own.id())
            .then(|| (own.without_faults(), is_swapped))
    }

    /// Collects the keys and the single-element tests in `expr`. Returns `None` if it contains
    /// anything else that cannot be analysed.
    fn survey(&mut self, expr: &Expr) -> Option<()> {
        if let Some((key, _)) = self.compared(expr) {
            if self.keys.iter().all(|known| known.id() != key.id()) {
                self.keys.push(key);
            }
            return (self.keys.len() <= MOST_KEYS).then_some(());
        }
        match (expr.kind(), self.reads(expr)) {
            (Kind::Literal(_), _) => Some(()),
            (Kind::And | Kind::Or | Kind::Not | Kind::Case, _)
            | (Kind::Compare(_), [true, true]) => {
                expr.children().iter().try_for_each(|child| self.survey(child))
            }
            (_, [true, false] | [false, true]) if *expr.ty() == SqlType::Boolean => {
                self.oddities.push(self.of_first(expr));
                Some(())
            }
            _ => None,
        }
    }

    /// Evaluates `expr`, assuming that the two elements' keys compare as `orders` says.
    fn value(&self, expr: &Expr, orders: &[Ordering]) -> Expr {
        let mut parts = expr.children().iter().map(|child| self.value(child, orders));
        match (expr.kind(), self.compared(expr)) {
            (Kind::Compare(comparison), Some((key, is_swapped))) => {
                let order =
                    orders[self.keys.iter().position(|it| it.id() == key.id()).unwrap_or(0)];
                comparison.accepts(if is_swapped { order.reverse() } else { order }).into()
            }
            (Kind::Literal(_), _) => expr.clone(),
            (Kind::And, _) => Expr::all(parts),
            (Kind::Or, _) => Expr::any(parts),
            (Kind::Not, _) => Expr::all(parts).not(),
            (Kind::Case, _) => {
                let (otherwise, parts) = (parts.next_back(), Vec::from_iter(parts));
                let arms = parts.chunks_exact(2).map(|arm| (arm[0].clone(), arm[1].clone()));
                Expr::case(arms, otherwise.unwrap_or_else(|| expr.clone()))
            }
            (Kind::Compare(comparison), None) if self.reads(expr) == [true, true] => {
                let parts = Vec::from_iter(parts);
                parts[0].compare(*comparison, &parts[1])
            }
            _ => false.into(),
        }
    }

    /// The keys in order of priority, if the closure is just a lexicographic comparison of them.
    fn lexical_order(&self, verdict: &Expr) -> Option<Vec<SortColumn>> {
        let count = self.keys.len();
        let decode = |code: usize| {
            let order = |key| (code / 3usize.pow(key as u32) % 3).cmp(&1);
            Vec::from_iter((0..count).map(order))
        };
        let result = |orders: &[Ordering]| match self.value(verdict, orders).as_text()? {
            "Less" => Some(Ordering::Less),
            "Equal" => Some(Ordering::Equal),
            "Greater" => Some(Ordering::Greater),
            _ => None,
        };
        let cases = (0..3usize.pow(count as u32)).map(decode);
        let mut cases =
            cases.map(|orders| Some((result(&orders)?, orders))).collect::<Option<Vec<_>>>()?;
        let (mut keys, mut left) = (Vec::new(), Vec::from_iter(0..count));
        while !left.is_empty() {
            let decides = |&(key, descending): &(usize, bool)| {
                let mut unequal = cases.iter().filter(|(_, orders)| orders[key].is_ne());
                unequal.all(|(result, orders)| {
                    *result == if descending { orders[key].reverse() } else { orders[key] }
                })
            };
            let (key, descending) =
                left.iter().flat_map(|key| [(*key, false), (*key, true)]).find(decides)?;
            cases.retain(|(_, orders)| orders[key].is_eq());
            left.retain(|other| *other != key);
            // A float's key makes `-0.0` equal to `0.0`, as the comparator's `<` and `>` do.
            keys.push(SortColumn {
                expr: Value::Scalar(Type::F64, self.keys[key].clone()).key(),
                descending,
            });
        }
        (!keys.is_empty() && cases.iter().all(|(result, _)| result.is_eq())).then_some(keys)
    }
}
