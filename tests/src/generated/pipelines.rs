//! Compares pipelines with the model.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use colure::{Engine, ErrorKind, Row, TypedDataset};
use colure_runtime::check::Capture;

use super::holes::{CHOICES, with_holes};
use super::partitions::{PARTITIONED_SHARE, partitioned};
use super::row::Wide;
use super::{COMPILED_SHARE, Report, sessions};
use crate::edges::Edges;
use crate::model::Model;
use crate::pipeline::{outcome, same_rows};
use crate::{Table, block_on};

/// How many different values are tried in the place of one that panics.
const FILLINGS: usize = 6;

const SAME_ROWS: &str = "same rows";

thread_local!(static FILLING: Cell<Option<usize>> = const { Cell::new(None) });

/// Runs `compute`. If it panics while `FILLING` is set, returns the edge value that `FILLING`
/// selects instead.
pub fn or_any<T: Edges>(compute: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(compute)).unwrap_or_else(|panic| match FILLING.get() {
        Some(filling) => {
            let mut edges = T::edges();
            edges.swap_remove((edges.len() - 1) * filling / (FILLINGS - 1))
        }
        None => resume_unwind(panic),
    })
}

enum Verdict {
    Kept(&'static str),
    Unheld(String),
    Broken(String),
}

/// Compares a dataset's result with the model's. It takes one version of the model's rows, or if
/// the dataset has stray NULLs, several versions with different values in their place.
type Run = dyn Fn(&[Model<Wide>], &TypedDataset<Wide>) -> Verdict;

type Count = dyn Fn(&Model<Wide>) -> Option<usize>;

/// A chain of steps, over a `Vec` and over a dataset.
pub struct Pipeline {
    source: &'static str,
    run: Box<Run>,
    /// The number of rows that Rust gives for an input, or `None` if it panics.
    count: Box<Count>,
}

impl Pipeline {
    /// `model` and `query` are the same chain.
    pub fn new<T: Row + Capture + Debug>(
        source: &'static str,
        is_sorted: bool,
        model: fn(&Model<Wide>) -> Model<T>,
        query: fn(&TypedDataset<Wide>) -> TypedDataset<T>,
    ) -> Self {
        let run = move |versions: &[Model<Wide>], dataset: &TypedDataset<Wide>| {
            let actual = block_on(query(dataset).collect());
            let [rows] = versions else {
                FILLING.set(None);
                let expected = versions.iter().filter_map(|rows| outcome(|| model(rows)).ok());
                return with_nulls(expected.collect(), actual, is_sorted);
            };
            let in_rust = |filling| {
                FILLING.set(filling);
                outcome(|| model(rows))
            };
            let expected = in_rust(None);
            let gives = |filling, actual: &[T]| {
                in_rust(filling).is_ok_and(|rows| same_rows(&rows, actual, is_sorted))
            };
            match (&expected, &actual) {
                (Ok(_), Ok(rows)) if gives(None, rows) => {
                    Verdict::Kept(if rows.is_empty() { "no rows in either" } else { SAME_ROWS })
                }
                // The engine may meet another row's panic first.
                (Err(_), Err(error)) if error.kind() == ErrorKind::Panic => {
                    Verdict::Kept("both panic")
                }
                (Err(_), Ok(rows)) if (0..FILLINGS).all(|filling| gives(Some(filling), rows)) => {
                    Verdict::Kept("Rust panics in a value that cannot affect the rows")
                }
                (_, Err(error)) if error.kind() == ErrorKind::Value => {
                    Verdict::Unheld(error.to_string())
                }
                _ => broken(&expected, &actual),
            }
        };
        let count = move |rows: &Model<Wide>| {
            FILLING.set(None);
            outcome(|| model(rows)).ok().map(|rows| rows.len())
        };
        Self { source, run: Box::new(run), count: Box::new(count) }
    }

