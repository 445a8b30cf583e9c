use colure::prelude::*;

#[derive(Row)]
struct Event {
    day: NaiveDate,
    at: DateTime<Utc>,
}

fn derive(events: TypedDataset<Event>) {
    let _ = query!(events.filter(|e| e.at > Utc::now() - TimeDelta::days(7)));
}

fn main() {}
