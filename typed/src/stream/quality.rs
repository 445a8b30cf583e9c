//! Named rules that split a stream.

use std::fmt;

use colure_runtime::check::{Key, Ref, Token};

use super::{Appends, Steps, TypedStream};
use crate::plan::{Rule, Step, Verdicts};
use crate::{Quarantined, Row, Translated, TypedDataset};

/// A stream and the rules that its rows should keep, from [`TypedStream::rules`].
///
/// Rules can be added and removed without a new checkpoint, so a rule is the way to get a stream
/// past a row that panics.
#[must_use]
pub struct StreamRules<T, S> {
    stream: TypedStream<T, S>,
    rules: Vec<(String, Rule)>,
    /// The datasets in which rules look for keys.
    others: Vec<Steps>,
}

impl<T: Row, S> TypedStream<T, S> {
    /// Starts a list of rules for the rows.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// let (valid, quarantined) = colure::query!(numbers.rules().rule("positive", |n| *n > 0)).split();
    /// # }
    /// ```
    pub fn rules(&self) -> StreamRules<T, S> {
        StreamRules { stream: self.clone(), rules: Vec::new(), others: Vec::new() }
    }
}

impl<T: Row, S> StreamRules<T, S> {
    /// Adds a rule, which a row keeps if `holds` is true of it. Every rule is tried on every row.
    ///
    /// A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// let rules = colure::query!(numbers.rules().rule("positive", |n| *n > 0));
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

    /// Adds the rule that some row of `other` has the same key. `None` matches only `None`.
    ///
    /// It does not compile for [`Totals`](crate::Totals). The start fails with
    /// [`ErrorKind::Analysis`](crate::ErrorKind::Analysis) if `other` is of another session, and a
    /// closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(orders: colure::TypedStream<(i64, String)>, shops: colure::TypedDataset<String>) {
    /// let rules = colure::query!(orders.rules().exists_in("known shop", &shops, |o| o.1.clone(), |s| s.clone()));
    /// # }
    /// ```
    pub fn exists_in<R: Row, K: Key>(
        mut self,
        name: impl Into<String>,
        other: &TypedDataset<R>,
        key: impl Translated<(Ref<T>,), K>,
        other_key: impl Translated<(Ref<R>,), K>,
    ) -> Self
    where
        S: Appends,
    {
        let keys = [Token::redeem(key), Token::redeem(other_key)];
        self.others.push(Steps::of_dataset(other, &self.stream.session, "exists_in"));
        self.rules.push((name.into(), Rule::Exists(keys)));
        self
    }

    /// The rows that keep every rule, and the others. Each is written with a checkpoint of its own.
    ///
    /// ```no_run
    /// # async fn job(rules: colure::StreamRules<i64, colure::NoWatermark>) -> colure::Result<()> {
    /// let (valid, quarantined) = rules.split();
    /// let aside = quarantined.write("checkpoints/quarantine").json("quarantine").await?;
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn split(&self) -> (TypedStream<T, S>, TypedStream<Quarantined<T>, S>) {
        let valid = Steps {
            meaning: self.stream.steps.meaning.clone(),
            ..self.judged("valid", || Verdicts::Valid)
        };
        let quarantined =
            self.judged("quarantined", || Verdicts::Quarantined(Quarantined::<T>::row_type()));
        let session = &self.stream.session;
        (TypedStream::of_steps(session, valid), TypedStream::of_steps(session, quarantined))
    }

    fn judged(&self, name: &'static str, verdicts: impl Fn() -> Verdicts) -> Steps {
        let inputs = Vec::from_iter([&self.stream.steps].into_iter().chain(&self.others));
        Steps::after(
            name,
            || Step::Rules { rules: self.rules.clone(), verdicts: verdicts() },
            &inputs,
        )
    }
}

impl<T, S> fmt::Debug for StreamRules<T, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.rules.iter().map(|(name, _)| name));
        formatter.debug_tuple("StreamRules").field(&self.stream).field(&names).finish()
    }
}
