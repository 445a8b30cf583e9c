use colure::prelude::*;

fn job(sales: TypedDataset<(i32, (i64, i64))>) {
    let _ = query!(sales.unpivot(|sale| sale));
}

fn main() {}
