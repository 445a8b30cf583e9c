//! Product type profit: the profit on green parts, by the supplier's nation and the year.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;

#[derive(Row, Debug)]
pub struct Profit {
    pub nation: String,
    pub o_year: i32,
    pub sum_profit: Decimal,
}

#[derive(Row)]
struct Sale {
    order_key: i64,
    nation: String,
    profit: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<Profit> {
    let green = query!(tables.parts.filter(|p| p.name.contains("green")));
    query!(
        tables
            .lines
            .semi_join(&green, |l| l.part_key, |p| p.key)
            .join(&tables.stock, |l| (l.part_key, l.supplier_key), |s| (s.part_key, s.supplier_key))
            .join(&tables.suppliers, |(l, _)| l.supplier_key, |s| s.key)
            .join(&tables.nations, |(_, s)| s.nation_key, |n| n.key)
            .map(|(((l, stock), _), n)| Sale {
                order_key: l.order_key,
                nation: n.name,
                profit: l.revenue() - stock.cost * l.quantity,
            })
            .join(&tables.orders, |sale| sale.order_key, |o| o.key)
            .group_by(|(sale, o)| (sale.nation.clone(), o.date.year()))
            .map_groups(|(nation, year), rows| Profit {
                nation,
                o_year: year,
                sum_profit: rows.iter().map(|(sale, _)| sale.profit).sum(),
            })
            .sort_by_key(|p| (p.nation.clone(), Reverse(p.o_year)))
    )
}
