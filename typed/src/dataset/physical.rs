//! Steps about how and where rows are held, rather than what they are.

use crate::plan::Step;
use crate::{Error, ErrorKind, Row, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// Each row with probability `fraction`. The same seed picks the same rows of the same dataset,
    /// however they are partitioned. Equal rows are drawn one by one, for which the rows are
    /// shuffled.
    ///
    /// An action fails with [`Limit`](crate::ErrorKind::Limit) if `fraction` is not from 0 to 1.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let tenth = sales.sample(0.1, 7);
    /// # }
    /// ```
    #[must_use]
    pub fn sample(&self, fraction: f64, seed: i64) -> Self {
        let step = match (0.0..=1.0).contains(&fraction) {
            true => Step::Sample { fraction, seed },
            false => past_limit(format!(
                "`sample` takes a fraction from 0 to 1, and was given {fraction}"
            )),
        };
        self.then("sample", step)
    }

    /// The rows shuffled into `count` partitions.
    ///
    /// An action fails with [`Limit`](crate::ErrorKind::Limit) if `count` is 0 or above `i32::MAX`.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let spread = sales.repartition(64);
    /// # }
    /// ```
    #[must_use]
    pub fn repartition(&self, count: usize) -> Self {
        self.partitioned("repartition", count, true)
    }

    /// The rows in at most `count` partitions, without a shuffle.
    ///
    /// An action fails with [`Limit`](crate::ErrorKind::Limit) if `count` is 0 or above `i32::MAX`.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.coalesce(1).write().parquet("one-file").await?;
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn coalesce(&self, count: usize) -> Self {
        self.partitioned("coalesce", count, false)
    }

    /// Asks the engine to send this side of a join to every worker, as suits a small one.
    ///
    /// An action may fail with [`Execution`](crate::ErrorKind::Execution) if the rows do not fit a
    /// worker's memory.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String }
    /// # #[derive(Row)] struct Shop { name: String }
    /// # fn example(sales: TypedDataset<Sale>, shops: TypedDataset<Shop>) {
    /// let pairs = query!(sales.join(&shops.broadcast(), |s| s.shop.clone(), |p| p.name.clone()));
    /// # }
    /// ```
    #[must_use]
    pub fn broadcast(&self) -> Self {
        self.then("broadcast", Step::Broadcast)
    }

    fn partitioned(&self, name: &'static str, count: usize, shuffles: bool) -> Self {
        let step = match i32::try_from(count) {
            Ok(1..) => Step::Repartition { count, shuffles },
            _ => past_limit(format!(
                "`{name}` takes from 1 to {} partitions, and was given {count}",
                i32::MAX
            )),
        };
        self.then(name, step)
    }
}

fn past_limit(message: String) -> Step {
    Step::Refused(Error::new(ErrorKind::Limit, message))
}
