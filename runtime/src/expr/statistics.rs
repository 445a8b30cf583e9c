//! Writes comparisons so that a scan which prunes by statistics never skips a matching row.
//!
//! Parquet's statistics leave NaN out, and Spark rounds a constant down for a column of
//! milliseconds.

use super::{Comparison, Expr, Kind};
use crate::sql;
use crate::types::SqlType;

impl Expr {
    /// The engine's comparison of two values of one type.
    pub(super) fn for_scans(&self, comparison: Comparison, other: &Expr) -> Self {
        let before = other.finer_than_millis().map(|micros| {
            Self::integer(micros - 1, other.ty().clone()).with_faults(other.faults())
        });
        match (comparison, before) {
            (Comparison::Lt, Some(before)) => self.plain(Comparison::Le, &before),
            (Comparison::Ge, Some(before)) => self.plain(Comparison::Gt, &before),
            _ => self.plain(comparison, other).safe_to_negate(),
        }
    }

    /// Guards an equality or `IN` test against wrong pruning. Statistics can suggest that a row
    /// group holds only the constant, when it also has NaN or the constant was rounded. A second
    /// conjunct that no scan can use keeps the negated test from being pushed down.
    pub(super) fn safe_to_negate(self) -> Self {
        let Some([subject, constants @ ..]) = self.as_list() else { return self };
        let is_number = |constant: &Expr| constant.as_float().is_some_and(|value| !value.is_nan());
        if constants.iter().all(is_number) {
            self.and(subject.is_nan().not())
        } else if constants.iter().any(|constant| constant.finer_than_millis().is_some()) {
            self.and(sql!(greatest(subject, subject) -> subject.ty().clone()).is_not_null())
        } else {
            self
        }
    }

    /// If this is an `=` or `IN` test against constants, the tested value followed by the
    /// constants.
    pub(super) fn as_list(&self) -> Option<&[Expr]> {
        match (self.kind(), self.children()) {
            (Kind::Compare(Comparison::Eq) | Kind::In, all @ [_, constants @ ..]) => {
                constants.iter().all(|constant| constant.as_literal().is_some()).then_some(all)
            }
            (Kind::And, [test, _]) => {
                test.as_list().filter(|_| test.clone().safe_to_negate().id() == self.id())
            }
            _ => None,
        }
    }

    /// The microseconds of a constant time that lies between two milliseconds.
    fn finer_than_millis(&self) -> Option<i128> {
        let is_time = matches!(self.ty(), SqlType::Timestamp | SqlType::TimestampNtz);
        self.as_integer().filter(|micros| is_time && micros % 1000 != 0)
    }
}
