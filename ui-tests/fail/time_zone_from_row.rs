use colure::chrono_tz::Tz;
use colure::prelude::*;

fn derive(events: TypedDataset<(DateTime<Utc>, String)>) {
    let _ = query!(events.filter_map(|e| Some(e.0.with_timezone(&e.1.parse::<Tz>().ok()?).hour())));
}

fn main() {}
