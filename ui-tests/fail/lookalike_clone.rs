use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[derive(Row)]
struct Ticket(i32);

impl Clone for Ticket {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| Ticket(s.quantity).clone()));
}

fn main() {}
