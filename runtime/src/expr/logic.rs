//! Conditions, folded as they are built.

use super::{Expr, Faults, IdSet, Kind, Literal};
use crate::types::SqlType;

impl Expr {
    /// The conjunction.
    pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Self {
        Self::junction(Kind::And, true, conditions.into_iter().collect())
    }

    /// The disjunction.
    pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Self {
        Self::junction(Kind::Or, false, conditions.into_iter().collect())
    }

    /// Both conditions.
    pub fn and(&self, other: impl Into<Expr>) -> Self {
        Self::all([self.clone(), other.into()])
    }

    /// Either condition.
    pub fn or(&self, other: impl Into<Expr>) -> Self {
        Self::any([self.clone(), other.into()])
    }

    fn junction(kind: Kind, neutral: bool, conditions: Vec<Expr>) -> Self {
        let faults = Faults::of(&conditions);
        let mut seen = IdSet::default();
        let mut operands = Vec::new();
        for operand in conditions.iter().flat_map(|condition| condition.operands(&kind)) {
            match operand.as_bool() {
                Some(value) if value != neutral => return Expr::from(value).with_faults(&faults),
                None if seen.insert(operand.id()) => operands.push(operand),
                _ => {}
            }
        }
        let joined = match &operands[..] {
            [] => neutral.into(),
            [only] => only.clone(),
            _ => Self::new(kind, operands, SqlType::Boolean),
        };
        joined.replace_faults(faults)
    }

    /// Splits an `AND` into its operands, each with the faults that can affect its value.
    pub fn conjuncts(&self) -> Vec<Expr> {
        self.operands(&Kind::And)
    }

    fn operands(&self, kind: &Kind) -> Vec<Expr> {
        if self.kind() != kind {
            return vec![self.clone()];
        }
        let inherited = Faults::of(self.children());
        let with_share = |child: &Expr| {
            let spoils = |fault: &_| child.faults().contains(fault) || !inherited.contains(fault);
            child.replace_faults(self.faults().filter(spoils))
        };
        self.children().iter().map(with_share).collect()
    }

    /// The negation.
    pub fn not(&self) -> Self {
        let negated = match (self.kind(), self.children()) {
            (Kind::Literal(Literal::Bool(value)), _) => (!value).into(),
            (Kind::Not, [inner]) => inner.clone(),
            _ => Self::new(Kind::Not, vec![self.clone()], SqlType::Boolean),
        };
        negated.replace_faults(self.faults().clone())
    }

    /// Whether the value is NULL.
    pub fn is_null(&self) -> Self {
        let built = self.arguments_of("named_struct").or(self.arguments_of("array")).is_some();
        let test = match self.as_literal() {
            Some(literal) => (*literal == Literal::Null).into(),
            None if built => false.into(),
            None => Self::new(Kind::IsNull, vec![self.clone()], SqlType::Boolean),
        };
        test.with_faults(self.faults())
    }

    /// Whether the value is not NULL.
    pub fn is_not_null(&self) -> Self {
        self.is_null().not()
    }

    /// Whether the condition is true, as opposed to false or NULL.
    pub fn is_true(&self) -> Self {
        match self.kind() {
            Kind::Literal(Literal::Bool(_)) | Kind::IsNull => self.clone(),
            // `coalesce(condition, false)` would do, but Sail would then compute the condition
            // twice.
            _ => Self::call("<=>", [self.clone(), true.into()], SqlType::Boolean),
        }
    }

