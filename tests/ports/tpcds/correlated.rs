//! The queries with a correlated subquery, which is a join with a grouping.

use colure::prelude::*;
use tpch::helpers::date;

use super::Tables;
use crate::ports::Port;

/// Customers who return a fifth more than is usual at their store.
pub const Q1: Port<Tables> = Port {
    name: "Q1",
    closures: |t| {
        let days = query!(t.date_dim.filter(|d| d.d_year == 2000));
        let returned = query!(
            t.store_returns
                .semi_join(&days, |r| r.sr_returned_date_sk, |d| Some(d.d_date_sk))
                .group_by(|r| (r.sr_customer_sk, r.sr_store_sk))
                .map_groups(|(customer, store), rows| (
                    customer,
                    store,
                    rows.iter().map(|r| r.sr_return_amt).sum::<Decimal>()
                ))
        );
        let usual = query!(returned.group_by(|r| r.1).map_groups(|store, rows| (
            store,
            rows.iter().map(|r| r.2).sum::<Decimal>(),
            rows.len()
        )));
        Box::new(query!(
            returned
                .semi_join_if(
                    &usual,
                    |r| r.1,
                    |u| u.0,
                    |r, u| r.2 * Decimal::from(u.2) > u.1 * dec!(1.2)
                )
                .semi_join(&t.store.filter(|s| s.s_state == "TN"), |r| r.1, |s| Some(s.s_store_sk))
                .join(&t.customer, |r| r.0, |c| Some(c.c_customer_sk))
                .map(|(_, c)| c.c_customer_id)
                .sort_by_key(|id| id.clone())
                .take(100)
        ))
    },
    sql: "WITH returned AS (
            SELECT sr_customer_sk AS customer, sr_store_sk AS store, sum(sr_return_amt) AS total
            FROM store_returns, date_dim WHERE sr_returned_date_sk = d_date_sk AND d_year = 2000
            GROUP BY sr_customer_sk, sr_store_sk)
          SELECT c_customer_id FROM returned r, store, customer
          WHERE r.total > (SELECT avg(total) * 1.2 FROM returned o WHERE r.store = o.store)
            AND s_store_sk = r.store AND s_state = 'TN' AND r.customer = c_customer_sk
          ORDER BY c_customer_id LIMIT 100",
};

/// States whose customers bought items that cost a fifth more than their category's mean.
pub const Q6: Port<Tables> = Port {
    name: "Q6",
    closures: |t| {
        let month = query!(t.date_dim.filter(|d| d.d_year == 2001 && d.d_moy == 1));
        let days = query!(t.date_dim.semi_join(&month, |d| d.d_month_seq, |m| m.d_month_seq));
        let usual = query!(t.item.group_by(|i| i.i_category.clone()).map_groups(|category, items| {
            (category, items.iter().map(|i| i.i_current_price).sum::<Decimal>(), items.len())
        }));
        let dear = query!(t.item.semi_join_if(&usual, |i| i.i_category.clone(), |u| u.0.clone(), |i, u| {
            i.i_current_price * Decimal::from(u.2) > u.1 * dec!(1.2)
        }));
        Box::new(query!(t.store_sales
            .semi_join(&days, |s| s.ss_sold_date_sk, |d| Some(d.d_date_sk))
            .semi_join(&dear, |s| s.ss_item_sk, |i| i.i_item_sk)
            .join(&t.customer, |s| s.ss_customer_sk, |c| Some(c.c_customer_sk))
            .join(&t.customer_address, |(_, c)| c.c_current_addr_sk, |a| a.ca_address_sk)
            .group_by(|(_, a)| a.ca_state.clone())
            .map_groups(|state, sales| (state, sales.len()))
            .filter(|(_, count)| *count >= 10)
            .sort_by_key(|(state, count)| (*count, state.clone()))
            .take(100)))
    },
    sql: "SELECT ca_state, count(*) AS sales FROM customer_address, customer, store_sales, date_dim d, item i
          WHERE ca_address_sk = c_current_addr_sk AND c_customer_sk = ss_customer_sk
            AND ss_sold_date_sk = d.d_date_sk AND ss_item_sk = i.i_item_sk
            AND d.d_month_seq = (SELECT DISTINCT d_month_seq FROM date_dim WHERE d_year = 2001 AND d_moy = 1)
            AND i.i_current_price > 1.2 * (SELECT avg(o.i_current_price) FROM item o WHERE o.i_category = i.i_category)
          GROUP BY ca_state HAVING count(*) >= 10 ORDER BY sales, ca_state LIMIT 100",
};

/// One maker's discounts that are well above their item's mean.
pub const Q32: Port<Tables> = Port {
    name: "Q32",
    closures: |t| {
        let (first, last) = (date(2000, 1, 27), date(2000, 4, 26));
        let days = query!(t.date_dim.filter(|d| (first..=last).contains(&d.d_date)));
        let sales =
            query!(t.catalog_sales.semi_join(&days, |s| s.cs_sold_date_sk, |d| Some(d.d_date_sk)));
        let usual = query!(sales.group_by(|s| s.cs_item_sk).map_groups(|item, sales| {
            (item, sales.iter().map(|s| s.cs_ext_discount_amt).sum::<Decimal>(), sales.len())
        }));
        Box::new(query!(
            sales
                .semi_join(
                    &t.item.filter(|i| i.i_manufact_id == 977),
                    |s| s.cs_item_sk,
                    |i| i.i_item_sk
                )
                .semi_join_if(
                    &usual,
                    |s| s.cs_item_sk,
                    |u| u.0,
                    |s, u| s.cs_ext_discount_amt * Decimal::from(u.2) > u.1 * dec!(1.3)
                )
                .aggregate(|sales| sales.iter().map(|s| s.cs_ext_discount_amt).sum::<Decimal>())
        ))
    },
    sql: "SELECT sum(cs_ext_discount_amt) FROM catalog_sales, item, date_dim
          WHERE i_manufact_id = 977 AND i_item_sk = cs_item_sk AND d_date_sk = cs_sold_date_sk
            AND d_date BETWEEN DATE '2000-01-27' AND DATE '2000-04-26'
            AND cs_ext_discount_amt > (
              SELECT 1.3 * avg(cs_ext_discount_amt) FROM catalog_sales, date_dim
              WHERE cs_item_sk = i_item_sk AND d_date_sk = cs_sold_date_sk
                AND d_date BETWEEN DATE '2000-01-27' AND DATE '2000-04-26')",
};
