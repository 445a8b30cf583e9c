//! Named rules that split a dataset, and a gate on how many rows break them.

use std::fmt;
use std::sync::Arc;

use colure_runtime::check::{Key, Ref, Token};
use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::types::{SqlType, Type};
use colure_runtime::value::Value;

use super::Translated;
use crate::plan::{Frame, Plan};
use crate::{Error, ErrorKind, Reject, Result, Row, TypedDataset};

/// A dataset and the rules that its rows should keep, from [`TypedDataset::rules`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Rules<T> {
    dataset: TypedDataset<T>,
    rules: Vec<(String, Rule)>,
    /// The source's records that did not become rows.
    rejects: Option<TypedDataset<Reject>>,
}

#[derive(Clone)]
enum Rule {
    Holds(Program),
    Unique(Program),
    Exists { keys: [Program; 2], other: Arc<Plan>, is_one_session: bool },
}

/// A row that broke a rule.
#[derive(Row, Debug, Clone, PartialEq)]
pub struct Quarantined<T> {
    /// The row.
    pub row: T,
    /// The names of all the rules that it broke, in the order in which they were given.
    pub broken: Vec<String>,
}

/// How many rows break each rule.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// All the rows, and the rejected records.
    pub rows: usize,
    /// The rows that break at least one rule, and the rejected records.
    pub quarantined: usize,
    /// The records that did not become rows, if the rules are from [`Records::rules`](crate::Records::rules).
    pub rejected: usize,
    /// Each rule's name, and the rows that break it.
    pub broken: Vec<(String, usize)>,
}

/// How many quarantined rows a gate lets pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Threshold {
    /// At most this many.
    Rows(usize),
    /// At most this share of all rows, from 0 to 1.
    Fraction(f64),
}

impl<T: Row> TypedDataset<T> {
    /// Starts a list of rules for the rows.
    pub fn rules(&self) -> Rules<T> {
        Rules { dataset: self.clone(), rules: Vec::new(), rejects: None }
    }

    /// One row, with the number of rows.
    fn counted(&self) -> TypedDataset<usize> {
        self.step("count", None, |context, frame| {
            frame.aggregate(context, None, |context, _, _| {
                let call = Expr::call("count", [1.into()], SqlType::Long);
                let value = Value::usize(context.aggregates.add(call, false, None));
                Outcome { value, faults: Faults::default() }
            })
        })
    }
}

impl<T: Row> Rules<T> {
    /// Adds a rule, which a row keeps if `holds` is true of it. Every rule is tried on every row.
    pub fn rule(
        mut self,
        name: impl Into<String>,
        holds: impl Translated<(Ref<T>,), bool>,
    ) -> Self {
        self.rules.push((name.into(), Rule::Holds(Token::redeem(holds))));
        self
    }

    /// Adds the rule that no other row has the same key. All the rows that share a key break it.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # fn rules(orders: TypedDataset<(i64, String)>) {
    /// let rules = query!(orders.rules().unique("one row for each id", |o| o.0));
    /// # }
    /// ```
    pub fn unique<K: Key>(
        mut self,
        name: impl Into<String>,
        key: impl Translated<(Ref<T>,), K>,
    ) -> Self {
        self.rules.push((name.into(), Rule::Unique(Token::redeem(key))));
        self
    }

    /// Adds the rule that some row of `other` has the same key. `None` matches only `None`, as in a join.
    ///
    /// An action fails with [`ErrorKind::Analysis`] if `other` is of another session.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # fn rules(orders: TypedDataset<(i64, String)>, shops: TypedDataset<String>) {
    /// let rules = query!(orders.rules().exists_in("known shop", &shops, |o| o.1.clone(), |s| s.clone()));
    /// # }
    /// ```
    pub fn exists_in<R: Row, K: Key>(
        mut self,
        name: impl Into<String>,
        other: &TypedDataset<R>,
        key: impl Translated<(Ref<T>,), K>,
        other_key: impl Translated<(Ref<R>,), K>,
    ) -> Self {
        let keys = [Token::redeem(key), Token::redeem(other_key)];
        let is_one_session = self.dataset.session.id() == other.session.id();
        let rule = Rule::Exists { keys, other: other.plan.clone(), is_one_session };
        self.rules.push((name.into(), rule));
        self
    }

    pub(crate) fn with_rejects(self, rejects: TypedDataset<Reject>) -> Self {
        Self { rejects: Some(rejects), ..self }
    }

    /// The rows that keep every rule, and the others. Nothing runs yet.
    #[must_use]
    pub fn split(&self) -> (TypedDataset<T>, TypedDataset<Quarantined<T>>) {
        let valid = self.step("valid", |_, mut frame, _, verdicts| {
            frame.filter(&Expr::all(verdicts));
            Ok(frame)
        });
        let quarantined = self.step("quarantined", |_, mut frame, names, verdicts| {
            let names = names
                .iter()
                .zip(&verdicts)
                .map(|(name, verdict)| Expr::from(*name).only_if(&verdict.not()));
            let broken = Value::list(
                Type::String,
                Expr::array(names, SqlType::String).keep(Expr::is_not_null),
            );
            frame.filter(&Expr::all(verdicts).not());
            frame.row = Value::from_fields(&Quarantined::<T>::row_type(), vec![frame.row, broken]);
            Ok(frame)
        });
        (valid, quarantined)
    }

