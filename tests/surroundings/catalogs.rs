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
