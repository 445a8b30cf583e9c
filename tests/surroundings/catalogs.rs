//! Tables of Hive, Delta and Iceberg.

use super::*;

#[test]
fn a_hive_table_loses_its_old_partitions_to_an_overwrite() {
    on(Server::Catalogs, async |session| {
        for format in ["PARQUET", "TEXTFILE"] {
            let name = fresh_name();
            let create = format!(
                "CREATE TABLE {name} (writer int, id bigint) PARTITIONED BY (part int) STORED AS {format}"
            );
            session.execute(create).await.unwrap();
            let modes = [SaveMode::Append, SaveMode::OverwritePartitions, SaveMode::Overwrite];
            assert_each_mode(session, &Target::new("table:hive", &name), &modes).await;
            assert_eq!(
                texts(session, format!("SHOW PARTITIONS {name}")).await,
                ["part=2", "part=3", "part=4"]
            );
        }
    });
}

#[test]
fn delta_and_iceberg_tables_commit_each_write_once() {
    on(Server::Catalogs, async |session| {
        session.set_config("spark.sql.sources.partitionOverwriteMode", "dynamic").await.unwrap();
        let (delta, iceberg) = (fresh_name(), format!("ice.shop.{}", fresh_name()));
        let tables = [
            ("table:delta", &delta, format!("DESCRIBE HISTORY {delta}")),
            ("table:iceberg", &iceberg, format!("SELECT * FROM {iceberg}.snapshots")),
        ];
        for (kind, name, log) in tables {
            let target = Target::new(kind, name);
            assert_each_mode(session, &target, &MODES).await;
            assert_eq!(commits(session, log).await, 4);
            let counted =
                items(session, 5, 3).await.unwrap().write().mode(SaveMode::Append).counted();
            assert_eq!(target.send(counted).await.unwrap(), 600);
        }
    });
}

#[test]
fn a_delta_table_is_created_over_what_its_failed_first_write_left() {
    on(Server::Catalogs, async |session| {
        let target = Target::new("table:delta", fresh_name());
        let rows = items(session, 0, 3).await.unwrap();
        let bad = query!(rows.map(|item| Item { id: 1 / (item.id - 599), ..item }));
        assert_fails(target.write(&bad, SaveMode::Append).await, ErrorKind::Panic, &["by zero"]);
        target.write(&rows, SaveMode::ErrorIfExists).await.unwrap();
        assert!(target.contents(session).await.unwrap() == contents_of(0, 3));
    });
}

#[test]
fn a_delta_table_whose_writer_never_told_the_catalog_is_registered() {
    on(Server::Catalogs, async |session| {
        let name = fresh_name();
        let warehouse = session.config("spark.sql.warehouse.dir").await.unwrap().unwrap();
        let folder = std::path::Path::new(warehouse.trim_start_matches("file:")).join(&name);
        let first = items(session, 0, 3).await.unwrap();
        Target::new("delta", folder.display()).write(&first, SaveMode::Append).await.unwrap();
        let mark = folder.join("_delta_log/_colure-new-table");
        std::fs::create_dir(&mark).unwrap();
        std::fs::write(mark.join("part-0.txt"), "The table is being created.").unwrap();

        let target = Target::new("table:delta", name);
        target.write(&items(session, 1, 3).await.unwrap(), SaveMode::Append).await.unwrap();
        let both = after(contents_of(0, 3), SaveMode::Append, contents_of(1, 3));
        assert!(target.contents(session).await.unwrap() == both);
    });
}

