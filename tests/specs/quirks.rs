//! Plain SQL that shows what an engine gets wrong. A spec here fails when an engine that has the flag
//! no longer shows the fault, which means that its workaround can go.

use colure::{Result, Session};
use colure_runtime::Capabilities;
use colure_tests::on_both;

/// How a fault shows.
enum Sign {
    /// The last statement gives `true`, where a sound engine gives `false`.
    GivesTrue,
    /// A statement fails with these words.
    Fails(&'static str),
}

async fn last_result(session: &Session, statements: &[String]) -> Result<Vec<Option<bool>>> {
    let (query, setup) = statements.split_last().unwrap();
    for statement in setup {
        session.execute(statement).await?;
    }
    session.sql(query).await?.collect().await
}

/// In the statements, `@` is a folder that holds `bytes.txt`, which is not UTF-8.
fn shows(flag: fn(Capabilities) -> bool, sign: Sign, statements: &[&str]) {
    on_both(async |session| {
        if !flag(session.capabilities()) {
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bytes.txt"), b"\xff\n").unwrap();
        let place = |statement: &&str| statement.replace('@', folder.path().to_str().unwrap());
        let result = last_result(&session, &Vec::from_iter(statements.iter().map(place))).await;
        let is_shown = match (&sign, &result) {
            (Sign::GivesTrue, Ok(rows)) => *rows == [Some(true)],
            (Sign::Fails(words), Err(error)) => error.to_string().contains(words),
            _ => false,
        };
        assert!(is_shown, "{} may no longer need this flag: {result:?}", session.capabilities());
    });
}

macro_rules! quirks {
    ($($flag:ident: $sign:expr, $($statement:literal),+;)*) => {$(
        #[test]
        fn $flag() {
            shows(Capabilities::$flag, $sign, &[$($statement),+]);
        }
    )*};
}

quirks! {
    collects_nulls_in_windows: Sign::GivesTrue,
        "SELECT max(size(found)) = 2 AS value FROM \
         (SELECT collect_list(v) OVER (PARTITION BY 1) found FROM VALUES (1), (NULL) t(v))";
    lacks_decimal_try_multiply: Sign::Fails("Unsupported Data Type"),
        "SELECT try_multiply(v, v) > 0 AS value FROM VALUES (1.5) t(v)";
    decimal_sum_wraps: Sign::GivesTrue,
        "SELECT sum(v) < 0 AS value \
         FROM (SELECT 90000000000000000000000000000000000000BD v FROM range(2))";
    subtracts_from_frames: Sign::GivesTrue,
        "SELECT sum(v) OVER (ORDER BY k ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) != 2 AS value \
         FROM VALUES (1, 1e30), (2, 1d), (3, 1d) t(k, v) ORDER BY k DESC LIMIT 1";
    total_needs_limit: Sign::GivesTrue,
        "SELECT count(*) = 1 AS value FROM (SELECT sum(id) FROM range(3)) WHERE rand() * 0 > 1";
    slices_only_text: Sign::Fails("non UTF-8"),
        "SELECT hex(substring(v, 1, 1)) = 'FF' AS value FROM VALUES (X'FFFE') t(v)";
    fails_on_invalid_text: Sign::Fails("invalid UTF-8"),
        "SELECT count(value) = 1 AS value FROM text.`@/bytes.txt`";
    fails_on_lambdas_in_scans: Sign::Fails("No field named"),
        "CREATE TABLE quirk_lists USING parquet LOCATION '@/t' AS SELECT array(id) v FROM range(3)",
        "SELECT true AS value FROM parquet.`@/t` WHERE exists(v, item -> item > 0)";
    infers_not_null_columns: Sign::Fails("NOT NULL"),
        "CREATE TABLE quirk_required USING delta LOCATION '@/t' AS SELECT 1 v",
        "INSERT INTO quirk_required VALUES (NULL)",
        "SELECT true AS value";
    loses_null_partitions: Sign::GivesTrue,
        "CREATE TABLE quirk_parts (v int, k int) USING parquet PARTITIONED BY (k) LOCATION '@/t'",
        "INSERT INTO quirk_parts VALUES (1, NULL)",
        "SELECT k IS NOT NULL AS value FROM quirk_parts";
    drops_null_entries_from_json: Sign::GivesTrue,
        "CREATE TABLE quirk_maps USING json LOCATION '@/t' \
         AS SELECT map('lost', CAST(NULL AS int), 'kept', 1) entries",
        "SELECT NOT contains(value, 'lost') AS value FROM text.`@/t`";
}
