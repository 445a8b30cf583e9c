//! Potential part promotion: Canadian suppliers with over half a year's sales of a forest part in stock.

use colure::prelude::*;

use crate::Tables;

#[derive(Row, Debug)]
pub struct Overstocked {
    pub s_name: String,
    pub s_address: String,
}

#[derive(Row)]
struct Sold {
    part_key: i64,
    supplier_key: i64,
    quantity: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<Overstocked> {
    let forest = query!(tables.parts.filter(|p| p.name.starts_with("forest")));
    let sold = query!(
        tables
            .lines
            .filter(|l| l.shipped.year() == 1994)
            .semi_join(&forest, |l| l.part_key, |p| p.key)
            .group_by(|l| (l.part_key, l.supplier_key))
            .map_groups(|(part_key, supplier_key), lines| Sold {
                part_key,
                supplier_key,
                quantity: lines.iter().map(|l| l.quantity).sum(),
            })
    );
    let excess = query!(
        tables
            .stock
            .semi_join(&forest, |stock| stock.part_key, |p| p.key)
            .join(
                &sold,
                |stock| (stock.part_key, stock.supplier_key),
                |sold| (sold.part_key, sold.supplier_key),
            )
            .filter(|(stock, sold)| Decimal::from(stock.available) > sold.quantity * dec!(0.5))
    );
    query!(
        tables
            .suppliers_in("CANADA")
            .semi_join(&excess, |s| s.key, |(stock, _)| stock.supplier_key)
            .map(|s| Overstocked { s_name: s.name, s_address: s.address })
            .sort_by_key(|s| s.s_name.clone())
    )
}
