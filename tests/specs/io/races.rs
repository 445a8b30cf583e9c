//! A folder that changes between its listing and its use.

use colure::Engine;
use colure_tests::{on_both, url};

use super::*;
use crate::connection::middleman::Middleman;

/// Text that only the query's own request holds.
const NEEDLE: &str = "is-the-query";

#[derive(Row, Debug, Clone, PartialEq)]
struct Pair {
    a: i64,
    b: i64,
    day: String,
}

fn pair(a: i64, day: &str) -> Pair {
    Pair { a, b: 7, day: day.into() }
}

/// A partitioned folder of CSV files, and a session behind a gateway that adds a file with other
/// columns just before the first request that holds `moment`.
async fn racing(engine: Engine, moment: &'static str) -> (Folder, TypedDataset<Pair>) {
    let (folder, gateway) = (Folder::new(), Middleman::start(url(engine)).await);
    folder.put("in/day=1/a.csv", "a,b\n1,7\n");
    let (mut late, next) = (Some(folder.at("in/day=2")), folder.put("next/a.csv", "b,a\n7,2\n"));
    gateway.rules().guard = Box::new(move |call| {
        if let Some(late) = late.take_if(|_| call.holds(moment)) {
            std::fs::rename(next.parent().unwrap(), late).unwrap();
        }
        None
    });
    let session = Session::connect(&gateway.url).await.unwrap();
    let pairs = session.read().csv::<Pair>(folder.at("in")).await.unwrap();
    (folder, query!(pairs.filter(|pair| pair.day != NEEDLE)))
}

#[test]
fn it_is_read_by_its_own_columns_or_left_for_the_next_action() {
    on_both(async |session| {
        let engine = session.engine();
        let both = [pair(1, "1"), pair(2, "2")];
        // Spark has its listing by then. Sail runs the query again.
        let expected = if engine == Engine::Spark { &both[..1] } else { &both[..] };

        let (_folder, pairs) = racing(engine, NEEDLE).await;
        assert_rows(pairs.collect().await, expected);
        assert_rows(pairs.collect().await, &both);

        let (_folder, pairs) = racing(engine, NEEDLE).await;
        assert_rows(futures::TryStreamExt::try_collect(pairs.stream()).await, expected);

        let (folder, pairs) = racing(engine, NEEDLE).await;
        pairs.write().parquet(folder.at("out")).await.unwrap();
        assert_rows(rows(session.read().parquet(folder.at("out"))).await, expected);

        let (folder, pairs) = racing(engine, NEEDLE).await;
        pairs.export().csv(folder.at("out.csv")).await.unwrap();
        assert_rows(rows(session.read().csv(folder.at("out.csv"))).await, expected);

        match engine {
            Engine::Spark => {
                // This one arrives before the view that holds Spark's listing is made.
                let (_folder, pairs) = racing(engine, "_colure_").await;
                assert_rows(pairs.collect().await, &both);
            }
            _ => {
                let (folder, pairs) = racing(engine, NEEDLE).await;
                pairs.write().format("delta", folder.at("table")).await.unwrap();
                assert_rows(rows(session.read().format("delta", folder.at("table"))).await, &both);
            }
        }
    });
}

#[test]
fn a_file_that_goes_is_never_skipped_silently() {
    on_both(async |session| {
        let (folder, gateway) = (Folder::new(), Middleman::start(url(session.engine())).await);
        let mut old = Some(folder.put("in/old.csv", "value\nold\n"));
        let (next, new) = (folder.put("next", "value\nnew\n"), folder.at("in/new.csv"));
        gateway.rules().guard = Box::new(move |call| {
            if let Some(old) = old.take_if(|_| call.holds(NEEDLE)) {
                std::fs::rename(&next, &new).and_then(|()| std::fs::remove_file(old)).unwrap();
            }
            None
        });
        let remote = Session::connect(&gateway.url).await.unwrap();
        let texts = remote.read().csv::<String>(folder.at("in")).await.unwrap();
        let found = query!(texts.filter(|text| text != NEEDLE)).collect().await;
        match session.engine() {
            Engine::Spark => assert_fails(found, ErrorKind::Analysis, &["old.csv"]),
            _ => assert_rows(found, &["new".to_owned()]),
        }
    });
}

#[test]
fn a_view_keeps_the_files_that_were_checked() {
    on_both(async |session| {
        let (folder, pairs) = racing(session.engine(), "from_the_view").await;
        pairs.create_view("pairs").await.unwrap();
        let query = pairs.session().sql("SELECT * FROM pairs AS from_the_view");
        assert_rows(rows(query).await, &[pair(1, "1")]);
        assert!(folder.at("in/day=2/a.csv").exists());
    });
}

