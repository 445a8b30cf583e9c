//! Those columns of TPC-DS's tables that the ten queries read. The rows are made here, and not by its generator.

use std::error::Error;

use colure::prelude::*;
use colure_tests::sql::create_view;
use tpch::data;

use crate::ports::draw;

#[derive(Row, Clone)]
pub struct Day {
    pub d_date_sk: i32,
    pub d_date: NaiveDate,
    pub d_month_seq: i32,
    pub d_year: i32,
    pub d_qoy: i32,
    pub d_moy: i32,
}

#[derive(Row, Clone)]
pub struct Item {
    pub i_item_sk: i32,
    pub i_item_id: String,
    pub i_item_desc: String,
    #[row(decimal(7, 2))]
    pub i_current_price: Decimal,
    pub i_brand: String,
    pub i_class: String,
    pub i_category: String,
    pub i_manufact_id: i32,
    pub i_product_name: String,
}

#[derive(Row, Clone)]
pub struct Store {
    pub s_store_sk: i32,
    pub s_store_id: String,
    pub s_store_name: String,
    pub s_company_name: String,
    pub s_state: String,
}

#[derive(Row, Clone)]
pub struct Customer {
    pub c_customer_sk: i32,
    pub c_customer_id: String,
    pub c_current_addr_sk: i32,
}

#[derive(Row, Clone)]
pub struct Address {
    pub ca_address_sk: i32,
    pub ca_state: Option<String>,
}

#[derive(Row, Clone)]
pub struct Demographics {
    pub cd_demo_sk: i32,
    pub cd_gender: String,
    pub cd_marital_status: String,
    pub cd_education_status: String,
}

#[derive(Row, Clone)]
pub struct Sale {
    pub ss_sold_date_sk: Option<i32>,
    pub ss_item_sk: i32,
    pub ss_customer_sk: Option<i32>,
    pub ss_cdemo_sk: Option<i32>,
    pub ss_store_sk: Option<i32>,
    pub ss_quantity: i32,
    #[row(decimal(7, 2))]
    pub ss_list_price: Decimal,
    #[row(decimal(7, 2))]
    pub ss_sales_price: Decimal,
    #[row(decimal(7, 2))]
    pub ss_ext_sales_price: Decimal,
    #[row(decimal(7, 2))]
    pub ss_coupon_amt: Decimal,
    #[row(decimal(7, 2))]
    pub ss_net_profit: Decimal,
}

#[derive(Row, Clone)]
pub struct Return {
    pub sr_returned_date_sk: Option<i32>,
    pub sr_customer_sk: Option<i32>,
    pub sr_store_sk: Option<i32>,
    #[row(decimal(7, 2))]
    pub sr_return_amt: Decimal,
}

#[derive(Row, Clone)]
pub struct CatalogSale {
    pub cs_sold_date_sk: Option<i32>,
    pub cs_item_sk: i32,
    #[row(decimal(7, 2))]
    pub cs_ext_discount_amt: Decimal,
}

#[derive(Row, Clone)]
pub struct Stock {
    pub inv_date_sk: i32,
    pub inv_item_sk: i32,
    pub inv_quantity_on_hand: Option<i32>,
}

/// From 1998 to 2002.
const DAYS: i64 = 1826;
const STORES: i64 = 12;
const CATEGORIES: [&str; 10] = [
    "Books",
    "Children",
    "Electronics",
    "Home",
    "Jewelry",
    "Men",
    "Music",
    "Shoes",
    "Sports",
    "Women",
];
const CLASSES: [&str; 9] =
    ["computers", "stereo", "football", "shirts", "birdal", "dresses", "pop", "kids", "rugs"];

fn pick(row: i64, column: u64, choices: &[&str]) -> String {
    choices[draw(row, column, choices.len() as i64) as usize].to_owned()
}

fn key(row: i64, column: u64, count: i64) -> i32 {
    draw(row, column, count) as i32
}

/// One foreign key in fifty is missing.
fn reference(row: i64, column: u64, count: i64) -> Option<i32> {
    (draw(row, column + 100, 50) > 0).then(|| key(row, column, count))
}

fn money(row: i64, column: u64, most: i64) -> Decimal {
    Decimal::new(1 + draw(row, column, most * 100), 2)
}

fn day(row: i64) -> Day {
    let date = tpch::helpers::date(1998, 1, 1) + TimeDelta::days(row);
    let (d_year, d_moy) = (date.year(), date.month() as i32);
    Day {
        d_date_sk: row as i32,
        d_date: date,
        d_month_seq: (d_year - 1900) * 12 + d_moy - 1,
        d_year,
        d_qoy: (d_moy + 2) / 3,
        d_moy,
    }
}

