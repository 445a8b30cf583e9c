//! The rows of the eight tables. Each field names its column in the specification.

use colure::prelude::*;

/// A continent, roughly.
#[derive(Row, Debug, Clone)]
pub struct Region {
    #[row(rename = "r_regionkey")]
    pub key: i64,
    #[row(rename = "r_name")]
    pub name: String,
    #[row(rename = "r_comment")]
    pub comment: String,
}

/// A country.
#[derive(Row, Debug, Clone)]
pub struct Nation {
    #[row(rename = "n_nationkey")]
    pub key: i64,
    #[row(rename = "n_name")]
    pub name: String,
    #[row(rename = "n_regionkey")]
    pub region_key: i64,
    #[row(rename = "n_comment")]
    pub comment: String,
}

/// A product.
#[derive(Row, Debug, Clone)]
pub struct Part {
    #[row(rename = "p_partkey")]
    pub key: i64,
    #[row(rename = "p_name")]
    pub name: String,
    #[row(rename = "p_mfgr")]
    pub manufacturer: String,
    #[row(rename = "p_brand")]
    pub brand: String,
    #[row(rename = "p_type")]
    pub kind: String,
    #[row(rename = "p_size")]
    pub size: i32,
    #[row(rename = "p_container")]
    pub container: String,
    #[row(rename = "p_retailprice", decimal(15, 2))]
    pub retail_price: Decimal,
    #[row(rename = "p_comment")]
    pub comment: String,
}

/// A company that sells parts.
#[derive(Row, Debug, Clone)]
pub struct Supplier {
    #[row(rename = "s_suppkey")]
    pub key: i64,
    #[row(rename = "s_name")]
    pub name: String,
    #[row(rename = "s_address")]
    pub address: String,
    #[row(rename = "s_nationkey")]
    pub nation_key: i64,
    #[row(rename = "s_phone")]
    pub phone: String,
    #[row(rename = "s_acctbal", decimal(15, 2))]
    pub balance: Decimal,
    #[row(rename = "s_comment")]
    pub comment: String,
}

/// One supplier's stock of one part: the table `partsupp`.
#[derive(Row, Debug, Clone)]
pub struct Stock {
    #[row(rename = "ps_partkey")]
    pub part_key: i64,
    #[row(rename = "ps_suppkey")]
    pub supplier_key: i64,
    #[row(rename = "ps_availqty")]
    pub available: i32,
    #[row(rename = "ps_supplycost", decimal(15, 2))]
    pub cost: Decimal,
    #[row(rename = "ps_comment")]
    pub comment: String,
}

/// A company that buys parts.
#[derive(Row, Debug, Clone)]
pub struct Customer {
    #[row(rename = "c_custkey")]
    pub key: i64,
    #[row(rename = "c_name")]
    pub name: String,
    #[row(rename = "c_address")]
    pub address: String,
    #[row(rename = "c_nationkey")]
    pub nation_key: i64,
    #[row(rename = "c_phone")]
    pub phone: String,
    #[row(rename = "c_acctbal", decimal(15, 2))]
    pub balance: Decimal,
    #[row(rename = "c_mktsegment")]
    pub segment: String,
    #[row(rename = "c_comment")]
    pub comment: String,
}

/// A customer's order.
#[derive(Row, Debug, Clone)]
pub struct Order {
    #[row(rename = "o_orderkey")]
    pub key: i64,
    #[row(rename = "o_custkey")]
    pub customer_key: i64,
    #[row(rename = "o_orderstatus")]
    pub status: String,
    #[row(rename = "o_totalprice", decimal(15, 2))]
    pub total_price: Decimal,
    #[row(rename = "o_orderdate")]
    pub date: NaiveDate,
    #[row(rename = "o_orderpriority")]
    pub priority: String,
    #[row(rename = "o_clerk")]
    pub clerk: String,
    #[row(rename = "o_shippriority")]
    pub ship_priority: i32,
    #[row(rename = "o_comment")]
    pub comment: String,
}

/// One part of an order, from one supplier.
#[derive(Row, Debug, Clone)]
pub struct LineItem {
    #[row(rename = "l_orderkey")]
    pub order_key: i64,
    #[row(rename = "l_partkey")]
    pub part_key: i64,
    #[row(rename = "l_suppkey")]
    pub supplier_key: i64,
    #[row(rename = "l_linenumber")]
    pub number: i32,
    #[row(rename = "l_quantity", decimal(15, 2))]
    pub quantity: Decimal,
    #[row(rename = "l_extendedprice", decimal(15, 2))]
    pub price: Decimal,
    #[row(rename = "l_discount", decimal(15, 2))]
    pub discount: Decimal,
    #[row(rename = "l_tax", decimal(15, 2))]
    pub tax: Decimal,
    #[row(rename = "l_returnflag")]
    pub return_flag: String,
    #[row(rename = "l_linestatus")]
    pub status: String,
    #[row(rename = "l_shipdate")]
    pub shipped: NaiveDate,
    #[row(rename = "l_commitdate")]
    pub due: NaiveDate,
    #[row(rename = "l_receiptdate")]
    pub received: NaiveDate,
    #[row(rename = "l_shipinstruct")]
    pub instructions: String,
    #[row(rename = "l_shipmode")]
    pub ship_mode: String,
    #[row(rename = "l_comment")]
    pub comment: String,
}

#[colure::function]
impl LineItem {
    /// The price after the discount.
    pub fn revenue(&self) -> Decimal {
        self.price * (dec!(1) - self.discount)
    }

    /// Whether it arrived after the promised day.
    pub fn is_late(&self) -> bool {
        self.received > self.due
    }
}
