use colure::Row;

#[derive(Row)]
struct Nickname(Option<String>);

#[derive(Row)]
struct Person {
    age: Option<Option<u8>>,
    nickname: Option<Nickname>,
    scores: std::collections::BTreeMap<Option<u8>, u8>,
}

fn main() {}
