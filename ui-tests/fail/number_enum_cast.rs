use colure::prelude::*;

#[derive(Row)]
enum Size {
    Small(),
    Large {},
}

fn job(counts: TypedDataset<i32>) {
    let _ = query!(counts.map(|n| if n > 9 { Size::Large {} } else { Size::Small() } as i32));
}

fn main() {}