fn item(row: i64) -> Item {
    Item {
        i_item_sk: row as i32,
        i_item_id: format!("item {:08}", row / 2),
        i_item_desc: format!("The description of the item with the number {row}"),
        i_current_price: money(row, 1, 100),
        i_brand: format!("brand {}", draw(row, 2, 70)),
        i_class: pick(row, 3, &CLASSES),
        i_category: pick(row, 4, &CATEGORIES),
        i_manufact_id: 1000 - (row % 1000) as i32,
        i_product_name: format!("product {row}"),
    }
}

fn store(row: i64) -> Store {
    Store {
        s_store_sk: row as i32,
        s_store_id: format!("store {}", row / 2),
        s_store_name: format!("name {}", row % 8),
        s_company_name: "Unknown".into(),
        s_state: if row % 4 == 3 { "SD" } else { "TN" }.into(),
    }
}

fn demographics(row: i64) -> Demographics {
    Demographics {
        cd_demo_sk: row as i32,
        cd_gender: ["M", "F"][row as usize % 2].into(),
        cd_marital_status: ["S", "M", "D", "W", "U"][row as usize % 5].into(),
        cd_education_status: [
            "College",
            "Primary",
            "Secondary",
            "2 yr",
            "4 yr",
            "Advanced",
            "Unknown",
        ][row as usize % 7]
            .into(),
    }
}

macro_rules! tables {
    ($($table:ident: $row:ty,)*) => {
        pub struct Tables {
            $(pub $table: TypedDataset<$row>,)*
        }

        impl Tables {
            /// Makes the files for this many sales if they are missing, and a view of each.
            pub async fn open(session: &Session, sales: i64) -> Result<Self, Box<dyn Error>> {
                let folder = generate(sales)?;
                $(create_view(session, &folder, stringify!($table)).await?;)*
                Ok(Self { $($table: session.read().parquet(folder.join(concat!(stringify!($table), ".parquet"))).await?,)* })
            }
        }
    };
}

tables! {
    date_dim: Day,
    item: Item,
    store: Store,
    customer: Customer,
    customer_address: Address,
    customer_demographics: Demographics,
    store_sales: Sale,
    store_returns: Return,
    catalog_sales: CatalogSale,
    inventory: Stock,
}

fn generate(sales: i64) -> Result<std::path::PathBuf, Box<dyn Error>> {
    let folder = data::cache(&format!("tpcds-{sales}"))?;
    let (items, customers) = (sales / 160, sales / 30);
    data::write(&folder, "date_dim", || (0..DAYS).map(day))?;
    data::write(&folder, "item", || (0..items).map(item))?;
    data::write(&folder, "store", || (0..STORES).map(store))?;
    data::write(&folder, "customer_demographics", || (0..customers).map(demographics))?;
    data::write(&folder, "customer", || {
        (0..customers).map(|row| Customer {
            c_customer_sk: row as i32,
            c_customer_id: format!("customer {row:08}"),
            c_current_addr_sk: key(row, 1, customers / 2),
        })
    })?;
    data::write(&folder, "customer_address", || {
        (0..customers / 2).map(|row| Address {
            ca_address_sk: row as i32,
            ca_state: reference(row, 2, 20).map(|n| format!("S{n}")),
        })
    })?;
    data::write(&folder, "store_sales", || {
        (0..sales).map(|row| {
            let (ss_quantity, ss_sales_price) = (1 + key(row, 6, 100), money(row, 7, 200));
            Sale {
                ss_sold_date_sk: reference(row, 1, DAYS),
                ss_item_sk: key(row, 2, items),
                ss_customer_sk: reference(row, 3, customers),
                ss_cdemo_sk: reference(row, 4, customers),
                ss_store_sk: reference(row, 5, STORES),
                ss_quantity,
                ss_list_price: ss_sales_price + money(row, 8, 50),
                ss_sales_price,
                ss_ext_sales_price: ss_sales_price * Decimal::from(ss_quantity),
                ss_coupon_amt: money(row, 9, 300),
                ss_net_profit: money(row, 10, 3000) - dec!(2000),
            }
        })
    })?;
    data::write(&folder, "store_returns", || {
        (0..sales / 10).map(|row| Return {
            sr_returned_date_sk: reference(row, 1, DAYS),
            sr_customer_sk: reference(row, 2, customers),
            sr_store_sk: reference(row, 3, STORES),
            sr_return_amt: money(row, 4, 2000),
        })
    })?;
    data::write(&folder, "catalog_sales", || {
        (0..sales / 2).map(|row| CatalogSale {
            cs_sold_date_sk: reference(row, 1, DAYS),
            cs_item_sk: key(row, 2, items),
            cs_ext_discount_amt: money(row, 3, 5000),
        })
    })?;
    data::write(&folder, "inventory", || {
        (0..sales).map(|row| Stock {
            inv_date_sk: (row * (DAYS / 7) / sales * 7) as i32,
            inv_item_sk: key(row, 2, items),
            inv_quantity_on_hand: reference(row, 3, 1000),
        })
    })?;
    Ok(folder)
}
