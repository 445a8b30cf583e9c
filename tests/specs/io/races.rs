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
