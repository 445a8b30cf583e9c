use colure_tests::{fresh_session, on_both};

use super::*;

#[test]
fn parameters_stay_values() {
    #[derive(Row)]
    struct Named {
        shop: String,
        note: Option<String>,
    }
    let text = "'; DROP TABLE t; -- :shop ? ${x} \\";
    let expected = [Sale { amount: dec!(-0.05), ..sale(7, text, 2) }];
    let at: DateTime<Utc> = "2024-03-10T02:30:00.000001Z".parse().unwrap();
    on_both(async |session| {
        let query = "SELECT ? AS id, ? AS shop, ? AS amount, ? AS day, CAST(? AS string) AS note";
        let parameters = (7, text, dec!(-0.05), expected[0].day, None::<String>);
        assert_rows(rows(session.sql_with(query, parameters)).await, &expected);
        let named = Named { shop: text.into(), note: None };
        let query = "SELECT coalesce(:note, :shop) AS _1, :shop AS _2";
        assert_rows(
            rows(session.sql_with(query, &named)).await,
            &[(text.to_owned(), text.to_owned())],
        );
        assert_rows(rows(session.sql_with("SELECT ?", at)).await, &[at]);
        let found = rows(session.sql_with("SELECT array_contains(?, 2)", vec![1, 2])).await;
        match session.capabilities().has_first_protocol() {
            true => assert_fails(found, ErrorKind::Setup, &["a list", "Spark 3.5"]),
            false => assert_rows(found, &[true]),
        }
        assert_fails(
            session.sql_with::<i64>("SELECT ?", u64::MAX).await,
            ErrorKind::Value,
            &["parameter"],
        );
    });
}

#[test]
fn a_result_is_checked_before_it_is_computed() {
    on_both(async |session| {
        let query = "SELECT 1L AS id, raise_error('ran') AS shop";
        assert_fails(
            session.sql::<Sale>(query).await,
            ErrorKind::Schema,
            &["`id` is bigint", "`day` is missing"],
        );
        let lazy = session
            .sql::<i32>("SELECT CAST(raise_error(concat('ran', id)) AS int) FROM range(1)")
            .await
            .unwrap();
        assert!(lazy.collect().await.unwrap_err().to_string().contains("ran0"));
    });
}

#[test]
fn a_statement_runs_once() {
    #[derive(Row, Debug, PartialEq)]
    struct Setting {
        key: String,
    }
    on_both(async |shared| {
        let (session, folder) = (fresh_session(shared.engine()).await, Folder::new());
        std::fs::create_dir(folder.at("t")).unwrap();
        let name = format!("once_{}", session.id().replace('-', ""));
        let create = format!(
            "CREATE TABLE {name} (n int) USING parquet LOCATION '{}'",
            folder.at("t").display()
        );
        session.execute(create).await.unwrap();
        let bound = session.execute_with(format!("INSERT INTO {name} VALUES (?)"), 1).await;
        if session.engine() == colure::Engine::Sail {
            assert_fails(bound, ErrorKind::Analysis, &["command with parameters"]);
            session.execute(format!("INSERT INTO {name} VALUES (1)")).await.unwrap();
        }
        // Whether or not the engine answers with a count, the rows go in once.
        if let Ok(answer) = session.sql::<i64>(format!("INSERT INTO {name} VALUES (2)")).await {
            assert_eq!(answer.collect().await.unwrap(), answer.collect().await.unwrap());
        }
        assert_rows(rows(session.read().table(&name)).await, &[1, 2]);
        session.execute(format!("DROP TABLE {name}")).await.unwrap();

        // Spark answers an `INSERT` with no column, so only this statement has a result to read
        // again.
        if session.engine() == colure::Engine::Sail {
            return;
        }
        let answer = session.sql::<Setting>("SET colure.spec = 1").await.unwrap();
        session.set_config("colure.spec", "second").await.unwrap();
        answer.collect().await.unwrap();
        assert_eq!(session.config("colure.spec").await.unwrap().unwrap(), "second");
    });
}
