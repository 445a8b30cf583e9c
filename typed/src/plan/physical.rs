//! Where rows are held.

use colure_runtime::program::Context;
use colure_runtime::proto;
use colure_runtime::proto::relation::RelType;

use super::Frame;
use crate::Result;

/// For an engine that cannot size partitions by their rows.
const MOST_PARTITIONS: usize = 32;

impl Frame {
    /// `count` fits the engine's 32 bits.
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

    /// Bounds the number of partitions, which each union adds up.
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
