#[colure::function(inline)]
fn with_options() {}

#[colure::function]
struct NoFunction;

#[colure::function]
async fn awaited() {}

#[derive(colure::Row)]
struct Own(i32);

impl Own {
    #[colure::function]
    fn method(&self) {}
}

#[colure::function]
impl Clone for Own {
    fn clone(&self) -> Self {
        Own(0)
    }
}

fn main() {}
