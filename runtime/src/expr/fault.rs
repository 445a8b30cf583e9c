use std::rc::Rc;

use super::{Expr, IdSet, Kind, fresh_number};
use crate::Failure;
use crate::types::SqlType;

/// A condition under which Rust would not have produced a value.
#[derive(Debug, Clone)]
pub struct Fault {
    /// The fault's order of creation. Of several faults on one row, Rust hits the lowest first.
    pub number: u64,
    /// The branches that lead to the operation.
    pub path: Vec<Expr>,
    /// When the operation fails, once it is reached.
    pub condition: Expr,
    /// The error's text, between the marks of a [`Failure`].
    pub message: Expr,
}

impl Fault {
    /// Creates a fault that is ordered after all existing ones.
    pub fn new(path: &[Expr], condition: &Expr, message: &Expr) -> Self {
        let path = path.iter().flat_map(Expr::conjuncts).map(|step| step.without_faults());
        Self {
            number: fresh_number(),
            path: path.collect(),
            condition: condition.without_faults(),
            message: message.without_faults(),
        }
    }

    /// The text that makes a client report `failure` with the joined `parts` as its message.
    pub fn message(failure: Failure, parts: impl IntoIterator<Item = Expr>) -> Expr {
        let start = std::iter::once(Expr::from(failure.start()));
        Expr::concat(start.chain(parts).chain([Failure::END.into()]))
    }

    /// True on the rows that have the fault, and false or NULL on the others.
    pub fn occurs(&self) -> Expr {
        Expr::all(self.path.iter().chain([&self.condition]).cloned())
    }
}

/// A set of faults, in the order in which Rust meets them.
#[derive(Debug, Clone, Default)]
pub struct Faults(Option<Rc<[Rc<Fault>]>>);

impl Faults {
    /// All the faults of some expressions.
    pub fn of<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Self {
        Self::merge(exprs.into_iter().map(Expr::faults))
    }

    /// The faults of both sets.
    pub fn union(&self, other: &Self) -> Self {
        Self::merge([self, other])
    }

