use colure::prelude::*;

trait Commercial {
    fn round(self) -> Self;
}

impl Commercial for Decimal {
    fn round(self) -> Self {
        self.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero)
    }
}

#[derive(Row)]
struct Sale {
    amount: Decimal,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.amount.round()));
}

fn main() {}
