//! No write loses data. A local engine's files are moved by the program and a remote one's by the
//! engine, so each spec runs on a session of either kind.

mod columns;
mod exports;
mod interruptions;
mod neighbours;

use colure::Engine;
use colure_tests::{fresh_session, on_both, write_parquet};

use super::*;

fn on_each_kind(body: impl AsyncFn(Session, &Folder)) {
    on_both(async |shared| {
        let remote = fresh_session(shared.engine()).await;
        for session in shared.local_url().map(|_| shared).into_iter().chain([remote]) {
            println!("on a local engine: {}", session.local_url().is_some());
            body(session, &Folder::new()).await;
        }
    });
}

async fn of(session: &Session, sales: &[Sale]) -> TypedDataset<Sale> {
    session.from_rows(sales.to_vec()).await.unwrap()
}

/// Fails on one row, after the engine has started to write.
async fn failing(session: &Session) -> TypedDataset<Sale> {
    let ids = session.sql::<i64>("SELECT id FROM range(0, 20000, 1, 2)").await.unwrap();
    let template = sale(0, "new", 1);
    query!(ids.map(|id| Sale { id: 1 / (id as i32 - 19999), ..template.clone() }))
}

#[test]
fn each_mode_does_what_it_says() {
    on_each_kind(async |session, folder| {
        let path = folder.at("out[1] {a}");
        let (first, second) = ([sale(1, "a", 1)], [sale(2, "b", 2)]);
        let read = async || rows(session.read().parquet::<Sale>(&path)).await;
        of(&session, &first).await.write().parquet(&path).await.unwrap();
        let next = of(&session, &second).await;
        assert_fails(next.write().parquet(&path).await, ErrorKind::Write, &["already exists"]);
        next.write().mode(SaveMode::Append).parquet(&path).await.unwrap();
        assert_rows(read().await, &[first[0].clone(), second[0].clone()]);
        let ids = query!(next.map(|s| s.id)).write().mode(SaveMode::Append).parquet(&path).await;
        assert_fails(ids, ErrorKind::Schema, &["`value`", "`shop`"]);
        next.write().mode(SaveMode::Overwrite).parquet(&path).await.unwrap();
        assert_rows(read().await, &second);
        query!(next.filter(|s| s.id > 2).write().partition_by(|s| s.day))
            .mode(SaveMode::Overwrite)
            .parquet(&path)
            .await
            .unwrap();
        assert_rows(read().await, &[]);
        assert_fails(next.write().parquet(&path).await, ErrorKind::Write, &["already exists"]);
        assert_eq!(names(&folder.at("")), ["out[1] {a}"]);
        assert!(!names(&path).iter().any(|name| name.contains("colure") || name == "_temporary"));
    });
}

#[test]
fn a_failed_query_changes_nothing() {
    on_each_kind(async |session, folder| {
        let (path, old) = (folder.at("out"), [sale(1, "a", 1), sale(2, "b", 2)]);
        let (bad, good) = (failing(&session).await, of(&session, &old).await);
        let modes = [
            SaveMode::ErrorIfExists,
            SaveMode::Append,
            SaveMode::Overwrite,
            SaveMode::OverwritePartitions,
        ];
        for mode in modes {
            let outcome =
                query!(bad.write().partition_by(|s| s.day)).mode(mode).parquet(&path).await;
            assert_fails(outcome, ErrorKind::Panic, &["divide by zero"]);
            if mode == SaveMode::ErrorIfExists {
                query!(good.write().partition_by(|s| s.day)).parquet(&path).await.unwrap();
            }
        }
        assert_rows(rows(session.read().parquet(&path)).await, &old);
        assert_eq!(names(&folder.at("")), ["out"]);
    });
}

#[test]
fn a_query_may_overwrite_its_own_input() {
    on_each_kind(async |session, folder| {
        let sales = of(&session, &[sale(0, "a", 1)]).await;
        query!(sales.write().partition_by(|s| s.day)).csv(folder.at("out")).await.unwrap();
        std::os::unix::fs::symlink(folder.at("out"), folder.at("link")).unwrap();
        let url = format!("file://{}/", folder.at("out").display());
        let spellings = [
            (folder.at("link"), SaveMode::Overwrite),
            (folder.at("out/../out"), SaveMode::OverwritePartitions),
            (url.into(), SaveMode::Overwrite),
        ];
        for (input, mode) in spellings {
            let sales = session.read().csv::<Sale>(input).await.unwrap();
            let next =
                query!(sales.map(|s| Sale { id: s.id + 1, ..s }).write().partition_by(|s| s.day));
            next.mode(mode).csv(folder.at("out")).await.unwrap();
        }
        assert_rows(rows(session.read().csv(folder.at("out"))).await, &[sale(3, "a", 1)]);
    });
}