    /// Chooses input rows on which the pipeline returns something in Rust, if it can. Each row is
    /// added in turn, and stays unless it makes the pipeline panic or empties its result.
    fn harmless_rows(&self) -> Option<Model<Wide>> {
        let (mut rows, mut has_result) = (Model(Vec::new()), false);
        for row in Wide::all() {
            rows.0.push(row);
            match (self.count)(&rows) {
                Some(count) if count > 0 || !has_result => has_result = count > 0,
                _ => drop(rows.0.pop()),
            }
        }
        has_result.then_some(rows)
    }
}

/// Judges a query over a stray NULL. It may fail, but it may succeed only if its rows are the same
/// whatever value replaces the NULL.
fn with_nulls<T: Row + Capture + Debug>(
    expected: Vec<Vec<T>>,
    actual: colure::Result<Vec<T>>,
    is_sorted: bool,
) -> Verdict {
    use ErrorKind::{Panic, UnexpectedNull, Value};

    match &actual {
        Ok(rows) => match expected.iter().find(|own| !same_rows(own, rows, is_sorted)) {
            Some(other) => broken(other, &actual),
            None => Verdict::Kept("a stray NULL cannot affect the rows"),
        },
        Err(error) if matches!(error.kind(), UnexpectedNull | Panic | Value) => {
            Verdict::Kept("fail with a stray NULL in the source")
        }
        Err(_) => broken(&expected, &actual),
    }
}

fn broken(expected: &dyn Debug, actual: &dyn Debug) -> Verdict {
    let (expected, actual) = (format!("{expected:?}"), format!("{actual:?}"));
    Verdict::Broken(format!("\n  Rust:   {expected:.700}\n  engine: {actual:.700}"))
}

impl Report {
    /// Runs each pipeline on one kind of source: all the rows, the tame rows, the tame rows in
    /// three files, or the tame rows plus one with stray NULLs. An empty result proves little, so a
    /// pipeline that returns no rows runs again on input chosen for it.
    pub fn pipelines(&mut self, engine: Engine, pipelines: &[Pipeline]) {
        let sessions = block_on(sessions(engine));
        let open = |(table, versions): (Table, Vec<Vec<Wide>>)| {
            let datasets = sessions.each_ref().map(|session| block_on(table.read(session)));
            (Vec::from_iter(versions.into_iter().map(Model)), datasets, table)
        };
        let (all, tame) = (Wide::all(), Wide::tame());
        let sound = [
            (Table::in_pairs(&all), &all),
            (Table::in_pairs(&tame), &tame),
            (Table::scattered(&tame), &tame),
        ];
        let sound = sound.map(|(table, rows)| open((table, vec![rows.clone()])));
        let (twice, uniform, _table) = open((partitioned(), vec![[&tame[..], &tame].concat()]));
        let holed: Vec<_> = (0..CHOICES).map(with_holes).map(open).collect();
        for (index, pipeline) in pipelines.iter().enumerate() {
            // Five is coprime with `COMPILED_SHARE`, so every kind of source runs in both sessions.
            let (rows, datasets, _) = sound.get(index % 5).unwrap_or(&holed[index / 5 % CHOICES]);
            let session = usize::from(index % COMPILED_SHARE != 0);
            self.count("pipelines", 1);
            let mut has_rows = self.pipeline("pipelines", pipeline, rows, &datasets[session]);
            if !has_rows && let Some(chosen) = pipeline.harmless_rows() {
                let table = Table::in_pairs(&chosen.0);
                let dataset = block_on(table.read(&sessions[session]));
                has_rows = self.pipeline("pipelines on chosen rows", pipeline, &[chosen], &dataset);
            }
            self.count("pipelines that return rows", has_rows.into());
            if engine == Engine::Sail && index % PARTITIONED_SHARE == 0 {
                self.pipeline("pipelines on partitions", pipeline, &twice, &uniform[session]);
            }
        }
    }

    /// Runs a pipeline once, counts its verdict under `heading`, and says whether it returned
    /// Rust's rows.
    fn pipeline(
        &mut self,
        heading: &str,
        pipeline: &Pipeline,
        rows: &[Model<Wide>],
        dataset: &TypedDataset<Wide>,
    ) -> bool {
        let verdict = (pipeline.run)(rows, dataset);
        match &verdict {
            Verdict::Kept(how) => self.count(&format!("{heading}: {how}"), 1),
            Verdict::Unheld(reason) => {
                self.count(&format!("{heading}: unheld"), 1);
                self.count_unheld(reason);
            }
            Verdict::Broken(how) => {
                let (source, count) = (pipeline.source, rows[0].0.len());
                self.problems.push(format!("`{source}` differs on {count} rows{how}"));
            }
        }
        matches!(verdict, Verdict::Kept(SAME_ROWS))
    }
}
