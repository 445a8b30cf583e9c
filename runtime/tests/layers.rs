//! Each folder of the runtime may import only those below it. Rustc allows a circle, so this test looks.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. `crate::value` is a short name of `program::value`.
const LAYERS: [&str; 11] = [
    "capabilities",
    "types",
    "schema",
    "codec",
    "expr",
    "pushdown",
    "dialect",
    "program",
    "check",
    "ops",
    "lower",
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn height(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == if name == "value" { "program" } else { name })
}

/// The first name of each path that starts with `crate::`, and every name in a `crate::{…}`.
fn imported(source: &str) -> Vec<&str> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let paths = source.split("crate::").skip(1).map(|rest| match rest.starts_with('{') {
        true => rest.split(';').next().unwrap(),
        false => rest.split(is_separator).next().unwrap(),
    });
    paths.flat_map(|path| path.split(is_separator)).collect()
}

#[test]
fn each_folder_imports_only_those_below_it() {
    assert!(imported("use crate::{sql, ops::text}; crate::lower::f()").contains(&"ops"));
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for file in files(&root).into_iter().filter(|file| file.parent() != Some(&root)) {
        let folder = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let own = height(folder).unwrap_or_else(|| panic!("`{folder}` is not among the layers"));
        let source = fs::read_to_string(&file).unwrap();
        let higher = imported(&source).into_iter().filter(|name| height(name) > Some(own));
        upward.extend(higher.map(|name| format!("{} imports {name}", file.display())));
    }
    assert_eq!(upward, [""; 0]);
}