    /// Counts the rows that break each rule, in one query.
    pub async fn report(&self) -> Result<Report> {
        let counts = self.step::<Vec<usize>>("report", |context, frame, _, verdicts| {
            frame.aggregate(context, None, |context, _, _| {
                let subsets = [true.into(), Expr::all(verdicts.clone()).not()]
                    .into_iter()
                    .chain(verdicts.iter().map(Expr::not));
                let count = |subset: Expr| {
                    let call = Expr::call(
                        "count",
                        [Expr::from(1).only_if(&subset.without_faults())],
                        SqlType::Long,
                    );
                    context.aggregates.add(call, false, None)
                };
                let value = Value::Scalar(
                    Vec::<usize>::row_type(),
                    Expr::array(subsets.map(count), SqlType::Long),
                );
                Outcome { value, faults: Faults::default() }
            })
        });
        let (counts, rejected) = match &self.rejects {
            Some(rejects) => counts.cross_join(&rejects.counted()).collect().await?.pop(),
            None => counts.collect().await?.pop().map(|counts| (counts, 0)),
        }
        .unwrap_or_default();
        let mut counts = counts.into_iter();
        let (rows, quarantined) = (counts.next().unwrap_or(0), counts.next().unwrap_or(0));
        Ok(Report {
            rows: rows + rejected,
            quarantined: quarantined + rejected,
            rejected,
            broken: self.rules.iter().map(|(name, _)| name.clone()).zip(counts).collect(),
        })
    }

    /// The [`report`](Self::report), or an error of kind [`ErrorKind::Quality`] that quotes it if
    /// more rows than `threshold` are quarantined.
    pub async fn gate(&self, threshold: Threshold) -> Result<Report> {
        if matches!(threshold, Threshold::Fraction(fraction) if !(0.0..=1.0).contains(&fraction)) {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a gate's fraction is from 0 to 1, and this is {threshold:?}"),
            ));
        }
        let report = self.report().await?;
        let (is_past, limit) = match threshold {
            Threshold::Rows(rows) => (report.quarantined > rows, rows.to_string()),
            Threshold::Fraction(fraction) => (
                report.quarantined as f64 / report.rows as f64 > fraction,
                format!("a fraction of {fraction}"),
            ),
        };
        if is_past {
            return Err(Error::new(
                ErrorKind::Quality,
                format!("{report}, and the gate allows {limit}"),
            ));
        }
        Ok(report)
    }

    /// A step that has the rules' names and their verdicts on the row.
    fn step<U: Row>(
        &self,
        name: &'static str,
        change: fn(&mut Context, Frame, &[&str], Vec<Expr>) -> Result<Frame>,
    ) -> TypedDataset<U> {
        let others = self.rules.iter().filter_map(|(_, rule)| match rule {
            Rule::Exists { other, .. } => Some(other.clone()),
            _ => None,
        });
        let inputs = std::iter::once(self.dataset.plan.clone()).chain(others).collect();
        let (rules, first) = (self.rules.clone(), self.rules.first());
        let plan = Plan::new(
            name,
            first.map(|(_, rule)| rule.closure()),
            inputs,
            move |context, inputs| {
                let (mut frame, mut verdicts) = (inputs[0].build(context)?, Vec::new());
                for (_, rule) in &rules {
                    let verdict;
                    (frame, verdict) = rule.judge(context, frame)?;
                    frame.pending = frame.pending.union(verdict.faults());
                    verdicts.push(verdict);
                }
                let names: Vec<_> = rules.iter().map(|(name, _)| name.as_str()).collect();
                change(context, frame, &names, verdicts)
            },
        );
        TypedDataset::of_plan(&self.dataset.session, plan)
    }
}

impl Rule {
    fn closure(&self) -> &Program {
        let (Self::Holds(closure)
        | Self::Unique(closure)
        | Self::Exists { keys: [closure, _], .. }) = self;
        closure
    }

    /// The same rows, and whether each keeps the rule.
    fn judge(&self, context: &mut Context, mut frame: Frame) -> Result<(Frame, Expr)> {
        let value = frame.evaluate(context, self.closure());
        match self {
            Self::Holds(_) => Ok((frame, value.expr())),
            Self::Unique(_) => frame.is_alone(context, &value).map(|is_alone| (frame, is_alone)),
            Self::Exists { is_one_session: false, .. } => Err(Error::new(
                ErrorKind::Analysis,
                "`exists_in` needs two datasets of the same session",
            )),
            Self::Exists { keys, other, .. } => {
                let mut other = other.build(context)?;
                let other_key = other.evaluate(context, &keys[1]);
                frame.look_up(context, other, (value, other_key))
            }
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.closure().fmt(formatter)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rejected = (self.rejected > 0).then(|| format!("rejected: {}", self.rejected));
        let broken = self.broken.iter().map(|(name, rows)| format!("{name}: {rows}"));
        let broken: Vec<_> = rejected.into_iter().chain(broken).collect();
        write!(
            formatter,
            "{} of {} rows break a rule ({})",
            self.quarantined,
            self.rows,
            broken.join(", ")
        )
    }
}
