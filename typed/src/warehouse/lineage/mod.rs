//! Column lineage.

mod mermaid;
mod open_lineage;

use std::collections::BTreeMap;
use std::fmt;

use crate::plan::Origins;
use crate::{Result, Row, TypedDataset};

/// Where a dataset's columns come from, from [`TypedDataset::lineage`]. It prints as a list.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lineage {
    /// The dataset's columns, in their order.
    pub columns: Vec<ColumnLineage>,
    /// The source columns that decide which rows there are, or their order, and so concern every
    /// column.
    pub rows: Vec<Influence>,
}

/// Where one column comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnLineage {
    /// The column's name.
    pub name: String,
    /// The source columns that feed its values, and those that arrange its window.
    pub influences: Vec<Influence>,
}

/// A source's column, and the way from it to an output.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Influence {
    /// A path or a table. Any other source has the name of the method that made it, such as `sql`.
    pub source: String,
    /// The column, or a struct's field such as `address.city`.
    pub column: String,
    /// What it does to the output.
    pub role: Role,
    /// The `file:line` of each closure on the way.
    pub closures: Vec<String>,
}

/// What a source's column does to an output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Its values are the output's.
    Copied,
    /// The output is computed from it.
    Computed,
    /// The output sums up many of its values.
    Aggregated,
    /// It partitions or orders a window.
    Window,
    /// It orders the rows.
    Sort,
    /// It puts rows into groups.
    Group,
    /// It matches rows with others.
    Join,
    /// It decides which rows stay.
    Filter,
}

impl Role {
    /// Whether the column's values go into the output's. Otherwise it only picks or arranges rows.
    ///
    /// ```no_run
    /// # fn job(lineage: colure::Lineage) {
    /// let inputs = lineage.columns[0].influences.iter().filter(|input| input.role.feeds());
    /// # }
    /// ```
    pub fn feeds(self) -> bool {
        self <= Self::Aggregated
    }

    /// Combines two steps: a source column has this role in an intermediate value, and that value
    /// has the role `later` in the output.
    pub(crate) fn then(self, later: Self) -> Self {
        if later.feeds() { self.max(later) } else { later }
    }
}

impl<T: Row> TypedDataset<T> {
    /// The source columns behind each column, from the plan alone: nothing is sent to the engine.
    ///
    /// It fails with [`ErrorKind::Analysis`](crate::ErrorKind) if the plan mixes two sessions.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, amount: Decimal }
    /// # fn job(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let lineage = query!(sales.filter(|s| s.amount > dec!(50)).map(|s| s.shop)).lineage()?;
    /// assert_eq!(lineage.columns[0].influences[0].column, "shop");
    /// assert_eq!(lineage.rows[0].column, "amount");
    /// # Ok(()) }
    /// ```
    pub fn lineage(&self) -> Result<Lineage> {
        let (columns, rows) = self.plan().lineage(self.session().capabilities())?;
        let named = T::row_type().columns().into_iter().zip(columns);
        let columns = named.map(|(field, it)| ColumnLineage {
            name: field.column.to_owned(),
            influences: listed(it),
        });
        Ok(Lineage { columns: columns.collect(), rows: listed(rows) })
    }
}

/// Lists the origins. A column that feeds the output in several ways appears once, with the role
/// that changes it most: `Aggregated` before `Computed` before `Copied`.
fn listed(origins: Origins) -> Vec<Influence> {
    let mut all = BTreeMap::<_, (Role, std::collections::BTreeSet<String>)>::new();
    for ((source, column, role), closures) in origins {
        let known = all
            .entry((source, column, Some(role).filter(|it| !it.feeds())))
            .or_insert((role, Default::default()));
        known.0 = role;
        known.1.extend(closures);
    }
    let influence = |((source, column, _), (role, closures))| {
        let mut closures = Vec::<String>::from_iter(closures);
        closures.sort_by_key(|it| {
            it.rsplit_once(':').map(|(file, line)| (file.to_owned(), line.parse::<u32>().ok()))
        });
        Influence { source, column, role, closures }
    };
    all.into_iter().map(influence).collect()
}

impl fmt::Display for Lineage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns.iter().map(|column| (&*column.name, &column.influences));
        for (name, influences) in columns.chain([("(rows)", &self.rows)]) {
            writeln!(formatter, "{name}")?;
            for Influence { source, column, role, closures } in influences {
                let way = if closures.is_empty() {
                    String::new()
                } else {
                    format!(", by {}", closures.join(", "))
                };
                writeln!(formatter, "  {role:?}: `{column}` of {source}{way}")?;
            }
        }
        Ok(())
    }
}
