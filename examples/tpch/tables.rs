//! The tables as datasets.

use std::path::Path;

use colure::prelude::*;

use crate::rows::{Customer, LineItem, Nation, Order, Part, Region, Stock, Supplier};

/// All that a query reads.
#[derive(Debug)]
pub struct Tables {
    pub regions: TypedDataset<Region>,
    pub nations: TypedDataset<Nation>,
    pub parts: TypedDataset<Part>,
    pub suppliers: TypedDataset<Supplier>,
    pub stock: TypedDataset<Stock>,
    pub customers: TypedDataset<Customer>,
    pub orders: TypedDataset<Order>,
    pub lines: TypedDataset<LineItem>,
}

impl Tables {
    /// The files in `folder`, each checked against its row type.
    pub async fn open(session: &Session, folder: &Path) -> colure::Result<Self> {
        Ok(Self {
            regions: session.read().parquet(folder.join("region.parquet")).await?,
            nations: session.read().parquet(folder.join("nation.parquet")).await?,
            parts: session.read().parquet(folder.join("part.parquet")).await?,
            suppliers: session.read().parquet(folder.join("supplier.parquet")).await?,
            stock: session.read().parquet(folder.join("partsupp.parquet")).await?,
            customers: session.read().parquet(folder.join("customer.parquet")).await?,
            orders: session.read().parquet(folder.join("orders.parquet")).await?,
            lines: session.read().parquet(folder.join("lineitem.parquet")).await?,
        })
    }

    /// The nations of one region.
    pub fn nations_in(&self, region: &str) -> TypedDataset<Nation> {
        let region = query!(self.regions.filter(|r| r.name == region));
        query!(self.nations.semi_join(&region, |n| n.region_key, |r| r.key))
    }

    /// The suppliers of one nation.
    pub fn suppliers_in(&self, nation: &str) -> TypedDataset<Supplier> {
        let nation = query!(self.nations.filter(|n| n.name == nation));
        query!(self.suppliers.semi_join(&nation, |s| s.nation_key, |n| n.key))
    }
}
