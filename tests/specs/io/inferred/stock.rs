use colure::prelude::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Stock {
    id: Option<i64>,
    at: Option<DateTime<Utc>>,
    #[row(decimal(9, 2))]
    price: Option<Decimal>,
    day: NaiveDate,
}
