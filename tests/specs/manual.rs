//! The pages on what translates, the operations that the runtime declares, and the specs must
//! agree.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

/// A line of a `methods!` block: its names, and a second group if they are only refused.
const DECLARATION: &str = concat!(
    r#"(?m)^\s*((?:"[^"\n]+"(?:::\w+)?\s*\|\s*)*"[^"\n]+"(?:::\w+)?)"#,
    r#"\s*(?:(?:\[|as |where )[^;"]*?)?=>\s*\|[^|]*\|\s*(Value::Never)?"#
);

/// The path and the text of each file under a folder of the repository.
fn files(folder: &str) -> Vec<(String, String)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    match std::fs::read_dir(&path) {
        Ok(entries) => (entries.map(|entry| entry.unwrap().file_name()))
            .flat_map(|name| files(&format!("{folder}/{}", name.display())))
            .collect(),
        Err(_) => vec![(folder.to_owned(), std::fs::read_to_string(path).unwrap())],
    }
}

fn read(folder: &str) -> String {
    files(folder).into_iter().map(|(_, text)| text).collect()
}

fn captures(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// The names of the methods that are translated, and of those that are only refused.
fn declared() -> (BTreeSet<String>, BTreeSet<String>) {
    let source = read("runtime/src/ops");
    let declaration = Regex::new(DECLARATION).unwrap();
    let (mut translated, mut refused) =
        (captures(r#"Method<\{ name\("(\w+)"\) \}"#, &source), BTreeSet::new());
    for found in declaration.captures_iter(&source) {
        let names = captures(r#""([a-z]\w*)[ "]"#, &found[1]);
        if found.get(2).is_some() { &mut refused } else { &mut translated }.extend(names);
    }
    // These names are operators and keywords, not methods.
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

/// Matching by name alone would let a spec of one type's `len` cover every type's. So this searches
/// the test binary, in which each operation that the specs use leaves its declaration.
#[test]
fn every_type_has_its_own_spec_of_a_method() {
    let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let mark =
        regex::bytes::Regex::new(r"(?-u)\[\[(runtime/[\w/.]+);(\[;\]|[ -:<-~]+);([\s -~]+?)\]\]")
            .unwrap();
    let squeezed = |text: &str| text.replace(char::is_whitespace, "");
    let used: BTreeSet<_> = (mark.captures_iter(&program))
        .map(|found| found.extract::<3>().1.map(|part| squeezed(str::from_utf8(part).unwrap())))
        .collect();

    let block =
        Regex::new(r"(?m)^\s*(?:impl\[[^\]]*\]([^{]+)|(?:in_order|in_any_order)! )\{").unwrap();
    let (declaration, mut missing) = (Regex::new(DECLARATION).unwrap(), Vec::new());
    for (file, source) in files("runtime/src/ops") {
        for found in declaration.captures_iter(&source).filter(|found| found.get(2).is_none()) {
            let header = block.captures_iter(&source[..found.get_match().start()]).last();
            // The types of one block share its translations, so a spec for any of them counts. If a
            // macro supplies the types, any owner is accepted.
            let owners = header.and_then(|header| Some(squeezed(header.get(1)?.as_str())));
            let is_owner = |own: &str| match &owners {
                Some(owners) if !owners.contains('$') => owners.split('|').any(|it| it == own),
                _ => true,
            };
            for name in captures(r#"("[^"]+"(?:::\w+)?)"#, &found[1]) {
                let name = name.replace('"', "");
                let is_it = |used: &[String; 3]| used[0] == file && used[1] == squeezed(&name);
                if !used.iter().any(|used| is_it(used) && is_owner(&used[2])) {
                    missing.push(format!(
                        "{file}: `{name}` of {}",
                        owners.as_deref().unwrap_or("iterators")
                    ));
                }
            }
        }
    }
    assert!(missing.is_empty(), "these have no spec:\n{}", missing.join("\n"));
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
    let types = r"[iuf](\d+|size)|bool|char|str";
    let syntax = "as|for|impl|if|else|let|match|return|break|continue|true|false";
    let keywords = Regex::new(&format!("^({types}|{syntax})$")).unwrap();
    let (translated, _) = declared();
    assert_eq!(
        listed.difference(&translated).filter(|word| !keywords.is_match(word)).collect::<Vec<_>>(),
        [""; 0]
    );
}
