use colure::chrono::{DateTime, NaiveDate, Utc};
use colure::{Row, TypedDataset, query};

#[derive(Row)]
struct Event {
    day: NaiveDate,
    at: DateTime<Utc>,
}

trait Fiscal {
    fn year(&self) -> i32;
}

impl Fiscal for NaiveDate {
    fn year(&self) -> i32 {
        0
    }
}

fn derive(events: TypedDataset<Event>) {
    let _ = query!(events.map(|e| e.day.year()));
}

fn main() {}