/// SeaweedFS does this to about one write in a hundred, which is too rare for the second tier.
#[test]
fn a_write_starts_over_if_the_store_drops_an_empty_folder_during_the_move() {
    colure_tests::block_on(async {
        let (folder, gateway) = (Folder::new(), Middleman::start(url(Engine::Spark)).await);
        let mut staged = Some(folder.at("out/_temporary"));
        gateway.rules().guard = Box::new(move |call| {
            let staged = staged.take_if(|_| call.holds("mapreduce.job.application.attempt.id"))?;
            let gone = staged.join(&names(&staged)[0]).join("rows/_temporary/0");
            Some(tonic::Status::internal(format!("No such file or directory: {}", gone.display())))
        });
        let session = Session::connect(&gateway.url).await.unwrap();
        let pairs = session.from_rows([pair(1, "1")]).await.unwrap();
        query!(pairs.write().partition_by(|pair| pair.day)).json(folder.at("out")).await.unwrap();
        assert_rows(rows(session.read().json(folder.at("out"))).await, &[pair(1, "1")]);
    });
}

/// A session behind a gateway that calls `change` just before the first request that holds
/// `moment`.
async fn interrupted(
    engine: Engine,
    moment: &'static str,
    change: impl FnOnce() + Send + 'static,
) -> Session {
    let (gateway, mut change) = (Middleman::start(url(engine)).await, Some(change));
    gateway.rules().guard = Box::new(move |call| {
        change.take_if(|_| call.holds(moment)).into_iter().for_each(|change| change());
        None
    });
    Session::connect(&gateway.url).await.unwrap()
}

fn moving(from: PathBuf, to: PathBuf) -> impl FnOnce() + Send {
    || std::fs::rename(from, to).unwrap()
}

#[test]
fn a_write_that_commits_during_a_listing_is_read_whole() {
    on_both(async |session| {
        let (folder, all) = (Folder::new(), Vec::from_iter(0..30_000_i64));
        let numbers = session.from_rows(all.clone()).await.unwrap();
        numbers.repartition(3).write().parquet(folder.at("in")).await.unwrap();
        // The listing misses one file, which is back by the time that the journal is looked at.
        let missed = folder.at("in").join(names(&folder.at("in")).pop().unwrap());
        std::fs::rename(&missed, folder.at("aside")).unwrap();
        let remote =
            interrupted(session.engine(), "_delta_log", moving(folder.at("aside"), missed)).await;
        let numbers = remote.read().parquet::<i64>(folder.at("in")).await.unwrap();
        assert_eq!(numbers.count().await.unwrap(), all.len());
    });
}

#[test]
fn a_folder_that_never_stops_growing_can_be_read() {
    on_both(async |session| {
        let (folder, gateway) = (Folder::new(), Middleman::start(url(session.engine())).await);
        let (first, mut numbers) = (folder.put("in/day=1/0.csv", "a,b\n1,7\n"), 1..);
        gateway.rules().guard = Box::new(move |_| {
            let next = first.with_file_name(format!("{}.csv", numbers.next()?));
            std::fs::hard_link(&first, next).ok();
            None
        });
        let remote = Session::connect(&gateway.url).await.unwrap();
        let pairs = rows(remote.read().csv::<Pair>(folder.at("in"))).await.unwrap();
        assert!(pairs.len() > 1 && pairs.iter().all(|row| *row == pair(1, "1")), "{pairs:?}");
    });
}

#[test]
fn a_named_file_that_goes_is_an_error() {
    on_both(async |session| {
        let folder = Folder::new();
        let file = folder.put("old.csv", "value\nold\n");
        let remote =
            interrupted(session.engine(), NEEDLE, moving(file.clone(), folder.at("gone"))).await;
        let texts = remote.read().csv::<String>(file).await.unwrap();
        let found = query!(texts.filter(|text| text != NEEDLE)).collect().await;
        assert_fails(found, ErrorKind::Analysis, &["old.csv"]);
    });
}

#[test]
fn a_view_whose_files_are_overwritten_is_an_error() {
    near_and_far(async |session| {
        let (folder, numbers) = (Folder::new(), session.from_rows([1, 2]).await.unwrap());
        let write = || numbers.write().mode(SaveMode::Overwrite).parquet(folder.at("in"));
        write().await.unwrap();
        let stored = session.read().parquet::<i32>(folder.at("in")).await.unwrap();
        stored.create_view("replaced").await.unwrap();
        let by_sql = session.sql::<i32>("SELECT * FROM replaced").await.unwrap();
        let by_name = session.read().table::<i32>("replaced").await.unwrap();
        write().await.unwrap();
        let (kind, phrase) = match session.engine() {
            Engine::Spark => (ErrorKind::Execution, "does not exist"),
            _ => (ErrorKind::Analysis, "the view `replaced` reads is gone"),
        };
        assert_fails(by_sql.collect().await, kind, &[phrase]);
        assert_fails(by_name.collect().await, kind, &[phrase]);
        stored.create_view("replaced").await.unwrap();
        assert_rows(rows(session.sql("SELECT * FROM replaced")).await, &[1, 2]);
        session.drop_view("replaced").await.unwrap();
    });
}

