//! Changes to a table, against the same closures over a `Vec`.

use std::collections::{BTreeMap, HashSet};

use colure::Engine;
use colure_tests::model::Model;

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
enum State {
    Open,
    Closed { day: NaiveDate },
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Account {
    id: i64,
    #[row(rename = "branch_office")]
    branch: Option<String>,
    fee: i32,
    rate: f64,
    state: State,
    limits: BTreeMap<String, i32>,
}

fn accounts(ids: impl IntoIterator<Item = i64>, fee: i32) -> Vec<Account> {
    let account = |id: i64| Account {
        id,
        branch: (id % 5 != 0).then(|| format!("b{}", id % 3)),
        fee: fee + (id % 4) as i32,
        rate: if id % 7 == 0 { f64::NAN } else { id as f64 },
        state: if id % 6 == 0 {
            State::Closed { day: NaiveDate::default() + Days::new(id as u64) }
        } else {
            State::Open
        },
        limits: (0..id % 3).map(|n| (format!("l{n}"), fee)).collect(),
    };
    ids.into_iter().map(account).collect()
}

/// The methods of a table, over a `Vec`.
struct Rows<T>(Vec<T>);

type Closure<'a, A, R> = Box<dyn Fn(A) -> R + 'a>;

type Test<'a, T, S> = Box<dyn Fn(&T, &S) -> bool + 'a>;
type Update<'a, T, S> = Box<dyn Fn(T, &S) -> Option<T> + 'a>;

struct Merging<'a, T, S> {
    rows: &'a mut Vec<T>,
    source: Vec<S>,
    is_match: Test<'a, T, S>,
    scope: Box<dyn Fn(&T) -> bool + 'a>,
    matched: Update<'a, T, S>,
    new: Closure<'a, S, Option<T>>,
    missing: Closure<'a, T, Option<T>>,
}

impl<T: Clone> Rows<T> {
    async fn upsert<K: Eq>(&mut self, rows: &Model<T>, key: impl Fn(&T) -> K) {
        self.0.retain(|old| rows.0.iter().all(|new| key(new) != key(old)));
        self.0.extend(rows.0.clone());
    }

    async fn update(&mut self, predicate: impl Fn(&T) -> bool, change: impl Fn(T) -> T) {
        self.0.iter_mut().filter(|row| predicate(row)).for_each(|row| *row = change(row.clone()));
    }

    async fn delete(&mut self, predicate: impl Fn(&T) -> bool) {
        self.0.retain(|row| !predicate(row));
    }

    fn merge<'a, S: Clone, K: Eq>(
        &'a mut self,
        source: &Model<S>,
        key: impl Fn(&T) -> K + 'a,
        source_key: impl Fn(&S) -> K + 'a,
    ) -> Merging<'a, T, S> {
        Merging {
            rows: &mut self.0,
            source: source.0.clone(),
            is_match: Box::new(move |old, new| key(old) == source_key(new)),
            scope: Box::new(|_| true),
            matched: Box::new(|old, _| Some(old)),
            new: Box::new(|_| None),
            missing: Box::new(Some),
        }
    }
}

impl<'a, T, S> Merging<'a, T, S> {
    fn within(self, scope: impl Fn(&T) -> bool + 'a) -> Self {
        Self { scope: Box::new(scope), ..self }
    }

    fn when_matched(self, change: impl Fn(T, &S) -> Option<T> + 'a) -> Self {
        Self { matched: Box::new(change), ..self }
    }

    fn when_new(self, change: impl Fn(S) -> Option<T> + 'a) -> Self {
        Self { new: Box::new(change), ..self }
    }

    fn when_missing(self, change: impl Fn(T) -> Option<T> + 'a) -> Self {
        Self { missing: Box::new(change), ..self }
    }
}

impl<T, S> IntoFuture for Merging<'_, T, S> {
    type Output = ();
    type IntoFuture = std::future::Ready<()>;

    fn into_future(self) -> Self::IntoFuture {
        let (inside, outside): (Vec<T>, Vec<T>) = self.rows.drain(..).partition(&self.scope);
        let (matches, new): (Vec<S>, Vec<S>) = self
            .source
            .into_iter()
            .partition(|new| inside.iter().any(|old| (self.is_match)(old, new)));
        let changed = inside.into_iter().filter_map(|old| {
            match matches.iter().find(|new| (self.is_match)(&old, new)) {
                Some(new) => (self.matched)(old, new),
                None => (self.missing)(old),
            }
        });
        self.rows.extend(changed.chain(outside).chain(new.into_iter().filter_map(self.new)));
        std::future::ready(())
    }
}

