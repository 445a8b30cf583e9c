use colure::prelude::*;

#[derive(Row)]
struct Event {
    day: NaiveDate,
    at: DateTime<Utc>,
}

const MONTH: &str = "%Y-%m";

fn derive(events: TypedDataset<Event>) {
    let _ = query!(events.map(|e| e.day.format(MONTH).to_string()));
}

fn main() {}
