use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click, Watermarked>) {
    let _ = query!(clicks.group_by(|c| c.user).map_groups(|user, rows| (user, rows.len())));
}

fn main() {}
