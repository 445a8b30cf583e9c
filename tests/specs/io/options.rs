//! Options that a format would ignore.

use colure::{Engine, ErrorKind};
use colure_tests::on_both;

use super::{Folder, assert_fails, assert_rows, names, rows, sale};

#[test]
fn a_write_with_an_option_that_does_nothing_is_refused_and_touches_nothing() {
    on_both(async |session| {
        let (folder, all) = (Folder::new(), [sale(1, "a", 1)]);
        let (sales, out) = (session.from_rows(all.clone()).await.unwrap(), folder.at("out"));
        let write = || sales.write();
        for (outcome, words) in [
            (write().delimiter(';').parquet(&out).await, ["`delimiter`", "parquet"]),
            (write().null_text("NA").json(&out).await, ["`null_text`", "json"]),
            (write().delimiter(';').table("never_made").await, ["`delimiter`", "a table"]),
            (write().null_text("NA").sink("noop").await, ["`null_text`", "noop"]),
            (write().table_format("delta").parquet(&out).await, ["`table_format`", "`table`"]),
            (write().option("header", "true").parquet(&out).await, ["`header`", "parquet"]),
            (write().option("compresion", "gzip").csv(&out).await, ["`compresion`", "compression"]),
            (sales.export().delimiter(';').json(&out).await.map(drop), ["`delimiter`", "json"]),
        ] {
            assert_fails(outcome, ErrorKind::Write, &words);
        }
        assert_eq!(names(&folder.at("")), [""; 0]);

        write().option("COMPRESSION", "gzip").option("fs.any", "1").parquet(&out).await.unwrap();
        assert_rows(rows(session.read().parquet(&out)).await, &all);
    });
}

#[test]
fn a_read_with_an_option_that_does_nothing_is_refused() {
    on_both(async |session| {
        let folder = Folder::new();
        let (json, csv) =
            (folder.put("a.json", "{\"value\":1}"), folder.put("a.csv", "value\n1\n"));
        let read = || session.read();
        for (outcome, words) in [
            (read().delimiter(';').json::<i32>(&json).await, ["`delimiter`", "json"]),
            (read().decimal_comma().parquet(&json).await, ["`decimal_comma`", "parquet"]),
            (read().without_header().table("never_read").await, ["`without_header`", "a table"]),
            (read().verbatim().source("jdbc").await, ["`verbatim`", "jdbc"]),
            (read().option("allowComments", "true").json(&json).await, ["`allowComments`", "json"]),
            (read().option("coment", "#").csv(&csv).await, ["`coment`", "comment"]),
        ] {
            assert_fails(outcome, ErrorKind::Schema, &words);
        }
        assert_rows(rows(read().option("comment", "#").csv(&csv)).await, &[1]);
    });
}

#[test]
fn an_option_of_the_other_engine_is_refused() {
    on_both(async |session| {
        let folder = Folder::new();
        folder.put("in/a.csv", "value\n1\n");
        let recent = session.read().option("modifiedAfter", "2000-01-01T00:00:00");
        let recent = recent.csv::<i32>(folder.at("in")).await;
        let sales = session.from_rows([sale(1, "a", 1)]).await.unwrap();
        let written = sales.write().option("maxRowGroupSize", "10").parquet(folder.at("out")).await;
        if session.engine() == Engine::Sail {
            assert_fails(recent, ErrorKind::Schema, &["`modifiedAfter`", "on Sail"]);
            written.unwrap();
            sales.write().option("codec", "gzip").json(folder.at("zipped")).await.unwrap();
            assert!(names(&folder.at("zipped")).iter().any(|name| name.ends_with(".gz")));
        } else {
            assert_rows(recent.unwrap().collect().await, &[1]);
            assert_fails(written, ErrorKind::Write, &["`maxRowGroupSize`", "on Spark"]);
        }
    });
}
