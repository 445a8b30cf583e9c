use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[derive(Row)]
enum Size {
    Boxes(i32),
    Loose(i32),
}

use Size::Loose as Boxes;

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| Boxes(s.quantity)));
}

fn main() {}
