use colure::Row;

#[derive(Row)]
#[row(rename = "sale")]
struct Sale {
    quantity: i32,
}

#[derive(Row)]
#[row(rename_all = "snake_case")]
struct Pair(i32, i32);

#[derive(Row)]
enum Size {
    #[row(decimal(9, 2))]
    Small,
}

#[derive(Row)]
struct Nameless {
    #[row(rename = "")]
    quantity: i32,
}

fn main() {}
