//! What else is in a folder, and who else writes to it.

use super::*;

#[test]
fn an_overwrite_deletes_only_a_datasets_own_files() {
    on_each_kind(async |session, folder| {
        let sales = of(&session, &[sale(1, "a", 1)]).await;
        let overwrite =
            async |name| sales.write().mode(SaveMode::Overwrite).parquet(folder.at(name)).await;
        folder.put("project/plan.txt", "keep");
        folder.put("project/.git/HEAD", "keep");
        assert_fails(overwrite("project").await, ErrorKind::Write, &["`plan.txt`", "`.git`"]);
        assert_eq!(names(&folder.at("project")), [".git", "plan.txt"]);

        for name in ["lake/a", "lake/b"] {
            overwrite(name).await.unwrap();
        }
        assert_fails(overwrite("lake/").await, ErrorKind::Write, &["`a`, `b`"]);

        let hidden = folder.put("lake/a/.env", "keep");
        match overwrite("lake/a").await {
            Ok(()) => assert!(session.local_url().is_some() || session.engine() == Engine::Spark),
            refused => assert_fails(refused, ErrorKind::Write, &["`.env`"]),
        }
        assert!(hidden.exists());
        sales.write().mode(SaveMode::Overwrite).json(folder.at("lake/b")).await.unwrap();
        assert_rows(rows(session.read().json(folder.at("lake/b"))).await, &[sale(1, "a", 1)]);
    });
}

#[test]
fn plain_files_do_not_go_into_a_folder_with_a_log() {
    on_each_kind(async |session, folder| {
        let sales = of(&session, &[sale(1, "a", 1)]).await;
        let logs = [
            ("_delta_log/0.json", "Delta"),
            ("_spark_metadata/0", "stream"),
            ("metadata/v1.metadata.json", "Iceberg"),
        ];
        for (log, format) in logs {
            let log = folder.put(&format!("{format}/{log}"), "v1");
            for mode in [SaveMode::ErrorIfExists, SaveMode::Append, SaveMode::Overwrite] {
                let written = sales.write().mode(mode).parquet(folder.at(format)).await;
                assert_fails(written, ErrorKind::Write, &[&format!(" {format}")]);
            }
            assert!(log.exists() && names(&folder.at(format)).len() == 1);
        }
        let partition = sales.write().parquet(folder.at("Delta/k=1")).await;
        assert_fails(partition, ErrorKind::Write, &["Delta table"]);
        if session.engine() == Engine::Sail {
            sales.write().parquet(folder.at("plain")).await.unwrap();
            let appended =
                sales.write().mode(SaveMode::Append).format("delta", folder.at("plain")).await;
            assert_fails(appended, ErrorKind::Write, &["plain `parquet` files"]);
        }
    });
}

#[test]
fn of_two_writers_each_succeeds_whole_or_is_told() {
    on_each_kind(async |session, folder| {
        for mode in [
            SaveMode::ErrorIfExists,
            SaveMode::Append,
            SaveMode::Overwrite,
            SaveMode::OverwritePartitions,
        ] {
            let path = folder.at(&format!("{mode:?}"));
            let rows_of = |writer: i32| (0..6).map(move |key| (writer, key));
            let write = async |writer| {
                let rows = session.from_rows(rows_of(writer)).await?;
                query!(rows.write().partition_by(|r| r.1))
                    .mode(mode)
                    .parquet(&path)
                    .await
                    .map(|()| writer)
            };
            let (first, second) = tokio::join!(write(1), write(2));
            for error in [&first, &second].into_iter().filter_map(|it| it.as_ref().err()) {
                assert!(
                    error.kind() == ErrorKind::Conflict
                        || error.to_string().contains("already exists"),
                    "{error}"
                );
            }
            let mut winners: Vec<_> = [first, second].into_iter().flatten().collect();
            let found = rows(session.read().parquet::<(i32, i32)>(&path)).await.unwrap();
            match mode {
                SaveMode::Append => assert_eq!(winners, [1, 2]),
                SaveMode::ErrorIfExists => assert_eq!(winners.len(), 1),
                _ => winners.retain(|writer| *writer == found[0].0),
            }
            assert_rows(Ok(found), &Vec::from_iter(winners.into_iter().flat_map(rows_of)));
        }
    });
}

#[test]
fn a_connector_overwrites_only_when_told_that_it_may_lose_rows() {
    on_both(async |session| {
        let sales = of(&session, &[sale(1, "a", 1)]).await;
        let overwrite = || sales.write().mode(SaveMode::Overwrite);
        assert_fails(overwrite().sink("no-such-sink").await, ErrorKind::Write, &["unguarded"]);
        let passed_on = overwrite().unguarded().sink("no-such-sink").await.unwrap_err();
        assert!(passed_on.to_string().contains("no-such-sink"), "{passed_on}");
    });
}
