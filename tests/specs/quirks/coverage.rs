//! Every flag has a probe, or a reason why it has none.

use std::collections::BTreeSet;
use std::path::Path;

/// The flags without a probe, each with a file of `tests` and the nearest row or spec there.
const UNPROBED: [(&str, &str, &str); 4] = [
    // Only a clock shows these.
    ("compiles_patterns_for_each_batch", "bench/text.rs", "\"JSON field\""),
    ("trims_by_searching", "bench/text.rs", "\"trim\""),
    // Spark needs a jar for this, and no query is known in which Sail differs.
    ("iceberg_holds_any_partition", "surroundings/catalogs.rs", "may_be_partitioned_by_days"),
    // No query is known in which Sail shows this.
    (
        "unites_only_equal_nullability",
        "specs/regressions/pipelines.rs",
        "may_differ_in_what_can_be_null",
    ),
];

/// The names that start the entries of a macro's block. An absent file has none.
fn entries(file: &Path, opening: &str) -> BTreeSet<String> {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let block = text.lines().skip_while(|line| *line != opening).take_while(|line| *line != "}");
    let name = |line: &str| Some(line.strip_prefix("    ")?.split([':', ' ']).next()?.to_owned());
    block.filter_map(name).filter(|name| name.starts_with(char::is_lowercase)).collect()
}

#[test]
fn every_flag_has_a_probe_or_a_reason() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut unprobed = BTreeSet::new();
    for file in tests.join("../runtime/src/capabilities").read_dir().unwrap().map(Result::unwrap) {
        let flags = entries(&file.path(), "flags! {");
        assert!(!flags.is_empty() || file.file_name() == "mod.rs", "no flags in {file:?}");
        let probes = entries(&tests.join("specs/quirks").join(file.file_name()), "quirks! {");
        unprobed.extend(&flags - &probes);
    }
    let listed = BTreeSet::from(UNPROBED.map(|(flag, ..)| flag.to_owned()));
    assert_eq!(unprobed, listed, "the flags without a probe, and those that are listed as such");

    for (flag, file, name) in UNPROBED {
        let text = std::fs::read_to_string(tests.join(file)).unwrap();
        assert!(text.contains(name), "{file} has no {name} for `{flag}`");
    }
}
