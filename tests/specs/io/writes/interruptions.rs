//! Folders as a killed writer leaves them. The journal is stored data, so they are built by hand.
//! `tests/surroundings/interruptions.rs` kills real writers.

use super::*;

const ID: &str = "00000000001_0000000000000005";
const STAGED: &str = "_temporary/1005/rows";

/// Writes the file with these numbers.
fn put(folder: &Folder, name: &str, numbers: &[i32]) {
    write_parquet(&folder.put(name, ""), numbers);
}

async fn append(session: &Session, folder: &Folder, numbers: &[i32]) -> Result<()> {
    session
        .from_rows(numbers.to_vec())
        .await?
        .write()
        .mode(SaveMode::Append)
        .parquet(folder.at("out"))
        .await
}

async fn read(session: &Session, folder: &Folder) -> Result<Vec<i32>> {
    rows(session.read().parquet(folder.at("out"))).await
}

#[test]
fn an_interrupted_move_is_undone_or_finished() {
    on_each_kind(async |session, _| {
        let cases: [(&[&str], &[i32]); 2] =
            [(&["1", "2", "3"], &[1, 2, 9]), (&["2", "3", "4"], &[3, 4, 9])];
        for (present, expected) in cases {
            let folder = &Folder::new();
            put(folder, "out/2.parquet", &[2]);
            let opened_before = session.read().parquet::<i32>(folder.at("out")).await.unwrap();
            for name in present {
                put(folder, &format!("out/{name}.parquet"), &[name.parse().unwrap()]);
            }
            if !present.contains(&"4") {
                put(folder, &format!("out/{STAGED}/4.parquet"), &[4]);
            }
            let record = "move \nnew 3.parquet\nnew 4.parquet\nold 1.parquet\nold 2.parquet";
            folder.put(&format!("out/_colure/{ID}/1000/record.txt"), record);
            assert_fails(read(&session, folder).await, ErrorKind::Conflict, &["interrupted"]);
            assert_fails(opened_before.count().await, ErrorKind::Conflict, &["interrupted"]);
            let from_above = rows(session.read().parquet::<i32>(folder.at(""))).await;
            assert_fails(from_above, ErrorKind::Conflict, &["interrupted"]);

            let mended = append(&session, folder, &[9]).await;
            if session.local_url().is_none() && session.engine() == Engine::Sail {
                assert_fails(mended, ErrorKind::Write, &["cannot delete single files"]);
                continue;
            }
            mended.unwrap();
            assert_rows(read(&session, folder).await, expected);
            assert!(!folder.at("out/_temporary").exists() && !folder.at("out/_colure").exists());
        }
    });
}

#[test]
fn an_interrupted_copy_is_finished() {
    on_each_kind(async |session, _| {
        for (step, expected) in
            [("clear ", &[3, 3, 4, 9][..]), ("keep old.parquet", &[1, 3, 3, 4, 9])]
        {
            let folder = &Folder::new();
            put(folder, "out/old.parquet", &[1]);
            put(folder, "out/landed.parquet", &[3]);
            put(folder, &format!(".colure-out/{STAGED}/a.parquet"), &[3, 4, 3]);
            folder.put(
                &format!(".colure-out/_colure/{ID}/1000/record.txt"),
                format!("copy parquet\nfill \n{step}"),
            );
            assert_fails(read(&session, folder).await, ErrorKind::Conflict, &["interrupted"]);
            append(&session, folder, &[9]).await.unwrap();
            assert_rows(read(&session, folder).await, expected);
            assert_eq!(names(&folder.at("")), ["out"]);
        }
    });
}

#[test]
fn a_write_that_never_touched_the_rows_stops_no_reader() {
    on_both(async |session| {
        let folder = &Folder::new();
        put(folder, "out/1.parquet", &[1]);
        folder.put(
            &format!("out/_colure/{ID}/1000/record.txt"),
            "move \nnew 2.parquet\nold 1.parquet",
        );
        assert_rows(read(&session, folder).await, &[1]);
    });
}

#[test]
fn staged_rows_that_another_job_deletes_are_missed() {
    on_each_kind(async |session, folder| {
        if session.local_url().is_none() && session.engine() == Engine::Sail {
            return;
        }
        put(folder, "out/old.parquet", &[1]);
        let numbers = session
            .sql::<i32>("SELECT CAST(id AS int) FROM range(0, 3000000, 1, 6)")
            .await
            .unwrap();
        // Any Spark job on the folder ends by deleting `_temporary`.
        let other_job = async {
            let temporary = folder.at("out/_temporary");
            while !temporary.exists() || names(&temporary).len() < 2 {
                tokio::time::sleep(std::time::Duration::from_millis(1)).await;
            }
            std::fs::rename(temporary, folder.at("deleted")).unwrap();
        };
        let overwrite = numbers.write().mode(SaveMode::Overwrite).parquet(folder.at("out"));
        assert_fails(
            tokio::join!(overwrite, other_job).0,
            ErrorKind::Conflict,
            &["another writer"],
        );
        assert_rows(read(&session, folder).await, &[1]);
    });
}
