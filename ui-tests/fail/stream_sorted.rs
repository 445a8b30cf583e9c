use colure::prelude::*;
use colure::TypedStream;

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

fn job(clicks: TypedStream<Click>) {
    let _ = query!(clicks.sort_by_key(|c| c.at));
}

fn main() {}
