//! A query over the lines of CSV files, which finds out which splitter reads them correctly.

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::sql;
use colure_runtime::types::{SqlField, SqlType};

use super::grammar::Grammar;
use super::{Sheet, Splitter, whole_lines};
use crate::Result;
use crate::dataset::collect;
use crate::plan::relation;
use crate::read::files::{File, Files, Layout};
use crate::read::parquet::unless_refused;
use crate::read::source::Depth;
use crate::storage::all_of;
use crate::text::format::replaced;
use crate::text::parse::matches;

const LINE: &str = "line";

impl Sheet<'_> {
    /// The cheapest way to split the files that gives each record as it is written.
    pub(super) async fn splitter(&self, depth: Depth) -> Result<Splitter> {
        let (reader, header) = (self.files.reader, &self.header);
        let needs_text = reader.keeps_rejects || header.is_padded;
        let is_trusted = !self.files.engine().misreads_damaged_csv()
            || reader.csv.is_verbatim
            || reader.alters_text();
        if !header.is_first || needs_text && depth == Depth::Columns && !reader.alters_text() {
            return Ok(Splitter::Files);
        }
        if !needs_text && (is_trusted || depth == Depth::Columns) {
            return Ok(Splitter::Engine);
        }
        let Some([irregular, opening, only_opening, closing, broken]) = self.survey().await? else {
            return Ok(Splitter::Files);
        };
        Ok(match opening {
            0 if needs_text || irregular > 0 => Splitter::Lines,
            0 => Splitter::Engine,
            _ if needs_text || broken > 0 || only_opening > closing => Splitter::Files,
            // Some cells span lines, so a line of spaces may be inside quotes or between rows. Only
            // a parser can tell, so try the engine's.
            _ if self.engine_takes_every_row().await? => Splitter::Engine,
            _ => Splitter::Files,
        })
    }

    async fn survey(&self) -> Result<Option<[i64; 5]>> {
        let counts = counted(self.files.lines(&self.group, false)?, &self.kinds_of_lines())?;
        let counts = collect::<(i64, i64, i64, i64, i64)>(&self.files.reader.session, counts).await;
        Ok(unless_refused(counts)?.and_then(|mut rows| rows.pop()).map(Into::into))
    }

    /// Five conditions on a line, in this order: it is not exactly one full row; it may open a
    /// quoted cell; it can only open one; it may close one; it cannot be part of any record.
    fn kinds_of_lines(&self) -> [Expr; 5] {
        let (line, grammar) = (any_line(), Grammar::strict(&self.header));
        let has_quote = sql!(contains(&line, "\"") -> SqlType::Boolean);
        // Test for a quote first: Sail compiles a pattern for each batch in which any row reaches
        // it.
        let is = |pattern: String| {
            has_quote.select(matches(&line, &pattern).cast(SqlType::Int), 0).is_literally(&1.into())
        };
        let (is_record, opens) = (is(grammar.record()), is(grammar.opening_line()));
        let closes = is(grammar.closing_line());
        let continues = closes.or(is(grammar.inner_line()));

        let bare = has_quote.select(replaced(&line, &grammar.quoted_cell(), "$1"), &line);
        let delimiter = char::from(self.header.delimiter).to_string();
        let without = sql!(replace(&bare, delimiter.as_str(), "") -> SqlType::String);
        let delimiters = bare.byte_count().minus(without.byte_count());
        let is_as_wide = delimiters.equals(self.header.cells.len() as i64 - 1);
        let is_malformed = has_quote.and(is_record.not());
        [
            is_malformed.or(is_as_wide.not()),
            opens.clone(),
            opens.and(continues.not()),
            closes,
            Expr::all([is_malformed, opens.not(), continues.not()]),
        ]
    }

    async fn engine_takes_every_row(&self) -> Result<bool> {
        let (options, columns) = self.engine_layout();
        let rows = self.files.scan(&Layout::declared("csv", &options, &columns), &self.group)?;
        let count = counted(rows, &[Expr::column(&columns[0].name, SqlType::String).is_null()])?;
        Ok(unless_refused(collect::<(i64,)>(&self.files.reader.session, count).await)?.is_some())
    }
}

impl Files<'_> {
    /// Whether every file starts with `line`. It counts the lines equal to it with and without
    /// skipping each file's first line. The counts must differ by the number of files.
    pub(super) async fn all_start_with(&self, group: &[&File], line: &str) -> Result<bool> {
        let count =
            |skips_first| counted(self.lines(group, skips_first)?, &[any_line().equals(line)]);
        let both = all_of(self.engine(), vec![count(false)?, count(true)?]);
        let counts = unless_refused(collect::<(i64,)>(&self.reader.session, both).await)?;
        Ok(matches!(counts.as_deref(), Some([(a,), (b,)]) if a.abs_diff(*b) == group.len() as u64))
    }

    fn lines(&self, group: &[&File], skips_first: bool) -> Result<Relation> {
        let options = whole_lines(&self.reader.options).with("header", skips_first.to_string());
        let columns = [SqlField::new(LINE, SqlType::String)];
        self.scan(&Layout::declared("csv", &options, &columns), group)
    }
}

fn any_line() -> Expr {
    let line = Expr::column(LINE, SqlType::String);
    let is_marked = sql!(contains(&line, "\u{feff}") -> SqlType::Boolean);
    is_marked.select(sql!(btrim(&line, "\u{feff}") -> SqlType::String), line)
}

/// A tuple of how many rows meet each condition.
fn counted(input: Relation, conditions: &[Expr]) -> Result<Relation> {
    let count = |(index, condition): (usize, &Expr)| {
        let count = Expr::call("count", [Expr::from(1).only_if(condition)], SqlType::Long);
        Ok(lower::alias(Lowerer::standalone(&count)?, &format!("_{}", index + 1)))
    };
    Ok(relation(RelType::Aggregate(Box::new(proto::Aggregate {
        input: Some(input.into()),
        group_type: proto::aggregate::GroupType::Groupby.into(),
        aggregate_expressions: conditions.iter().enumerate().map(count).collect::<Result<_>>()?,
        ..Default::default()
    }))))
}
