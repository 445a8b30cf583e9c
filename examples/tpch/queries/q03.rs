//! Shipping priority: the ten most valuable orders that had not been shipped by a given day.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;
use crate::helpers::date;

#[derive(Row, Debug)]
pub struct Unshipped {
    pub l_orderkey: i64,
    pub revenue: Decimal,
    pub o_orderdate: NaiveDate,
    pub o_shippriority: i32,
}

pub fn query(tables: &Tables) -> TypedDataset<Unshipped> {
    let day = date(1995, 3, 15);
    let builders = query!(tables.customers.filter(|c| c.segment == "BUILDING"));
    query!(
        tables
            .orders
            .semi_join(&builders, |o| o.customer_key, |c| c.key)
            .join(&tables.lines, |o| o.key, |l| l.order_key)
            .filter(|(o, l)| o.date < day && l.shipped > day)
            .group_by(|(o, _)| (o.key, o.date, o.ship_priority))
            .map_groups(|(key, ordered, priority), rows| Unshipped {
                l_orderkey: key,
                revenue: rows.iter().map(|(_, l)| l.revenue()).sum(),
                o_orderdate: ordered,
                o_shippriority: priority,
            })
            .sort_by_key(|u| (Reverse(u.revenue), u.o_orderdate))
            .take(10)
    )
}
