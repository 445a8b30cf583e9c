//! PostgreSQL, over JDBC.

use super::*;

/// Runs SQL in the database, and returns what it prints.
fn psql(statements: &str) -> String {
    let url = given("COLURE_TEST_JDBC").replacen("jdbc:", "", 1);
    let mut command = std::process::Command::new(given("COLURE_TEST_PSQL"));
    let output = command.args(["-XqAt", "-d", &url, "-c", statements]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[test]
fn each_mode_is_one_transaction() {
    on(Server::Cluster, async |session| {
        let schema = fresh_name();
        psql(&format!("CREATE SCHEMA {schema}"));
        let target = Target::new("jdbc", format!("{schema}.\"My items\""));
        assert_each_mode(session, &target, &MODES[..3]).await;
        let counted = items(session, 5, 3).await.unwrap().write().mode(SaveMode::Append).counted();
        assert_eq!(target.send(counted).await.unwrap(), 600);
        assert_eq!(
            psql(&format!("SELECT tablename FROM pg_tables WHERE schemaname = '{schema}'")),
            "My items"
        );
    });
}

#[test]
fn an_overwrite_keeps_the_table_and_a_failed_one_its_rows() {
    on(Server::Cluster, async |session| {
        let name = fresh_name();
        psql(&format!(
            "CREATE TABLE {name} (_1 int PRIMARY KEY, _2 varchar(3), _3 numeric(4,1)); \
             GRANT SELECT ON {name} TO PUBLIC; INSERT INTO {name} VALUES (0, 'old', 0)"
        ));
        let target = Target::new("jdbc", &name);
        let write = async |mode, rows: &[(i32, &str, Decimal)]| {
            let rows = rows.iter().map(|(id, text, price)| (*id, text.to_string(), *price));
            target.send(session.from_rows(rows).await?.repartition(2).write().mode(mode)).await
        };
        let (one, overwrite) = (dec!(1.5), SaveMode::Overwrite);
        assert_fails(
            write(overwrite, &[(1, "a", one), (1, "b", one)]).await,
            ErrorKind::Execution,
            &["duplicate key"],
        );
        assert_fails(
            write(overwrite, &[(1, "abcd", one)]).await,
            ErrorKind::Execution,
            &["too long"],
        );
        assert_fails(
            write(SaveMode::Append, &[(1, "a", dec!(1.55))]).await,
            ErrorKind::Value,
            &["`_3`"],
        );
        assert!(
            write(SaveMode::Append, &[(1, "a", one), (2, "a", one), (0, "a", one)]).await.is_err()
        );
        let structs = session.from_rows([(1, (1, 2), one)]).await.unwrap();
        assert!(target.send(structs.write().mode(overwrite)).await.is_err());
        let narrow = session.from_rows([(1, "a".to_owned())]).await.unwrap();
        assert_fails(
            target.send(narrow.write().mode(overwrite)).await,
            ErrorKind::Schema,
            &["_3", "drop_columns"],
        );
        assert_eq!(psql(&format!("TABLE {name}")), "0|old|0.0");

        write(overwrite, &[(1, "new", one)]).await.unwrap();
        assert_eq!(psql(&format!("TABLE {name}")), "1|new|1.5");
        let kept = format!(
            "SELECT count(*), has_table_privilege('public', '{name}', 'SELECT') \
             FROM pg_index WHERE indrelid = '{name}'::regclass"
        );
        assert_eq!(psql(&kept), "1|t");

        let statement = Target::new("jdbc", format!("{name}; DROP TABLE {name}"));
        assert_fails(
            statement.send(narrow.write()).await,
            ErrorKind::Write,
            &["must name a table"],
        );
    });
}
