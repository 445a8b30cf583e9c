fn patterns() {
    let _ = colure::regex!("(unclosed");
    let _ = colure::regex!(r"^(\w+\s?)+$");
}

fn main() {}
