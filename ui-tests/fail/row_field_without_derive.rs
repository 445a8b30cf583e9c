use colure::Row;

struct Address {
    city: String,
}

#[derive(Row)]
struct Person {
    addr: Option<Address>,
}

fn main() {
    Person::row_type();
}
