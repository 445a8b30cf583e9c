use colure::prelude::*;

fn refused(days: TypedDataset<NaiveDate>) {
    let _ = query!(days.map(|start| start.iter_days().take_while(|day| day.day() != 1).count()));
}

fn main() {}
