use colure::Engine;
use colure_tests::{fresh_session, on_both};

use super::*;

/// Runs `body` with the name of a table that does not exist, and drops the table afterwards.
fn with_table(body: impl AsyncFn(&Session, &str)) {
    on_both(async |shared| {
        let session = fresh_session(shared.engine()).await;
        let unique = Folder::new();
        let unique =
            unique.0.path().file_name().unwrap().to_str().unwrap().replace('.', "").to_lowercase();
        body(&session, &unique).await;
        session.execute(format!("DROP TABLE {unique}")).await.unwrap();
    });
}

#[test]
fn columns_match_by_name() {
    #[derive(Row, Debug, Clone, PartialEq)]
    struct Stored {
        a: i32,
        b: i32,
        inner: (i64, String),
        #[row(decimal(5, 1))]
        price: Decimal,
    }
    #[derive(Row)]
    struct Inner {
        _2: String,
        _1: i32,
    }
    #[derive(Row)]
    #[row(rename_all = "UPPERCASE")]
    struct Shuffled {
        price: Decimal,
        inner: Inner,
        b: i64,
        a: i32,
    }
    with_table(async |session, name| {
        let stored = Stored { a: 1, b: 2, inner: (3, "x".into()), price: dec!(1.5) };
        let first = session.from_rows([stored.clone()]).await.unwrap();
        first.write().table(name).await.unwrap();
        assert_fails(first.write().table(name).await, ErrorKind::Write, &["already exists"]);
        let append = async |price| {
            let row = Shuffled { price, inner: Inner { _2: "x".into(), _1: 3 }, b: 2, a: 1 };
            session.from_rows([row]).await?.write().mode(SaveMode::Append).table(name).await
        };
        append(dec!(1.50)).await.unwrap();
        assert_fails(append(dec!(1.55)).await, ErrorKind::Value, &["`PRICE`", "decimal(5,1)"]);
        let other = query!(first.map(|r| r.a)).write().mode(SaveMode::Overwrite).table(name).await;
        assert_fails(
            other,
            ErrorKind::Schema,
            &["`value` is not in the target", "`b` is not in the row type"],
        );
        assert_rows(rows(session.read().table(name)).await, &[stored.clone(), stored]);
    });
}

async fn assert_overwrites_safely(session: &Session, name: &str, format: &str) {
    let of = async |sales: &[Sale]| session.from_rows(sales.to_vec()).await.unwrap();
    let read = async || session.read().table::<Sale>(name).await.unwrap();
    let sales = of(&[sale(1, "007", 1), sale(2, "it's", 1), sale(3, "007", 2)]).await;
    let bad = query!(sales.map(|s| Sale { id: 1 / (s.id - 3), ..s }));
    let create = async |sales: &TypedDataset<Sale>| {
        query!(sales.write().partition_by(|s| (s.day, s.shop)))
            .table_format(format)
            .table(name)
            .await
    };
    assert_fails(create(&bad).await, ErrorKind::Panic, &[]);
    create(&sales).await.unwrap();
    for mode in [SaveMode::Overwrite, SaveMode::OverwritePartitions] {
        assert_fails(bad.write().mode(mode).table(name).await, ErrorKind::Panic, &[]);
    }
    let nameless = of(&[sale(4, "", 1)]).await.write().mode(SaveMode::Append).table(name).await;
    assert_fails(nameless, ErrorKind::Value, &["`shop`", "empty string"]);

    let table = read().await;
    let first_day = query!(table.filter(|s| s.id < 3).map(|s| Sale { id: s.id + 10, ..s }));
    first_day.write().mode(SaveMode::OverwritePartitions).table(name).await.unwrap();
    assert_rows(
        read().await.collect().await,
        &[sale(11, "007", 1), sale(12, "it's", 1), sale(3, "007", 2)],
    );

    let table = read().await;
    query!(table.filter(|s| s.id == 3))
        .write()
        .mode(SaveMode::Overwrite)
        .table(name)
        .await
        .unwrap();
    assert_rows(read().await.collect().await, &[sale(3, "007", 2)]);
}

