//! Keeps a small warehouse in Delta tables: `cargo run --example warehouse`.
//!
//! It loads a day's changes twice, keeps the customers' history, deletes one customer everywhere,
//! and prints a report's lineage. With `--open-lineage` it prints only that, as JSON.

use std::path::Path;

use colure::prelude::*;
use colure::{Result, Versioned};

#[derive(Row, Debug, Clone, PartialEq)]
struct Customer {
    id: i64,
    city: String,
}

#[derive(Row, Debug, Clone)]
struct Order {
    id: i64,
    customer: i64,
    at: DateTime<Utc>,
    #[row(decimal(18, 2))]
    amount: Decimal,
}

#[derive(Row, Debug, PartialEq)]
struct Revenue {
    city: String,
    total: Decimal,
}

struct Warehouse {
    session: Session,
    orders: TypedTable<Order>,
    customers: TypedTable<Versioned<Customer>>,
}

impl Warehouse {
    async fn create(session: Session, folder: &Path) -> Result<Self> {
        let (orders, customers) = (folder.join("orders"), folder.join("customers"));
        session.from_rows::<Order>([]).await?.write().format("delta", &orders).await?;
        session
            .from_rows::<Versioned<Customer>>([])
            .await?
            .write()
            .format("delta", &customers)
            .await?;
        Ok(Self {
            orders: session.delta(orders).await?,
            customers: session.delta(customers).await?,
            session,
        })
    }

    /// Safe to run again after a failure, or by mistake.
    async fn load(&self, day: i64) -> Result<()> {
        let start = DateTime::UNIX_EPOCH + TimeDelta::days(20_000 + day);
        // The second customer moves on the second day, when the third order is corrected too.
        let customers = [(1, "Oslo"), (2, if day == 0 { "Lima" } else { "Oslo" }), (3, "Pune")];
        let customers = customers.map(|(id, city)| (Customer { id, city: city.to_owned() }, start));
        let order = |id: i64| Order {
            id,
            customer: 1 + id % 3,
            at: start + TimeDelta::hours(id),
            amount: Decimal::from(10 + day),
        };
        let customers = self.session.from_rows(customers).await?;
        let orders = self.session.from_rows((day * 2..day * 3 + 3).map(order)).await?;
        query!(self.customers.record(&customers, |c| c.id)).await?;
        query!(self.orders.upsert(&orders, |o| o.id)).await
    }

    async fn forget(&self, customer: i64) -> Result<()> {
        query!(self.orders.delete(|o| o.customer == customer)).await?;
        query!(self.customers.delete(|c| c.row.id == customer)).await
    }

    /// Each order counts for the city in which its customer lived at the time.
    fn revenue(&self) -> TypedDataset<Revenue> {
        query!(
            self.orders
                .join_if(
                    &self.customers,
                    |o| o.customer,
                    |c| c.row.id,
                    |o, c| c.valid_from <= o.at && c.valid_to.is_none_or(|end| o.at < end)
                )
                .group_by(|(_, c)| c.row.city.clone())
                .map_groups(|city, rows| Revenue {
                    city,
                    total: rows.iter().map(|(o, _)| o.amount).sum()
                })
                .sort_by_key(|r| r.city.clone())
        )
    }
}

#[tokio::main]
async fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let warehouse =
        Warehouse::create(Session::builder().with_delta().from_env().await?, folder.path()).await?;
    if std::env::args().any(|argument| argument == "--open-lineage") {
        println!("{}", warehouse.revenue().lineage()?.to_open_lineage());
        return Ok(());
    }

    warehouse.load(0).await?;
    warehouse.load(1).await?;
    let once = warehouse.revenue().collect().await?;
    warehouse.load(1).await?;
    assert_eq!(warehouse.revenue().collect().await?, once);
    println!("The customers' history:");
    query!(warehouse.customers.sort_by_key(|c| (c.row.id, c.valid_from))).show(10).await?;
    println!("Revenue, the same after loading the second day twice:");
    warehouse.revenue().show(10).await?;

    warehouse.forget(2).await?;
    assert_eq!((warehouse.orders.count().await?, warehouse.customers.count().await?), (4, 2));
    println!("Revenue without the second customer:");
    warehouse.revenue().show(10).await?;
    println!("Its lineage:\n{}", warehouse.revenue().lineage()?);
    Ok(())
}
