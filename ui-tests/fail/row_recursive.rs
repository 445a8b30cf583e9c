use colure::Row;

#[derive(Row)]
struct Node {
    children: Vec<Node>,
}

#[derive(Row)]
enum Tree {
    Leaf,
    Branch(Vec<Self>),
}

fn main() {}
