#[colure::function]
fn size<T>() -> usize {
    4
}

#[colure::function]
fn twice(number: i32, change: impl Fn(i32) -> i32) -> i32 {
    change(change(number))
}

#[colure::function]
trait Scaled<T> {
    fn scaled(&self, by: T) -> i32;
}

fn main() {}
