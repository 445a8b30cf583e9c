//! A summary of every column.

use crate::plan::Step;
use crate::{Ordered, Row, TypedDataset, query};

/// What [`TypedDataset::describe`] says of one column. The figures are of its numbers that are not
/// NaN.
#[derive(Row, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColumnSummary {
    /// The column's name.
    pub column: String,
    /// How many rows have a value.
    pub count: usize,
    /// How many rows have `None`.
    pub nones: usize,
    /// The least text, integer, `bool`, date or time, as a CSV file spells it.
    pub least: Option<String>,
    /// The greatest of those.
    pub greatest: Option<String>,
    /// The arithmetic mean.
    pub mean: Option<f64>,
    /// The sample standard deviation.
    pub std_dev: Option<f64>,
    /// The least number.
    pub min: Option<f64>,
    /// The [quantile](crate::Statistics::quantile) of 0.25.
    pub lower_quartile: Option<f64>,
    /// The [median](crate::Statistics::median).
    pub median: Option<f64>,
    /// The quantile of 0.75.
    pub upper_quartile: Option<f64>,
    /// The greatest number.
    pub max: Option<f64>,
}

/// A column's position and name, its counts of values and of `None`s, and its least and greatest
/// value as text.
type Census = (i32, String, usize, usize, Option<String>, Option<String>);

/// A number, and its place among the sorted numbers of its column.
#[derive(Row)]
struct Ranked {
    column: i32,
    number: f64,
    /// The position in sorted order, counted from 0.
    place: f64,
    last_place: f64,
}

#[derive(Row)]
struct Figures {
    column: i32,
    mean: Option<f64>,
    std_dev: Option<f64>,
    min: Option<f64>,
    lower_quartile: Option<f64>,
    median: Option<f64>,
    upper_quartile: Option<f64>,
    max: Option<f64>,
}

impl<T: Row> TypedDataset<T> {
    /// A summary of each column, in their order. The quartiles are exact, and come from a sort, so
    /// no column need fit in memory. An action on it reads every field, and fails as `collect`
    /// would.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn job(prices: TypedDataset<f64>) -> colure::Result<()> {
    /// prices.describe().show(20).await?;
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn describe(&self) -> TypedDataset<ColumnSummary> {
        summaries(
            &self.then("describe", Step::Census),
            &figures(&self.then("describe", Step::Numbers)),
        )
    }
}

fn summaries(
    census: &TypedDataset<Census>,
    figures: &TypedDataset<Figures>,
) -> TypedDataset<ColumnSummary> {
    query!(census.left_join(figures, |c| c.0, |f| f.column).sort_by_key(|(c, _)| c.0).map(
        |((_, column, count, nones, least, greatest), figures)| ColumnSummary {
            column,
            count,
            nones,
            least,
            greatest,
            mean: figures.as_ref().and_then(|f| f.mean),
            std_dev: figures.as_ref().and_then(|f| f.std_dev),
            min: figures.as_ref().and_then(|f| f.min),
            lower_quartile: figures.as_ref().and_then(|f| f.lower_quartile),
            median: figures.as_ref().and_then(|f| f.median),
            upper_quartile: figures.as_ref().and_then(|f| f.upper_quartile),
            max: figures.as_ref().and_then(|f| f.max),
        }
    ))
}

fn figures(numbers: &TypedDataset<(i32, f64)>) -> TypedDataset<Figures> {
    let ranked =
        query!(numbers.window(|n| n.0, |n| Ordered(n.1)).map(|(column, number), w| Ranked {
            column,
            number,
            place: w.row_number() as f64 - 1.0,
            last_place: w.partition().len() as f64 - 1.0,
        }));
    query!(ranked.group_by(|r| r.column).map_groups(|column, rows| {
        let quantile = |fraction: f64| {
            let around = rows.iter().filter(|r| (r.place - fraction * r.last_place).abs() < 1.0);
            let below = around.clone().map(|r| r.number).reduce(f64::min)?;
            let above = around.map(|r| r.number).reduce(f64::max)?;
            let weight = (fraction * (rows.len() as f64 - 1.0)).fract();
            Some(if below == above { below } else { below * (1.0 - weight) + above * weight })
        };
        Figures {
            column,
            mean: rows.iter().map(|r| r.number).mean(),
            std_dev: rows.iter().map(|r| r.number).sample_std_dev(),
            min: rows.iter().map(|r| r.number).reduce(f64::min),
            lower_quartile: quantile(0.25),
            median: quantile(0.5),
            upper_quartile: quantile(0.75),
            max: rows.iter().map(|r| r.number).reduce(f64::max),
        }
    }))
}
