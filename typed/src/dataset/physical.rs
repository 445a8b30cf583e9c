//! Steps about how and where rows are held, rather than what they are.

use std::ops::Deref;
use std::sync::Arc;

use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};

use crate::plan::Boundary;
use crate::{Error, ErrorKind, Result, Row, TypedDataset};

/// A dataset whose rows the engine keeps, from [`TypedDataset::cache`].
#[derive(Clone)]
pub struct Cached<T> {
    dataset: TypedDataset<T>,
    boundary: Arc<Boundary>,
}

impl<T: Row> TypedDataset<T> {
    /// Each row with probability `fraction`. The same seed picks the same rows of the same files.
    #[must_use]
    pub fn sample(&self, fraction: f64, seed: i64) -> Self {
        self.wrapped("sample", move |input| {
            if !(0.0..=1.0).contains(&fraction) {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!("`sample` takes a fraction from 0 to 1, and was given {fraction}"),
                ));
            }
            let sample = proto::Sample {
                input,
                upper_bound: fraction,
                with_replacement: Some(false),
                seed: Some(seed),
                ..Default::default()
            };
            Ok(RelType::Sample(sample.into()))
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

    /// Asks the engine to keep the rows once an action has computed them, until
    /// [`Cached::release`] or the session's end. Sail computes them each time regardless.
    pub async fn cache(&self) -> Result<Cached<T>> {
        self.plan.prepare().await?;
        let (boundary, has_negative_zeros) = self.translate(|context, frame| {
            Ok((Arc::new(frame.into_boundary(context)?), context.negative_zeros.are_made))
        })?;
        self.session.set_cached(boundary.relation.clone(), true).await?;
        let shared = boundary.clone();
        // The steps before stay in the plan, for `explain` and for a write to know its sources.
        let plan = crate::plan::Plan::new(
            "cache",
            None,
            vec![self.plan.clone()],
            move |context, inputs| {
                // The kept rows no longer show which zeros were negative.
                if has_negative_zeros && context.negative_zeros.are_faults {
                    return inputs[0].build(context);
                }
                context.negative_zeros.are_made |= has_negative_zeros;
                shared.open(&T::row_type())
            },
        );
        Ok(Cached { dataset: Self { plan, ..self.clone() }, boundary })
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

impl<T> Cached<T> {
    /// Lets the engine drop the rows. The dataset still works, by computing them again.
    pub async fn release(&self) -> Result<()> {
        self.dataset.session.set_cached(self.boundary.relation.clone(), false).await
    }
}

impl<T> Deref for Cached<T> {
    type Target = TypedDataset<T>;

    fn deref(&self) -> &TypedDataset<T> {
        &self.dataset
    }
}

impl<T> std::fmt::Debug for Cached<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Cached").field(&self.dataset).finish()
    }
}
