//! Pricing summary: the totals of all shipped lines, by return flag and status.

use colure::prelude::*;

use crate::Tables;
use crate::helpers::{date, ratio};

#[derive(Row, Debug)]
pub struct Summary {
    pub l_returnflag: String,
    pub l_linestatus: String,
    pub sum_qty: Decimal,
    pub sum_base_price: Decimal,
    pub sum_disc_price: Decimal,
    pub sum_charge: Decimal,
    pub avg_qty: Decimal,
    pub avg_price: Decimal,
    pub avg_disc: Decimal,
    pub count_order: usize,
}

pub fn query(tables: &Tables) -> TypedDataset<Summary> {
    let cutoff = date(1998, 12, 1) - Days::new(90);
    query!(
        tables
            .lines
            .filter(|l| l.shipped <= cutoff)
            .group_by(|l| (l.return_flag.clone(), l.status.clone()))
            .map_groups(|(flag, status), lines| {
                let count = Decimal::from(lines.len());
                let quantity: Decimal = lines.iter().map(|l| l.quantity).sum();
                let price: Decimal = lines.iter().map(|l| l.price).sum();
                Summary {
                    l_returnflag: flag,
                    l_linestatus: status,
                    sum_qty: quantity,
                    sum_base_price: price,
                    sum_disc_price: lines.iter().map(|l| l.revenue()).sum(),
                    sum_charge: lines.iter().map(|l| l.revenue() * (dec!(1) + l.tax)).sum(),
                    avg_qty: ratio(quantity, count),
                    avg_price: ratio(price, count),
                    avg_disc: ratio(lines.iter().map(|l| l.discount).sum(), count),
                    count_order: lines.len(),
                }
            })
            .sort_by_key(|s| (s.l_returnflag.clone(), s.l_linestatus.clone()))
    )
}
