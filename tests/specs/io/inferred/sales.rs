use colure::prelude::*;

// The column `` has no name, and is left out.

#[derive(Row, Debug, Clone, PartialEq)]
struct Sales {
    #[row(rename = "Order ID")]
    order_id: i64,
    #[row(rename = "type")]
    type_: String,
    #[row(rename = "unitPrice", decimal(18, 2))]
    unit_price: Option<Decimal>,
    ratio: f64,
    zip: String,
    #[row(format = "%d.%m.%Y")]
    day: NaiveDate,
    at: DateTime<Utc>,
    #[row(rename = "2nd \"ok\"")]
    column_2nd_ok: bool,
}
