//! Minimum cost supplier: who in Europe sells each brass part of size 15 for the least.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;
use crate::rows::{Part, Supplier};

#[derive(Row, Debug)]
pub struct Cheapest {
    pub s_acctbal: Decimal,
    pub s_name: String,
    pub n_name: String,
    pub p_partkey: i64,
    pub p_mfgr: String,
    pub s_address: String,
    pub s_phone: String,
    pub s_comment: String,
}

#[derive(Row)]
struct Offer {
    part: Part,
    supplier: Supplier,
    nation: String,
    cost: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<Cheapest> {
    let europe = tables.nations_in("EUROPE");
    let offers = query!(
        tables
            .parts
            .filter(|p| p.size == 15 && p.kind.ends_with("BRASS"))
            .join(&tables.stock, |p| p.key, |stock| stock.part_key)
            .join(&tables.suppliers, |(_, stock)| stock.supplier_key, |s| s.key)
            .join(&europe, |(_, s)| s.nation_key, |n| n.key)
            .map(|(((part, stock), supplier), nation)| Offer {
                part,
                supplier,
                nation: nation.name,
                cost: stock.cost,
            })
    );
    let lowest = query!(
        offers
            .group_by(|o| o.part.key)
            .map_groups(|part, offers| (part, offers.iter().map(|o| o.cost).min()))
    );
    query!(
        offers
            .semi_join(&lowest, |o| (o.part.key, Some(o.cost)), |lowest| *lowest)
            .map(|o| Cheapest {
                s_acctbal: o.supplier.balance,
                s_name: o.supplier.name,
                n_name: o.nation,
                p_partkey: o.part.key,
                p_mfgr: o.part.manufacturer,
                s_address: o.supplier.address,
                s_phone: o.supplier.phone,
                s_comment: o.supplier.comment,
            })
            .sort_by_key(|c| {
                (Reverse(c.s_acctbal), c.n_name.clone(), c.s_name.clone(), c.p_partkey)
            })
            .take(100)
    )
}
