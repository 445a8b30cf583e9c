use colure::Row;

#[derive(Row)]
#[row(rename_all = "camel")]
struct UnknownCase {
    id: i32,
}

#[derive(Row)]
struct UnknownOption {
    #[row(skip)]
    id: i32,
}

#[derive(Row)]
struct Repeated {
    #[row(rename = "a", rename = "b")]
    id: i32,
}

#[derive(Row)]
struct Newtype(#[row(rename = "id")] i32);

fn main() {}
