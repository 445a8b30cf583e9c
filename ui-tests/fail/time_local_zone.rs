use colure::chrono::Local;
use colure::prelude::*;

#[derive(Row)]
struct Event {
    day: NaiveDate,
    at: DateTime<Utc>,
}

fn derive(events: TypedDataset<Event>) {
    let _ = query!(events.map(|e| e.at.with_timezone(&Local).hour()));
}

fn main() {}
