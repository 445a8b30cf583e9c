//! Named rules that split a dataset, and a gate on how many rows break them.

use std::fmt;

use colure_runtime::check::{Ref, Token};
use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::types::{SqlType, Type};
use colure_runtime::value::Value;

use super::Translated;
use crate::plan::Frame;
use crate::{Error, ErrorKind, Result, Row, TypedDataset};

/// A dataset and the rules that its rows should keep, from [`TypedDataset::rules`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Rules<T> {
    dataset: TypedDataset<T>,
    rules: Vec<(String, Program)>,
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
    /// All the rows.
    pub rows: usize,
    /// The rows that break at least one rule.
    pub quarantined: usize,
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
        Rules { dataset: self.clone(), rules: Vec::new() }
    }
}

impl<T: Row> Rules<T> {
    /// Adds a rule, which a row keeps if `holds` is true of it. Every rule is tried on every row.
    pub fn rule(
        mut self,
        name: impl Into<String>,
        holds: impl Translated<(Ref<T>,), bool>,
    ) -> Self {
        self.rules.push((name.into(), Token::redeem(holds)));
        self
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

    /// Counts the rows that break each rule, in one scan.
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
        let mut counts = counts.collect().await?.into_iter().flatten();
        let (rows, quarantined) = (counts.next().unwrap_or(0), counts.next().unwrap_or(0));
        Ok(Report {
            rows,
            quarantined,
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
    fn step<U>(
        &self,
        name: &'static str,
        change: fn(&mut Context, Frame, &[&str], Vec<Expr>) -> Result<Frame>,
    ) -> TypedDataset<U>
    where
        U: 'static,
    {
        let rules = self.rules.clone();
        self.dataset.step(
            name,
            self.rules.first().map(|(_, rule)| rule),
            move |context, mut frame| {
                let verdicts: Vec<_> =
                    rules.iter().map(|(_, rule)| frame.evaluate(context, rule).expr()).collect();
                frame.pending = frame.pending.union(&Faults::of(&verdicts));
                change(
                    context,
                    frame,
                    &rules.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(),
                    verdicts,
                )
            },
        )
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let broken: Vec<_> =
            self.broken.iter().map(|(name, rows)| format!("{name}: {rows}")).collect();
        write!(
            formatter,
            "{} of {} rows break a rule ({})",
            self.quarantined,
            self.rows,
            broken.join(", ")
        )
    }
}
