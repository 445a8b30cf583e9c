//! What the catalog says about a table.

use colure_runtime::codec::decode_rows;
use colure_runtime::lower;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self};
use colure_runtime::types::SqlField;
use futures::TryStreamExt;

use crate::plan::relation;
use crate::storage::Location;
use crate::{Error, ErrorKind, Result, Session};

/// The property of a table that a write has created and not yet filled. Its value is the writer's
/// id.
pub const BEING_CREATED: &str = "colure.creating";

/// The answer to `DESCRIBE`: pairs of a name and a value, under headings that start with `#`.
#[derive(Clone)]
pub struct Description(Vec<(String, Option<String>)>);

impl Description {
    /// Describes `subject`: a table's quoted name, optionally followed by a `PARTITION` clause.
    pub async fn of(session: &Session, subject: &str) -> Result<Self> {
        let query = format!("DESCRIBE TABLE EXTENDED {subject}");
        let question = relation(RelType::Sql(proto::Sql { query, ..Default::default() }));
        let (mut batches, mut rows) = (session.batches(question), Vec::new());
        while let Some(batch) = batches.try_next().await? {
            let pairs = batch.project(&[0, 1]).map_err(|_| {
                Error::new(ErrorKind::Internal, "a table's description has fewer than two columns")
            })?;
            decode_rows(&pairs, &mut rows)?;
        }
        Ok(Self(rows))
    }

    fn section(&self, heading: &str) -> impl Iterator<Item = (&str, &str)> {
        let rows =
            self.0.iter().map(|(name, value)| (&**name, value.as_deref().unwrap_or_default()));
        let rows = rows.skip_while(move |(name, _)| !name.starts_with(heading)).skip(1);
        rows.filter(|(name, _)| *name != "# col_name")
            .take_while(|(name, _)| !name.is_empty() && !name.starts_with("# "))
    }

    /// A detail such as `Provider`.
    pub fn fact(&self, name: &str) -> Option<&str> {
        self.section("# Detailed").find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// The format's name in lower case. A view has none.
    pub fn format(&self) -> Option<String> {
        self.fact("Provider").map(str::to_lowercase)
    }

    pub fn folder(&self) -> Option<Location> {
        self.fact("Location").map(Location::literal)
    }

    /// The columns whose values are the partitions.
    pub fn keys(&self) -> Vec<String> {
        let names = self.section("# Partition Information").map(|(name, _)| name);
        names.map(|name| name.trim_matches('`').to_owned()).collect()
    }

    /// An Iceberg table's partition expressions, such as `days(at)`, if any of them is computed.
    pub fn transforms(&self) -> Vec<&str> {
        self.section("# Partitioning").map(|(_, it)| it).filter(|it| !it.is_empty()).collect()
    }

    /// Sorts the columns into the catalog's order, which an insert needs. A read on Sail gives the
    /// partition columns last instead.
    pub fn in_order(&self, columns: &[SqlField]) -> Vec<SqlField> {
        let mut columns = columns.to_vec();
        columns.sort_by_key(|column| self.0.iter().position(|(name, _)| **name == *column.name));
        columns
    }

    /// Whether a column's type limits the length of its text, which only the catalog enforces.
    pub fn limits_text(&self) -> bool {
        let columns = self.0.iter().take_while(|(name, _)| !name.is_empty());
        columns.filter_map(|(_, ty)| ty.as_deref()).any(|ty| ty.contains("char("))
    }

    /// The id of the write that created the table, while that write is unfinished.
    pub fn creator(&self) -> Option<&str> {
        let (_, rest) = self.fact("Table Properties")?.split_once(BEING_CREATED)?;
        rest.strip_prefix('=')?.split([',', ']']).next()
    }
}

/// Columns as `CREATE TABLE` takes them.
pub fn column_list(columns: &[SqlField]) -> String {
    crate::storage::declarations(columns, " ")
}

/// Each part of a name such as ``shop.`big sales` `` in backticks, so that none of it is SQL.
pub fn quoted_parts(name: &str) -> Vec<String> {
    name_parts(name).iter().map(|part| lower::quoted(part)).collect()
}

/// The parts of such a name, without backticks.
pub fn name_parts(name: &str) -> Vec<String> {
    let mut is_inside = false;
    let parts = name.split(|character| {
        is_inside ^= character == '`';
        character == '.' && !is_inside
    });
    let bare = |part: &str| match part.strip_prefix('`').and_then(|it| it.strip_suffix('`')) {
        Some(inner) => inner.replace("``", "`"),
        None => part.to_owned(),
    };
    parts.map(str::trim).map(bare).collect()
}
