use std::time::Duration;

use colure_tests::{fresh_session, on_both};
use futures::TryStreamExt;

use super::*;

/// Enough rows that they are uploaded in several pieces.
const LARGE: usize = 10_000;

fn wide(index: usize) -> (usize, Vec<String>, Decimal) {
    (index, vec![format!("{index:01000}")], Decimal::new(index as i64, (index % 3) as u32))
}

async fn views(session: &Session) -> usize {
    #[derive(Row)]
    #[row(rename_all = "camelCase")]
    struct Listed {
        is_temporary: bool,
    }
    let listed = rows(session.sql::<Listed>("SHOW VIEWS")).await.unwrap();
    listed.iter().filter(|view| view.is_temporary).count()
}

#[test]
fn many_rows_are_sent_once_and_released_with_their_last_user() {
    on_both(async |shared| {
        let session = fresh_session(shared.engine()).await;
        let stream = session.from_rows((0..LARGE).map(wide)).await.unwrap().stream();
        // Sail never frees a dropped view, so there the pieces are held as checkpoints instead.
        assert_eq!(views(&session).await > 1, !session.capabilities().keeps_dropped_views());
        let mut found: Vec<_> = stream.try_collect().await.unwrap();
        found.sort();
        assert!(found == (0..LARGE).map(wide).collect::<Vec<_>>());
        let released = async {
            while views(&session).await > 0 {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(60), released).await.unwrap();
    });
}

#[test]
fn no_rows_and_too_many() {
    on_both(async |session| {
        let none = session.from_rows(Vec::<Sale>::new()).await.unwrap();
        assert_rows(query!(none.filter(|s| s.id > 0)).collect().await, &[]);
        assert_rows::<Sale>(rows(session.from_arrow([])).await, &[]);
        assert_fails(session.from_rows(0..i64::MAX).await, ErrorKind::Limit, &["10000000 rows"]);
    });
}

#[test]
fn arrow_goes_out_in_the_stored_types_and_comes_back() {
    let sales = [sale(1, "a", 1), sale(2, "b", 2)];
    on_both(async |session| {
        let batches = session.from_rows(sales.clone()).await.unwrap().to_arrow();
        let batches: Vec<_> = batches.try_collect().await.unwrap();
        let amount = batches[0].schema().field_with_name("amount").unwrap().data_type().clone();
        assert_eq!(amount, arrow::datatypes::DataType::Decimal128(9, 2));
        assert_rows(rows(session.from_arrow(batches.clone())).await, &sales);
        assert_fails(
            session.from_arrow::<(i32, i32)>(batches).await,
            ErrorKind::Schema,
            &["`_1` is missing"],
        );
    });
}