/// Makes one change to the table and to its rows in Rust, and compares them.
macro_rules! change {
    ($table:ident, $rows:ident, [$($name:ident = $source:expr)?] $($call:tt)+) => {{
        let before = format!("{:?}", $rows.0);
        {
            $(let $name = Model($source);)?
            $rows$($call)+.await;
        }
        assert_ne!(before, format!("{:?}", $rows.0), "the change changes nothing");
        $(let $name = $table.session().from_rows($source).await.unwrap();)?
        query!($table$($call)+).await.unwrap();
        assert_same(&$table.collect().await.unwrap(), &$rows.0);
    }};
}

async fn upsert_update_and_delete(table: &TypedTable<Account>, mut rows: Rows<Account>) {
    let first = (table.version().await.unwrap(), rows.0.clone());
    change!(table, rows, [news = accounts(50..70, 100)].upsert(&news, |a| a.id));
    change!(
        table,
        rows,
        [news = accounts([0, 5, 6, 80], 200)].upsert(&news, |a| (a.branch.clone(), a.id))
    );
    change!(
        table,
        rows,
        [].update(|a| a.rate > 30.0, |a| Account { fee: a.fee * 2, branch: None, ..a })
    );
    change!(table, rows, [].delete(|a| a.branch != Some("b1".to_owned()) && a.id < 20));
    assert_same(&table.at_version(first.0).await.unwrap().collect().await.unwrap(), &first.1);
}

#[test]
fn each_change_is_one_commit_with_rusts_result() {
    on_delta(async |session| {
        let (table, _folder) = delta(&session, &accounts(0..60, 0)).await;
        upsert_update_and_delete(&table, Rows(accounts(0..60, 0))).await;
        assert_eq!(table.version().await.unwrap(), 4);
        assert!(table.at_version(5).await.is_err());
    });
}

#[test]
fn a_catalogs_table_changes_too() {
    on_delta(async |session| {
        // Iceberg on Spark is tested in `tests/surroundings`.
        let formats =
            if session.engine() == Engine::Sail { &["delta", "iceberg"][..] } else { &["delta"] };
        for format in formats {
            let (name, rows) = (format!("accounts_{format}"), accounts(0..60, 0));
            let writer =
                session.from_rows(rows.clone()).await.unwrap().write().table_format(*format);
            writer.table(&name).await.unwrap();
            upsert_update_and_delete(&session.table(name).await.unwrap(), Rows(rows)).await;
        }
    });
}

#[test]
fn a_merge_has_a_closure_for_each_kind_of_row() {
    on_delta(async |session| {
        let mut rows = Rows(accounts(0..60, 0));
        let (table, _folder) = delta(&session, &rows.0).await;
        let fees = || Vec::from_iter((40..80_i64).map(|id| (id, (id % 3) as i32)));
        change!(
            table,
            rows,
            [fees = fees()]
                .merge(&fees, |a| a.id, |f| f.0)
                .when_matched(|a, f| (f.1 > 0).then(|| Account { fee: a.fee + 10 / f.1, ..a }))
                .when_new(|(id, fee)| (fee != 1).then(|| Account {
                    id,
                    branch: None,
                    fee,
                    rate: 0.5,
                    state: State::Open,
                    limits: BTreeMap::new()
                }))
                .when_missing(|a| (a.state == State::Open).then_some(a))
        );
        change!(
            table,
            rows,
            [fees = fees()]
                .merge(&fees, |a| a.id + 20, |f| f.0)
                .within(|a| a.fee != 0 && a.limits.values().all(|limit| *limit < 5))
                .when_matched(|a, _| Some(Account { rate: f64::from(12 / a.fee), ..a }))
                .when_missing(|mut a| {
                    a.limits.insert("left".to_owned(), 12 / a.fee);
                    Some(a)
                })
        );
        let gone: HashSet<i64> = (0..3000).map(|id| id * 3).collect();
        change!(table, rows, [].delete(|a| gone.contains(&a.id)));
        change!(table, rows, [].delete(|_| true));
        change!(table, rows, [news = accounts(0..3, 0)].upsert(&news, |a| a.id));
    });
}

