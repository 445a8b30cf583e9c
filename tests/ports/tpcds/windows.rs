//! The queries that compare a sum with those around it.

use colure::prelude::*;
use tpch::helpers::{date, ratio};

use super::{Tables, mean, sold};
use crate::ports::Port;

/// A brand's category and name, and a store's name and company.
type Outlet = (String, String, String, String);

#[derive(Row, Clone)]
struct Month {
    outlet: Outlet,
    year: i32,
    month: i32,
    total: Decimal,
}

/// The months in which a brand sold a tenth more or less than usual, with the months around them.
pub const Q47: Port<Tables> = Port {
    name: "Q47",
    closures: |t| {
        let days = query!(t.date_dim.filter(|d| matches!((d.d_year, d.d_moy), (1999, _) | (1998, 12) | (2000, 1))));
        Box::new(query!(sold(&t.store_sales, &days, &t.store, &t.item)
            .map(|s| ((s.item.i_category, s.item.i_brand, s.store.s_store_name, s.store.s_company_name), s.day, s.sale))
            .group_by(|(outlet, day, _)| (outlet.clone(), day.d_year, day.d_moy))
            .map_groups(|(outlet, year, month), rows| Month { outlet, year, month, total: rows.iter().map(|r| r.2.ss_sales_price).sum() })
            .window(|m| m.outlet.clone(), |m| (m.year, m.month))
            .map(|m, w| {
                let of_year = w.partition().iter().filter(|m| m.year == 1999);
                let year = (of_year.clone().map(|m| m.total).sum::<Decimal>(), of_year.count());
                (m, year, w.lag(1).map(|m| m.total), w.lead(1).map(|m| m.total))
            })
            .filter(|(m, _, before, after)| m.year == 1999 && before.is_some() && after.is_some())
            .map(|(m, year, before, after)| (m, mean(year.0, year.1), before, after))
            .filter(|(m, usual, ..)| (m.total - usual).abs() > usual * dec!(0.1))
            .sort_by_key(|(m, usual, ..)| (m.total - usual, m.outlet.clone(), m.month))
            .take(100)
            .map(|(Month { outlet: (a, b, c, d), year, month, total }, usual, before, after)| (a, b, c, d, year, month, usual, total, before, after))))
    },
    sql: "WITH months AS (
            SELECT i_category, i_brand, s_store_name, s_company_name, d_year, d_moy, sum(ss_sales_price) AS total,
              avg(sum(ss_sales_price)) OVER (PARTITION BY i_category, i_brand, s_store_name, s_company_name, d_year) AS usual,
              rank() OVER (PARTITION BY i_category, i_brand, s_store_name, s_company_name ORDER BY d_year, d_moy) AS place
            FROM item, store_sales, date_dim, store
            WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk
              AND (d_year = 1999 OR (d_year = 1998 AND d_moy = 12) OR (d_year = 2000 AND d_moy = 1))
            GROUP BY i_category, i_brand, s_store_name, s_company_name, d_year, d_moy)
          SELECT m.i_category, m.i_brand, m.s_store_name, m.s_company_name, m.d_year, m.d_moy, m.usual, m.total,
            b.total AS earlier, a.total AS later
          FROM months m, months b, months a
          WHERE m.i_category = b.i_category AND m.i_brand = b.i_brand AND m.s_store_name = b.s_store_name
            AND m.s_company_name = b.s_company_name AND m.place = b.place + 1
            AND m.i_category = a.i_category AND m.i_brand = a.i_brand AND m.s_store_name = a.s_store_name
            AND m.s_company_name = a.s_company_name AND m.place = a.place - 1
            AND m.d_year = 1999 AND CASE WHEN m.usual > 0 THEN abs(m.total - m.usual) / m.usual END > 0.1
          ORDER BY m.total - m.usual, m.i_category, m.i_brand, m.s_store_name, m.d_moy LIMIT 100",
};