    fn merge<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sets: Vec<_> = sets.into_iter().filter_map(|set| set.0.as_ref()).collect();
        sets.dedup_by(|a, b| Rc::ptr_eq(a, b));
        match sets[..] {
            [] => Self::default(),
            [only] => Self(Some(only.clone())),
            _ => Self::sorted(sets.into_iter().flat_map(|set| set.iter().cloned()).collect()),
        }
    }

    fn sorted(mut faults: Vec<Rc<Fault>>) -> Self {
        faults.sort_by_key(|fault| fault.number);
        faults.dedup_by_key(|fault| fault.number);
        Self((!faults.is_empty()).then(|| faults.into()))
    }

    fn as_slice(&self) -> &[Rc<Fault>] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The faults in order.
    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.as_slice().iter().map(Rc::as_ref)
    }

    /// Whether there is no fault.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `fault` is in the set.
    pub fn contains(&self, fault: &Fault) -> bool {
        self.as_slice().binary_search_by_key(&fault.number, |held| held.number).is_ok()
    }

    /// The faults that pass `keep`.
    pub fn filter(&self, keep: impl Fn(&Fault) -> bool) -> Self {
        Self::sorted(self.as_slice().iter().filter(|fault| keep(fault)).cloned().collect())
    }

    /// Restricts the faults to the rows where `guard` holds.
    pub fn under(&self, guard: &Expr) -> Self {
        let narrow = |fault: &Fault| {
            let path = std::iter::once(guard.without_faults()).chain(fault.path.iter().cloned());
            Fault { path: path.collect(), ..fault.clone() }
        };
        self.iter().map(narrow).collect()
    }

    /// True on the rows that have a fault, and false or NULL on the others.
    pub fn occurs(&self) -> Expr {
        if let Some(message) = self.carried_message() {
            return message.is_not_null();
        }
        // NULL propagates through arithmetic, so a NULL test on a result makes the tests on its
        // operands redundant.
        let mut implied = IdSet::default();
        let mut tests = Vec::new();
        for fault in self.as_slice().iter().rev() {
            let path: Vec<_> = fault.path.iter().map(Expr::id).collect();
            if let (Kind::IsNull, [tested]) = (fault.condition.kind(), fault.condition.children()) {
                if implied.contains(&(path.clone(), tested.id())) {
                    continue;
                }
                let mut pending = vec![tested];
                while let Some(expr) = pending.pop() {
                    if implied.insert((path.clone(), expr.id())) && expr.passes_null() {
                        pending.extend(expr.children());
                    }
                }
            }
            tests.push(fault.occurs());
        }
        Expr::any(tests.into_iter().rev())
    }

    /// The message of a row's first fault, or NULL.
    pub fn first_message(&self) -> Expr {
        let arms = self.iter().map(|fault| (fault.occurs(), fault.message.clone()));
        self.carried_message().unwrap_or_else(|| Expr::case(arms, Expr::null(SqlType::String)))
    }

    /// For a long calculation, builds the first fault's message in stages, each passing its result
    /// to the next. A single test at the end would keep every intermediate value as a column,
    /// making the plan quadratic. Returns `None` for a short calculation.
    fn carried_message(&self) -> Option<Expr> {
        const MANY: usize = 24;
        const STAGE_DEPTH: usize = 16;
        let faults = self.as_slice();
        let stage_of = |fault: &Rc<Fault>| fault.condition.depth() / STAGE_DEPTH;
        if faults.len() < MANY || faults.iter().all(|fault| stage_of(fault) < 4) {
            return None;
        }
        let mut deepest = 0;
        let stages = faults.iter().map(|fault| {
            deepest = stage_of(fault).max(deepest);
            (deepest, fault)
        });
        let (stages, none) = (Vec::from_iter(stages), Expr::null(SqlType::String));
        Some(stages.chunk_by(|a, b| a.0 == b.0).fold(none.clone(), |earlier, stage| {
            let own = stage.iter().map(|(_, fault)| (fault.occurs(), fault.message.clone()));
            Expr::case([(earlier.is_not_null(), earlier)].into_iter().chain(own), none.clone())
        }))
    }

    /// Returns whether a row has a fault, and its message, both derived from the index of its first
    /// fault. Each condition then appears once instead of twice. Returns `None` unless there are
    /// enough long conditions for that to pay off.
    pub(crate) fn by_number(&self) -> Option<(Expr, Expr)> {
        const LONG: u64 = 16;
        let conditions = Vec::from_iter(self.iter().map(Fault::occurs));
        let is_long = |condition: &&Expr| condition.size() > LONG;
        if conditions.iter().filter(is_long).count() < 3
            || conditions.iter().any(|condition| condition.as_bool().is_some())
            || self.carried_message().is_some()
        {
            return None;
        }
        let first =
            Expr::case(conditions.into_iter().zip((0..).map(Expr::from)), Expr::null(SqlType::Int));
        let (last, others) = self.as_slice().split_last()?;
        let is = |number: i32| Expr::call("==", [first.clone(), number.into()], SqlType::Boolean);
        let messages = (0..).zip(others).map(|(number, fault)| (is(number), fault.message.clone()));
        Some((
            Expr::call("isnotnull", [first.clone()], SqlType::Boolean),
            Expr::case(messages, last.message.clone()),
        ))
    }

    /// As [`Self::first_message`], but simpler, for use only on rows that have a fault.
    pub fn known_message(&self) -> Expr {
        if let Some(message) = self.carried_message() {
            return message;
        }
        let Some((last, others)) = self.as_slice().split_last() else {
            return Expr::null(SqlType::String);
        };
        let arms = others.iter().map(|fault| (fault.occurs(), fault.message.clone()));
        Expr::case(arms, last.message.clone())
    }
}

impl FromIterator<Fault> for Faults {
    fn from_iter<I: IntoIterator<Item = Fault>>(faults: I) -> Self {
        let possible = faults.into_iter().filter(|fault| fault.occurs().as_bool() != Some(false));
        Self::sorted(possible.map(Rc::new).collect())
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self::from_iter([fault])
    }
}
