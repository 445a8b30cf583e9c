//! Generated code trips no lint.
#![deny(warnings, missing_docs, unused_qualifications, clippy::pedantic)]

use colure::prelude::*;

#[derive(Row, Clone, PartialEq)]
enum Kind {
    Retail,
    Trade { discount: i32 },
}

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
    kind: Kind,
}

#[colure::function]
fn label(sale: &Sale) -> String {
    format!("{}-{:04}", sale.branch.trim(), sale.units())
}

#[colure::function]
impl Sale {
    fn units(&self) -> i32 {
        match self.kind {
            Kind::Retail => self.quantity,
            Kind::Trade { discount } => self.quantity * 12 - discount,
        }
    }
}

fn job(sales: &TypedDataset<Sale>, floor: i32) -> TypedDataset<(String, usize)> {
    let is_large = expr!(|s: &Sale| s.units() > floor && s.kind != Kind::Retail);
    query!(
        sales.filter(is_large).group_by(|s| label(s)).map_groups(|label, rows| (label, rows.len()))
    )
}

fn main() {
    let _ = job;
}
