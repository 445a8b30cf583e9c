//! An incremental `cargo check` of many closures, against the same closures over a `Vec`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::measure::{Times, race};
use crate::report::{Figure, Section};
use crate::{Options, Result};

const FIELDS: usize = 10;
const CLOSURES_IN_A_FUNCTION: usize = 5;
const MANIFEST: &str = r#"
[package]
name = "closures"
edition = "2024"

[workspace]

[dependencies]
colure = { path = "../../../typed" }

[profile.dev]
debug = false
"#;

/// `#` stands for a number that makes each closure its own.
const STEPS: [&str; CLOSURES_IN_A_FUNCTION] = [
    "filter(|r| r.quantity > # && r.score >= 50.0)",
    "map(|r| (r.id + #, r.name.trim().to_string()))",
    r#"filter(|r| r.email.as_deref().is_some_and(|email| email.contains("x#")))"#,
    "map(|r| match r.quantity { 0 => 0.0, 1..=9 => r.score * #.0, n => r.score / f64::from(n) })",
    "map(|r| r.tags.iter().filter(|tag| tag.len() > #).count())",
];

/// A program whose first function differs with each `edit`.
fn program(is_colure: bool, closures: usize, fields: usize, edit: usize) -> String {
    let (derive, source) =
        if is_colure { ("colure::Row, ", "colure::TypedDataset<R>") } else { ("", "Vec<R>") };
    let more_fields: String = (6..fields).map(|field| format!("field_{field}: i64, ")).collect();
    let mut text = format!(
        "#![allow(dead_code)]\nfn main() {{}}\n#[derive({derive}Clone)]\nstruct R {{ id: i64, \
         quantity: i32, score: f64, name: String, email: Option<String>, tags: Vec<String>, \
         {more_fields} }}\n"
    );
    for function in 0..closures.div_ceil(CLOSURES_IN_A_FUNCTION) {
        text += &format!("fn function_{function}(rows: &{source}) {{\n");
        let number = if function == 0 { edit } else { function };
        for step in STEPS.map(|step| step.replace('#', &number.to_string())) {
            text += &match is_colure {
                true => format!("    let _ = colure::query!(rows.{step});\n"),
                false => format!("    let _: Vec<_> = rows.iter().cloned().{step}.collect();\n"),
            };
        }
        text += "}\n";
    }
    text
}

pub async fn run(options: &Options) -> Result<Section> {
    let project = tpch::data::cache("closures")?;
    fs::create_dir_all(project.join("src/bin"))?;
    fs::write(project.join("Cargo.toml"), MANIFEST)?;
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    fs::copy(workspace.join("Cargo.lock"), project.join("Cargo.lock"))?;

    let check = |is_colure: bool, closures: usize, fields: usize| {
        let name = format!("{}_{closures}_{fields}", if is_colure { "colure" } else { "plain" });
        let (project, target, mut edit) = (&project, workspace.join("target"), 0);
        async move || -> Result<()> {
            edit += 1;
            let text = program(is_colure, closures, fields, edit);
            fs::write(project.join(format!("src/bin/{name}.rs")), text)?;
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["check", "--quiet", "--bin", &name, "--target-dir"]).arg(&target);
            let status = cargo.env("CARGO_INCREMENTAL", "1").current_dir(project).status()?;
            if status.success() { Ok(()) } else { Err(format!("{name} does not compile").into()) }
        }
    };
    let (mut figures, closures) = (Vec::new(), options.closures);
    for (closures, fields) in [(closures, FIELDS), (10 * closures, FIELDS), (closures, 10 * FIELDS)]
    {
        let (ours, theirs) = (check(true, closures, fields), check(false, closures, fields));
        let times = race(options, ours, theirs, |(), ()| Ok(())).await?;
        let figure = Figure::new(format!("{closures} closures, {fields} fields"), None, times, 4.0);
        // The larger programs are there to show the growth.
        figures.push(Figure { limit: figure.limit.filter(|_| figures.is_empty()), ..figure });
    }
    for (index, what) in [(1, "closures"), (2, "fields")] {
        let times = Times { ours: figures[index].times.ours, theirs: figures[0].times.ours };
        figures.push(Figure::new(
            format!("ten times the {what}, against Colure"),
            None,
            times,
            10.0,
        ));
    }
    Ok(Section { title: "An incremental check, against closures over a Vec".to_owned(), figures })
}
