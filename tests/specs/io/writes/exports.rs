//! One named file, and the count of a write's rows.

use super::*;

#[test]
fn an_export_is_one_file_in_the_datasets_order() {
    on_each_kind(async |session, folder| {
        let ids = session.sql::<i64>("SELECT id FROM range(0, 30000, 1, 3)").await.unwrap();
        let sorted = query!(ids.sort_by_key(|id| -id));
        for count in [30000, 0] {
            let rows_of = query!(sorted.filter(|id| *id < count));
            let expected: Vec<_> = (0..count).rev().collect();
            let export = || rows_of.export().overwrite();
            assert_eq!(export().csv(folder.at("a.csv")).await.unwrap(), expected.len());
            assert_eq!(export().json(folder.at("a.json")).await.unwrap(), expected.len());

            let text = |name| std::fs::read_to_string(folder.at(name)).unwrap();
            assert!(text("a.csv").lines().skip(1).eq(expected.iter().map(i64::to_string)));
            assert!(
                text("a.json").lines().eq(expected.iter().map(|id| format!("{{\"value\":{id}}}")))
            );
            let parquet = export().parquet(folder.at("a.parquet")).await;
            if count == 0 && session.engine() == Engine::Sail {
                assert_fails(parquet, ErrorKind::Write, &["no rows"]);
                continue;
            }
            assert_eq!(parquet.unwrap(), expected.len());
            assert!(
                rows(session.read().parquet::<i64>(folder.at("a.parquet"))).await.unwrap()
                    == expected
            );
        }
        assert_fails(
            sorted.export().csv(folder.at("a.csv")).await,
            ErrorKind::Write,
            &["overwrite"],
        );
        let bad = failing(&session).await;
        assert_fails(bad.export().overwrite().csv(folder.at("a.csv")).await, ErrorKind::Panic, &[]);
        assert_fails(bad.export().parquet(folder.at("b.parquet")).await, ErrorKind::Panic, &[]);
        assert_eq!(std::fs::read_to_string(folder.at("a.csv")).unwrap(), "value\n");
        assert_eq!(names(&folder.at("")), ["a.csv", "a.json", "a.parquet"]);
    });
}

#[test]
fn a_spreadsheet_gets_its_accents_and_no_formula() {
    on_both(async |session| {
        let folder = Folder::new();
        let texts = ["=1+1", "+x", "-x", "@x", "\tx", "Zoë; \"a\"", ""];
        let all =
            Vec::from_iter((-3..).zip(texts.map(|text| Some(text.to_owned()))).chain([(4, None)]));
        let dataset = session.from_rows(all.clone()).await.unwrap();
        let sorted = query!(dataset.sort_by_key(|r| r.0));
        sorted.export().delimiter(';').spreadsheet_csv(folder.at("people.csv")).await.unwrap();
        assert_eq!(
            std::fs::read_to_string(folder.at("people.csv")).unwrap(),
            "\u{feff}_1;_2\r\n-3;'=1+1\r\n-2;'+x\r\n-1;'-x\r\n0;'@x\r\n1;'\tx\r\n2;\"Zoë; \
                \"\"a\"\"\"\r\n3;\r\n4;\r\n"
        );
        assert_fails(
            sorted.export().csv(folder.at("exact.csv")).await,
            ErrorKind::Value,
            &["`_2`", "null_text"],
        );
        assert_fails(
            sorted.write().csv(folder.at("exact")).await,
            ErrorKind::Value,
            &["`_2`", "null_text"],
        );
        sorted.export().null_text("\\N").csv(folder.at("exact.csv")).await.unwrap();
        assert_rows(rows(session.read().null_text("\\N").csv(folder.at("exact.csv"))).await, &all);
    });
}

#[test]
fn a_counted_write_says_how_many_rows_it_stored() {
    on_each_kind(async |session, folder| {
        let sales = of(&session, &[sale(1, "a\nb", 1), sale(2, "b", 2), sale(3, "c", 2)]).await;
        let delta = (session.engine() == Engine::Sail).then_some("delta");
        for format in ["parquet", "csv", "json"].into_iter().chain(delta) {
            for (most, count) in [(3, 3), (0, 0)] {
                let writer = query!(sales.filter(|s| s.id <= most).write().partition_by(|s| s.day));
                let written =
                    writer.mode(SaveMode::Append).counted().format(format, folder.at(format)).await;
                assert_eq!(written.unwrap(), count, "{format}");
            }
            assert_eq!(
                rows(session.read().format::<Sale>(format, folder.at(format))).await.unwrap().len(),
                3
            );
        }
    });
}
