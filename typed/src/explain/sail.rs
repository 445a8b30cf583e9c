//! Sail's plan: a line for each operator, with its properties as `name=value`.

use super::Scan;
use super::text::{columns, conjuncts, distinct, functions, items, split, unnumbered};

/// Where the physical plan starts. The logical plans come before it.
pub(super) const PHYSICAL: &str = "== Physical Plan ==";

/// Parses the plan into its scans, and the filters that were not pushed down to any scan.
pub(super) fn read(plan: &str) -> (Vec<Scan>, Vec<String>) {
    let (logical, physical) = plan.split_once(PHYSICAL).unwrap_or(("", plan));
    let operators = |name: &'static str| {
        physical.lines().filter_map(move |line| line.trim_start().strip_prefix(name))
    };
    // The physical plan shows only the files that a partition filter has left, so take those
    // filters from the optimized logical plan.
    let optimized = logical.rsplit("== Optimized Logical Plan ==").next().unwrap_or_default();
    let tables = optimized
        .lines()
        .filter_map(|line| line.split_once("full_filters="))
        .flat_map(|(_, rest)| split(rest, ", ", "()[]").into_iter().take(1));
    let partition_filters =
        distinct(tables.flat_map(items).map(|filter| filter.replace("?table?.", "")));

    let scans: Vec<_> = operators("DataSourceExec: file_groups=")
        .map(|line| scan(line, &partition_filters))
        .collect();
    let conditions = operators("FilterExec: ")
        .flat_map(|line| conjuncts(line.split(", projection=").next().unwrap_or(line)));
    let is_pushed =
        |condition: &String| scans.iter().any(|scan| scan.pushed_filters.contains(condition));
    let unpushed = conditions
        .map(|condition| unnumbered(condition, '@'))
        .filter(|condition| !is_pushed(condition))
        .collect();
    (scans, unpushed)
}

fn scan(line: &str, partition_filters: &[String]) -> Scan {
    let between = |start: &str, end: &str| {
        line.split_once(start).map(|(_, rest)| rest.split(end).next().unwrap_or(rest))
    };
    let files = line.split("]}").next().unwrap_or_default();
    let is_partition = |column: &str| files.contains(&format!("/{column}="));

    let projection = between(", projection=", ", file_type=")
        .and_then(|rest| split(rest, ", ", "()[]").into_iter().next());
    let read = items(projection.unwrap_or_default()).into_iter().flat_map(|item| {
        match item.rsplit_once(" as ") {
            // A bare column is `name@number`. Take its name whole, since it may have any
            // characters.
            Some((expression, _)) => match expression.split_once('@') {
                Some((name, number)) if number.parse::<usize>().is_ok() && !name.contains('(') => {
                    vec![name]
                }
                _ => columns(expression, '@'),
            },
            None => vec![item],
        }
    });

    // Sail lists every condition on the scan, but skips row groups only by those in its
    // `pruning_predicate`. Only these count as pushed.
    let pruning = between(", pruning_predicate=", ", required_guarantees=").unwrap_or_default();
    let prunes = |condition: &&str| {
        let has_statistics = |column: &&str| {
            ["_min@", "_max@", "_null_count@"]
                .iter()
                .any(|suffix| pruning.contains(&format!("{column}{suffix}")))
        };
        let columns = columns(condition, '@');
        let computes =
            [" + ", " - ", " * ", " / ", " % "].iter().any(|operator| condition.contains(operator));
        !computes
            && !columns.is_empty()
            && columns.iter().all(has_statistics)
            && functions(condition).all(|name| name == "CAST")
    };
    let conditions = conjuncts(between(", predicate=", ", pruning_predicate=").unwrap_or_default());
    let partitions =
        partition_filters.iter().filter(|filter| filter.split([' ', '(', ')']).any(is_partition));
    Scan {
        columns: distinct(read.filter(|column| !is_partition(column)).map(str::to_owned)),
        pushed_filters: partitions
            .cloned()
            .chain(
                conditions.into_iter().filter(prunes).map(|condition| unnumbered(condition, '@')),
            )
            .collect(),
    }
}
