//! Quality rules, and the rejects of a source.

use std::fmt;

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::types::{Int, SqlType, Type};
use colure_runtime::value::Value;

use super::Frame;
use super::lowering::no_input;
use crate::Result;

#[derive(Clone)]
pub(crate) enum Rule {
    Holds(Program),
    Unique(Program),
    /// The row's key must occur in another dataset, which is the step's next input. The closures
    /// give the key of each side.
    Exists([Program; 2]),
}

/// What a step returns once it has tested the rules on each row.
pub(crate) enum Verdicts {
    /// The rows that pass every rule.
    Valid,
    /// The rows that break a rule, each with the names of the rules it breaks, as rows of this
    /// type.
    Quarantined(Type),
    /// One list of counts: all rows, the rows that break any rule, then the rows that break each
    /// rule.
    Counted,
}

impl Rule {
    pub fn closure(&self) -> &Program {
        let (Self::Holds(closure) | Self::Unique(closure) | Self::Exists([closure, _])) = self;
        closure
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.closure().fmt(formatter)
    }
}

impl Frame {
    pub(super) fn judge(
        mut self,
        context: &mut Context,
        rules: &[(String, Rule)],
        mut others: impl Iterator<Item = Self>,
        wanted: &Verdicts,
    ) -> Result<Self> {
        let mut verdicts = Vec::new();
        for (_, rule) in rules {
            let value = self.evaluate(context, rule.closure());
            let verdict;
            match rule {
                Rule::Holds(_) => verdict = value.expr(),
                Rule::Unique(_) => verdict = self.is_alone(context, &value)?,
                Rule::Exists([_, other_key]) => {
                    let mut other = others.next().ok_or_else(no_input)?;
                    let other_key = other.evaluate(context, other_key);
                    (self, verdict) = self.look_up(context, other, (value, other_key))?;
                }
            }
            self.pending = self.pending.union(verdict.faults());
            verdicts.push(verdict);
        }
        let is_valid = Expr::all(verdicts.clone());
        match wanted {
            Verdicts::Valid => self.filter(&is_valid),
            Verdicts::Quarantined(ty) => {
                let broken = rules.iter().zip(&verdicts);
                let broken =
                    broken.map(|((name, _), kept)| Expr::from(&**name).only_if(&kept.not()));
                let broken = Expr::array(broken, SqlType::String).keep(Expr::is_not_null);
                self.filter(&is_valid.not());
                self.row =
                    Value::from_fields(ty, vec![self.row, Value::list(Type::String, broken)]);
            }
            Verdicts::Counted => {
                let broken = verdicts.iter().map(Expr::not);
                return self
                    .count_each(context, [true.into(), is_valid.not()].into_iter().chain(broken));
            }
        }
        Ok(self)
    }

    fn count_each(
        self,
        context: &mut Context,
        subsets: impl Iterator<Item = Expr>,
    ) -> Result<Self> {
        self.aggregate(context, None, |context, _, _| {
            let counts = subsets.map(|subset| {
                let one = Expr::from(1).only_if(&subset.without_faults());
                context.aggregates.add(Expr::call("count", [one], SqlType::Long), false, None)
            });
            let value = Value::list(Type::Int(Int::U64), Expr::array(counts, SqlType::Long));
            Outcome { value, faults: Faults::default() }
        })
    }

    /// Takes pairs of a row and an optional reject, and keeps either the valid rows or the rejects.
    pub(super) fn keep_records(&mut self, are_rejected: bool) {
        let part = |name| self.row.field(name).cloned().unwrap_or(Value::Never);
        let (row, (has_reject, reject)) = (part("0"), part("1").option());
        self.filter(&has_reject.equals(are_rejected));
        self.row = if are_rejected { reject } else { row };
    }
}
