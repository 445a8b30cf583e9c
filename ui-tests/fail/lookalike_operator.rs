use colure::prelude::*;

#[derive(Row, Clone, Copy)]
struct Cents(i64);

#[colure::function]
impl std::ops::Add for Cents {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl std::ops::AddAssign for Cents {
    fn add_assign(&mut self, _: Self) {}
}

fn main() {}
