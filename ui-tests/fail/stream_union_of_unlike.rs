use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(timed: TypedStream<Click, Watermarked>, plain: TypedStream<Click>) {
    let _ = timed.union(&plain);
}

fn main() {}
