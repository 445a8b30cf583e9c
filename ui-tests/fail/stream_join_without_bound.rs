use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click, Watermarked>) {
    let _ = query!(clicks.join(&clicks, |c| c.user, |c| c.user));
}

fn main() {}
