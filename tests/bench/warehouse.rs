//! An upsert against the hand-written `MERGE`, and the growth of an as-of join.

use colure::prelude::*;
use colure::{AsOf, Engine};
use colure_tests::sql::create_view;
use tpch::data;

use crate::measure::{equal, race};
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

#[derive(Row)]
struct Account {
    id: i64,
    owner: String,
    #[row(decimal(18, 2))]
    balance: Decimal,
    opened: NaiveDate,
}

fn account(id: i64, cents: i64) -> Account {
    let opened = NaiveDate::default() + Days::new(id as u64 % 20_000);
    Account {
        id,
        owner: format!("owner {}", id * 31 % 99_991),
        balance: Decimal::new(cents, 2),
        opened,
    }
}

pub async fn run(options: &Options) -> Result<Section> {
    let (rows, mut figures) = (i64::from(options.rows / 4), Vec::new());
    for &engine in &options.engines {
        if options.includes("upsert") {
            figures.push(upsert(options, engine, rows).await?);
        }
        if options.includes("as-of") {
            figures.push(as_of(options, engine, rows / 5).await?);
        }
    }
    Ok(Section { title: format!("A warehouse of {rows} rows"), figures })
}

/// The changes are spread over every file, and a tenth of them are new.
async fn upsert(options: &Options, engine: Engine, rows: i64) -> Result<Figure> {
    let session = match engine {
        Engine::Sail => session(engine).await?,
        _ => Session::builder().with_delta().local_spark().await?,
    };
    let (folder, scratch) = (data::cache(&format!("warehouse-{rows}"))?, tempfile::tempdir()?);
    data::write(&folder, "accounts", || (0..rows).map(|id| account(id, id)))?;
    data::write(&folder, "news", || (0..rows / 100).map(|n| account(n * 111, n)))?;
    create_view(&session, &folder, "news").await?;
    let accounts = session.read().parquet::<Account>(folder.join("accounts.parquet")).await?;
    let news = session.read().parquet::<Account>(folder.join("news.parquet")).await?;
    let [ours, theirs] = ["ours", "theirs"].map(|name| scratch.path().join(name));
    for path in [&ours, &theirs] {
        accounts.repartition(8).write().format("delta", path).await?;
    }
    let (table, other) =
        (session.delta::<Account>(&ours).await?, session.delta::<Account>(&theirs).await?);
    let sql = format!(
        "MERGE INTO delta.`{}` t USING news s ON t.id = s.id \
         WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
        theirs.display()
    );
    let upsert = async || Ok(query!(table.upsert(&news, |a| a.id)).await?);
    let times = race(options, upsert, async || Ok(session.execute(&sql).await?), equal).await?;
    let totals = |rows: &TypedDataset<Account>| {
        query!(rows.aggregate(|all| (all.len(), all.iter().map(|a| a.balance).sum::<Decimal>())))
    };
    equal(&totals(&table).collect().await?, &totals(&other).collect().await?)?;
    Ok(Figure::new("upsert of 1%, against `MERGE`", Some(engine), times, 1.25))
}

/// Each side has a hundred keys. A cross product would take a hundred times as long.
async fn as_of(options: &Options, engine: Engine, rows: i64) -> Result<Figure> {
    let (session, folder) = (session(engine).await?, data::cache("as-of")?);
    let mut sizes = Vec::new();
    for rows in [rows, rows / 10] {
        data::write(&folder, &format!("ticks-{rows}"), || {
            (0..rows).map(|n| (n % 100, n * 7919 % rows, n as f64))
        })?;
        sizes.push(
            session
                .read()
                .parquet::<(i64, i64, f64)>(folder.join(format!("ticks-{rows}.parquet")))
                .await?,
        );
    }
    let matched = async |ticks: &TypedDataset<(i64, i64, f64)>| {
        let joined = query!(ticks.join_as_of(
            ticks,
            |t| (t.0, t.1 + 50),
            |q| (q.0, q.1),
            AsOf::backward().within(50)
        ));
        let matches = query!(joined.filter(|(t, q)| q.is_some_and(|q| q.2 == t.2))).count().await?;
        Ok::<_, Box<dyn std::error::Error>>(matches)
    };
    let check = |large: &usize, small: &usize| equal(&[*large, *small * 10], &[rows as usize; 2]);
    let times =
        race(options, async || matched(&sizes[0]).await, async || matched(&sizes[1]).await, check)
            .await?;
    Ok(Figure::new("as-of join, ten times the rows for each key", Some(engine), times, 15.0))
}
