use colure::prelude::*;

#[derive(Row, Debug)]
struct Order {
    id: i64,
    shop: String,
    day: NaiveDate,
    #[row(decimal(9, 2))]
    price: Decimal,
    quantity: i32,
    coupon: Option<String>,
}

#[colure::function]
fn revenue(order: &Order) -> Decimal {
    let full = order.price * Decimal::from(order.quantity);
    match &order.coupon {
        Some(code) if code.eq_ignore_ascii_case("spring") => (full * dec!(0.9)).round_dp(2),
        _ => full,
    }
}

#[derive(Row, Debug, PartialEq)]
struct Total {
    shop: String,
    day: NaiveDate,
    orders: usize,
    #[row(decimal(18, 2))]
    revenue: Decimal,
}

fn totals(orders: &TypedDataset<Order>) -> TypedDataset<Total> {
    let sold = query!(orders.filter(|o| o.quantity > 0));
    query!(sold.group_by(|o| (o.shop.clone(), o.day)).map_groups(|(shop, day), rows| Total {
        shop,
        day,
        orders: rows.len(),
        revenue: rows.iter().map(revenue).sum(),
    }))
}

fn job(session: &Session, input: &str, table: &str) -> colure::Result<()> {
    let orders = session.read().csv::<Order>(input).wait()?;
    totals(&orders).write().mode(SaveMode::Overwrite).format("delta", table).wait()
}

fn main() -> colure::Result<()> {
    let session = Session::local().wait()?;
    job(&session, "orders.csv", "totals")?;

    let stored = session.read().format::<Total>("delta", "totals").wait()?;
    query!(stored.sort_by_key(|t| (t.shop.clone(), t.day))).show(10).wait()?;
    session.close().wait()
}

#[test]
fn a_coupon_takes_a_tenth_off() {
    let (shop, day, coupon) = ("Oslo".into(), NaiveDate::default(), Some("Spring".into()));
    let order = Order { id: 1, shop, day, price: dec!(9.99), quantity: 3, coupon };
    assert_eq!(revenue(&order), dec!(26.97));
}

#[test]
fn running_the_job_twice_stores_each_total_once() -> colure::Result<()> {
    let session = Session::local().wait()?;
    let table = "target/test-totals";
    job(&session, "orders.csv", table)?;
    job(&session, "orders.csv", table)?;

    let stored = session.read().format::<Total>("delta", table).wait()?;
    let rome = query!(stored.filter(|t| t.shop == "Rome").map(|t| (t.orders, t.revenue)));
    assert_eq!(rome.collect().wait()?, [(2, dec!(54))]);
    assert_eq!(stored.count().wait()?, 3);
    session.close().wait()
}