#[test]
fn overwrites_lose_nothing() {
    with_table(async |session, name| {
        assert_overwrites_safely(session, name, "parquet").await;
        if session.engine() == Engine::Sail {
            assert_overwrites_safely(session, "default.in_delta", "delta").await;
        }
    });
}

#[test]
fn a_partition_of_none_is_kept_or_refused() {
    with_table(async |session, name| {
        let write = async |written: &[(i32, Option<i32>)], mode| {
            let dataset = session.from_rows(written.to_vec()).await?;
            query!(dataset.write().partition_by(|r| r.1)).mode(mode).table(name).await
        };
        let mode = SaveMode::OverwritePartitions;
        write(&[], mode).await.unwrap();
        write(&[(1, Some(0))], mode).await.unwrap();
        if session.engine() == Engine::Sail {
            return assert_fails(write(&[(2, None)], mode).await, ErrorKind::Value, &["`None`"]);
        }
        write(&[(2, None)], SaveMode::Append).await.unwrap();
        write(&[(3, None)], mode).await.unwrap();
        session.set_config("spark.sql.sources.partitionOverwriteMode", "dynamic").await.unwrap();
        assert_rows(rows(session.read().table(name)).await, &[(1, Some(0)), (3, None)]);
        write(&[(4, Some(1))], SaveMode::Overwrite).await.unwrap();
        assert_rows(rows(session.read().table(name)).await, &[(4, Some(1))]);
    });
}

#[test]
fn a_table_with_rules_of_its_own_keeps_them() {
    with_table(async |session, name| {
        let write = async |text: &str, key: &str| {
            let rows = session.from_rows([(text.to_owned(), key.to_owned())]).await?;
            rows.write().mode(SaveMode::Overwrite).table(name).await
        };
        if session.engine() == Engine::Sail {
            let create = format!("CREATE TABLE {name} (_1 string, _2 string) USING csv");
            session.execute(create).await.unwrap();
            return assert_fails(write("a", "b").await, ErrorKind::Write, &["unguarded"]);
        }
        let folder = Folder::new();
        let create = format!(
            "CREATE TABLE {name} (_1 varchar(3), _2 string) USING parquet PARTITIONED BY (_2) \
                CLUSTERED BY (_1) INTO 2 BUCKETS OPTIONS (partitionOverwriteMode 'dynamic') \
                LOCATION \"{}\"",
            folder.at("it's $here").display()
        );
        session.execute(create).await.unwrap();
        let read = async || rows(session.read().table::<(String, String)>(name)).await;
        let key = r"${x}'/\%";
        write("old", key).await.unwrap();
        assert!(!write("abcd", "b").await.unwrap_err().is_outcome_unknown());
        assert_rows(read().await, &[("old".into(), key.into())]);
        write("new", "b").await.unwrap();
        assert_rows(read().await, &[("new".into(), "b".into())]);
        assert_rows(
            rows(session.sql(format!("SHOW PARTITIONS {name}"))).await,
            &["_2=b".to_owned()],
        );

        let elsewhere = folder.at("elsewhere");
        let add = format!(
            "ALTER TABLE {name} ADD PARTITION (_2 = 'c') LOCATION '{}'",
            elsewhere.display()
        );
        session.execute(add).await.unwrap();
        assert_fails(write("new", "c").await, ErrorKind::Write, &["_2=c", "elsewhere"]);
        assert_rows(read().await, &[("new".into(), "b".into())]);
    });
}

#[test]
fn a_table_whose_first_write_was_interrupted_does_not_read_as_empty() {
    with_table(async |session, name| {
        let create = format!(
            "CREATE TABLE {name} (value int) USING parquet TBLPROPERTIES ('colure.creating' = \
                'gone')"
        );
        session.execute(create).await.unwrap();
        let read = async || rows(session.read().table::<i32>(name)).await;
        assert_fails(read().await, ErrorKind::Conflict, &["has not finished"]);
        let none = session.from_rows(Vec::<i32>::new()).await.unwrap();
        none.write().table(name).await.unwrap();
        assert_rows(read().await, &[]);
        assert_fails(none.write().table(name).await, ErrorKind::Write, &["already exists"]);
    });
}
