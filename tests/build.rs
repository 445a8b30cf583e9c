//! Writes the source that is too long to write by hand: the quick set of generated closures and
//! pipelines, and what the specs and benchmarks of growth need in two sizes.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var("OUT_DIR").expect("Cargo's output folder");
    std::fs::write(format!("{folder}/quick.rs"), colure_generator::module(0, 150, 40))?;
    let sizes = [row(40), row(100), row(400), statements(20), statements(200)];
    std::fs::write(format!("{folder}/sizes.rs"), sizes.concat())
}

fn row(fields: usize) -> String {
    let types = ["i64", "String", "f64", "Option<NaiveDate>"];
    let all: String = (0..fields).map(|at| format!("pub f{at}: {},", types[at % 4])).collect();
    format!(
        "#[derive(Row, Debug, Clone, Default, PartialEq)] pub struct Fields{fields} {{ {all} }}\n"
    )
}

fn statements(count: usize) -> String {
    let all: String =
        (0..count).map(|at| format!("if v % {} == 0 {{ x += 2; }}\n", at + 2)).collect();
    format!(
        "#[colure::function] pub fn statements{count}(v: i64) -> i64 {{ let mut x = v; {all} x }}\n"
    )
}
