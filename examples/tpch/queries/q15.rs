//! Top supplier: who earned the most in a quarter.

use colure::prelude::*;

use crate::Tables;
use crate::helpers::date;

#[derive(Row, Debug)]
pub struct TopSupplier {
    pub s_suppkey: i64,
    pub s_name: String,
    pub s_address: String,
    pub s_phone: String,
    pub total_revenue: Decimal,
}

#[derive(Row)]
struct Earnings {
    supplier_key: i64,
    revenue: Decimal,
}

pub fn query(tables: &Tables) -> TypedDataset<TopSupplier> {
    let (start, end) = (date(1996, 1, 1), date(1996, 4, 1));
    let earnings = query!(
        tables
            .lines
            .filter(|l| (start..end).contains(&l.shipped))
            .group_by(|l| l.supplier_key)
            .map_groups(|supplier_key, lines| Earnings {
                supplier_key,
                revenue: lines.iter().map(|l| l.revenue()).sum(),
            })
    );
    let most = query!(earnings.aggregate(|all| all.iter().map(|e| e.revenue).max()));
    query!(
        earnings
            .semi_join(&most, |e| Some(e.revenue), |most| *most)
            .join(&tables.suppliers, |e| e.supplier_key, |s| s.key)
            .map(|(e, s)| TopSupplier {
                s_suppkey: s.key,
                s_name: s.name,
                s_address: s.address,
                s_phone: s.phone,
                total_revenue: e.revenue,
            })
            .sort_by_key(|top| top.s_suppkey)
    )
}
