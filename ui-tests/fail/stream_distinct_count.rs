use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click, Watermarked>) {
    let _ = query!(clicks.group_by(|_| ()).tumbling(TimeDelta::minutes(1)).map_groups(|_, _, rows| rows.iter().map(|c| c.user).collect::<std::collections::HashSet<_>>().len()));
}

fn main() {}
