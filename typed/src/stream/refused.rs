//! What a dataset has and a stream cannot have. These methods exist so that rustc can say why.

use std::future::{Ready, ready};

use colure_runtime::check::{Own, Ref};

use super::kinds::rules;
use super::{Steps, StreamRules, StreamWriter, TypedStream};
use crate::{Error, ErrorKind, Group, Result, Row, Translated};

rules! {
    Sorts for []:
    "a stream has no order and no end, so it cannot be sorted, cut short or ranked",
    "a row that comes first may always be yet to arrive",
    "pick rows within a window with `min_by_key` or `max_by_key`, or write the stream and sort the dataset that `session.read()` gives";

    Ends for []:
    "a stream has no end, so its rows cannot be collected or counted",
    "this would never return",
    "write it with `.write(checkpoint).trigger(Trigger::AvailableNow).parquet(path)`, and read that with `session.read()`";

    SumsUp for []:
    "a stream has no end, so there is no one total of its rows",
    "this would never be final",
    "write `.group_by(|_| ())`, and then a window or `map_groups`";

    Remembers for []:
    "a stream cannot tell whether it has ever seen a row's key",
    "the engine would keep every key until its memory runs out",
    "write `.watermark(…).distinct_within_watermark(|row| key)`";

    Upserts for []:
    "a stream cannot upsert into a table",
    "Spark Connect runs a command for each batch only as a UDF",
    "append to a Delta table and `upsert` from that as a dataset, or replace totals with `.complete().delta(path)`";
}

/// No type implements the traits above, so no program that compiles can get this error.
const REFUSED: &str = "a stream has no such step";

fn failure<R>() -> Ready<Result<R>> {
    ready(Err(Error::new(ErrorKind::Analysis, REFUSED)))
}

#[doc(hidden)]
impl<T: Row, S> TypedStream<T, S> {
    fn refused<U: Row>(&self) -> TypedStream<U, S> {
        TypedStream::of_steps(
            &self.session,
            Steps::refused("", ErrorKind::Analysis, REFUSED.into()),
        )
    }

    pub fn sort_by_key<K>(&self, _: impl Translated<(Ref<T>,), K>) -> Self
    where
        S: Sorts,
    {
        self.refused()
    }

    pub fn sort(&self) -> Self
    where
        S: Sorts,
    {
        self.refused()
    }

    pub fn take(&self, _: usize) -> Self
    where
        S: Sorts,
    {
        self.refused()
    }

    pub fn skip(&self, _: usize) -> Self
    where
        S: Sorts,
    {
        self.refused()
    }

    pub fn collect(&self) -> Ready<Result<Vec<T>>>
    where
        S: Ends,
    {
        failure()
    }

    pub fn count(&self) -> Ready<Result<usize>>
    where
        S: Ends,
    {
        failure()
    }

    pub fn first(&self) -> Ready<Result<Option<T>>>
    where
        S: Ends,
    {
        failure()
    }

    pub fn show(&self, _: usize) -> Ready<Result<()>>
    where
        S: Ends,
    {
        failure()
    }

    pub fn aggregate<U: Row>(&self, _: impl Translated<(Ref<Group<T>>,), U>) -> TypedStream<U, S>
    where
        S: SumsUp,
    {
        self.refused()
    }

    pub fn distinct(&self) -> Self
    where
        S: Remembers,
    {
        self.refused()
    }

    pub fn distinct_by_key<K>(&self, _: impl Translated<(Ref<T>,), K>) -> Self
    where
        S: Remembers,
    {
        self.refused()
    }
}

#[doc(hidden)]
impl<T: Row, S> StreamRules<T, S> {
    pub fn unique<K>(self, _: impl Into<String>, _: impl Translated<(Ref<T>,), K>) -> Self
    where
        S: Remembers,
    {
        self
    }
}

#[doc(hidden)]
impl<T: Row, S, M> StreamWriter<T, S, M> {
    pub fn upsert<Table, K>(
        self,
        _: Table,
        _: impl Translated<(Own<T>,), K>,
    ) -> Ready<Result<super::RunningStream>>
    where
        S: Upserts,
    {
        failure()
    }
}
