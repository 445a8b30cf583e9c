//! Named rules that split a dataset, and a gate on how many rows break them.

use std::fmt;
use std::sync::Arc;

use colure_runtime::check::{Key, Ref, Token};

use super::Translated;
use crate::plan::{Plan, Rule, Step, Verdicts};
use crate::{Error, ErrorKind, Reject, Result, Row, TypedDataset};

/// A dataset and the rules that its rows should keep, from [`TypedDataset::rules`].
#[derive(Clone)]
#[must_use]
pub struct Rules<T> {
    dataset: TypedDataset<T>,
    rules: Vec<(String, Rule)>,
    /// The datasets in which rules look for keys.
    others: Vec<Arc<Plan>>,
    /// The source's records that did not become rows.
    rejects: Option<TypedDataset<Reject>>,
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
    /// The records that did not become rows, if the rules are from
    /// [`Records::rules`](crate::Records::rules).
    pub rejected: usize,
    /// Each rule's name, and the rows that break it.
    pub broken: Vec<(String, usize)>,
}

/// How many quarantined rows a gate lets pass.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Threshold {
    /// At most this many.
    Rows(usize),
    /// At most this share of all rows, from 0 to 1.
    Fraction(f64),
}

impl<T: Row> TypedDataset<T> {
    /// Starts a list of rules for the rows.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let rules = query!(sales.rules().rule("sold", |s| s.units > 0));
    /// # }
    /// ```
    pub fn rules(&self) -> Rules<T> {
        Rules { dataset: self.clone(), rules: Vec::new(), others: Vec::new(), rejects: None }
    }
}

impl<T: Row> Rules<T> {
    /// Adds a rule, which a row keeps if `holds` is true of it. Every rule is tried on every row.
    ///
    /// An action fails if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { amount: Decimal }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let rules = query!(sales.rules().rule("has a price", |s| s.amount > dec!(0)));
    /// # }
    /// ```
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
    /// An action fails if the closure panics on a row.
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

    /// Adds the rule that some row of `other` has the same key. `None` matches only `None`, as in a
    /// join.
    ///
    /// An action fails if a closure panics on a row, and with [`ErrorKind::Analysis`] if `other` is
    /// of another session.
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
        self.others.push(other.plan_for(&self.dataset.session, "exists_in"));
        self.rules.push((name.into(), Rule::Exists(keys)));
        self
    }

    pub(crate) fn with_rejects(self, rejects: TypedDataset<Reject>) -> Self {
        Self { rejects: Some(rejects), ..self }
    }

    /// The rows that keep every rule, and the others. Nothing runs yet.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # fn example(rules: colure::Rules<Sale>) {
    /// let (valid, quarantined) = rules.split();
    /// # }
    /// ```
    #[must_use]
    pub fn split(&self) -> (TypedDataset<T>, TypedDataset<Quarantined<T>>) {
        let quarantined = Verdicts::Quarantined(Quarantined::<T>::row_type());
        (self.judged("valid", Verdicts::Valid), self.judged("quarantined", quarantined))
    }

    /// Counts the rows that break each rule, in one query.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(rules: colure::Rules<Sale>) -> colure::Result<()> {
    /// println!("{}", rules.report().await?);
    /// # Ok(()) }
    /// ```
    pub async fn report(&self) -> Result<Report> {
        let counts = self.judged::<Vec<usize>>("report", Verdicts::Counted);
        let (counts, rejected) = match &self.rejects {
            Some(rejects) => counts
                .cross_join(&rejects.then::<usize>("count", Step::Count))
                .collect()
                .await?
                .pop(),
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
    ///
    /// It also fails as `report` does, and with [`Limit`](crate::ErrorKind::Limit) for a fraction
    /// that is not from 0 to 1.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(rules: colure::Rules<Sale>) -> colure::Result<()> {
    /// rules.gate(colure::Threshold::Fraction(0.01)).await?;
    /// # Ok(()) }
    /// ```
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

    fn judged<U: Row>(&self, name: &'static str, verdicts: Verdicts) -> TypedDataset<U> {
        let inputs = [std::slice::from_ref(&self.dataset.plan), &self.others].concat();
        let step = Step::Rules { rules: self.rules.clone(), verdicts };
        TypedDataset::of_plan(&self.dataset.session, Plan::new(name, step, inputs))
    }
}

impl<T> fmt::Debug for Rules<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.rules.iter().map(|(name, _)| name));
        formatter.debug_tuple("Rules").field(&self.dataset).field(&names).finish()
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
