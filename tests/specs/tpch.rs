//! The TPC-H example against the standard SQL on the same engine.

use std::error::Error;

use colure::Engine;
use colure::prelude::*;
use colure_runtime::codec::encode_rows;
use colure_tests::sql::create_view;
use colure_tests::{block_on, fresh_session};
use tpch::answer::Answer;
use tpch::queries::{self, Query};
use tpch::{Tables, data, sql};

/// Small, and yet every query finds rows.
const SCALE: f64 = 0.02;

async fn check(closures: &dyn Query, number: i32) -> Result<(), Box<dyn Error>> {
    let sql = closures.in_sql(sql::text(number).ok_or("no SQL")?).await?;
    // A sum of no rows is NULL in SQL, which does not decode.
    let expected = sql.answer().await.map_err(|error| format!("the SQL fails: {error}"))?;
    if expected.cells()?.is_empty() {
        return Err("the result is empty".into());
    }
    closures.answer().await?.check_against(&expected)?;

    let (plan, sql_plan) = (closures.plan().await?, sql.plan().await?);
    let is_within_sql = |columns: &[String]| {
        let mut scans = sql_plan.scans().iter();
        !columns.is_empty() && scans.any(|scan| columns.iter().all(|c| scan.columns.contains(c)))
    };
    if plan.scans().is_empty() || !plan.scans().iter().all(|scan| is_within_sql(&scan.columns)) {
        return Err(format!("a scan reads more than the SQL's:\n{plan}\n{sql_plan}").into());
    }
    Ok(())
}

async fn check_all(engine: Engine) {
    let (folder, session) = (data::generate(SCALE).unwrap(), fresh_session(engine).await);
    for table in sql::TABLES {
        create_view(&session, &folder, table).await.unwrap();
    }
    let tables = Tables::open(&session, &folder).await.unwrap();
    let mut failures = Vec::new();
    for (number, query) in (1..).zip(queries::ALL) {
        if let Err(error) = check(&*query(&tables), number).await {
            failures.push(format!("Q{number}: {error}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn closures_match_the_sql_on_sail() {
    block_on(check_all(Engine::Sail));
}

#[test]
fn closures_match_the_sql_on_spark() {
    block_on(check_all(Engine::Spark));
}

#[test]
fn a_wrong_answer_is_noticed() {
    let answer = |rows: &[Decimal]| Answer::new(vec![encode_rows(rows).unwrap()]);
    assert!(answer(&[dec!(123141078.2283)]).check_published(6).is_ok());
    assert!(answer(&[dec!(123141078.2249)]).check_published(6).is_err());
    let expected = answer(&[dec!(1), dec!(2)]);
    for wrong in [&[dec!(1)][..], &[dec!(2), dec!(1)], &[dec!(1), dec!(2.00001)]] {
        assert!(answer(wrong).check_against(&expected).is_err(), "{wrong:?}");
    }
}
