use colure::prelude::*;

#[derive(Row)]
struct Sale {
    code: String,
}

#[derive(Row)]
struct Code(i64);

impl std::str::FromStr for Code {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim_start_matches("C-").parse().map(Self)
    }
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| s.code.parse::<Code>().is_ok()));
}

fn main() {}
