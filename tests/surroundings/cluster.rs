//! A Spark whose executor does not share the driver's warehouse folder.

use super::*;

#[test]
fn a_table_on_shared_storage_keeps_its_rows() {
    on(Server::Cluster, async |session| {
        let (folder, name) = (TempDir::new().unwrap(), fresh_name());
        let create = format!("CREATE DATABASE {name} LOCATION '{}'", folder.path().display());
        session.execute(create).await.unwrap();
        assert_each_mode(session, &Target::new("table:parquet", format!("{name}.items")), &MODES)
            .await;
    });
}

#[test]
fn a_disk_that_the_executor_does_not_share_is_refused() {
    on(Server::Cluster, async |session| {
        let rows = items(session, 0, 3).await.unwrap();
        let path = || format!("/proc/self/cwd/{}", fresh_name());
        let targets = [("parquet", path()), ("delta", path()), ("table:parquet", fresh_name())];
        for (kind, place) in targets {
            let target = Target::new(kind, place);
            assert_fails(
                target.write(&rows, SaveMode::Overwrite).await,
                ErrorKind::Write,
                &["do not share"],
            );
            assert_eq!(
                target.contents(session).await.unwrap_err().kind(),
                ErrorKind::Analysis,
                "{kind}"
            );
        }
        let delta = Target::new("table:delta", fresh_name());
        assert!(delta.write(&rows, SaveMode::Overwrite).await.is_err());
    });
}

#[test]
fn overlapping_appends_store_all_their_rows_or_none() {
    on(Server::Cluster, async |session| {
        // With this algorithm, each task commits its files straight into the output folder.
        session.set_config("mapreduce.fileoutputcommitter.algorithm.version", "2").await.unwrap();
        let folder = TempDir::new().unwrap();
        let target = Target::new("parquet", folder.path().join("out").display());
        let append = async |writer, failing_id: i64| {
            let rows = items(session, writer, 3).await?;
            let rows =
                query!(rows.map(|item| Item { id: item.id + 0 / (item.id - failing_id), ..item }));
            target.write(&rows, SaveMode::Append).await
        };
        let (first, second, third) = tokio::join!(append(0, -1), append(1, -1), append(2, 599));
        first.and(second).unwrap();
        assert_fails(third, ErrorKind::Panic, &[]);
        let expected = after(contents_of(0, 3), SaveMode::Append, contents_of(1, 3));
        assert!(target.contents(session).await.unwrap() == expected);
    });
}

#[test]
fn a_vendors_own_commit_protocol_gets_a_copy() {
    on(Server::Cluster, async |session| {
        let protocol = "org.apache.spark.internal.io.HadoopMapReduceCommitProtocol";
        session.set_config("spark.sql.sources.commitProtocolClass", protocol).await.unwrap();
        let folder = TempDir::new().unwrap();
        assert_each_mode(
            session,
            &Target::new("parquet", folder.path().join("out").display()),
            &MODES,
        )
        .await;
    });
}

#[test]
fn the_daily_example_goes_from_files_in_s3_to_a_delta_table() {
    let (example, lake) =
        (std::path::Path::new(ACTOR).with_file_name("examples/daily"), in_s3("s3a"));
    let mut command = std::process::Command::new(example);
    let output = command
        .args(["--lake", &lake])
        .env("SPARK_REMOTE", &host(Server::Cluster).url)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    #[derive(Row)]
    struct Revenue {
        region: String,
        amount: Decimal,
        day: NaiveDate,
    }
    on(Server::Cluster, async |session| {
        let rows =
            Target::new("delta", format!("{lake}/revenue")).rows::<Revenue>(session).await.unwrap();
        let mut rows = Vec::from_iter(rows.iter().map(|it| (it.day.day(), &*it.region, it.amount)));
        rows.sort();
        let expected = [
            (1, "north", dec!(19)),
            (1, "south", dec!(20)),
            (2, "north", dec!(95)),
            (2, "unknown", dec!(1.25)),
        ];
        assert_eq!(rows, expected);
    });
}
