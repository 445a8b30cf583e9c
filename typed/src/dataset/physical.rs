//! Steps about how and where rows are held, rather than what they are.

use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};

use crate::{Error, ErrorKind, Result, Row, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// Each row with probability `fraction`. The same seed picks the same rows of the same dataset,
    /// however they are partitioned. Equal rows are drawn one by one, for which the rows are shuffled.
    #[must_use]
    pub fn sample(&self, fraction: f64, seed: i64) -> Self {
        self.edit("sample", None, move |context, frame| {
            if !(0.0..=1.0).contains(&fraction) {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("`sample` takes a fraction from 0 to 1, and was given {fraction}"),
                ));
            }
            frame.sample(context, fraction, seed)
        })
    }

    /// The rows shuffled into `count` partitions.
    #[must_use]
    pub fn repartition(&self, count: usize) -> Self {
        self.partitioned("repartition", count, true)
    }

    /// The rows in at most `count` partitions, without a shuffle.
    #[must_use]
    pub fn coalesce(&self, count: usize) -> Self {
        self.partitioned("coalesce", count, false)
    }

    /// Asks the engine to send this side of a join to every worker, as suits a small one.
    #[must_use]
    pub fn broadcast(&self) -> Self {
        self.wrapped("broadcast", |input| {
            Ok(RelType::Hint(
                proto::Hint { input, name: "broadcast".into(), parameters: Vec::new() }.into(),
            ))
        })
    }

    fn partitioned(&self, name: &'static str, count: usize, shuffle: bool) -> Self {
        self.wrapped(name, move |input| {
            let refusal = || {
                Error::new(
                    ErrorKind::Limit,
                    format!(
                        "`{name}` takes from 1 to {} partitions, and was given {count}",
                        i32::MAX
                    ),
                )
            };
            let num_partitions =
                i32::try_from(count).ok().filter(|count| *count > 0).ok_or_else(refusal)?;
            Ok(RelType::Repartition(
                proto::Repartition { input, num_partitions, shuffle: Some(shuffle) }.into(),
            ))
        })
    }

    fn wrapped(
        &self,
        name: &'static str,
        wrapper: impl Fn(Option<Box<Relation>>) -> Result<RelType> + Send + Sync + 'static,
    ) -> Self {
        self.edit(name, None, move |context, frame| frame.table(context)?.try_wrap(&wrapper))
    }
}
