//! Important stock: the parts that make up a notable share of Germany's stock.

use std::cmp::Reverse;

use colure::prelude::*;

use crate::Tables;
use crate::rows::Stock;

#[derive(Row, Debug)]
pub struct Holding {
    pub ps_partkey: i64,
    pub value: Decimal,
}

#[colure::function]
fn value(stock: &Stock) -> Decimal {
    stock.cost * Decimal::from(stock.available)
}

pub fn query(tables: &Tables) -> TypedDataset<Holding> {
    let german = tables.suppliers_in("GERMANY");
    let stock = query!(tables.stock.semi_join(&german, |stock| stock.supplier_key, |s| s.key));
    let total = query!(stock.aggregate(|stock| stock.iter().map(value).sum::<Decimal>()));
    query!(
        stock
            .group_by(|stock| stock.part_key)
            .map_groups(|part, stock| Holding {
                ps_partkey: part,
                value: stock.iter().map(value).sum(),
            })
            .cross_join(&total)
            .filter(|(holding, total)| holding.value > *total * dec!(0.0001))
            .map(|(holding, _)| holding)
            .sort_by_key(|holding| Reverse(holding.value))
    )
}
