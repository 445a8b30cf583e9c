//! Local supplier volume: each Asian nation's revenue from sales within its borders, in 1994.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;
use crate::rows::{Customer, LineItem};

#[derive(Row, Debug)]
pub struct Volume {
    pub n_name: String,
    pub revenue: Decimal,
}

#[derive(Row)]
struct Sale {
    customer: Customer,
    line: LineItem,
}

pub fn query(tables: &Tables) -> TypedDataset<Volume> {
    let asia = tables.nations_in("ASIA");
    query!(
        tables
            .orders
            .filter(|o| o.date.year() == 1994)
            .join(&tables.customers, |o| o.customer_key, |c| c.key)
            .join(&tables.lines, |(o, _)| o.key, |l| l.order_key)
            .map(|((_, customer), line)| Sale { customer, line })
            .join(
                &tables.suppliers,
                |sale| (sale.line.supplier_key, sale.customer.nation_key),
                |s| (s.key, s.nation_key),
            )
            .join(&asia, |(_, s)| s.nation_key, |n| n.key)
            .map(|((sale, _), nation)| (nation, sale.line))
            .group_by(|(nation, _)| nation.name.clone())
            .map_groups(|nation, rows| Volume {
                n_name: nation,
                revenue: rows.iter().map(|(_, l)| l.revenue()).sum(),
            })
            .sort_by_key(|v| Reverse(v.revenue))
    )
}
