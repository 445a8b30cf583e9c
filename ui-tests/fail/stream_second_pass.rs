use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click, Watermarked>) {
    let _ = query!(clicks.group_by(|_| ()).tumbling(TimeDelta::minutes(1)).map_groups(|_, _, rows| {
        let last = rows.iter().map(|c| c.at).max();
        rows.iter().filter(|c| Some(c.at) == last).count()
    }));
}

fn main() {}
