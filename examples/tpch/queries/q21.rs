//! Suppliers who kept orders waiting: the Saudi suppliers who alone were late on a shared order.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;

#[derive(Row, Debug)]
pub struct Culprit {
    pub s_name: String,
    pub numwait: usize,
}

pub fn query(tables: &Tables) -> TypedDataset<Culprit> {
    let saudi = tables.suppliers_in("SAUDI ARABIA");
    let finished = query!(tables.orders.filter(|o| o.status == "F"));
    let late = query!(tables.lines.filter(|l| l.is_late()));
    query!(
        late.join(&saudi, |l| l.supplier_key, |s| s.key)
            .semi_join(&finished, |(l, _)| l.order_key, |o| o.key)
            .semi_join_if(
                &tables.lines,
                |(l, _)| l.order_key,
                |other| other.order_key,
                |(l, _), other| other.supplier_key != l.supplier_key,
            )
            .anti_join_if(
                &late,
                |(l, _)| l.order_key,
                |other| other.order_key,
                |(l, _), other| other.supplier_key != l.supplier_key,
            )
            .group_by(|(_, s)| s.name.clone())
            .map_groups(|name, rows| Culprit { s_name: name, numwait: rows.len() })
            .sort_by_key(|c| (Reverse(c.numwait), c.s_name.clone()))
            .take(100)
    )
}
