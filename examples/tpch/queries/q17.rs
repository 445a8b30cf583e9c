//! Small-quantity order revenue: the yearly revenue from lines under a fifth of their part's mean.

use colure::prelude::*;

use crate::Tables;
use crate::helpers::ratio;

pub fn query(tables: &Tables) -> TypedDataset<Decimal> {
    let parts = query!(tables.parts.filter(|p| p.brand == "Brand#23" && p.container == "MED BOX"));
    query!(
        tables
            .lines
            .semi_join(&parts, |l| l.part_key, |p| p.key)
            .group_by(|l| l.part_key)
            .map_groups(|_, lines| {
                let count = Decimal::from(lines.len());
                let total: Decimal = lines.iter().map(|l| l.quantity).sum();
                let small = lines.iter().filter(|l| l.quantity * count < total * dec!(0.2));
                small.map(|l| l.price).sum::<Decimal>()
            })
            .aggregate(|revenues| ratio(revenues.iter().sum(), dec!(7)))
    )
}
