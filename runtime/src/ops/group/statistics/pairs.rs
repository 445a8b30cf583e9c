//! Statistics of pairs of floats.

use crate::check::methods;
use crate::expr::Expr;
use crate::ops::group::Rows;
use crate::ops::iter::{InGroup, InWindow, Iter};
use crate::ops::number::float::{divide, operate};
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

methods! {
    impl[] Iter<(f64, f64), InGroup> | Iter<(f64, f64), InWindow> {
        "sample_covariance" as Aggregates => |call, rows| {
            let rows = rows.rows();
            Value::Scalar(Type::F64, covariance(call, &rows)).some_if(rows.count(call).above(1))
        };
        "correlation" as Aggregates => |call, rows| correlation(call, &rows.rows());
    }
}

fn covariance(context: &mut Context, rows: &Rows) -> Expr {
    rows.aggregate(context, "covar_samp", &rows.item.pair().map(|it| it.expr()), SqlType::Double)
}

/// Computed from the covariance and the variances. Spark's own `corr` fails if one side is
/// constant, and Sail's may mistake rounding error for variance there.
fn correlation(context: &mut Context, rows: &Rows) -> Value {
    let (covariance, rows) = (covariance(context, rows), rows.unchecked());
    let [(x_spread, x_varies), (y_spread, y_varies)] = rows.item.pair().map(|side| {
        let [variance, least, greatest] = ["var_samp", "min", "max"].map(|function| {
            rows.aggregate(context, function, &[side.expr().without_faults()], SqlType::Double)
        });
        let is_constant =
            Value::Scalar(Type::F64, least).equals(&Value::Scalar(Type::F64, greatest));
        // Sail's `min` and `max` ignore NaN, so a side with one may look constant. Its variance is
        // NaN, though.
        (sql!(sqrt(&variance) -> SqlType::Double), is_constant.not().or(variance.is_nan()))
    });
    let is_defined = Expr::all([rows.count(context).above(1), x_varies, y_varies]);
    let correlation = divide(&covariance, &operate("*", &x_spread, &y_spread));
    Value::Scalar(Type::F64, correlation).some_if(is_defined).with_faults(covariance.faults())
}
