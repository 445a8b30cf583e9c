use colure::prelude::*;
use colure::TypedStream;

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

async fn job(clicks: TypedStream<Click>) {
    let _ = query!(clicks.write("checkpoint").upsert("users", |c| c.user)).await;
}

fn main() {}
