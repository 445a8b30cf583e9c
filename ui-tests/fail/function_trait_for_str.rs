trait Slug {
    fn slug(&self) -> String;
}

#[colure::function]
impl Slug for str {
    fn slug(&self) -> String {
        self.to_lowercase()
    }
}

fn main() {}