#[test]
fn a_change_that_fails_leaves_the_table() {
    on_delta(async |session| {
        let (table, _folder) = delta(&session, &accounts(0..60, 0)).await;
        let news = session.from_rows(accounts([1, 70, 2, 70], 0)).await.unwrap();
        let twice = query!(table.upsert(&news, |a| (a.id, a.branch.clone()))).await;
        assert_fails(twice, ErrorKind::Value, &["two rows with the key `70, None`"]);

        let news = news.distinct_by_key(expr!(|a| a.id));
        let failures = [
            query!(table.update(|a| a.id > 30, |a| Account { fee: 1 / a.fee, ..a })).await,
            query!(table.delete(|a| 1 / a.fee > 5)).await,
            query!(table.upsert(&news.map(|a| Account { fee: 1 / (a.fee - 2), ..a }), |a| a.id))
                .await,
            query!(table.upsert(&news, |a| a.id / i64::from(a.fee))).await,
            query!(
                table
                    .merge(&news, |a| a.id, |a| a.id)
                    .when_missing(|a| (1 / a.fee > 0).then_some(a))
            )
            .await,
            query!(
                table
                    .merge(&news, |a| a.id, |a| a.id)
                    .when_new(|a| (1 / (a.fee - 2) > 0).then_some(a))
            )
            .await,
        ];
        for failure in failures {
            assert_fails(
                failure,
                ErrorKind::Panic,
                &["divide by zero at tests/warehouse/tables.rs:"],
            );
        }
        assert_eq!(table.version().await.unwrap(), 0);
        assert_same(&table.collect().await.unwrap(), &accounts(0..60, 0));
    });
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Visit {
    id: i64,
    shop: String,
    note: Option<String>,
}

#[test]
fn a_predicate_opens_only_its_files() {
    on_delta(async |session| {
        let folder = tempfile::tempdir().unwrap();
        let visits = |shop: i64| {
            (shop * 10..shop * 10 + 10).map(move |id| Visit {
                id,
                shop: format!("s{shop}"),
                note: None,
            })
        };
        let rows = session.from_rows((0..3).flat_map(visits)).await.unwrap();
        query!(rows.write().partition_by(|v| v.shop)).format("delta", folder.path()).await.unwrap();
        // Delete one partition's files, so that a change fails if it reads that partition.
        for file in std::fs::read_dir(folder.path().join("shop=s2")).unwrap() {
            std::fs::remove_file(file.unwrap().path()).unwrap();
        }
        let table = session.delta::<Visit>(folder.path()).await.unwrap();
        query!(table.delete(|v| v.shop == "s0" && v.id > 0)).await.unwrap();
        // Sail finds the files to rewrite by their statistics, but then reads the files of every
        // partition that the filter allows, so it fails here.
        let by_statistics =
            query!(table.update(|v| v.id == 12, |v| Visit { note: Some("seen".into()), ..v }))
                .await;
        assert_eq!(by_statistics.is_ok(), session.engine() == Engine::Spark, "{by_statistics:?}");
        query!(
            table.update(|v| v.shop == "s1" && v.id == 11, |v| Visit { shop: "s0".into(), ..v })
        )
        .await
        .unwrap();
        let ids = session.from_rows([12_i64]).await.unwrap();
        query!(
            table
                .merge(&ids, |v| v.id, |id| *id)
                .within(|v| v.shop == "s1")
                .when_matched(|v, _| Some(Visit { shop: "s3".into(), ..v }))
        )
        .await
        .unwrap();
        let left = query!(table.filter(|v| v.id < 20 && v.shop != "s1").map(|v| (v.id, v.shop)))
            .collect()
            .await
            .unwrap();
        assert_same(&left, &[(0, "s0".into()), (11, "s0".into()), (12, "s3".into())]);
        assert!(query!(table.delete(|v| v.id % 100 == 25)).await.is_err());

        let emptied =
            query!(table.update(|v| v.shop == "s0", |v| Visit { shop: String::new(), ..v })).await;
        assert_fails(emptied, ErrorKind::Value, &["partition column `shop`"]);
    });
}

#[test]
fn a_narrow_type_keeps_the_other_columns_and_adds_no_rows() {
    #[derive(Row, Debug)]
    struct Noted {
        id: i64,
        note: String,
    }
    on_delta(async |session| {
        let visit =
            |id, note: Option<&str>| Visit { id, shop: "s".into(), note: note.map(String::from) };
        let (visits, folder) =
            delta(&session, &[visit(1, Some("a")), visit(2, None), visit(3, Some("c"))]).await;
        let table = session.delta::<Noted>(folder.path().join(place(&session))).await.unwrap();
        query!(table.update(|n| n.id == 1, |n| Noted { note: n.note + "!", ..n })).await.unwrap();
        assert_fails(
            query!(table.delete(|n| n.note == "c")).await,
            ErrorKind::UnexpectedNull,
            &["`note`"],
        );
        assert_fails(
            query!(table.upsert(&table, |n| n.id)).await,
            ErrorKind::Schema,
            &["`shop` is not in the row type"],
        );
        assert_same(
            &visits.collect().await.unwrap(),
            &[visit(1, Some("a!")), visit(2, None), visit(3, Some("c"))],
        );
    });
}

#[test]
fn what_cannot_change_rows_is_refused_by_name() {
    on_delta(async |session| {
        let ids = session.from_rows([1_i64]).await.unwrap();
        ids.write().table("plain_ids").await.unwrap();
        ids.create_view("viewed_ids").await.unwrap();
        assert_fails(
            session.table::<i64>("plain_ids").await,
            ErrorKind::Write,
            &["`plain_ids` is a `parquet` table"],
        );
        assert_fails(
            session.table::<i64>("viewed_ids").await,
            ErrorKind::Write,
            &["`viewed_ids` is a view"],
        );
        assert!(session.delta::<i64>(Table::of(&[1_i64]).path()).await.is_err());
    });
}

#[test]
fn sail_writes_no_iceberg_column_with_a_capital() {
    #[derive(Row)]
    #[row(rename_all = "camelCase")]
    struct Shop {
        shop_id: i64,
    }
    colure_tests::block_on(async {
        let session = colure_tests::session(Engine::Sail);
        let shops = session.from_rows([1, 2].map(|shop_id| Shop { shop_id })).await.unwrap();
        let written = shops.write().table_format("iceberg").table("capital_shops").await;
        assert_fails(written, ErrorKind::Analysis, &["No field named shopid"]);
    });
}

#[test]
fn sail_is_kept_from_scattering_a_table() {
    colure_tests::block_on(async {
        let (session, folder) = (colure_tests::session(Engine::Sail), tempfile::tempdir().unwrap());
        let (ids, path) = (session.from_rows([1_i64]).await.unwrap(), folder.path().join("a b"));
        for format in ["delta", "iceberg"] {
            assert_fails(
                ids.write().format(format, &path).await,
                ErrorKind::Write,
                &["because of its ' '"],
            );
        }
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
        session
            .execute(format!(
                "CREATE TABLE scattered USING delta LOCATION '{}' AS SELECT 1 AS id",
                path.display()
            ))
            .await
            .unwrap();
        assert!(folder.path().join("a%20b").exists(), "Sail no longer needs the refusal");
    });
}

#[test]
fn a_change_rewrites_only_the_files_that_it_changes() {
    on_delta(async |session| {
        let folder = tempfile::tempdir().unwrap();
        for part in 0..3 {
            let rows = session.from_rows((0..10).map(|id| (part * 10 + id, 0))).await.unwrap();
            rows.write().mode(SaveMode::Append).format("delta", folder.path()).await.unwrap();
        }
        let table = session.delta::<(i32, i32)>(folder.path()).await.unwrap();
        query!(table.update(|row| row.0 == 15, |row| (row.0, 1))).await.unwrap();
        let commit =
            std::fs::read_to_string(folder.path().join(format!("_delta_log/{:020}.json", 3)))
                .unwrap();
        assert_eq!(commit.matches(r#"{"remove":"#).count(), 1);
    });
}

#[test]
fn a_time_names_the_version_that_held_then() {
    on_delta(async |session| {
        let (table, _folder) = delta(&session, &[1_i64, 2, 3]).await;
        let between = Utc::now() + TimeDelta::milliseconds(20);
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        query!(table.delete(|id| *id == 2)).await.unwrap();
        assert_eq!(table.at_time(between).await.unwrap().count().await.unwrap(), 3);
        assert_eq!(
            table.at_time(between + TimeDelta::days(1)).await.unwrap().count().await.unwrap(),
            2
        );
        assert!(table.at_time(between - TimeDelta::days(1)).await.is_err());
    });
}

#[test]
fn writers_at_once_lose_no_update() {
    on_delta(async |session| {
        let (table, _folder) = delta(&session, &[(1, 0), (2, 0), (3, 0)]).await;
        let add = || query!(table.update(|row| row.0 == 2, |row| (row.0, row.1 + 1)));
        let outcomes = futures::future::join_all([add(), add(), add()]).await;
        let (won, lost): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
        lost.into_iter().for_each(|lost| assert_fails(lost, ErrorKind::Conflict, &[]));
        assert!(!won.is_empty());
        assert_same(&table.collect().await.unwrap(), &[(1, 0), (2, won.len() as i32), (3, 0)]);

        let new = session.from_rows([(4, 0)]).await.unwrap();
        let insert = || query!(table.upsert(&new, |row| row.0));
        futures::future::join_all([insert(), insert(), insert()]).await;
        assert_eq!(table.count().await.unwrap(), 4);
    });
}
