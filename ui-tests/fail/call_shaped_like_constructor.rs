use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[derive(Row)]
struct Dozens {
    count: i32,
}

#[allow(non_snake_case)]
fn Dozens(n: i32) -> Dozens {
    Dozens { count: n / 12 }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| Dozens(s.quantity)));
}

fn main() {}