    /// `then` where this condition is true, and `otherwise` elsewhere.
    pub fn select(&self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Self {
        Self::case([(self.clone(), then.into())], otherwise.into())
    }

    /// The value where `condition` is true, and NULL elsewhere.
    pub fn only_if(&self, condition: &Expr) -> Self {
        let whole = self.children().first().filter(|_| *self.kind() == Kind::Fraction);
        if condition.id() == whole.unwrap_or(self).is_not_null().id() {
            return self.with_faults(condition.faults());
        }
        condition.select(self, Self::null(self.ty().clone()))
    }

    /// The result of the first arm whose condition is true, in the results' common type.
    pub fn case(arms: impl IntoIterator<Item = (Expr, Expr)>, mut otherwise: Expr) -> Self {
        let arms: Vec<_> = arms.into_iter().collect();
        let ty =
            SqlType::common(arms.iter().map(|(_, result)| result.ty()).chain([otherwise.ty()]));
        let faults = Faults::of(arms.iter().flat_map(|(a, b)| [a, b]).chain([&otherwise]));

        let mut live: Vec<(Expr, Expr)> = Vec::new();
        let mut seen = IdSet::default();
        for (condition, result) in arms {
            match condition.as_bool() {
                Some(true) => {
                    otherwise = result;
                    break;
                }
                None if seen.insert(condition.id()) => live.push((condition, result)),
                _ => {}
            }
        }
        while live.pop_if(|(_, result)| result.id() == otherwise.id()).is_some() {}
        if live.is_empty() {
            return otherwise.try_cast(ty).with_faults(&faults);
        }

        // If a result is deeper than `otherwise`, it may contain it. Then `otherwise` must stay one
        // node that can be shared, since inlining its arms would duplicate them.
        let is_apart = live.iter().all(|(_, then)| then.depth() <= otherwise.depth());
        let mut children: Vec<_> =
            live.into_iter().flat_map(|(when, then)| [when, then.try_cast(ty.clone())]).collect();
        let otherwise = otherwise.try_cast(ty.clone());
        match otherwise.kind() {
            // An `else if` chain stays flat.
            Kind::Case if is_apart => children.extend_from_slice(otherwise.children()),
            _ => children.push(otherwise),
        }
        let case = Self::new(Kind::Case, children, ty);
        let (least, greatest) = (case.results())
            .filter(|result| result.as_literal() != Some(&Literal::Null))
            .map(Expr::range)
            .fold((i128::MAX, i128::MIN), |(a, b), (low, high)| (a.min(low), b.max(high)));
        case.within(least, greatest).replace_faults(faults)
    }

    /// Like [`Self::case`], for a fallback `rare` that is slow and seldom needed. The result is
    /// wrapped so that it is never split up: a part shared with another choice would become a
    /// column, and be computed for every row.
    pub fn usually(arms: impl IntoIterator<Item = (Expr, Expr)>, rare: Expr) -> Self {
        let choice = Self::case(arms, rare);
        let (least, greatest) = choice.range();
        match choice.kind() {
            Kind::Case => Self::new(Kind::Whole, vec![choice.clone()], choice.ty().clone())
                .within(least, greatest),
            _ => choice,
        }
    }

    /// The conditions and results of a `Case`, and its last result.
    pub fn arms(&self) -> Option<(impl Iterator<Item = (&Expr, &Expr)>, &Expr)> {
        let (otherwise, arms) =
            self.children().split_last().filter(|_| *self.kind() == Kind::Case)?;
        Some((arms.chunks_exact(2).map(|arm| (&arm[0], &arm[1])), otherwise))
    }

    /// All the results of a `Case`.
    pub fn results(&self) -> impl Iterator<Item = &Expr> {
        let arms = self.arms().into_iter();
        arms.flat_map(|(arms, otherwise)| arms.map(|(_, result)| result).chain([otherwise]))
    }

    /// [`Self::case`] for Rust's booleans, as `AND` and `OR` where that needs no repetition.
    ///
    /// A condition that is NULL is garbage here, and need not count as false.
    pub fn choose(arms: Vec<(Expr, Expr)>, otherwise: Expr) -> Self {
        if arms.len() > 8
            || arms.iter().any(|(_, result)| result.as_bool().is_none())
                && otherwise.as_bool().is_none()
        {
            return Self::case(arms, otherwise);
        }
        arms.into_iter().rev().fold(otherwise, |rest, (when, then)| {
            match (then.as_bool(), rest.as_bool()) {
                (Some(true), _) => when.with_faults(then.faults()).or(rest),
                (Some(false), _) => when.with_faults(then.faults()).not().and(rest),
                (_, Some(true)) => when.with_faults(rest.faults()).not().or(then),
                (_, Some(false)) => when.with_faults(rest.faults()).and(then),
                _ => when.select(then, rest),
            }
        })
    }
}
