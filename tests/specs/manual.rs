//! The pages on what translates, the operations that the runtime declares, and the specs must agree.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// The text of all the files under a folder of the repository.
fn read(folder: &str) -> String {
    fn read_into(path: &Path, text: &mut String) {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.for_each(|entry| read_into(&entry.unwrap().path(), text)),
            Err(_) => text.push_str(&std::fs::read_to_string(path).unwrap()),
        }
    }
    let mut text = String::new();
    read_into(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder), &mut text);
    text
}

fn captures(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// The names of the methods that are translated, and of those that are only refused.
fn declared() -> (BTreeSet<String>, BTreeSet<String>) {
    let source = read("runtime/src/ops");
    let declaration = Regex::new(r#"(?m)^\s*((?:"[^"\n]+"\s*\|\s*)*"[^"\n]+")\s*(?:(?:\[|as |where )[^;"]*?)?=>\s*\|[^|]*\|\s*(Value::Never)?"#).unwrap();
    let (mut translated, mut refused) =
        (captures(r#"Method<\{ name\("(\w+)"\) \}"#, &source), BTreeSet::new());
    for found in declaration.captures_iter(&source) {
        let names = captures(r#""([a-z]\w*)[ "]"#, &found[1]);
        if found.get(2).is_some() { &mut refused } else { &mut translated }.extend(names);
    }
    // These stand for syntax.
    translated.retain(|name| !["as", "for", "neg"].contains(&name.as_str()));
    assert!(translated.len() > 300 && !refused.is_empty(), "the declarations are no longer found");
    (translated, refused)
}

fn words_in_code(text: &str) -> BTreeSet<String> {
    captures(r"(\w+)", &Vec::from_iter(captures(r"`([^`\n]+)`", text)).join(" "))
}

#[test]
fn every_translated_method_is_in_the_manual() {
    let documented = words_in_code(&read("docs/translates"));
    assert_eq!(declared().0.difference(&documented).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_translated_method_has_a_spec() {
    let called = captures(r"(?:\.|::)(\w+)", &read("tests/specs"));
    assert_eq!(declared().0.difference(&called).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_method_that_the_manual_lists_is_translated() {
    let (mut listed, mut is_about_refusals) = (BTreeSet::new(), false);
    for line in read("docs/translates").lines() {
        if line.starts_with('#') && !line.starts_with("#[") {
            is_about_refusals = line.to_lowercase().contains("refused");
        } else if line.starts_with('|') && !is_about_refusals {
            listed.extend(captures(r"`([a-z]\w+)`", line));
        }
    }
    let keywords = Regex::new(r"^([iuf](\d+|size)|bool|char|str|as|for|if|else|let|match|return|break|continue|true|false)$").unwrap();
    let (translated, _) = declared();
    assert_eq!(
        listed.difference(&translated).filter(|word| !keywords.is_match(word)).collect::<Vec<_>>(),
        [""; 0]
    );
}
