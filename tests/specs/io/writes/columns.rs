//! A write never loses, rounds or renames a column unasked.

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Visit {
    id: i32,
    day: i32,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Contact {
    id: i32,
    day: i32,
    email: Option<String>,
}

fn contact(id: i32, email: Option<&str>) -> Contact {
    Contact { id, day: 7, email: email.map(String::from) }
}

fn formats(session: &Session) -> Vec<&'static str> {
    let delta = (session.engine() == Engine::Sail).then_some("delta");
    ["parquet", "csv", "json"].into_iter().chain(delta).collect()
}

#[test]
fn an_overwrite_drops_a_column_only_when_told() {
    on_both(async |session| {
        for format in formats(&session) {
            let (folder, old) = (Folder::new(), [contact(1, Some("a")), contact(2, Some("b"))]);
            let path = folder.at("out");
            session
                .from_rows(old.clone())
                .await
                .unwrap()
                .write()
                .format(format, &path)
                .await
                .unwrap();
            let visits = session.read().format::<Visit>(format, &path).await.unwrap();
            let first = query!(visits.filter(|v| v.id == 1));
            let narrower = first.write().mode(SaveMode::Overwrite).format(format, &path).await;
            assert_fails(narrower, ErrorKind::Schema, &["email", "drop_columns"]);
            let other = query!(first.map(|v| (v.id, v.day)).write()).mode(SaveMode::Overwrite);
            assert_fails(other.format(format, &path).await, ErrorKind::Schema, &["email"]);
            assert_rows(rows(session.read().format(format, &path)).await, &old);

            first
                .write()
                .mode(SaveMode::Overwrite)
                .drop_columns()
                .format(format, &path)
                .await
                .unwrap();
            assert_rows(
                rows(session.read().exact().format(format, &path)).await,
                &[Visit { id: 1, day: 7 }],
            );
        }
    });
}

#[test]
fn an_append_adds_a_column_only_when_told() {
    on_both(async |session| {
        for format in formats(&session) {
            let folder = Folder::new();
            let path = folder.at("out");
            let old = session.from_rows([Visit { id: 1, day: 7 }]).await.unwrap();
            old.write().format(format, &path).await.unwrap();
            let new = session.from_rows([contact(2, Some("b"))]).await.unwrap();
            let append = || new.write().mode(SaveMode::Append);
            // JSON leaves out a `None`, so an absent key says nothing about the columns.
            if format != "json" {
                assert_fails(
                    append().format(format, &path).await,
                    ErrorKind::Schema,
                    &["`email` is not in the target"],
                );
            }
            append().add_columns().format(format, &path).await.unwrap();
            append().format(format, &path).await.unwrap();
            let expected = [contact(1, None), contact(2, Some("b")), contact(2, Some("b"))];
            assert_rows(rows(session.read().format(format, &path)).await, &expected);
        }
    });
}

#[test]
fn an_append_must_agree_with_the_files() {
    #[derive(Row)]
    struct Renamed {
        id: i32,
        date: Option<i32>,
    }
    #[derive(Row)]
    #[row(rename_all = "UPPERCASE")]
    struct Shouted {
        id: i32,
        day: i32,
    }
    #[derive(Row)]
    struct Swapped {
        day: i32,
        id: i32,
    }
    on_both(async |session| {
        let visits = session.from_rows([Visit { id: 1, day: 7 }]).await.unwrap();
        let folder = Folder::new();
        for (format, other) in [("parquet", "csv"), ("csv", "json"), ("json", "parquet")] {
            let (path, mode) = (folder.at(format), SaveMode::Append);
            visits.write().format(format, &path).await.unwrap();
            assert_fails(
                visits.write().mode(mode).format(other, &path).await,
                ErrorKind::Write,
                &[format, other],
            );
            let renamed =
                query!(visits.map(|v| Renamed { id: v.id, date: Some(v.day) }).write()).mode(mode);
            assert_fails(renamed.format(format, &path).await, ErrorKind::Schema, &["`day`"]);
            let shouted =
                query!(visits.map(|v| Shouted { id: v.id, day: v.day }).write()).mode(mode);
            assert_fails(
                shouted.format(format, &path).await,
                ErrorKind::Schema,
                &["`ID` is spelled `id`"],
            );
            let swapped =
                query!(visits.map(|v| Swapped { day: v.day, id: v.id }).write()).mode(mode);
            swapped.format(format, &path).await.unwrap();
            assert_rows(
                rows(session.read().format(format, &path)).await,
                &[const { Visit { id: 1, day: 7 } }; 2],
            );
        }
        for name in names(&folder.at("csv")).iter().filter(|name| name.ends_with(".csv")) {
            assert_eq!(
                std::fs::read_to_string(folder.at("csv").join(name)).unwrap(),
                "id,day\n1,7\n"
            );
        }
    });
}

