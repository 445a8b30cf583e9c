//! Order priority checking: how many of a quarter's orders had a late line, by priority.

use colure::prelude::*;

use crate::Tables;
use crate::helpers::date;

#[derive(Row, Debug)]
pub struct LateOrders {
    pub o_orderpriority: String,
    pub order_count: usize,
}

pub fn query(tables: &Tables) -> TypedDataset<LateOrders> {
    let (start, end) = (date(1993, 7, 1), date(1993, 10, 1));
    let late = query!(tables.lines.filter(|l| l.is_late()));
    query!(
        tables
            .orders
            .filter(|o| (start..end).contains(&o.date))
            .semi_join(&late, |o| o.key, |l| l.order_key)
            .group_by(|o| o.priority.clone())
            .map_groups(|priority, orders| LateOrders {
                o_orderpriority: priority,
                order_count: orders.len(),
            })
            .sort_by_key(|late| late.o_orderpriority.clone())
    )
}