#[test]
fn an_iceberg_table_may_be_partitioned_by_days() {
    on(Server::Catalogs, async |session| {
        let name = format!("ice.shop.{}", fresh_name());
        let create = format!(
            "CREATE TABLE {name} (_1 int, _2 timestamp) USING iceberg PARTITIONED BY (days(_2))"
        );
        session.execute(create).await.unwrap();
        let at = |id, hour: i64| (id, DateTime::from_timestamp(hour * 3600, 0).unwrap());
        let writes = [
            (SaveMode::Overwrite, vec![at(1, 1), at(2, 25)]),
            (SaveMode::Append, vec![at(3, 2), at(4, 26)]),
            (SaveMode::OverwritePartitions, vec![at(5, 47)]),
        ];
        for (mode, rows) in writes {
            session.from_rows(rows).await.unwrap().write().mode(mode).table(&name).await.unwrap();
        }
        let mut rows =
            Target::new("table:iceberg", name).rows::<(i32, DateTime<Utc>)>(session).await.unwrap();
        rows.sort();
        assert_eq!(rows, [at(1, 1), at(3, 2), at(5, 47)]);
    });
}

#[test]
fn delta_takes_columns_by_name_and_rounds_nothing() {
    on(Server::Catalogs, async |session| {
        let folder = TempDir::new().unwrap();
        let targets = [
            Target::new("delta", folder.path().join("out").display()),
            Target::new("table:delta", fresh_name()),
        ];
        for target in targets {
            target.send(session.from_rows([(1, 2)]).await.unwrap().write()).await.unwrap();
            let fraction = session.from_rows([(3, dec!(2.9))]).await.unwrap();
            assert_fails(
                target.send(fraction.write().mode(SaveMode::Append)).await,
                ErrorKind::Value,
                &["`_2`"],
            );
            let wider = session.from_rows([(3, 4, Some(5))]).await.unwrap();
            let append = || wider.write().mode(SaveMode::Append);
            assert_fails(
                target.send(append()).await,
                ErrorKind::Schema,
                &["`_3` is not in the target"],
            );
            target.send(append().add_columns()).await.unwrap();
            let mut rows = target.rows::<(i32, i32, Option<i32>)>(session).await.unwrap();
            rows.sort();
            assert_eq!(rows, [(1, 2, None), (3, 4, Some(5))]);
        }
    });
}

#[test]
fn closures_change_an_iceberg_table_in_one_commit_each() {
    on(Server::Catalogs, async |session| {
        let name = format!("ice.shop.{}", fresh_name());
        let rows = session.from_rows((0..6).map(|id| (id, id % 2, 0))).await.unwrap();
        let writer = query!(rows.write().partition_by(|row| row.1));
        writer.table_format("iceberg").table(&name).await.unwrap();
        let table = session.table::<(i32, i32, i32)>(&name).await.unwrap();
        let (first, then) = (table.version().await.unwrap(), Utc::now());

        let news = session.from_rows([(5, 1, 7), (6, 0, 7)]).await.unwrap();
        query!(table.upsert(&news, |row| row.0)).await.unwrap();
        query!(table.update(|row| row.2 != 0, |row| (row.0, row.1, 14 / row.2))).await.unwrap();
        query!(table.delete(|row| row.0 < 2)).await.unwrap();
        let merge = query!(table.merge(&news, |row| row.0, |new| new.0));
        query!(merge.when_missing(|row| (row.1 == 0).then_some(row))).await.unwrap();
        let bad = query!(table.update(|_| true, |row| (row.0, row.1, 1 / row.2))).await;
        assert_fails(bad, ErrorKind::Panic, &["divide by zero"]);
        let twice = query!(table.upsert(&news, |row| row.2)).await;
        assert_fails(twice, ErrorKind::Value, &["two rows with the key `7`"]);

        let left = query!(table.sort_by_key(|row| row.0)).collect().await.unwrap();
        assert_eq!(left, [(2, 0, 0), (4, 0, 0), (5, 1, 2), (6, 0, 2)]);
        assert_eq!(commits(session, format!("SELECT * FROM {name}.snapshots")).await, 5);
        for earlier in [table.at_version(first).await, table.at_time(then).await] {
            assert_eq!(earlier.unwrap().count().await.unwrap(), 6);
        }
    });
}
