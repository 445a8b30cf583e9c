use colure::prelude::*;
use colure::TypedStream;

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click>) {
    let _ = query!(clicks.group_by(|c| c.user).tumbling(TimeDelta::minutes(1)));
}

fn main() {}
