//! Parts and suppliers: how many suppliers without complaints offer each sort of part.

use std::cmp::Reverse;
use std::collections::HashSet;

use colure::prelude::*;

use crate::Tables;
use crate::helpers::mentions;

#[derive(Row, Debug)]
pub struct Choice {
    pub p_brand: String,
    pub p_type: String,
    pub p_size: i32,
    pub supplier_cnt: usize,
}

pub fn query(tables: &Tables) -> TypedDataset<Choice> {
    let criticised =
        query!(tables.suppliers.filter(|s| mentions(&s.comment, "Customer", "Complaints")));
    let parts = query!(
        tables
            .parts
            .filter(|p| p.brand != "Brand#45" && !p.kind.starts_with("MEDIUM POLISHED"))
            .filter(|p| [49, 14, 23, 45, 19, 3, 36, 9].contains(&p.size))
    );
    query!(
        tables
            .stock
            .anti_join(&criticised, |stock| stock.supplier_key, |s| s.key)
            .join(&parts, |stock| stock.part_key, |p| p.key)
            .group_by(|(_, p)| (p.brand.clone(), p.kind.clone(), p.size))
            .map_groups(|(brand, kind, size), rows| {
                let suppliers: HashSet<_> =
                    rows.iter().map(|(stock, _)| stock.supplier_key).collect();
                Choice { p_brand: brand, p_type: kind, p_size: size, supplier_cnt: suppliers.len() }
            })
            .sort_by_key(|c| {
                (Reverse(c.supplier_cnt), c.p_brand.clone(), c.p_type.clone(), c.p_size)
            })
    )
}
