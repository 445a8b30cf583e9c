//! The queries with subtotals.

use std::cmp::Reverse;

use colure::prelude::*;
use tpch::helpers::ratio;

use super::{Tables, mean, sold};
use crate::ports::Port;

/// The mean stock of each product, brand, class and category.
pub const Q22: Port<Tables> = Port {
    name: "Q22",
    closures: |t| {
        let days = query!(t.date_dim.filter(|d| (1200..=1211).contains(&d.d_month_seq)));
        Box::new(query!(t.inventory
            .semi_join(&days, |s| s.inv_date_sk, |d| d.d_date_sk)
            .join(&t.item, |s| s.inv_item_sk, |i| i.i_item_sk)
            .group_by(|(_, i)| (i.i_product_name.clone(), i.i_brand.clone(), i.i_class.clone(), i.i_category.clone()))
            .rollup(|key, rows| (key, rows.iter().filter_map(|(s, _)| s.inv_quantity_on_hand).map(f64::from).mean()))
            .sort_by_key(|(key, stock)| (stock.map(Ordered), key.clone()))
            .take(100)
            .map(|((product, brand, class, category), stock)| (product, brand, class, category, stock))))
    },
    sql: "SELECT i_product_name, i_brand, i_class, i_category, avg(inv_quantity_on_hand) AS stock
          FROM inventory, date_dim, item
          WHERE inv_date_sk = d_date_sk AND inv_item_sk = i_item_sk AND d_month_seq BETWEEN 1200 AND 1211
          GROUP BY ROLLUP (i_product_name, i_brand, i_class, i_category)
          ORDER BY stock, i_product_name, i_brand, i_class, i_category LIMIT 100",
};

/// What one kind of customer pays for each item, by state.
pub const Q27: Port<Tables> = Port {
    name: "Q27",
    closures: |t| {
        let kind = query!(t.customer_demographics.filter(|c| {
            c.cd_gender == "M" && c.cd_marital_status == "S" && c.cd_education_status == "College"
        }));
        let sales =
            query!(t.store_sales.semi_join(&kind, |s| s.ss_cdemo_sk, |c| Some(c.cd_demo_sk)));
        let (days, stores) = (
            query!(t.date_dim.filter(|d| d.d_year == 2002)),
            query!(t.store.filter(|s| s.s_state == "TN")),
        );
        Box::new(query!(
            sold(&sales, &days, &stores, &t.item)
                .group_by(|s| (s.item.i_item_id.clone(), s.store.s_state.clone()))
                .rollup(|(item, state), rows| (
                    item,
                    state.clone(),
                    i32::from(state.is_none()),
                    rows.iter().map(|s| f64::from(s.sale.ss_quantity)).mean(),
                    mean(rows.iter().map(|s| s.sale.ss_list_price).sum(), rows.len()),
                    mean(rows.iter().map(|s| s.sale.ss_coupon_amt).sum(), rows.len()),
                    mean(rows.iter().map(|s| s.sale.ss_sales_price).sum(), rows.len()),
                ))
                .sort_by_key(|row| (row.0.clone(), row.1.clone()))
                .take(100)
        ))
    },
    sql:
        "SELECT i_item_id, s_state, grouping(s_state) AS is_total,
            avg(ss_quantity), avg(ss_list_price), avg(ss_coupon_amt), avg(ss_sales_price)
          FROM store_sales, customer_demographics, date_dim, store, item
          WHERE ss_sold_date_sk = d_date_sk AND ss_item_sk = i_item_sk AND ss_store_sk = s_store_sk
            AND ss_cdemo_sk = cd_demo_sk AND cd_gender = 'M' AND cd_marital_status = 'S'
            AND cd_education_status = 'College' AND d_year = 2002 AND s_state = 'TN'
          GROUP BY ROLLUP (i_item_id, s_state) ORDER BY i_item_id, is_total DESC, s_state LIMIT 100",
};

#[derive(Row, Clone)]
struct Margin {
    margin: Decimal,
    category: Option<String>,
    class: Option<String>,
    level: i32,
}

