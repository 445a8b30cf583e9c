//! Fetches the footers of many small files in one query, on an engine that learns a file's size
//! only by reading it whole. Asking for each file's columns separately takes several times as long.

use std::collections::HashMap;

use colure_runtime::expr::Expr;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::sql;
use colure_runtime::types::SqlType;

use super::unless_refused;
use crate::Result;
use crate::dataset::collect;
use crate::plan::relation;
use crate::read::files::{Files, Layout};
use crate::read::peek::{SMALL, TRAILER, select};
use crate::storage::{limit, scan, value_fault};

/// If the first file has this many rows, the files are assumed too large to read for their footers.
const MANY_ROWS: i32 = 5000;

impl Files<'_> {
    /// As [`Self::tails`], but all are `None` if any file is large.
    pub(super) async fn tails_in_bulk(&self) -> Result<Vec<Option<Vec<u8>>>> {
        let mut tails = HashMap::new();
        if self.starts_with_few_rows().await? {
            let options = self.reader.options.of_file_system().with("recursiveFileLookup", "true");
            let query = paths_and_tails(scan("binaryFile", self.paths()?, &options, &[]))?;
            let found = collect::<(String, Vec<u8>)>(&self.reader.session, query).await;
            tails.extend(unless_refused(found)?.unwrap_or_default());
        }
        Ok(self.all.iter().map(|file| tails.remove(&file.location.segments().join("/"))).collect())
    }

    async fn starts_with_few_rows(&self) -> Result<bool> {
        let first = Vec::from_iter(self.all.first());
        let rows = self.scan_bare(&Layout::inferred("parquet", &self.reader.options), &first)?;
        let ones = select(limit(rows, MANY_ROWS), &[&Expr::from(1)])?;
        let ones = unless_refused(collect::<i32>(&self.reader.session, ones).await)?;
        Ok(ones.is_some_and(|ones| ones.len() < MANY_ROWS as usize))
    }
}

/// A query for each file's path and footer. It fails on purpose at the first large file, so that no
/// more are read.
fn paths_and_tails(files: Relation) -> Result<Relation> {
    let is_large = Expr::column("length", SqlType::Long).above(SMALL as i64);
    let path = Expr::column("path", SqlType::String).raising(&value_fault(&is_large, "too large"));
    let content = Expr::column("content", SqlType::Binary).only_if(&is_large.not());
    let in_hex = select(files, &[&path, &sql!(hex(content) -> SqlType::String)])?;

    let [path, digits] = ["_1", "_2"].map(|name| Expr::column(name, SqlType::String));
    let last = |count: Expr| sql!(right(&digits, count) -> SqlType::String);
    let call = |name, left: Expr, right: Expr| Expr::call(name, [left, right], SqlType::Int);
    // Decode the footer's length from the hex digits. It is four bytes, little-endian, and in a
    // small file the highest is zero.
    let length = [12, 11, 14, 13, 16, 15].into_iter().fold(Expr::from(0), |higher, from_end| {
        let digit = sql!(left(last(from_end.into()), 1) -> SqlType::String);
        let value = sql!(instr("123456789ABCDEF", digit) -> SqlType::Int);
        call("+", call("*", higher, 16.into()), value)
    });
    let tail = last(call("*", call("+", length, (TRAILER as i32).into()), 2.into()));
    let input = Some(select(in_hex, &[&path, &sql!(unhex(tail) -> SqlType::Binary)])?.into());
    // Deduplicating only gathers the rows into batches. Each file would otherwise be a message of
    // its own.
    let gathered =
        proto::Deduplicate { input, all_columns_as_keys: Some(true), ..Default::default() };
    Ok(relation(RelType::Deduplicate(gathered.into())))
}
