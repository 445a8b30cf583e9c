use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[allow(non_upper_case_globals)]
const dozen: i32 = 12;

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| match s.quantity { dozen => 1, _ => 0 }));
}

fn main() {}
