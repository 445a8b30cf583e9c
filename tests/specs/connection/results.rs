use colure_tests::on_both;

use super::numbers;

#[test]
fn sixty_four_concurrent_queries_each_get_their_own_answer() {
    on_both(async |session| {
        let queries = (0..64).map(|n| {
            let session = session.clone();
            tokio::spawn(async move {
                let rows =
                    numbers(&session, &format!("SELECT id FROM range({n}, {})", 100 * n)).await;
                assert_eq!(rows.unwrap(), (n..100 * n).collect::<Vec<_>>());
            })
        });
        futures::future::try_join_all(queries).await.unwrap();
    });
}
