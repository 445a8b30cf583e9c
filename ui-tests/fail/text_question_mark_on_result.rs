use colure::prelude::*;

#[derive(Row)]
struct Sale {
    code: String,
}

#[colure::function]
fn serial(code: &str) -> Result<i64, std::num::ParseIntError> {
    Ok(code.parse::<i64>()? + 1)
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| serial(&s.code).ok()));
}

fn main() {}
