use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click, Watermarked>) {
    let _ = clicks.write("checkpoint").complete();
}

fn main() {}
