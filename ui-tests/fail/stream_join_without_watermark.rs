use colure::prelude::*;
use colure::{TypedStream, Watermarked};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(timed: TypedStream<Click, Watermarked>, plain: TypedStream<Click>) {
    let _ = query!(timed.join_within(&plain, |c| c.user, |c| c.user, -TimeDelta::minutes(1)..=TimeDelta::minutes(1)));
    let _ = query!(plain.join_within(&timed, |c| c.user, |c| c.user, -TimeDelta::minutes(1)..=TimeDelta::minutes(1)));
}

fn main() {}