/// The margin of each class and category, and its rank among its siblings.
pub const Q36: Port<Tables> = Port {
    name: "Q36",
    closures: |t| {
        let (days, stores) = (
            query!(t.date_dim.filter(|d| d.d_year == 2001)),
            query!(t.store.filter(|s| s.s_state == "TN")),
        );
        Box::new(query!(
            sold(&t.store_sales, &days, &stores, &t.item)
                .group_by(|s| (s.item.i_category.clone(), s.item.i_class.clone()))
                .rollup(|(category, class), rows| Margin {
                    margin: ratio(
                        rows.iter().map(|s| s.sale.ss_net_profit).sum(),
                        rows.iter().map(|s| s.sale.ss_ext_sales_price).sum()
                    ),
                    level: i32::from(category.is_none()) + i32::from(class.is_none()),
                    category,
                    class,
                })
                .window(|m| (m.level, m.category.clone().filter(|_| m.level == 0)), |m| m.margin)
                .map(|m, w| (m.margin, m.category, m.class, m.level, w.rank()))
                .sort_by_key(|row| (Reverse(row.3), row.1.clone().filter(|_| row.3 == 0), row.4))
                .take(100)
        ))
    },
    sql: "SELECT * FROM (
            SELECT margin, i_category, i_class, level, rank() OVER (
              PARTITION BY level, CASE WHEN level = 0 THEN i_category END ORDER BY margin) AS place
            FROM (
              SELECT sum(ss_net_profit) / sum(ss_ext_sales_price) AS margin, i_category, i_class,
                grouping(i_category) + grouping(i_class) AS level
              FROM store_sales, date_dim, item, store
              WHERE d_year = 2001 AND d_date_sk = ss_sold_date_sk AND i_item_sk = ss_item_sk
                AND s_store_sk = ss_store_sk AND s_state = 'TN'
              GROUP BY ROLLUP (i_category, i_class)))
          ORDER BY level DESC, CASE WHEN level = 0 THEN i_category END, place LIMIT 100",
};

/// The hundred greatest subtotals of each category.
pub const Q67: Port<Tables> = Port {
    name: "Q67",
    closures: |t| {
        let days = query!(t.date_dim.filter(|d| (1200..=1211).contains(&d.d_month_seq)));
        Box::new(query!(sold(&t.store_sales, &days, &t.store, &t.item)
            .group_by(|s| (
                s.item.i_category.clone(),
                s.item.i_class.clone(),
                s.item.i_brand.clone(),
                s.item.i_product_name.clone(),
                s.day.d_year,
                s.day.d_qoy,
                s.day.d_moy,
                s.store.s_store_id.clone(),
            ))
            .rollup(|key, rows| {
                (key, rows.iter().map(|s| s.sale.ss_sales_price * Decimal::from(s.sale.ss_quantity)).sum::<Decimal>())
            })
            .window(|(key, _)| key.0.clone(), |(_, total)| Reverse(*total))
            .map(|(key, total), w| (key, total, w.rank()))
            .filter(|(_, _, rank)| *rank <= 100)
            .sort_by_key(|row| row.clone())
            .take(100)
            .map(|((a, b, c, d, e, f, g, h), total, rank)| (a, b, c, d, e, f, g, h, total, rank))))
    },
    sql: "SELECT * FROM (
            SELECT *, rank() OVER (PARTITION BY i_category ORDER BY total DESC) AS place FROM (
              SELECT i_category, i_class, i_brand, i_product_name, d_year, d_qoy, d_moy, s_store_id,
                sum(coalesce(ss_sales_price * ss_quantity, 0)) AS total
              FROM store_sales, date_dim, store, item
              WHERE ss_sold_date_sk = d_date_sk AND ss_item_sk = i_item_sk AND ss_store_sk = s_store_sk
                AND d_month_seq BETWEEN 1200 AND 1211
              GROUP BY ROLLUP (i_category, i_class, i_brand, i_product_name, d_year, d_qoy, d_moy, s_store_id)))
          WHERE place <= 100
          ORDER BY i_category, i_class, i_brand, i_product_name, d_year, d_qoy, d_moy, s_store_id, total, place
          LIMIT 100",
};
