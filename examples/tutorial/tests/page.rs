//! The tutorial's page must show this very program, its input and its output.

use std::process::Command;

/// The page's fenced blocks in one language, with a blank line between them.
fn blocks(language: &str) -> String {
    let fenced = include_str!("../../../docs/tutorial.md").split("```").skip(1).step_by(2);
    let own = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    Vec::from_iter(own).join("\n")
}

#[test]
fn the_page_holds_the_program_and_its_input() {
    assert_eq!(blocks("rust"), include_str!("../src/main.rs"));
    assert_eq!(blocks("csv"), include_str!("../orders.csv"));
}

#[test]
fn the_program_prints_what_the_page_shows() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("orders.csv"), blocks("csv")).unwrap();
    let run =
        Command::new(env!("CARGO_BIN_EXE_colure-tutorial")).current_dir(&folder).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    assert_eq!(String::from_utf8_lossy(&run.stdout), blocks("text"));
}
