use colure::Json;
use colure::prelude::*;

fn derive(rows: TypedDataset<(Json, i64)>) {
    let _ = query!(rows.map(|r| r.0.get(r.1)));
}

fn main() {}
