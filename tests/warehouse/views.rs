//! Datasets as views for SQL.

use super::*;

#[test]
fn a_view_is_lazy_and_keeps_its_checks() {
    #[derive(Row)]
    struct Stored {
        n: i32,
        note: Option<String>,
    }
    #[derive(Row)]
    struct Noted {
        n: i32,
        note: String,
    }
    let file = Table::of(&[0, 2, 5].map(|n| Stored { n, note: (n > 0).then(|| "a".into()) }));
    on_both(async |session| {
        let (rows, name) = (file.read::<Noted>(&session).await, "Tenths_2");
        let sql =
            async |text: &str| session.sql::<i64>(text.replace("{}", name)).await?.collect().await;
        query!(rows.map(|r| (r.n, 10 / r.n, r.note))).create_view(name).await.unwrap();
        assert_eq!(sql("SELECT sum(_1) FROM {}").await.unwrap(), [7]);
        assert_fails(
            sql("SELECT sum(_2) FROM {}").await,
            ErrorKind::Panic,
            &["divide by zero at tests/warehouse/views.rs"],
        );
        assert_fails(sql("SELECT count(_3) FROM {}").await, ErrorKind::UnexpectedNull, &["`note`"]);

        query!(rows.filter(|r| r.n != 0).map(|r| 10 / r.n)).create_view(name).await.unwrap();
        assert_eq!(sql("SELECT sum(value) FROM {} WHERE value > 2").await.unwrap(), [5]);
        query!(rows.filter(|r| 10 / r.n > 1)).create_view(name).await.unwrap();
        assert_fails(sql("SELECT count(*) FROM {}").await, ErrorKind::Panic, &["divide by zero"]);
        assert_fails(rows.create_view("a; b").await, ErrorKind::Analysis, &["a view's name"]);
        session.drop_view(name).await.unwrap();
        assert_fails(sql("SELECT count(*) FROM {}").await, ErrorKind::Analysis, &[]);
    });
}

#[test]
fn a_view_outlives_its_dataset() {
    on_both(async |session| {
        let many = session.from_rows(0..400_000_i64).await.unwrap();
        query!(many.filter(|n| n % 2 == 0))
            .checkpoint()
            .await
            .unwrap()
            .union(&many)
            .create_view("outliving")
            .await
            .unwrap();
        drop(many);
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
        assert_eq!(
            session.read().table::<i64>("outliving").await.unwrap().count().await.unwrap(),
            600_000
        );
    });
}
