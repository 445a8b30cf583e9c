use colure::json;
use colure::prelude::*;

struct Payload {
    id: i64,
}

fn derive(texts: TypedDataset<String>) {
    let _ = query!(texts.filter_map(|text| json::parse::<Payload>(&text).map(|it| it.id)));
}

fn main() {}
