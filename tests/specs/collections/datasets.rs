//! The dataset's `flat_map`.

use std::collections::{BTreeMap, BTreeSet};

use colure::prelude::*;
use colure_tests::{Table, on_both};

use super::{Order, orders};

/// Compares with the same closure over a `Vec`, rows in order.
macro_rules! assert_flat_maps {
    ($dataset:ident, $(|$row:ident| $body:expr;)*) => {$(
        let expected: Vec<_> = orders().into_iter().flat_map(|$row: Order| $body).collect();
        let flattened = query!($dataset.sort_by_key(|r| r.id).flat_map(|$row| $body));
        let actual = flattened.collect().await.unwrap();
        assert_eq!(actual, expected, "{}", stringify!($body));
    )*};
}

#[test]
fn flat_map_takes_any_collection_or_iterator() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let rows = table.read::<Order>(&session).await;
        assert_flat_maps! { rows,
            |r| r.tags;
            |r| r.items.into_iter()
                .filter(|it| it.qty > 0)
                .map(move |it| (r.id, it.sku, 14 / it.qty));
            |r| [r.id, -r.id];
            |r| 0..r.id;
            |r| r.items.iter().map(|it| (it.sku.clone(), it.qty)).collect::<BTreeMap<_, _>>();
            |r| r.tags.into_iter().collect::<BTreeSet<_>>();
        }
    });
}

#[test]
fn flat_map_fails_where_an_item_panics() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let rows = table.read::<Order>(&session).await;
        let shares = query!(rows.flat_map(|r| r.items.into_iter().map(|it| 14 / it.qty)));
        let error = shares.collect().await.unwrap_err().to_string();
        assert!(error.contains("attempt to divide by zero"), "{error}");
    });
}

#[test]
fn sets_and_maps_that_are_stored_unsorted_iterate_sorted() {
    #[derive(Row)]
    struct Stored {
        set: BTreeSet<i32>,
        map: BTreeMap<i32, i32>,
    }
    on_both(async |session| {
        let text = "select array(3, 1, 3, 2) as `set`, map(2, 5, 1, 6) as `map`";
        let rows = session.sql::<Stored>(text).await.unwrap();
        let lists =
            query!(rows.map(|r| r.set.into_iter().chain(r.map.into_values()).collect::<Vec<_>>()));
        assert_eq!(lists.collect().await.unwrap(), [[1, 2, 3, 6, 5]]);
    });
}