/// The months in which some classes sold a tenth more or less than their brand's mean.
pub const Q89: Port<Tables> = Port {
    name: "Q89",
    closures: |t| {
        let items = query!(t.item.filter(|i| matches!(
            (i.i_category.as_str(), i.i_class.as_str()),
            ("Books" | "Electronics" | "Sports", "computers" | "stereo" | "football")
                | ("Men" | "Jewelry" | "Women", "shirts" | "birdal" | "dresses")
        )));
        let days = query!(t.date_dim.filter(|d| d.d_year == 1999));
        Box::new(query!(sold(&t.store_sales, &days, &t.store, &items)
            .map(|s| ((s.item.i_category, s.item.i_brand, s.store.s_store_name, s.store.s_company_name), s.item.i_class, s.day, s.sale))
            .group_by(|(outlet, class, day, _)| (outlet.clone(), class.clone(), day.d_moy))
            .map_groups(|key, rows| (key, rows.iter().map(|r| r.3.ss_sales_price).sum::<Decimal>()))
            .window(|(key, _)| key.0.clone(), |_| ())
            .map(|(key, total), w| (key, total, mean(w.partition().iter().map(|r| r.1).sum(), w.partition().len())))
            .filter(|(_, total, usual)| (total - usual).abs() > usual * dec!(0.1))
            .sort_by_key(|(key, total, usual)| (total - usual, key.clone()))
            .take(100)
            .map(|(((a, b, c, d), class, month), total, usual)| (a, class, b, c, d, month, total, usual))))
    },
    sql: "SELECT * FROM (
            SELECT i_category, i_class, i_brand, s_store_name, s_company_name, d_moy, sum(ss_sales_price) AS total,
              avg(sum(ss_sales_price)) OVER (PARTITION BY i_category, i_brand, s_store_name, s_company_name) AS usual
            FROM item, store_sales, date_dim, store
            WHERE ss_item_sk = i_item_sk AND ss_sold_date_sk = d_date_sk AND ss_store_sk = s_store_sk AND d_year = 1999
              AND (i_category IN ('Books', 'Electronics', 'Sports') AND i_class IN ('computers', 'stereo', 'football')
                OR i_category IN ('Men', 'Jewelry', 'Women') AND i_class IN ('shirts', 'birdal', 'dresses'))
            GROUP BY i_category, i_class, i_brand, s_store_name, s_company_name, d_moy)
          WHERE CASE WHEN usual <> 0 THEN abs(total - usual) / usual END > 0.1
          ORDER BY total - usual, i_category, i_brand, s_store_name, i_class, d_moy LIMIT 100",
};

/// Each item's share of its class's revenue in a month.
pub const Q98: Port<Tables> = Port {
    name: "Q98",
    closures: |t| {
        let (first, last) = (date(1999, 2, 22), date(1999, 3, 24));
        let days = query!(t.date_dim.filter(|d| (first..=last).contains(&d.d_date)));
        let items = query!(t.item.filter(|i| ["Sports", "Books", "Home"].contains(&i.i_category.as_str())));
        Box::new(query!(t.store_sales
            .semi_join(&days, |s| s.ss_sold_date_sk, |d| Some(d.d_date_sk))
            .join(&items, |s| s.ss_item_sk, |i| i.i_item_sk)
            .group_by(|(_, i)| (i.i_category.clone(), i.i_class.clone(), i.i_item_id.clone(), i.i_item_desc.clone(), i.i_current_price))
            .map_groups(|item, rows| (item, rows.iter().map(|(s, _)| s.ss_ext_sales_price).sum::<Decimal>()))
            .window(|(item, _)| item.1.clone(), |_| ())
            .map(|((category, class, id, text, price), revenue), w| {
                let share = ratio(revenue * dec!(100), w.partition().iter().map(|r| r.1).sum());
                (id, text, category, class, price, revenue, share)
            })
            .sort_by_key(|row| (row.2.clone(), row.3.clone(), row.0.clone(), row.1.clone()))))
    },
    sql: "SELECT i_item_id, i_item_desc, i_category, i_class, i_current_price, sum(ss_ext_sales_price) AS revenue,
            sum(ss_ext_sales_price) * 100 / sum(sum(ss_ext_sales_price)) OVER (PARTITION BY i_class) AS share
          FROM store_sales, item, date_dim
          WHERE ss_item_sk = i_item_sk AND i_category IN ('Sports', 'Books', 'Home') AND ss_sold_date_sk = d_date_sk
            AND d_date BETWEEN DATE '1999-02-22' AND DATE '1999-03-24'
          GROUP BY i_item_id, i_item_desc, i_category, i_class, i_current_price
          ORDER BY i_category, i_class, i_item_id, i_item_desc",
};
