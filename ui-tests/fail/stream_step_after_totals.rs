use colure::prelude::*;
use colure::{Totals, TypedStream};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(counts: TypedStream<(i64, usize), Totals>, users: TypedDataset<i64>) {
    let _ = query!(counts.join(&users, |c| c.0, |user| *user));
}

fn main() {}
