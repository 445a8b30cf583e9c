//! Returned item reporting: the twenty customers who returned the most in a quarter.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;
use crate::helpers::date;

#[derive(Row, Debug)]
pub struct Returns {
    pub c_custkey: i64,
    pub c_name: String,
    pub revenue: Decimal,
    pub c_acctbal: Decimal,
    pub n_name: String,
    pub c_address: String,
    pub c_phone: String,
    pub c_comment: String,
}

#[derive(Row)]
struct Loss {
    customer_key: i64,
    revenue: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<Returns> {
    let (start, end) = (date(1993, 10, 1), date(1994, 1, 1));
    let losses = query!(
        tables
            .orders
            .join(&tables.lines, |o| o.key, |l| l.order_key)
            .filter(|(o, l)| (start..end).contains(&o.date) && l.return_flag == "R")
            .group_by(|(o, _)| o.customer_key)
            .map_groups(|customer_key, rows| Loss {
                customer_key,
                revenue: rows.iter().map(|(_, l)| l.revenue()).sum(),
            })
    );
    query!(
        tables
            .customers
            .join(&tables.nations, |c| c.nation_key, |n| n.key)
            .join(&losses, |(c, _)| c.key, |loss| loss.customer_key)
            .map(|((c, n), loss)| Returns {
                c_custkey: c.key,
                c_name: c.name,
                revenue: loss.revenue,
                c_acctbal: c.balance,
                n_name: n.name,
                c_address: c.address,
                c_phone: c.phone,
                c_comment: c.comment,
            })
            .sort_by_key(|r| Reverse(r.revenue))
            .take(20)
    )
}
