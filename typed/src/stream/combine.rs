//! Unions and joins. Keys match as Rust's `==` has it, so `None` matches `None`.

use std::ops::RangeInclusive;

use chrono::TimeDelta;
use colure_runtime::check::{Key, Ref, Token};
use colure_runtime::program::Program;

use super::kinds::{Alike, HasWatermark, rules};
use super::time::{LONGEST, micros, step};
use super::{Appends, Steps, TypedStream};
use crate::plan::stream::StreamStep;
use crate::plan::{JoinKind, Keys, Step};
use crate::{Cached, ErrorKind, Result, Row, Session, Translated, TypedDataset};

rules! {
    IsBounded for []:
    "a join of two streams needs a bound in time",
    "without one the engine would keep the rows of both until its memory runs out",
    "give each a watermark, and write `join_within(&other, key, other_key, TimeDelta::zero()..=TimeDelta::hours(1))`";
}

#[diagnostic::do_not_recommend]
impl<T> IsBounded for TypedDataset<T> {}

#[diagnostic::do_not_recommend]
impl<T> IsBounded for Cached<T> {}

/// The other side of a join. Streams implement it too, so that passing one fails on [`IsBounded`],
/// whose message explains the problem.
pub trait Side {
    type Row: Row;

    fn dataset(&self) -> Option<&TypedDataset<Self::Row>>;
}

impl<T: Row> Side for TypedDataset<T> {
    type Row = T;

    fn dataset(&self) -> Option<&Self> {
        Some(self)
    }
}

impl<T: Row> Side for Cached<T> {
    type Row = T;

    fn dataset(&self) -> Option<&TypedDataset<T>> {
        Some(self)
    }
}

impl<T: Row, S> Side for TypedStream<T, S> {
    type Row = T;

    fn dataset(&self) -> Option<&TypedDataset<T>> {
        None
    }
}

impl Steps {
    pub(super) fn of_dataset<R: Row>(
        dataset: &TypedDataset<R>,
        session: &Session,
        name: &'static str,
    ) -> Self {
        Self::of_source(dataset.plan_for(session, name), R::row_type(), Vec::new())
    }
}

