//! Discounted revenue: the revenue from three offers, flown and delivered in person.

use colure::prelude::*;

use crate::Tables;
use crate::rows::Part;

#[colure::function]
fn is_on_offer(part: &Part, quantity: Decimal) -> bool {
    match (part.brand.as_str(), part.container.as_str(), part.size) {
        ("Brand#12", "SM CASE" | "SM BOX" | "SM PACK" | "SM PKG", 1..=5) => {
            (dec!(1)..=dec!(11)).contains(&quantity)
        }
        ("Brand#23", "MED BAG" | "MED BOX" | "MED PKG" | "MED PACK", 1..=10) => {
            (dec!(10)..=dec!(20)).contains(&quantity)
        }
        ("Brand#34", "LG CASE" | "LG BOX" | "LG PACK" | "LG PKG", 1..=15) => {
            (dec!(20)..=dec!(30)).contains(&quantity)
        }
        _ => false,
    }
}

pub fn query(tables: &Tables) -> TypedDataset<Decimal> {
    query!(
        tables
            .lines
            .filter(|l| matches!(l.ship_mode.as_str(), "AIR" | "AIR REG"))
            .filter(|l| l.instructions == "DELIVER IN PERSON")
            .join(&tables.parts, |l| l.part_key, |p| p.key)
            .filter(|(l, p)| is_on_offer(p, l.quantity))
            .aggregate(|rows| rows.iter().map(|(l, _)| l.revenue()).sum())
    )
}
