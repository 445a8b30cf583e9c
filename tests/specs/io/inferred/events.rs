use colure::prelude::*;

// The column `odd` mixes objects, arrays and plain values, and is left out.

#[derive(Row, Debug, Clone, PartialEq)]
struct Events {
    id: i64,
    user: Option<User>,
    sizes: Vec<Option<f64>>,
    code: String,
    seen: Option<NaiveDateTime>,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct User {
    #[row(rename = "Name")]
    name: String,
}
