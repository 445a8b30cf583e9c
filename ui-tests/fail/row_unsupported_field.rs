use colure::Row;

#[derive(Row)]
struct Visit {
    id: i128,
    page: std::rc::Rc<str>,
    tags: Vec<&'static str>,
}

#[derive(Row)]
struct Id(u128);

fn main() {}
