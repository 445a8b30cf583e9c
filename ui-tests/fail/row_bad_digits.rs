use colure::Row;
use rust_decimal::Decimal;

#[derive(Row)]
struct TooPrecise(#[row(decimal(39, 2))] Decimal);

#[derive(Row)]
struct ScaleAbovePrecision(#[row(decimal(2, 18))] Decimal);

#[derive(Row)]
struct NoScale(#[row(decimal(18))] Decimal);

#[derive(Row)]
struct NotDecimal(#[row(decimal(18, 2))] Option<f64>);

fn main() {}
