//! Steps that change only how rows are spread over partitions.

use colure_runtime::program::Context;
use colure_runtime::proto;
use colure_runtime::proto::relation::RelType;

use super::Frame;
use crate::Result;

/// The limit on partitions for an engine that ignores the `rebalance` hint.
const MOST_PARTITIONS: usize = 32;

impl Frame {
    /// The caller must have checked that `count` fits an `i32`.
    pub fn repartition(&mut self, context: &Context, count: usize, shuffles: bool) -> Result<()> {
        let (num_partitions, shuffle) = (count as i32, Some(shuffles));
        self.table(context)?.wrap(|input| {
            RelType::Repartition(proto::Repartition { input, num_partitions, shuffle }.into())
        });
        Ok(())
    }

    pub fn broadcast(&mut self, context: &Context) -> Result<()> {
        self.hint(context, "broadcast")
    }

    /// Limits the number of partitions, which otherwise grows with each union.
    pub fn rebalance(&mut self, context: &Context) -> Result<()> {
        match context.engine.ignores_rebalance() {
            true => self.repartition(context, MOST_PARTITIONS, false),
            false => self.hint(context, "rebalance"),
        }
    }

    fn hint(&mut self, context: &Context, name: &str) -> Result<()> {
        let (name, parameters) = (name.into(), Vec::new());
        self.table(context)?
            .wrap(|input| RelType::Hint(proto::Hint { input, name, parameters }.into()));
        Ok(())
    }
}
