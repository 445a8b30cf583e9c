use colure::chrono::Local;
use colure::prelude::*;

#[derive(Row)]
struct Event {
    day: NaiveDate,
    at: DateTime<Utc>,
}

fn derive(events: TypedDataset<Event>) {
    let _ = query!(events.filter(|e| e.day < Local::now().date_naive()));
}

fn main() {}