#[test]
fn overwriting_partitions_keeps_the_others() {
    on_each_kind(async |session, folder| {
        let write = async |sales: &[Sale], mode| {
            let sales = of(&session, sales).await;
            query!(sales.write().partition_by(|s| (s.day, s.shop)))
                .mode(mode)
                .parquet(folder.at("out"))
                .await
        };
        let read = async || rows(session.read().parquet::<Sale>(folder.at("out"))).await;
        let mode = SaveMode::OverwritePartitions;
        write(&[sale(1, "a", 1), sale(2, "ab", 1), sale(3, "a", 2)], mode).await.unwrap();
        write(&[sale(4, "a", 1), sale(5, "", 3)], mode).await.unwrap();
        write(&[], mode).await.unwrap();
        let expected = [sale(4, "a", 1), sale(2, "ab", 1), sale(3, "a", 2), sale(5, "", 3)];

        // Replacing a whole day would delete its other shops.
        let sales = of(&session, &[sale(6, "a", 1)]).await;
        let by_day = query!(sales.write().partition_by(|s| s.day))
            .mode(mode)
            .parquet(folder.at("out"))
            .await;
        assert_fails(by_day, ErrorKind::Write, &["partitioned by"]);
        assert_fails(
            sales.write().mode(mode).parquet(folder.at("out")).await,
            ErrorKind::Write,
            &["partition_by"],
        );
        assert_rows(read().await, &expected);

        if session.local_url().is_none() {
            session
                .set_config("spark.sql.sources.partitionOverwriteMode", "dynamic")
                .await
                .unwrap();
        }
        write(&[sale(7, "z", 9)], SaveMode::Overwrite).await.unwrap();
        assert_rows(read().await, &[sale(7, "z", 9)]);
    });
}

#[test]
fn a_partition_is_replaced_however_its_folder_is_spelled() {
    on_each_kind(async |session, folder| {
        for name in ["_2=%C3%A9%3A/_3=01", "_2=é:/_3=1", "_2=e/_3=1"] {
            write_parquet(&folder.put(&format!("out/{name}/old.parquet"), ""), &[(0,)]);
        }
        let new = session.from_rows([(1, "é:".to_owned(), 1)]).await.unwrap();
        let writer = query!(new.write().partition_by(|r| (r.1, r.2)));
        writer.mode(SaveMode::OverwritePartitions).parquet(folder.at("out")).await.unwrap();
        let expected = [(1, "é:".to_owned(), 1), (0, "e".to_owned(), 1)];
        assert_rows(rows(session.read().parquet(folder.at("out"))).await, &expected);
    });
}

#[test]
fn a_write_that_makes_no_sense_touches_nothing() {
    on_each_kind(async |session, folder| {
        let sales = of(&session, &[sale(1, "a", 1)]).await;
        let refused = [
            (query!(sales.write().partition_by(|s| s.id + 1)), "a field of the row"),
            (query!(sales.write().partition_by(|s| (s.id, s.id))), "twice"),
            (query!(sales.write().partition_by(|s| s)), "every field"),
            (sales.write().option("partitionOverwriteMode", "dynamic"), "partitionOverwriteMode"),
        ];
        for (writer, phrase) in refused {
            assert_fails(writer.parquet(folder.at("out")).await, ErrorKind::Write, &[phrase]);
        }
        assert_fails(sales.write().parquet("").await, ErrorKind::Write, &["empty"]);
        let file = folder.put("file", "text");
        assert_fails(
            sales.write().mode(SaveMode::Overwrite).csv(&file).await,
            ErrorKind::Write,
            &["is a file"],
        );
        assert_eq!(names(&folder.at("")), ["file"]);
    });
}

#[test]
fn other_formats_are_as_safe() {
    on_both(async |session| {
        let folder = Folder::new();
        let format = if session.engine() == Engine::Sail { "delta" } else { "orc" };
        let (path, old) = (folder.at("out"), [sale(1, "a", 1), sale(2, "b", 2)]);
        let write = async |sales: &TypedDataset<Sale>, mode| {
            query!(sales.write().partition_by(|s| s.shop)).mode(mode).format(format, &path).await
        };
        let sales = of(&session, &old).await;
        write(&sales, SaveMode::ErrorIfExists).await.unwrap();
        assert_fails(
            write(&sales, SaveMode::ErrorIfExists).await,
            ErrorKind::Write,
            &["already exists"],
        );
        assert_fails(
            write(&failing(&session).await, SaveMode::Overwrite).await,
            ErrorKind::Panic,
            &[],
        );
        if format == "delta" {
            assert_fails(
                write(&sales, SaveMode::OverwritePartitions).await,
                ErrorKind::Write,
                &["as a table"],
            );
            assert_fails(
                write(&of(&session, &[sale(3, "", 1)]).await, SaveMode::Append).await,
                ErrorKind::Value,
                &["`shop`"],
            );
        }
        let stored = session.read().format::<Sale>(format, &path).await.unwrap();
        write(&query!(stored.filter(|s| s.id == 2)), SaveMode::Overwrite).await.unwrap();
        assert_rows(rows(session.read().format(format, &path)).await, &old[1..]);
        sales.write().mode(SaveMode::Append).sink("noop").await.unwrap();
    });
}

#[test]
fn every_future_can_move_between_threads() {
    on_both(async |session| {
        let folder = Folder::new();
        let path = folder.at("out");
        let job = tokio::spawn(async move {
            let sales = session.sql_with::<(i32, i32)>("SELECT ? AS _1, 2 AS _2", 1).await?;
            sales.write().json(&path).await?;
            let read = session.read().json::<(i32, i32)>(&path).await?;
            let copied = session.from_rows(read.collect().await?).await?;
            assert!(copied.write().option("path", "").table("unused").await.is_err());
            copied.collect().await
        });
        assert_rows(job.await.unwrap(), &[(1, 2)]);
    });
}
