//! Constants as typed protobuf literals, never as SQL text.

use proto::expression::cast::EvalMode;
use proto::expression::literal::{Decimal, LiteralType};
use proto::expression::{self, ExprType};

use super::message::{cast_to, expression, function};
use crate::dialect::FIRST_GREGORIAN_DAY;
use crate::expr::{Expr, Literal};
use crate::proto;
use crate::types::{Digits, SqlType};

const ZONABLE: std::ops::Range<i128> =
    Expr::TIMES.0 + Expr::DAY_MICROS..Expr::TIMES.1 - Expr::DAY_MICROS;

pub(super) fn text(text: &str) -> proto::Expression {
    wrap(LiteralType::String(text.into()))
}

pub(super) fn lower(literal: &Literal, ty: &SqlType) -> proto::Expression {
    wrap(match literal {
        Literal::Null => {
            let untyped = wrap(LiteralType::Null(SqlType::Null.to_proto()));
            return if *ty == SqlType::Null {
                untyped
            } else {
                cast_to(untyped, ty, EvalMode::Unspecified)
            };
        }
        Literal::Bool(value) => LiteralType::Boolean(*value),
        Literal::Text(value) => return text(value),
        Literal::Bytes(bytes) => LiteralType::Binary(bytes.to_vec().into()),
        Literal::Float(bits) if *ty == SqlType::Float => {
            LiteralType::Float(f64::from_bits(*bits) as f32)
        }
        Literal::Float(bits) => LiteralType::Double(f64::from_bits(*bits)),
        Literal::Integer(value) | Literal::Above(value) => match ty {
            SqlType::Byte => LiteralType::Byte(*value as i32),
            SqlType::Short => LiteralType::Short(*value as i32),
            SqlType::Int => LiteralType::Integer(*value as i32),
            // Spark passes a literal through the Julian calendar, which lacks ten days of 1582.
            SqlType::Date if *value < FIRST_GREGORIAN_DAY => {
                return function(
                    "date_from_unix_date",
                    vec![wrap(LiteralType::Integer(*value as i32))],
                );
            }
            SqlType::Date => LiteralType::Date(*value as i32),
            // Sail writes a literal in the session's zone, and crashes if that leaves chrono's
            // range.
            SqlType::Timestamp
                if !ZONABLE.contains(value)
                    || *value < (FIRST_GREGORIAN_DAY + 1) * Expr::DAY_MICROS =>
            {
                return function("timestamp_micros", vec![wrap(LiteralType::Long(*value as i64))]);
            }
            SqlType::Timestamp => LiteralType::Timestamp(*value as i64),
            SqlType::TimestampNtz => LiteralType::TimestampNtz(*value as i64),
            SqlType::Decimal(digits) => LiteralType::Decimal(decimal(*value, *digits)),
            _ => LiteralType::Long(*value as i64),
        },
    })
}

fn decimal(mantissa: i128, Digits { precision, scale }: Digits) -> Decimal {
    let mut value = format!("{:0width$}", mantissa.unsigned_abs(), width = usize::from(scale) + 1);
    if scale > 0 {
        value.insert(value.len() - usize::from(scale), '.');
    }
    if mantissa < 0 {
        value.insert(0, '-');
    }
    Decimal { value, precision: Some(precision.into()), scale: Some(scale.into()) }
}

fn wrap(literal: LiteralType) -> proto::Expression {
    expression(ExprType::Literal(expression::Literal {
        data_type: None,
        literal_type: Some(literal),
    }))
}
