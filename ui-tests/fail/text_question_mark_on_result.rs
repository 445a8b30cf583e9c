use colure::prelude::*;

#[derive(Row)]
struct Problem(String);

impl From<std::num::ParseIntError> for Problem {
    fn from(error: std::num::ParseIntError) -> Self {
        Self(error.to_string())
    }
}

#[colure::function]
fn serial(code: &str) -> Result<i64, Problem> {
    Ok(code.parse::<i64>()? + 1)
}

fn main() {}
