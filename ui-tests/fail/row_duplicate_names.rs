use colure::Row;

#[derive(Row)]
struct Same {
    id: i32,
    #[row(rename = "id")]
    key: i32,
}

#[derive(Row)]
struct SameButForCase {
    id: i32,
    #[row(rename = "ID")]
    key: i32,
}

#[derive(Row)]
#[row(rename_all = "lowercase")]
enum Unit {
    Mb,
    MB,
}

#[derive(Row)]
enum Product {
    Variant(String),
}

fn main() {}
