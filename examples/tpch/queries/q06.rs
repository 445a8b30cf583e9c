//! Forecasting revenue change: what 1994 would have gained without some of its discounts.

use colure::prelude::*;

use crate::Tables;

pub fn query(tables: &Tables) -> TypedDataset<Decimal> {
    query!(
        tables
            .lines
            .filter(|l| l.shipped.year() == 1994 && l.quantity < dec!(24))
            .filter(|l| (dec!(0.05)..=dec!(0.07)).contains(&l.discount))
            .aggregate(|lines| lines.iter().map(|l| l.price * l.discount).sum())
    )
}
