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

/// Spark's own `corr` fails on a constant side, and Sail's may take its rounding for a variance.
fn correlation(context: &mut Context, rows: &Rows) -> Value {
    let (covariance, rows) = (covariance(context, rows), rows.unchecked());
    let [(x_spread, x_varies), (y_spread, y_varies)] = rows.item.pair().map(|side| {
        let [variance, least, greatest] = ["var_samp", "min", "max"].map(|function| {
            rows.aggregate(context, function, &[side.expr().without_faults()], SqlType::Double)
        });
        let is_constant =
            Value::Scalar(Type::F64, least).equals(&Value::Scalar(Type::F64, greatest));
        // Sail's extremes pass over a NaN.
        (sql!(sqrt(&variance) -> SqlType::Double), is_constant.not().or(variance.is_nan()))
    });
    let is_defined = Expr::all([rows.count(context).above(1), x_varies, y_varies]);
    let correlation = divide(&covariance, &operate("*", &x_spread, &y_spread));
    Value::Scalar(Type::F64, correlation).some_if(is_defined).with_faults(covariance.faults())
}
