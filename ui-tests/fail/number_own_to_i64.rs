use colure::prelude::*;

trait Cents {
    fn to_i64(&self) -> Option<i64>;
}

impl Cents for Decimal {
    fn to_i64(&self) -> Option<i64> {
        self.mantissa().try_into().ok()
    }
}

#[derive(Row)]
struct Sale {
    amount: Decimal,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.amount.to_i64()));
}

fn main() {}
