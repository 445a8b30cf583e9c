use colure::Row;

#[derive(Row)]
struct Person<'a> {
    name: &'a str,
}

fn main() {
    Person::row_type();
}
