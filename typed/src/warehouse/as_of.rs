//! The as-of join, and the join that gives each row all its matches.

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use colure_runtime::check::{Key, Ref, Token};

use crate::plan::{Nearest, Plan, Step};
use crate::{Row, Translated, TypedDataset};

/// Which row an [as-of join](TypedDataset::join_as_of) picks. `G` is the type of the gap between
/// two times.
#[derive(Debug, Clone, Copy)]
pub struct AsOf<G> {
    is_forward: bool,
    tolerance: Option<G>,
}

impl<G> AsOf<G> {
    /// The latest row that is not later.
    ///
    /// ```no_run
    /// # use colure::{AsOf, prelude::*};
    /// # #[derive(Row)] struct Tick { id: i32, at: DateTime<Utc> }
    /// # fn job(trades: TypedDataset<Tick>, quotes: TypedDataset<Tick>) {
    /// let last = AsOf::backward();
    /// let priced = query!(trades.join_as_of(&quotes, |t| (t.id, t.at), |q| (q.id, q.at), last));
    /// # }
    /// ```
    pub fn backward() -> Self {
        Self { is_forward: false, tolerance: None }
    }

    /// The earliest row that is not earlier.
    ///
    /// ```no_run
    /// # use colure::{AsOf, prelude::*};
    /// # #[derive(Row)] struct Event { shop: i32, day: NaiveDate }
    /// # fn job(orders: TypedDataset<Event>, vans: TypedDataset<Event>) {
    /// let next = AsOf::forward();
    /// let sent = query!(orders.join_as_of(&vans, |o| (o.shop, o.day), |v| (v.shop, v.day), next));
    /// # }
    /// ```
    pub fn forward() -> Self {
        Self { is_forward: true, tolerance: None }
    }

    /// That row, only if it is at most `gap` away.
    ///
    /// A negative gap is no error: no row matches.
    ///
    /// ```no_run
    /// # use colure::{AsOf, prelude::*};
    /// let recent = AsOf::backward().within(TimeDelta::seconds(5));
    /// ```
    #[must_use]
    pub fn within(self, gap: G) -> Self {
        Self { tolerance: Some(gap), ..self }
    }
}

/// A time by which rows can be [joined](TypedDataset::join_as_of).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the time of an as-of join",
    note = "give a pair of a key and a time, which is an integer, a `NaiveDate`, a `NaiveDateTime` or a `DateTime<Utc>`"
)]
pub trait Moment {
    /// The distance between two of them.
    type Gap;

    /// The gap in whole units of the time (ones, days or microseconds), rounded down so that a
    /// negative gap stays negative.
    #[doc(hidden)]
    fn units(gap: Self::Gap) -> i128;
}

macro_rules! moments {
    ($($($ty:ty),*: $gap:ty => $units:expr;)*) => {$($(
        impl Moment for $ty {
            type Gap = $gap;

            fn units(gap: $gap) -> i128 {
                $units(gap)
            }
        }
    )*)*};
}

moments! {
    i8, i16, i32, i64, isize, u8, u16, u32, u64, usize: u64 => i128::from;
    NaiveDate: TimeDelta => |gap| nanoseconds(gap).div_euclid(nanoseconds(TimeDelta::days(1)));
    NaiveDateTime, DateTime<Utc>: TimeDelta => |gap| nanoseconds(gap).div_euclid(1000);
}

fn nanoseconds(gap: TimeDelta) -> i128 {
    i128::from(gap.num_seconds()) * 1_000_000_000 + i128::from(gap.subsec_nanos())
}

impl<L: Row> TypedDataset<L> {
    /// Each row with the row of `other` that has its key and is nearest in time. It costs a sort
    /// and a join, however many rows a key has.
    ///
    /// Each closure gives a key and a time, and `()` is the key that all rows share. Of several
    /// rows at the nearest time, their contents decide.
    ///
    /// A time that is no [`Moment`] does not compile. An action fails if a closure panics on a row,
    /// and with [`Analysis`](crate::ErrorKind::Analysis) if `other` is of another session.
    ///
    /// ```no_run
    /// # use colure::{AsOf, prelude::*};
    /// # #[derive(Row)] struct Tick { share: i32, at: DateTime<Utc> }
    /// # fn job(trades: TypedDataset<Tick>, quotes: TypedDataset<Tick>) {
    /// let recent = AsOf::backward().within(TimeDelta::seconds(5));
    /// let priced = query!(trades.join_as_of(&quotes, |t| (t.share, t.at), |q| (q.share, q.at), recent));
    /// # }
    /// ```
    #[must_use]
    pub fn join_as_of<R: Row, K: Key, M: Moment>(
        &self,
        other: &TypedDataset<R>,
        key_and_time: impl Translated<(Ref<L>,), (K, M)>,
        other_key_and_time: impl Translated<(Ref<R>,), (K, M)>,
        which: AsOf<M::Gap>,
    ) -> TypedDataset<(L, Option<R>)>
    where
        (L, Option<R>): Row,
    {
        let keys = [Token::redeem(key_and_time), Token::redeem(other_key_and_time)];
        // No two times are more than `u64::MAX` units apart, and all negative gaps match nothing.
        let tolerance = which.tolerance.map(|gap| M::units(gap).clamp(-1, u64::MAX.into()));
        let nearest = Nearest { is_forward: which.is_forward, tolerance };
        self.beside(&[other, other], "join_as_of", Step::AsOf { keys, nearest })
    }

    /// Each row with all the rows of `other` that have its key, in no particular order.
    ///
    /// A closure over that list is a lateral join, or a correlated subquery. The engine holds each
    /// key's list in memory.
    ///
    /// An action fails if a closure panics on a row, and with
    /// [`Analysis`](crate::ErrorKind::Analysis) if `other` is of another session.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Customer { id: i64, joined: NaiveDate }
    /// # #[derive(Row)] struct Order { customer: i64, day: NaiveDate }
    /// # fn job(customers: TypedDataset<Customer>, orders: TypedDataset<Order>) {
    /// let in_first_week = query!(customers
    ///     .group_join(&orders, |c| c.id, |o| o.customer)
    ///     .map(|(c, orders)| (c.id, orders.iter().filter(|o| o.day < c.joined + Days::new(7)).count())));
    /// # }
    /// ```
    #[must_use]
    pub fn group_join<R: Row, K: Key>(
        &self,
        other: &TypedDataset<R>,
        key: impl Translated<(Ref<L>,), K>,
        other_key: impl Translated<(Ref<R>,), K>,
    ) -> TypedDataset<(L, Vec<R>)> {
        self.beside(
            &[other],
            "group_join",
            Step::GroupJoin([Token::redeem(key), Token::redeem(other_key)]),
        )
    }

    fn beside<R: Row, U: Row>(
        &self,
        others: &[&TypedDataset<R>],
        name: &'static str,
        step: Step,
    ) -> TypedDataset<U> {
        let others = others.iter().map(|other| other.plan_for(self.session(), name));
        let inputs = [self.plan().clone()].into_iter().chain(others).collect();
        TypedDataset::of_plan(self.session(), Plan::new(name, step, inputs))
    }
}
