//! Shipping modes: how many lines left on time and arrived late in 1994, by urgency.

use colure::prelude::*;

use crate::Tables;
use crate::rows::Order;

#[derive(Row, Debug)]
pub struct Delays {
    pub l_shipmode: String,
    pub high_line_count: usize,
    pub low_line_count: usize,
}

#[colure::function]
fn is_urgent(order: &Order) -> bool {
    matches!(order.priority.as_str(), "1-URGENT" | "2-HIGH")
}

pub fn query(tables: &Tables) -> TypedDataset<Delays> {
    query!(
        tables
            .lines
            .filter(|l| matches!(l.ship_mode.as_str(), "MAIL" | "SHIP"))
            .filter(|l| l.shipped < l.due && l.is_late() && l.received.year() == 1994)
            .join(&tables.orders, |l| l.order_key, |o| o.key)
            .group_by(|(l, _)| l.ship_mode.clone())
            .map_groups(|mode, rows| Delays {
                l_shipmode: mode,
                high_line_count: rows.iter().filter(|(_, o)| is_urgent(o)).count(),
                low_line_count: rows.iter().filter(|(_, o)| !is_urgent(o)).count(),
            })
            .sort_by_key(|d| d.l_shipmode.clone())
    )
}
