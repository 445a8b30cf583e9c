use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use colure::prelude::*;
use colure_tests::edges::{Pair, pairs_of};
use colure_tests::{Table, on_both, specs};

type Keys = Pair<i64, String>;

const PREFIXES: [&str; 2] = ["k3", "z"];
static IDS: LazyLock<Vec<i64>> = LazyLock::new(|| (0..10_000).map(|n| n * 3).collect());
static NAMES: LazyLock<HashSet<String>> =
    LazyLock::new(|| IDS.iter().map(|n| format!("k{n}")).collect());
static RANKS: LazyLock<HashMap<String, i64>> =
    LazyLock::new(|| IDS.iter().map(|n| (format!("k{n}"), *n)).collect());
static RATES: LazyLock<BTreeMap<i64, (Decimal, Option<bool>)>> =
    LazyLock::new(|| [(3, (dec!(1.5), None)), (0, (dec!(20), Some(true)))].into());

fn keys() -> Vec<Keys> {
    pairs_of(&[0, 3, 4, 29_997, i64::MIN], &["k3", "k4", "k29997", ""].map(String::from))
}

specs! {
    a_few_values(keys()) {
        |r: &Keys| {
            (
                [3, 4].contains(&r.a),
                PREFIXES.contains(&r.b.as_str()),
                PREFIXES.iter().all(|p| r.b.as_str() > *p),
                [(3, "k3"), (4, "")].contains(&(r.a, r.b.as_str())),
                [r.a, 1].contains(&4),
            )
        };
        |r: &Keys| {
            (
                RATES.get(&r.a).copied(),
                RATES.contains_key(&r.a),
                RATES.len(),
                RATES.keys().position(|k| *k == r.a),
                PREFIXES.iter().position(|p| *p == r.b),
            )
        };
    }
    ten_thousand_values(keys()) {
        |r: &Keys| IDS.contains(&r.a);
        |r: &Keys| {
            (NAMES.contains(&r.b), IDS.iter().any(|id| *id == r.a), RANKS.get(&r.b).copied())
        };
    }
}

#[test]
fn membership_in_captured_values_reaches_the_scan() {
    let table = Table::of(&keys());
    let (ids, names) = (vec![3, 4, 5, 6], HashSet::from(["k3", "k4", "x", "y"].map(String::from)));
    on_both(async |session| {
        let rows = table.read::<Keys>(&session).await;
        let kept = query!(rows.filter(|r| ids.iter().any(|id| *id == r.a) && names.contains(&r.b)));
        assert_eq!(kept.count().await.unwrap(), 4);
        let explain = kept.explain().await.unwrap();
        let plan = explain.engine_plan();
        let pushed = plan.split_once("PushedFilters").or(plan.split_once("pruning_predicate"));
        let pushed = pushed.and_then(|(_, rest)| rest.lines().next()).unwrap_or_default();
        assert!(
            pushed.contains("k4") && (pushed.contains("In(a") || pushed.contains("a_min")),
            "{plan}"
        );
    });
}
