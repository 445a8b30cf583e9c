//! Customer distribution: how many customers have placed each number of ordinary orders.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;
use crate::helpers::mentions;

#[derive(Row, Debug)]
pub struct Bucket {
    pub c_count: usize,
    pub custdist: usize,
}

pub fn query(tables: &Tables) -> TypedDataset<Bucket> {
    let ordinary = query!(tables.orders.filter(|o| !mentions(&o.comment, "special", "requests")));
    query!(
        tables
            .customers
            .left_join(&ordinary, |c| c.key, |o| o.customer_key)
            .group_by(|(c, _)| c.key)
            .map_groups(|_, rows| rows.iter().filter(|(_, o)| o.is_some()).count())
            .group_by(|orders| *orders)
            .map_groups(|orders, customers| Bucket { c_count: orders, custdist: customers.len() })
            .sort_by_key(|b| Reverse((b.custdist, b.c_count)))
    )
}
