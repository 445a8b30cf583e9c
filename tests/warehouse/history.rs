//! History tables (slowly changing dimensions of type 2), compared with a model over a map.

use std::collections::BTreeMap;

use colure::Versioned;

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Customer {
    id: Option<i32>,
    city: String,
    tags: Vec<i32>,
}

type Change = (Customer, DateTime<Utc>);

fn change(id: i32, city: &str, at: i64) -> Change {
    (Customer { id: (id > 0).then_some(id), city: city.into(), tags: vec![id] }, hour(at))
}

fn version(id: i32, city: &str, from: i64, to: Option<i64>) -> Versioned<Customer> {
    let (row, valid_from) = change(id, city, from);
    Versioned { row, valid_from, valid_to: to.map(hour) }
}

/// Each key's versions, by their start times.
#[derive(Default)]
struct History(BTreeMap<Option<i32>, BTreeMap<DateTime<Utc>, Customer>>);

impl History {
    fn record(&mut self, mut changes: Vec<Change>) {
        changes.sort_by_key(|change| change.1);
        for (row, at) in changes {
            let versions = self.0.entry(row.id).or_default();
            if versions.range(..=at).next_back().is_none_or(|(_, held)| *held != row) {
                versions.insert(at, row);
            }
        }
    }

    fn rows(&self) -> Vec<Versioned<Customer>> {
        let of_key = |versions: &BTreeMap<DateTime<Utc>, Customer>| {
            let ends = versions.keys().skip(1).copied().map(Some).chain([None]);
            let spans = versions.iter().zip(ends);
            Vec::from_iter(spans.map(|((from, row), valid_to)| Versioned {
                row: row.clone(),
                valid_from: *from,
                valid_to,
            }))
        };
        self.0.values().flat_map(of_key).collect()
    }
}

async fn record(table: &TypedTable<Versioned<Customer>>, changes: &[Change]) -> Result<()> {
    let changes = table.session().from_rows(changes.to_vec()).await?.repartition(3);
    query!(table.record(&changes, |c| c.id)).await
}

#[test]
fn late_and_unchanged_rows_follow_the_rules_and_a_rerun_changes_nothing() {
    on_delta(async |session| {
        let ((table, _folder), mut history) = (delta(&session, &[]).await, History::default());
        for round in 1..4_i64 {
            let scattered = |n: i64| (n * 2_654_435_761 * (round * 2 + 1)) >> 11;
            let places = (0..200).filter(|n| scattered(*n) % 3 == 0);
            let changes = Vec::from_iter(places.map(|n| {
                change(n as i32 % 20, ["a", "b", "c"][scattered(n + 7) as usize % 3], n / 20)
            }));
            history.record(changes.clone());
            for _ in 0..1 + round / 3 {
                record(&table, &changes).await.unwrap();
                assert_same(&table.collect().await.unwrap(), &history.rows());
            }
        }
    });
}

#[test]
fn a_version_that_was_ended_by_hand_stays_ended() {
    on_delta(async |session| {
        let (table, _folder) =
            delta(&session, &[1, 2, 3].map(|id| version(id, "a", 0, Some(10)))).await;
        record(&table, &[change(1, "a", 20), change(2, "b", 5), change(3, "a", 5)]).await.unwrap();
        let expected = [
            version(1, "a", 0, Some(10)),
            version(1, "a", 20, None),
            version(2, "a", 0, Some(5)),
            version(2, "b", 5, Some(10)),
            version(3, "a", 0, Some(10)),
        ];
        assert_same(&table.collect().await.unwrap(), &expected);
        let twice = record(&table, &[change(3, "a", 1), change(3, "b", 1)]).await;
        assert_fails(
            twice,
            ErrorKind::Value,
            &["two changes have the key and time `3, 2024-10-04T01:00:00Z`"],
        );
    });
}
