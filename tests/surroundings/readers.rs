//! Reading what another session is writing.

use std::cell::Cell;

use super::*;

const APPENDS: i32 = 5;

/// Reads the target over and over, while another session appends to it. Each read must hold the
/// whole of every write that it shows, or be a conflict.
fn assert_whole_during_appends(server: Server, target: &Target, is_partitioned: bool) {
    on(server, async |writer| {
        let (reader, is_done) = (host(server).session().await, Cell::new(false));
        let append = async |number| {
            let rows = items(writer, number, 3).await.unwrap();
            match is_partitioned {
                true => target.write(&rows, SaveMode::Append).await.unwrap(),
                false => target.send(rows.write().mode(SaveMode::Append)).await.unwrap(),
            }
        };
        append(0).await;
        let writing = async {
            for number in 1..APPENDS {
                append(number).await;
            }
            is_done.set(true);
        };
        let reading = async {
            while !is_done.get() {
                match target.contents(&reader).await {
                    Ok(contents) => {
                        let writers = contents.keys().map(|(_, writer)| *writer);
                        let whole = Contents::from_iter(writers.flat_map(|it| contents_of(it, 3)));
                        assert!(contents == whole, "{target:?} shows {:?}", contents.keys());
                    }
                    Err(error) => assert_eq!(error.kind(), ErrorKind::Conflict, "{error}"),
                }
            }
        };
        futures::future::join(writing, reading).await;
        let all = Contents::from_iter((0..APPENDS).flat_map(|number| contents_of(number, 3)));
        assert!(target.contents(&reader).await.unwrap() == all, "{target:?}");
    });
}

#[test]
fn sail_sees_all_of_an_append_or_none() {
    for is_partitioned in [false, true] {
        let target = Target::new("parquet", in_s3("s3"));
        assert_whole_during_appends(Server::Sail, &target, is_partitioned);
    }
}

#[test]
fn spark_sees_all_of_an_append_or_none() {
    let (folder, table) = (TempDir::new().unwrap(), Target::new("table:parquet", fresh_name()));
    let files = Target::new("parquet", folder.path().join("files").display());
    assert_whole_during_appends(Server::Catalogs, &files, false);
    assert_whole_during_appends(Server::Catalogs, &table, true);
}

#[test]
fn a_table_of_plain_files_is_staged_on_its_way_to_a_log() {
    on(Server::Catalogs, async |session| {
        let plain = Target::new("table:parquet", fresh_name());
        plain.write(&items(session, 0, 3).await.unwrap(), SaveMode::Append).await.unwrap();
        let rows = session.read().table::<Item>(&plain.place).await.unwrap();
        let logged = [
            ("table:delta", fresh_name()),
            ("table:iceberg", format!("ice.shop.{}", fresh_name())),
        ];
        for (kind, name) in logged {
            let target = Target::new(kind, &name);
            target
                .write(&query!(rows.filter(|item| item.id < 9)), SaveMode::ErrorIfExists)
                .await
                .unwrap();
            let table = session.table::<Item>(&name).await.unwrap();
            query!(table.upsert(&rows, |item| item.id)).await.unwrap();
            assert!(target.contents(session).await.unwrap() == contents_of(0, 3), "{kind}");
        }
    });
}
