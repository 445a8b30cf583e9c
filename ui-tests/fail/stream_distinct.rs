use colure::prelude::*;
use colure::TypedStream;

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click>) {
    let _ = query!(clicks.distinct_by_key(|c| c.user));
    let _ = query!(clicks.rules().unique("one for each user", |c| c.user));
}

fn main() {}
