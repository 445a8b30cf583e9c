use colure::Row;

#[derive(Row)]
union Number {
    int: i32,
    float: f32,
}

fn main() {}
