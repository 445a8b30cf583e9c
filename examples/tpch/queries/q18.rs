//! Large volume customers: the hundred dearest orders of more than 300 items.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;

#[derive(Row, Debug)]
pub struct LargeOrder {
    pub c_name: String,
    pub c_custkey: i64,
    pub o_orderkey: i64,
    pub o_orderdate: NaiveDate,
    pub o_totalprice: Decimal,
    pub quantity: Decimal,
}

#[derive(Row)]
struct Size {
    order_key: i64,
    quantity: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<LargeOrder> {
    let large = query!(
        tables
            .lines
            .group_by(|l| l.order_key)
            .map_groups(|order_key, lines| Size {
                order_key,
                quantity: lines.iter().map(|l| l.quantity).sum(),
            })
            .filter(|size| size.quantity > dec!(300))
    );
    query!(
        tables
            .orders
            .join(&large, |o| o.key, |size| size.order_key)
            .join(&tables.customers, |(o, _)| o.customer_key, |c| c.key)
            .map(|((o, size), c)| LargeOrder {
                c_name: c.name,
                c_custkey: c.key,
                o_orderkey: o.key,
                o_orderdate: o.date,
                o_totalprice: o.total_price,
                quantity: size.quantity,
            })
            .sort_by_key(|o| (Reverse(o.o_totalprice), o.o_orderdate))
            .take(100)
    )
}
