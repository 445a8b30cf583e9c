use colure::prelude::*;

fn job(table: TypedTable<f64>, news: TypedDataset<f64>) {
    let _ = query!(table.upsert(&news, |price| *price));
}

fn main() {}
