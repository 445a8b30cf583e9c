mod captured;
mod datasets;
mod elements;
mod iterators;
mod lists;
mod loops;
mod maps;
mod namesakes;

use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs_of};

/// A list, and a position in or around it.
type Ints = Pair<Vec<i32>, usize>;

fn ints() -> Vec<Ints> {
    let mut lists = Vec::<i32>::edges();
    lists.extend([
        vec![3, 0, 5],
        vec![0, 4],
        vec![4, 0],
        vec![2, 2, 7, 2, -1, -1],
        vec![i32::MAX, 1, -5],
    ]);
    pairs_of(&lists, &[0, 1, 2, 3, 40, 1 << 31, i64::MAX as usize])
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Item {
    sku: String,
    qty: i32,
    price: f64,
    #[row(decimal(18, 2))]
    cost: Decimal,
    note: Option<String>,
    sizes: Vec<i64>,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Order {
    id: i64,
    tags: Vec<String>,
    items: Vec<Item>,
}

fn orders() -> Vec<Order> {
    let item = |sku: &str, qty, price, cost, note: Option<&str>, sizes: &[i64]| Item {
        sku: sku.into(),
        qty,
        price,
        cost,
        note: note.map(String::from),
        sizes: sizes.into(),
    };
    let [a, b, c, d, e] = [
        item("a", 2, 1.5, dec!(10.25), None, &[1, 2]),
        item("b", 0, 0.1, dec!(-0.01), Some("x"), &[]),
        item("a", 7, 1.5, dec!(3), Some(""), &[0, 9]),
        item("é", 2, -4.0, dec!(0.5), None, &[5]),
        item("", -1, f64::NAN, dec!(9999999999999999.99), Some("y"), &[i64::MAX, 1]),
    ];
    let items = [
        vec![],
        vec![e.clone()],
        vec![a.clone(), b.clone(), c.clone(), d.clone()],
        vec![d.clone(), c.clone(), a.clone(), a.clone()],
        vec![b.clone(), c.clone()],
        vec![c, e, b, a, d],
    ];
    let orders = items.into_iter().zip(Vec::<String>::edges()).zip(0..);
    orders.map(|((items, tags), id)| Order { id, tags, items }).collect()
}
