//! An S3 store.

use super::*;

#[test]
fn sail_writes_files_and_delta() {
    on(Server::Sail, async |session| {
        for format in ["parquet", "csv", "json"] {
            assert_each_mode(session, &Target::new(format, in_s3("s3")), &MODES).await;
        }
        assert_each_mode(session, &Target::new("delta", in_s3("s3")), &MODES[..3]).await;
    });
}

#[test]
fn sail_spares_a_hidden_file_that_is_not_the_datasets() {
    on(Server::Sail, async |session| {
        let target = Target::new("parquet", in_s3("s3"));
        let rows = items(session, 0, 3).await.unwrap();
        target.write(&rows, SaveMode::Overwrite).await.unwrap();
        let notes = format!("{}/part=1/.notes", target.place);
        let note = session.from_rows([7]).await.unwrap();
        note.write().parquet(&notes).await.unwrap();
        for mode in [SaveMode::Overwrite, SaveMode::OverwritePartitions] {
            assert_fails(target.write(&rows, mode).await, ErrorKind::Write, &["`part=1/.notes`"]);
        }
        let kept = session.read().parquet::<i32>(&notes).await.unwrap();
        assert_eq!(kept.collect().await.unwrap(), [7]);
        assert!(target.contents(session).await.unwrap() == contents_of(0, 3));
    });
}

#[test]
fn spark_writes_files_with_the_classic_committer() {
    on(Server::Cluster, async |session| {
        session.set_config("fs.s3a.committer.name", "file").await.unwrap();
        assert_each_mode(session, &Target::new("parquet", in_s3("s3a")), &MODES).await;
    });
}

#[test]
fn spark_writes_files_with_the_magic_committer() {
    on(Server::Cluster, async |session| {
        let cloud = "org.apache.spark.internal.io.cloud";
        let settings = [
            ("fs.s3a.committer.name", "magic".to_owned()),
            ("spark.sql.sources.commitProtocolClass", format!("{cloud}.PathOutputCommitProtocol")),
            (
                "spark.sql.parquet.output.committer.class",
                format!("{cloud}.BindingParquetOutputCommitter"),
            ),
        ];
        for (key, value) in settings {
            session.set_config(key, value).await.unwrap();
        }
        assert_each_mode(session, &Target::new("parquet", in_s3("s3a")), &MODES).await;
    });
}

#[test]
fn spark_writes_delta_in_one_commit_each() {
    on(Server::Cluster, async |session| {
        // This setting must not make a full overwrite replace only some partitions.
        session.set_config("spark.sql.sources.partitionOverwriteMode", "dynamic").await.unwrap();
        let target = Target::new("delta", in_s3("s3a"));
        assert_each_mode(session, &target, &MODES).await;
        let history = format!("DESCRIBE HISTORY delta.`{}`", target.place);
        assert_eq!(commits(session, history).await, 4);
    });
}
