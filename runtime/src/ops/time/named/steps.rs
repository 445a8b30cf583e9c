//! A table of the seconds at which a number changes, and its lookup in the engine.

use crate::expr::Expr;
use crate::types::SqlType;
use crate::{Capabilities, sql};

/// The table's span is cut into this many equal periods, so that each has only a few changes.
const PERIODS: i64 = 512;

/// A step function from seconds since 1970 to a number.
pub(super) struct Steps {
    /// The seconds at which it changes, in order.
    starts: Vec<i64>,
    /// The value before the first start, and then the value from each start on.
    values: Vec<i64>,
}

impl Steps {
    /// The table of a function that changes only at some of these seconds.
    pub fn new(mut candidates: Vec<i64>, mut value: impl FnMut(i64) -> i64) -> Self {
        candidates.sort_unstable();
        let before = value(candidates.first().map_or(0, |first| first - 1));
        let mut steps = Self { starts: Vec::new(), values: vec![before] };
        for second in candidates {
            let next = value(second);
            if steps.values.last() != Some(&next) {
                steps.starts.push(second);
                steps.values.push(next);
            }
        }
        steps
    }

    /// The value at this second. A `CASE` over all the changes would be too large for Java to
    /// compile, so a division finds the period, and a few comparisons find the change within it.
    pub fn at(&self, engine: Capabilities, second: &Expr) -> Expr {
        let passed = |second: i64| self.starts.partition_point(|start| *start <= second);
        let (Some(first), Some(last), None) =
            (self.starts.first(), self.starts.last(), second.as_integer())
        else {
            let constant = self.values[passed(second.as_integer().unwrap_or(0) as i64)];
            return Expr::from(constant).with_faults(second.faults());
        };
        if engine.copies_constant_lists() {
            return by_halves(&second.cast(SqlType::Long), &self.starts, &self.values);
        }
        let (origin, length) = (first - 1, (last - first + 1) / PERIODS + 1);
        let earlier: Vec<_> = (0..=PERIODS).map(|at| passed(origin + at * length) as i64).collect();
        let most = earlier.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
        let second = second.cast(SqlType::Long);
        let period = second.clamped((origin.into(), (*last).into())).minus(origin).quotient(length);
        let earlier = element(&earlier, &period);
        let starts = [&self.starts[..], &vec![i64::MAX; most as usize]].concat();
        let is_past = |later: i64| second.at_least(element(&starts, &earlier.plus(later)));
        let count = (0..most).fold(earlier.clone(), |sum, at| sum.plus(is_past(at).select(1, 0)));
        element(&self.values, &count)
    }
}

/// Looks up the value by binary search, as nested `CASE`s. `values` is one longer than `starts`.
fn by_halves(second: &Expr, starts: &[i64], values: &[i64]) -> Expr {
    let middle = starts.len() / 2;
    let Some(start) = starts.get(middle) else { return values[0].into() };
    let earlier = by_halves(second, &starts[..middle], &values[..=middle]);
    let later = by_halves(second, &starts[middle + 1..], &values[middle + 1..]);
    second.below(*start).select(earlier, later)
}

fn element(numbers: &[i64], position: &Expr) -> Expr {
    let (least, greatest) = (numbers.iter().min(), numbers.iter().max());
    let [least, greatest] = [least, greatest].map(|limit| limit.copied().unwrap_or(0).into());
    let texts = Vec::from_iter(numbers.iter().map(i64::to_string));
    listed(&texts).cast(SqlType::array(SqlType::Long)).at(position).within(least, greatest)
}

/// A constant array as a `split` of one string, which keeps the plan small however long it is. The
/// engines evaluate the split once.
pub(super) fn listed(texts: &[String]) -> Expr {
    sql!(split(texts.join(",").as_str(), ",", -1) -> SqlType::array(SqlType::String))
}
