use colure::prelude::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Events {
    id: i64,
    user: Option<User>,
    sizes: Vec<Option<f64>>,
    code: String,
    odd: colure::Json,
    seen: Option<NaiveDateTime>,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct User {
    #[row(rename = "Name")]
    name: String,
}
