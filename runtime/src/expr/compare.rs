//! The engines' own comparisons, arranged so that a column meets a literal of its own type.

use std::cmp::Ordering;

use super::{Expr, Faults, Kind, Literal};
use crate::types::{Digits, SqlType};

/// A comparison operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Comparison {
    Eq,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Comparison {
    /// Whether operands in this order satisfy the operator.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }

    /// The operator for swapped operands.
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq => Self::Eq,
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
        }
    }

    /// The operator without its "or equal".
    pub fn strict(self) -> Self {
        match self {
            Self::Le => Self::Lt,
            Self::Ge => Self::Gt,
            other => other,
        }
    }
}

macro_rules! operators {
    ($($name:ident $comparison:ident $doc:literal,)*) => {$(
        #[doc = $doc]
        pub fn $name(&self, other: impl Into<Expr>) -> Self {
            self.compare(Comparison::$comparison, &other.into())
        }
    )*};
}

impl Expr {
    operators! {
        equals Eq "The engine's `=`.",
        below Lt "The engine's `<`.",
        at_most Le "The engine's `<=`.",
        above Gt "The engine's `>`.",
        at_least Ge "The engine's `>=`.",
    }

    /// The engine's comparison, for which NaN is equal to itself. It is exact between any two
    /// integer or decimal types, and may treat NULL as garbage.
    pub fn compare(&self, comparison: Comparison, other: &Expr) -> Self {
        if let Some(exact) = self.compare_fractions(comparison, other) {
            return exact;
        }
        let held = [self, other].into_iter().filter(|side| !side.is_above());
        let faults = Faults::of(held);
        let simplified = match (self.as_literal(), other.as_literal()) {
            (Some(_), None) => return other.compare(comparison.swapped(), self),
            (_, Some(literal)) => self.against(comparison, literal, other.ty()),
            _ => None,
        };
        simplified.map_or_else(
            || self.between_types(comparison, other),
            |test| test.replace_faults(faults),
        )
    }

    pub(crate) fn is_above(&self) -> bool {
        matches!(self.as_literal(), Some(Literal::Above(_)))
    }

    fn against(&self, comparison: Comparison, literal: &Literal, ty: &SqlType) -> Option<Self> {
        let is_constant = |result: &Expr| result.as_literal().is_some_and(|l| *l != Literal::Null);
        if let Some((arms, otherwise)) = self.arms().filter(|_| self.results().all(is_constant)) {
            let constant = Self::literal(literal.clone(), ty.clone());
            let test = |result: &Expr| result.compare(comparison, &constant);
            let arms = arms.map(|(when, then)| (when.clone(), test(then)));
            return Some(Self::choose(arms.collect(), test(otherwise)));
        }
        let order = match (self.as_literal(), literal) {
            (Some(Literal::Bool(a)), Literal::Bool(b)) => a.cmp(b),
            (Some(Literal::Text(a)), Literal::Text(b)) => a.cmp(b),
            (Some(Literal::Above(a)), Literal::Integer(b)) => a.cmp(b).then(Ordering::Greater),
            (_, Literal::Bool(value)) if comparison == Comparison::Eq => {
                return Some(if *value { self.clone() } else { self.not() });
            }
            (Some(Literal::Above(_)), _) => return None,
            (_, Literal::Integer(value)) => {
                return self.against_number(comparison, *value, false, ty);
            }
            (_, Literal::Above(value)) => return self.against_number(comparison, *value, true, ty),
            _ => return None,
        };
        Some(comparison.accepts(order).into())
    }

    /// Compares with `value`, or with a little more than it if `above`.
    fn against_number(
        &self,
        comparison: Comparison,
        mut value: i128,
        mut above: bool,
        ty: &SqlType,
    ) -> Option<Self> {
        let (mut least, mut greatest) = self.range();
        if let SqlType::Decimal(own) = self.ty() {
            let scale = ty.digits()?.scale;
            let factor = 10i128.checked_pow(own.scale.abs_diff(scale).into())?;
            if own.scale >= scale {
                value = value.saturating_mul(factor);
            } else {
                above |= value % factor != 0;
                value = value.div_euclid(factor);
            }
            let limit = own.greatest_mantissa();
            (least, greatest) = self.as_integer().map_or((-limit, limit), |only| (only, only));
        } else if matches!(ty, SqlType::Decimal(_)) {
            return None;
        }
        let comparison = match comparison {
            Comparison::Eq if above => return Some(false.into()),
            Comparison::Lt if above => Comparison::Le,
            Comparison::Ge if above => Comparison::Gt,
            other => other,
        };
        let (first, last) = (least.cmp(&value), greatest.cmp(&value));
        let settled = match comparison {
            Comparison::Eq => first == last,
            _ => comparison.accepts(first) == comparison.accepts(last),
        };
        if settled {
            return Some(comparison.accepts(first).into());
        }
        Some(self.for_scans(comparison, &Self::integer(value, self.ty().clone())))
    }

    fn between_types(&self, comparison: Comparison, other: &Expr) -> Self {
        let [left, right] = Self::unified([self.clone(), other.clone()]);
        let compared = left.for_scans(comparison, &right);
        let too_wide = |own: &Expr, held: &Expr| match (own.ty(), held.ty()) {
            (SqlType::Decimal(own), SqlType::Decimal(held)) => Digits::whole(*own) > held.whole(),
            _ => false,
        };
        // A decimal that does not fit the common type is further from zero than any that does.
        if too_wide(self, &left) {
            compared.or_else(self.compare(comparison, &Self::decimal(0, 0)))
        } else if too_wide(other, &right) {
            compared.or_else(Self::decimal(0, 0).compare(comparison, other))
        } else {
            compared
        }
    }

    /// The engine's `=` without simplification, which could repeat a large operand.
    pub fn is_literally(&self, other: &Expr) -> Self {
        match self.as_literal() {
            Some(_) => self.equals(other),
            None => self.plain(Comparison::Eq, other),
        }
    }

    pub(super) fn plain(&self, comparison: Comparison, other: &Expr) -> Self {
        Self::new(Kind::Compare(comparison), vec![self.clone(), other.clone()], SqlType::Boolean)
    }

    /// The engine's `=` with any of the `candidates`, as one `IN` list where they are constants.
    pub fn is_in(&self, candidates: impl IntoIterator<Item = Expr>) -> Self {
        Self::any_grouped(candidates.into_iter().map(|candidate| self.equals(candidate)))
    }

    /// [`Self::any`], with the equalities between one expression and constants as an `IN` list.
    pub fn any_grouped(conditions: impl IntoIterator<Item = Expr>) -> Self {
        let whole = Self::any(conditions);
        if *whole.kind() != Kind::Or {
            return whole;
        }
        let mut lists: Vec<Vec<Expr>> = Vec::new();
        let mut others = Vec::new();
        for condition in whole.children() {
            match condition.as_list() {
                Some(all @ [subject, constants @ ..]) => {
                    match lists.iter_mut().find(|list| list[0].id() == subject.id()) {
                        Some(list) => list.extend_from_slice(constants),
                        None => lists.push(all.to_vec()),
                    }
                }
                _ => others.push(condition.clone()),
            }
        }
        let tests = lists.into_iter().map(|list| {
            let kind = if list.len() == 2 { Kind::Compare(Comparison::Eq) } else { Kind::In };
            Self::new(kind, list, SqlType::Boolean).safe_to_negate()
        });
        Self::any(tests.chain(others)).replace_faults(whole.faults().clone())
    }
}
