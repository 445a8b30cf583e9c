//! Ten queries of TPC-DS. Where the published order leaves ties, both sides sort by further columns.

mod correlated;
mod rollups;
mod tables;
mod windows;

use colure::prelude::*;
pub use tables::Tables;
use tables::{Day, Item, Sale, Store};

use super::Port;

pub const ALL: [Port<Tables>; 10] = [
    correlated::Q1,
    correlated::Q6,
    rollups::Q22,
    rollups::Q27,
    correlated::Q32,
    rollups::Q36,
    windows::Q47,
    rollups::Q67,
    windows::Q89,
    windows::Q98,
];

#[derive(Row)]
struct Sold {
    sale: Sale,
    day: Day,
    store: Store,
    item: Item,
}

/// The sales that have one of these days, stores and items.
fn sold(
    sales: &TypedDataset<Sale>,
    days: &TypedDataset<Day>,
    stores: &TypedDataset<Store>,
    items: &TypedDataset<Item>,
) -> TypedDataset<Sold> {
    query!(
        days.join(sales, |d| Some(d.d_date_sk), |s| s.ss_sold_date_sk)
            .join(stores, |(_, s)| s.ss_store_sk, |s| Some(s.s_store_sk))
            .join(items, |((_, s), _)| s.ss_item_sk, |i| i.i_item_sk)
            .map(|(((day, sale), store), item)| Sold { sale, day, store, item })
    )
}

#[colure::function]
fn mean(total: Decimal, count: usize) -> Decimal {
    (total / Decimal::from(count)).round_dp(6)
}
