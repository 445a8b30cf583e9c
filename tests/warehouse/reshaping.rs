//! Pivots, grouping sets, and the uses of a lateral join.

use std::cmp::Reverse;

use super::*;
use crate::model::{Cells, Regroup, Reshape, Sets};

#[derive(Row, Debug, Clone, PartialEq)]
struct Sale {
    id: i32,
    shop: Option<i32>,
    channel: String,
    #[row(decimal(18, 2))]
    amount: Decimal,
    quantity: i32,
    tags: Vec<String>,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Channels<V> {
    web: V,
    #[row(rename = "in store")]
    store: V,
    post: V,
}

impl<V> Cells<V> for Channels<V> {
    const NAMES: &[&str] = &["web", "in store", "post"];

    fn from_cells(cells: Vec<V>) -> Self {
        let [web, store, post] = cells.try_into().ok().unwrap();
        Self { web, store, post }
    }

    fn into_cells(self) -> Vec<V> {
        vec![self.web, self.store, self.post]
    }
}

/// No sale has the channel `post`, so that column of a pivot has no rows.
fn sales() -> Vec<Sale> {
    let sale = |id: i32| Sale {
        id,
        shop: (id % 7 != 0).then_some(id % 4),
        channel: ["web", "in store", "web"][id as usize % 3].into(),
        amount: Decimal::new((id * 3719 % 10_000 - 1500).into(), 2),
        quantity: id * 7 % 5,
        tags: (0..id % 3).map(|tag| format!("t{tag}")).collect(),
    };
    (0..60).map(sale).collect()
}

fn wide() -> Vec<(i32, Channels<Option<i64>>)> {
    (0..9)
        .map(|id| {
            (id, Channels { web: Some(id.into()), store: (id % 2 == 0).then_some(7), post: None })
        })
        .collect()
}

#[test]
fn a_pivot_fills_a_struct_or_a_map() {
    pipeline!(
        Rows,
        [s = sales()],
        s.group_by(|s| s.shop).pivot::<Channels<Decimal>, _>(
            |s| s.channel.clone(),
            |rows| rows.iter().map(|s| s.amount).sum::<Decimal>()
        )
    );
    pipeline!(
        Rows,
        [s = sales()],
        s.group_by(|_| 0).pivot::<Channels<Option<(i32, usize)>>, _>(
            |s| s.channel.clone(),
            |rows| {
                let most = rows.iter().map(|s| s.quantity).max()?;
                Some((most, rows.iter().filter(|s| s.quantity == most).count()))
            }
        )
    );
    pipeline!(
        Rows,
        [s = sales()],
        s.group_by(|s| s.channel.clone())
            .pivot_map(|s| s.quantity, |rows| rows.iter().filter_map(|s| s.shop).max())
    );
    pipeline!(
        Rows,
        [s = sales()],
        s.crosstab(|s| s.shop, |s| s.channel.clone()).map(|(shop, counts)| (
            shop,
            counts.get("web").copied(),
            counts
        ))
    );
    pipeline!(Empty, [s = sales()], s.filter(|s| s.id < 0).crosstab(|s| s.shop, |s| s.id));
}

#[test]
fn a_pivot_fails_where_its_closures_do() {
    pipeline!(
        FailsToCollect,
        [s = sales()],
        s.group_by(|s| s.shop)
            .pivot::<Channels<usize>, _>(|s| s.channel.clone(), |rows| 60 / rows.len())
    );
    pipeline!(Fails, [s = sales()], s.crosstab(|s| s.shop, |s| 10 / s.quantity));
}

#[test]
fn a_label_without_a_field_is_named() {
    on_both(async |session| {
        let sales = session.from_rows(sales()).await.unwrap();
        let pivot: TypedDataset<(i32, Channels<usize>)> = query!(
            sales.group_by(|s| s.quantity).pivot(|s| s.channel.to_uppercase(), |rows| rows.len())
        );
        assert_fails(pivot.collect().await, ErrorKind::Value, &["no field for the label `"]);
    });
}

#[test]
fn unpivot_and_transpose_keep_every_cell() {
    pipeline!(Rows, [w = wide()], w.unpivot(|row| row));
    pipeline!(Sorted, [w = wide()], w.sort_by_key(|row| Reverse(row.0)).unpivot(|row| row));
    pipeline!(
        Rows,
        [s = sales()],
        s.unpivot(|s| (
            s.tags,
            Channels { web: s.amount, store: dec!(0.125), post: s.amount * s.amount }
        ))
    );
    pipeline!(Rows, [w = wide()], w.transpose(|(id, cells)| (format!("day {id}"), cells)));
    pipeline!(
        FailsToCollect,
        [w = wide()],
        w.unpivot(|(id, _)| (id, Channels { web: 1, store: 2, post: 3 / id }))
    );
}

#[test]
fn a_transpose_refuses_equal_labels_and_too_many_rows() {
    on_both(async |session| {
        let wide = session.from_rows(wide()).await.unwrap();
        let twice = query!(wide.transpose(|(id, cells)| (id.min(7), cells)));
        assert_fails(twice.collect().await, ErrorKind::Value, &["two rows with the label `7`"]);
        let ids = session.from_rows(0..10_001).await.unwrap();
        let long = query!(ids.transpose(|id| (id, Channels { web: id, store: id, post: id })));
        assert_fails(long.collect().await, ErrorKind::Value, &["10000 rows at most"]);
    });
}

#[test]
fn grouping_sets_tell_a_subtotal_from_none() {
    pipeline!(
        Rows,
        [s = sales()],
        s.group_by(|s| (s.shop, s.channel.clone())).grouping_sets(
            [[true, false], [false, true], [false, false], [true, false]],
            |(shop, channel), rows| {
                (
                    shop.is_some(),
                    shop.flatten(),
                    channel,
                    rows.iter().map(|s| s.amount).sum::<Decimal>(),
                )
            }
        )
    );
    pipeline!(
        Empty,
        [s = sales()],
        s.group_by(|s| (s.id, s.id)).grouping_sets([], |_, rows| rows.len())
    );
    pipeline!(
        Empty,
        [s = sales()],
        s.filter(|s| s.id < 0)
            .group_by(|s| (s.id, s.id))
            .grouping_sets([[false, false]], |_, rows| rows.len())
    );
}

#[test]
fn each_group_gives_its_top_rows() {
    pipeline!(Rows, [s = sales()], s.group_by(|s| s.shop).top_by_key(3, |s| s.amount));
    pipeline!(
        Rows,
        [s = sales()],
        s.group_by(|s| s.quantity).top_by_key(4, |s| (Reverse(s.shop), s.id))
    );
    pipeline!(
        Rows,
        [s = sales()],
        s.map(|s| (s.shop, s.quantity)).group_by(|s| s.0).top_by_key(usize::MAX, |s| s.1)
    );
    pipeline!(Empty, [s = sales()], s.group_by(|s| s.shop).top_by_key(0, |s| s.id));
    pipeline!(Fails, [s = sales()], s.group_by(|s| s.shop).top_by_key(1, |s| 10 / s.quantity));
}

#[test]
fn a_group_join_serves_as_a_lateral_join() {
    let shops = [None, Some(1), Some(2), Some(2), Some(9)];
    pipeline!(
        Rows,
        [shops = shops, s = sales()],
        shops.group_join(&s, |shop| *shop, |s| s.shop).map(|(shop, sales)| (
            shop,
            sales.len(),
            sales.iter().filter(|s| Some(s.quantity) > shop).count()
        ))
    );
    pipeline!(
        Rows,
        [shops = shops, s = sales()],
        shops.group_join(&s, |shop| *shop, |s| s.shop).flat_map(|(shop, mut sales)| {
            sales.sort_by_key(|s| s.id);
            sales.into_iter().take(shop.unwrap_or(3) as usize).collect::<Vec<_>>()
        })
    );
    pipeline!(Rows, [shops = shops], shops.group_join(&shops, |shop| *shop, |shop| *shop));
}
