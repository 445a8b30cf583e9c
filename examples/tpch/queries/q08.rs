//! National market share: Brazil's share of one kind of part in America, by year.

use colure::prelude::*;

use crate::Tables;
use crate::helpers::ratio;

#[derive(Row, Debug)]
pub struct Share {
    pub o_year: i32,
    pub mkt_share: Decimal,
}

#[derive(Row)]
struct Sale {
    year: i32,
    nation: String,
    volume: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<Share> {
    let america = tables.nations_in("AMERICA");
    let customers = query!(tables.customers.semi_join(&america, |c| c.nation_key, |n| n.key));
    let orders =
        query!(tables.orders.filter(|o| (1995..=1996).contains(&o.date.year())).semi_join(
            &customers,
            |o| o.customer_key,
            |c| c.key,
        ));
    let steel = query!(tables.parts.filter(|p| p.kind == "ECONOMY ANODIZED STEEL"));
    query!(
        tables
            .lines
            .semi_join(&steel, |l| l.part_key, |p| p.key)
            .join(&orders, |l| l.order_key, |o| o.key)
            .join(&tables.suppliers, |(l, _)| l.supplier_key, |s| s.key)
            .join(&tables.nations, |(_, s)| s.nation_key, |n| n.key)
            .map(|(((l, o), _), n)| Sale {
                year: o.date.year(),
                nation: n.name,
                volume: l.revenue(),
            })
            .group_by(|s| s.year)
            .map_groups(|year, sales| {
                let brazil = sales.iter().filter(|s| s.nation == "BRAZIL").map(|s| s.volume).sum();
                Share {
                    o_year: year,
                    mkt_share: ratio(brazil, sales.iter().map(|s| s.volume).sum()),
                }
            })
            .sort_by_key(|s| s.o_year)
    )
}