macro_rules! joins_with_datasets {
    ($($(#[doc = $doc:literal])* $plain:ident, $conditional:ident: $kind:ident -> $row:ty;)*) => {$(
        $(#[doc = $doc])*
        ///
        /// `other` is a [`TypedDataset`]. A stream in its place does not compile, and neither does
        /// a join of [`Totals`](crate::Totals). A dataset of another session fails the start with
        /// [`ErrorKind::Analysis`], and a closure that panics stops the stream.
        ///
        /// ```no_run
        /// # fn job(ids: colure::TypedStream<i64>, names: colure::TypedDataset<(i64, String)>) {
        #[doc = concat!("let joined = colure::query!(ids.", stringify!($plain), "(&names, |id| *id, |name| name.0));")]
        /// # }
        /// ```
        #[must_use]
        pub fn $plain<R: Row, K: Key>(
            &self,
            other: &(impl Side<Row = R> + IsBounded),
            key: impl Translated<(Ref<L>,), K>,
            other_key: impl Translated<(Ref<R>,), K>,
        ) -> TypedStream<$row, S> where S: Appends {
            let keys = [Token::redeem(key), Token::redeem(other_key)];
            self.join_dataset(other, stringify!($plain), JoinKind::$kind, &keys, None)
        }

        #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), where rows match only if `condition` is true of them too.")]
        ///
        /// It fails as that method does.
        ///
        /// ```no_run
        /// # fn job(ids: colure::TypedStream<i64>, names: colure::TypedDataset<(i64, String)>) {
        #[doc = concat!("let joined = colure::query!(ids.", stringify!($conditional), "(&names, |id| *id, |n| n.0, |_, n| n.1 != \"\"));")]
        /// # }
        /// ```
        #[must_use]
        pub fn $conditional<R: Row, K: Key>(
            &self,
            other: &(impl Side<Row = R> + IsBounded),
            key: impl Translated<(Ref<L>,), K>,
            other_key: impl Translated<(Ref<R>,), K>,
            condition: impl Translated<(Ref<L>, Ref<R>), bool>,
        ) -> TypedStream<$row, S> where S: Appends {
            let keys = [Token::redeem(key), Token::redeem(other_key)];
            self.join_dataset(other, stringify!($conditional), JoinKind::$kind, &keys, Some(Token::redeem(condition)))
        }
    )*};
}

macro_rules! joins_with_streams {
    ($($(#[doc = $doc:literal])* $name:ident: $kind:ident -> $row:ty;)*) => {$(
        $(#[doc = $doc])*
        ///
        /// The result has the times of this side.
        ///
        /// It does not compile unless both streams have a watermark. An empty range fails the start
        /// with [`ErrorKind::Limit`], and a stream of another session with [`ErrorKind::Analysis`].
        /// A closure that panics stops the stream.
        ///
        /// ```no_run
        /// # use colure::{prelude::*, TypedStream, Watermarked};
        /// # fn job(shown: TypedStream<i64, Watermarked>, clicked: TypedStream<i64, Watermarked>) {
        /// let next_hour = TimeDelta::zero()..=TimeDelta::hours(1);
        #[doc = concat!("let joined = query!(shown.", stringify!($name), "(&clicked, |ad| *ad, |ad| *ad, next_hour));")]
        /// # }
        /// ```
        #[must_use]
        pub fn $name<R: Row, K: Key, Z: HasWatermark>(
            &self,
            other: &TypedStream<R, Z>,
            key: impl Translated<(Ref<L>,), K>,
            other_key: impl Translated<(Ref<R>,), K>,
            later_by: RangeInclusive<TimeDelta>,
        ) -> TypedStream<$row, S> where S: HasWatermark {
            let keys = [Token::redeem(key), Token::redeem(other_key)];
            self.with(other, stringify!($name), || step(bounded_join(JoinKind::$kind, &keys, &later_by)))
        }
    )*};
}

impl<L: Row, S> TypedStream<L, S> {
    joins_with_datasets! {
        /// Each pair of rows whose keys are equal. `None` is equal to `None`.
        join, join_if: Inner -> (L, R);
        /// The pairs of [`join`](Self::join), and each row of the stream that has no match.
        left_join, left_join_if: LeftOuter -> (L, Option<R>);
        /// The rows that have a match, each once.
        semi_join, semi_join_if: LeftSemi -> L;
        /// The rows that have no match.
        anti_join, anti_join_if: LeftAnti -> L;
    }

    joins_with_streams! {
        /// Each pair of rows whose keys are equal, and where the other's time is `later_by` than
        /// this one's.
        join_within: Inner -> (L, R);
        /// The pairs of [`join_within`](Self::join_within), and each row of this side that has no
        /// match, once the watermark shows that none can come.
        left_join_within: LeftOuter -> (L, Option<R>);
        /// The rows that have a match in [`join_within`](Self::join_within), each once.
        semi_join_within: LeftSemi -> L;
    }

    /// The rows of both streams. Their watermark is that of the one which is further behind.
    ///
    /// It does not compile for totals, or if only one stream has a watermark. A stream of another
    /// session fails the start with [`ErrorKind::Analysis`].
    ///
    /// ```no_run
    /// # fn job(east: colure::TypedStream<i64>, west: colure::TypedStream<i64>) {
    /// let all = east.union(&west);
    /// # }
    /// ```
    #[must_use]
    pub fn union<Z>(&self, other: &TypedStream<L, Z>) -> Self
    where
        S: Alike<Z>,
    {
        self.with(other, "union", || Step::Union(L::row_type()))
    }

    fn with<R, Z, U>(
        &self,
        other: &TypedStream<R, Z>,
        name: &'static str,
        step: impl Fn() -> Step,
    ) -> TypedStream<U, S> {
        let steps = match self.session.id() == other.session.id() {
            true => Steps::after(name, step, &[&self.steps, &other.steps]),
            false => {
                let message = format!("`{name}` needs two streams of the same session");
                Steps::refused(name, ErrorKind::Analysis, message)
            }
        };
        TypedStream::of_steps(&self.session, steps)
    }

    fn join_dataset<U>(
        &self,
        other: &impl Side,
        name: &'static str,
        kind: JoinKind,
        keys: &[Program; 2],
        condition: Option<Program>,
    ) -> TypedStream<U, S> {
        let other = other.dataset().map(|it| Steps::of_dataset(it, &self.session, name));
        let inputs = Vec::from_iter([&self.steps].into_iter().chain(&other));
        let join = || Step::Join {
            kind,
            keys: Keys::Closures(keys.clone()),
            condition: condition.clone(),
        };
        TypedStream::of_steps(&self.session, Steps::after(name, join, &inputs))
    }
}

fn bounded_join(
    kind: JoinKind,
    keys: &[Program; 2],
    later_by: &RangeInclusive<TimeDelta>,
) -> Result<StreamStep> {
    let start = micros("the start of a join's range", *later_by.start(), -LONGEST..=LONGEST)?;
    let end = micros("the end of this join's range", *later_by.end(), start..=LONGEST)?;
    Ok(StreamStep::Join { kind, keys: keys.clone(), micros: start..=end })
}