#[test]
fn a_merge_on_sail_does_not_skip_a_file_that_goes() {
    colure_tests::block_on(async {
        let folder = Folder::new();
        let old = folder.put("in/old.csv", "a,b,day\n1,7,kept\n");
        let renamed = moving(old, folder.at("in/new.csv"));
        let session = interrupted(Engine::Sail, NEEDLE, renamed).await;
        let stored = session.from_rows([pair(1, "old"), pair(2, "old")]).await.unwrap();
        stored.write().format("delta", folder.at("table")).await.unwrap();
        let table = session.delta::<Pair>(folder.at("table")).await.unwrap();
        let changes = session.read().csv::<Pair>(folder.at("in")).await.unwrap();
        let changes = query!(changes.filter(|pair| pair.day != NEEDLE));
        query!(table.upsert(&changes, |pair| pair.a)).await.unwrap();
        assert_rows(table.collect().await, &[pair(1, "kept"), pair(2, "old")]);
    });
}

/// Makes the partitioned table `name` in `folder` known to the session.
async fn declare(session: &Session, name: &str, folder: &Folder) {
    std::fs::create_dir_all(folder.at("table")).unwrap();
    let statement = format!(
        "CREATE TABLE IF NOT EXISTS {name} (a BIGINT, b BIGINT, day STRING) USING parquet \
         PARTITIONED BY (day) LOCATION '{}'",
        folder.at("table").display()
    );
    session.execute(statement).await.unwrap();
}

async fn append(session: &Session, name: &str, pairs: &[Pair]) {
    let pairs = session.from_rows(pairs.to_vec()).await.unwrap();
    pairs.write().mode(SaveMode::Append).table(name).await.unwrap();
}

#[test]
fn a_table_shows_the_whole_of_another_sessions_write() {
    on_both(async |writer| {
        let (folder, engine, name) = (Folder::new(), writer.engine(), "written_meanwhile");
        let all = [pair(1, "1"), pair(2, "1"), pair(3, "2"), pair(4, "1"), pair(5, "3")];
        let (other, last) = (writer.clone(), all[3..].to_vec());
        let write = move || colure_tests::block_on(append(&other, name, &last));
        let reader = interrupted(engine, NEEDLE, || tokio::task::block_in_place(write)).await;
        declare(&writer, name, &folder).await;
        declare(&reader, name, &folder).await;

        append(&writer, name, &all[..1]).await;
        let pairs = reader.read().table::<Pair>(name).await.unwrap();
        assert_rows(pairs.collect().await, &all[..1]);
        // By itself, Spark would see the new partition, and remember the old one's files.
        append(&writer, name, &all[1..3]).await;
        assert_rows(pairs.collect().await, &all[..3]);
        // The same, for a write that commits when the query is on its way.
        assert_rows(query!(pairs.filter(|pair| pair.day != NEEDLE)).collect().await, &all);
        writer.execute(format!("DROP TABLE {name}")).await.unwrap();
    });
}

#[test]
fn a_cache_keeps_its_rows_when_its_session_writes_to_the_source() {
    on_both(async |shared| {
        let session = colure_tests::fresh_session(shared.engine()).await;
        let (folder, name) = (Folder::new(), "written_under_a_cache");
        let (old, new) = ([pair(1, "1")], [pair(2, "1"), pair(3, "2")]);
        declare(&session, name, &folder).await;
        append(&session, name, &old).await;
        let of_table = session.read().table::<Pair>(name).await.unwrap();
        let of_folder = session.read().parquet::<Pair>(folder.at("table")).await.unwrap();
        let caches = [of_table.cache().await.unwrap(), of_folder.cache().await.unwrap()];
        assert_rows(caches[1].collect().await, &old);

        let replacing = session.from_rows(new.clone()).await.unwrap();
        replacing.write().mode(SaveMode::Overwrite).table(name).await.unwrap();
        assert_rows(of_table.cache().await.unwrap().collect().await, &new);
        for cache in caches {
            assert_rows(cache.collect().await, &old);
        }
        session.execute(format!("DROP TABLE {name}")).await.unwrap();
    });
}
