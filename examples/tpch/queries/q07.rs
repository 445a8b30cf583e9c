//! Volume shipping: the trade between France and Germany, by direction and year.

use colure::prelude::*;

use crate::Tables;
use crate::rows::LineItem;

#[derive(Row, Debug)]
pub struct Trade {
    pub supp_nation: String,
    pub cust_nation: String,
    pub l_year: i32,
    pub revenue: Decimal,
}

#[derive(Row)]
struct Party {
    key: i64,
    nation: String,
}

#[derive(Row)]
struct Shipment {
    from: String,
    to: String,
    line: LineItem,
}

pub fn query(tables: &Tables) -> TypedDataset<Trade> {
    let partners = query!(tables.nations.filter(|n| n.name == "FRANCE" || n.name == "GERMANY"));
    let sellers = query!(
        tables
            .suppliers
            .join(&partners, |s| s.nation_key, |n| n.key)
            .map(|(s, n)| Party { key: s.key, nation: n.name })
    );
    let buyers = query!(
        tables
            .customers
            .join(&partners, |c| c.nation_key, |n| n.key)
            .map(|(c, n)| Party { key: c.key, nation: n.name })
    );
    let orders = query!(tables.orders.join(&buyers, |o| o.customer_key, |buyer| buyer.key));
    query!(
        tables
            .lines
            .filter(|l| (1995..=1996).contains(&l.shipped.year()))
            .join(&sellers, |l| l.supplier_key, |seller| seller.key)
            .join(&orders, |(l, _)| l.order_key, |(o, _)| o.key)
            .map(|((line, seller), (_, buyer))| Shipment {
                from: seller.nation,
                to: buyer.nation,
                line,
            })
            .filter(|s| s.from != s.to)
            .group_by(|s| (s.from.clone(), s.to.clone(), s.line.shipped.year()))
            .map_groups(|(from, to, year), shipments| Trade {
                supp_nation: from,
                cust_nation: to,
                l_year: year,
                revenue: shipments.iter().map(|s| s.line.revenue()).sum(),
            })
            .sort_by_key(|t| (t.supp_nation.clone(), t.cust_nation.clone(), t.l_year))
    )
}
