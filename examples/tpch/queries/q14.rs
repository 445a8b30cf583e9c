//! Promotion effect: the percentage of a month's revenue that came from promoted parts.

use colure::prelude::*;

use crate::Tables;
use crate::helpers::{date, ratio};

pub fn query(tables: &Tables) -> TypedDataset<Decimal> {
    let (start, end) = (date(1995, 9, 1), date(1995, 10, 1));
    query!(
        tables
            .lines
            .filter(|l| (start..end).contains(&l.shipped))
            .join(&tables.parts, |l| l.part_key, |p| p.key)
            .aggregate(|rows| {
                let promoted = rows.iter().filter(|(_, p)| p.kind.starts_with("PROMO"));
                let promoted: Decimal = promoted.map(|(l, _)| l.revenue()).sum();
                ratio(promoted * dec!(100), rows.iter().map(|(l, _)| l.revenue()).sum())
            })
    )
}
