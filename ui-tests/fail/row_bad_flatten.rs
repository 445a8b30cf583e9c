use colure::prelude::*;

#[derive(Row)]
struct Base {
    id: i32,
}

#[derive(Row)]
struct Clash {
    #[row(flatten)]
    base: Base,
    #[row(rename = "ID")]
    other: i32,
}

#[derive(Row)]
struct Renamed {
    #[row(flatten, rename = "b")]
    base: Base,
}

#[derive(Row)]
enum InVariant {
    Some {
        #[row(flatten)]
        base: Base,
    },
}

#[derive(Row)]
struct Known {
    #[row(with = colure::AsText)]
    count: i32,
}

fn main() {}