#[test]
fn a_delta_path_rounds_nothing() {
    let session = colure_tests::session(Engine::Sail);
    colure_tests::block_on(async {
        #[derive(Row, Debug, PartialEq)]
        struct Stored(i32, #[row(decimal(10, 2))] Decimal);
        let folder = Folder::new();
        let path = folder.at("out");
        session
            .from_rows([Stored(1, dec!(1))])
            .await
            .unwrap()
            .write()
            .format("delta", &path)
            .await
            .unwrap();
        let append = async |row: (Decimal, Decimal)| {
            session
                .from_rows([row])
                .await?
                .write()
                .mode(SaveMode::Append)
                .format("delta", &path)
                .await
        };
        assert_fails(append((dec!(2), dec!(1.239))).await, ErrorKind::Value, &["`_2`"]);
        assert_fails(append((dec!(2.9), dec!(1))).await, ErrorKind::Value, &["`_1`"]);
        let float = session.from_rows([(2.9, 1)]).await.unwrap().write().mode(SaveMode::Append);
        assert_fails(float.format("delta", &path).await, ErrorKind::Schema, &["`_1`"]);
        append((dec!(2), dec!(1.230))).await.unwrap();
        assert_rows(
            rows(session.read().format("delta", &path)).await,
            &[Stored(1, dec!(1)), Stored(2, dec!(1.23))],
        );
    });
}

#[test]
fn a_time_is_written_in_its_fields_format() {
    #[derive(Row, Debug, Clone, PartialEq)]
    struct Slot {
        id: i32,
        #[row(format = "%d.%m.%Y %H:%M")]
        at: Option<NaiveDateTime>,
    }
    on_both(async |session| {
        let folder = Folder::new();
        let slot = |second| Slot {
            id: 1,
            at: NaiveDate::from_ymd_opt(2024, 3, 14).unwrap().and_hms_opt(8, 30, second),
        };
        let slots = [slot(0), Slot { id: 2, at: None }];
        let flat = session.from_rows(slots.clone()).await.unwrap();
        flat.export().csv(folder.at("a.csv")).await.unwrap();
        assert!(
            std::fs::read_to_string(folder.at("a.csv")).unwrap().contains("1,14.03.2024 08:30\n")
        );
        let nested = [(1, slots.to_vec())];
        session
            .from_rows(nested.clone())
            .await
            .unwrap()
            .write()
            .json(folder.at("nested"))
            .await
            .unwrap();
        assert_rows(rows(session.read().json(folder.at("nested"))).await, &nested);
        let finer = session.from_rows([slot(5)]).await.unwrap();
        assert_fails(
            finer.write().csv(folder.at("finer")).await,
            ErrorKind::Value,
            &["`at`", "format"],
        );
    });
}

#[test]
fn a_new_delta_table_takes_none_later_though_its_first_query_gave_none_of_them() {
    type Nested = (Option<i64>, Option<(Option<i64>, Vec<Option<i64>>)>);
    colure_tests::block_on(async {
        let (session, folder) = (colure_tests::session(Engine::Sail), Folder::new());
        let ids = session.sql::<i64>("SELECT id FROM range(1)").await.unwrap();
        let filled = query!(ids.map(|id| (Some(id), Some((Some(id), vec![Some(id)])))));
        filled.write().format("delta", folder.at("out")).await.unwrap();
        let later: [Nested; 2] = [(None, None), (None, Some((None, vec![None])))];
        let append = session.from_rows(later.clone()).await.unwrap().write().mode(SaveMode::Append);
        append.format("delta", folder.at("out")).await.unwrap();
        let all = [&later[..], &filled.collect().await.unwrap()].concat();
        assert_rows(rows(session.read().format("delta", folder.at("out"))).await, &all);
    });
}

#[test]
fn sail_refuses_to_add_a_column_to_a_delta_path_with_a_constraint() {
    colure_tests::block_on(async {
        let (session, folder) = (colure_tests::session(Engine::Sail), Folder::new());
        let (name, path) = ("constrained_visits", folder.at("out"));
        let create = format!(
            "CREATE TABLE {name} (id int NOT NULL, day int) USING delta LOCATION '{}'",
            path.display()
        );
        session.execute(create).await.unwrap();
        let old = session.from_rows([Visit { id: 1, day: 7 }]).await.unwrap();
        old.write().mode(SaveMode::Append).table(name).await.unwrap();
        let new = session.from_rows([contact(2, Some("b"))]).await.unwrap();
        let append = || new.write().mode(SaveMode::Append).add_columns();
        assert_fails(
            append().format("delta", &path).await,
            ErrorKind::Write,
            &["`email`", "as a table"],
        );
        append().table(name).await.unwrap();
        assert_rows(
            rows(session.read().format("delta", &path)).await,
            &[contact(1, None), contact(2, Some("b"))],
        );
    });
}
