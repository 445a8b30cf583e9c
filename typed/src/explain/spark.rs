//! Spark's formatted plan: a numbered paragraph for each operator, with a line for each property.

use super::Scan;
use super::text::{columns, conjuncts, functions, items, split, unnumbered};

/// The functions that a data source's filter can express.
const PUSHABLE: [&str; 5] = ["isnull", "isnotnull", "StartsWith", "EndsWith", "Contains"];
const ARITHMETIC: [&str; 11] = ["+", "-", "*", "/", "%", "div", "&", "|", "^", "<<", ">>"];
const COMPARISONS: [&str; 6] = ["=", "<=>", "<", "<=", ">", ">="];

/// Parses the plan into its scans, and the filters that were not pushed down to any scan.
pub(super) fn read(plan: &str) -> (Vec<Scan>, Vec<String>) {
    let (mut scans, mut conditions) = (Vec::new(), Vec::new());
    for operator in plan.split("\n\n") {
        let property = |name: &str| operator.lines().find_map(|line| line.strip_prefix(name));
        if let Some(schema) =
            property("ReadSchema: struct<").and_then(|schema| schema.strip_suffix('>'))
        {
            let columns = split(schema, ",", "()<>")
                .into_iter()
                .filter_map(|field| Some(field.split_once(':')?.0.to_owned()));
            let pushed = ["PartitionFilters: ", "PushedFilters: "]
                .into_iter()
                .filter_map(property)
                .flat_map(items);
            scans.push(Scan {
                columns: columns.collect(),
                pushed_filters: pushed.map(|filter| unnumbered(filter, '#')).collect(),
            });
        }
        conditions.extend(property("Condition : ").into_iter().flat_map(conjuncts));
    }
    let pushed: Vec<_> = scans.iter().flat_map(|scan| &scan.pushed_filters).collect();
    // Spark lists a pushed filter a second time, in another notation, as a condition on each row.
    // Recognise those repeats, so that they are not reported as unpushed.
    let is_pushed = |condition: &&str| {
        let columns = columns(condition, '#');
        let is_twin = |filter: &&String| {
            let mentions = |column: &&str| {
                filter.matches(&format!("({column}")).count()
                    >= columns.iter().filter(|own| *own == column).count()
            };
            columns.iter().all(mentions)
                && filter.starts_with("IsNotNull(")
                    == (condition.starts_with("isnotnull(") && columns.len() == 1)
        };
        functions(condition).all(|name| PUSHABLE.contains(&name))
            && !condition.contains("CASE ")
            && has_only_bare_columns(condition)
            && pushed.iter().any(is_twin)
    };
    let unpushed = conditions
        .into_iter()
        .filter(|condition| !is_pushed(condition))
        .map(|condition| unnumbered(condition, '#'))
        .collect();
    (scans, unpushed)
}

/// Whether the condition does no arithmetic on a column, and compares no column with another.
fn has_only_bare_columns(condition: &str) -> bool {
    let words: Vec<_> = condition.split(' ').collect();
    let is_column = |word: &str| !columns(word, '#').is_empty();
    let is_negated = |word: &str| word.trim_start_matches('(').starts_with(['-', '~']);
    let misuses_column = |operation: &[&str]| {
        let (left, right) = (is_column(operation[0]), is_column(operation[2]));
        ARITHMETIC.contains(&operation[1]) && (left || right)
            || COMPARISONS.contains(&operation[1]) && left && right
    };
    !words.windows(3).any(misuses_column)
        && !words.iter().any(|word| is_column(word) && is_negated(word))
}
