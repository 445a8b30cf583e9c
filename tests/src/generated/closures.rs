//! Compares closures in batches.

use std::fmt::Debug;

use colure::testing::{Case, check, check_values};
use colure::{Engine, Row, TypedDataset};

use super::partitions::{PARTITIONED_SHARE, partitioned};
use super::row::Wide;
use super::{COMPILED_SHARE, Report, sessions};
use crate::{Table, block_on};

const BATCH: usize = 10;

impl Report {
    /// Runs each closure on each row. Those that return a `bool` also run as filters, though on
    /// Spark only in the batches that run with code generation.
    pub fn closures(&mut self, engine: Engine, cases: &[Case<Wide>]) {
        let table = Table::in_pairs(&Wide::all());
        let inputs = block_on(sessions(engine)).map(|session| block_on(table.read(&session)));
        let partitioned = partitioned();
        let uniform = block_on(partitioned.read(inputs[1].session()));
        for (index, batch) in cases.chunks(BATCH).enumerate() {
            let is_compiled = index % COMPILED_SHARE == 0;
            let rows = &inputs[usize::from(!is_compiled)];
            self.batch(rows, batch, is_compiled || engine == Engine::Sail);
            if engine == Engine::Sail && index % PARTITIONED_SHARE == 0 {
                // These closures are counted already.
                let mut again = Self::default();
                again.batch(&uniform, batch, true);
                self.problems
                    .extend(again.problems.iter().map(|it| format!("on partitions, {it}")));
            }
        }
    }

    /// Runs the cases in one query. If that fails, it bisects them to find each case that fails.
    pub(super) fn batch<T: Row + Debug>(
        &mut self,
        rows: &TypedDataset<T>,
        cases: &[Case<T>],
        with_filters: bool,
    ) {
        let outcome = match with_filters {
            true => block_on(check(rows, cases)),
            false => block_on(check_values(rows, cases)),
        };
        match (outcome, cases) {
            (Ok(agreements), _) => {
                for agreement in agreements {
                    self.count("closures", 1);
                    self.count("rows: values", agreement.values);
                    self.count("rows: panics", agreement.panics);
                    self.count("rows: unheld", agreement.unheld);
                    agreement.unheld_reasons.iter().for_each(|reason| self.count_unheld(reason));
                }
            }
            (Err(colure::testing::CheckError::Query(error)), [case]) => {
                self.problems.push(format!("`{case:?}` fails: {:.500}", error.to_string()));
            }
            (Err(error), [_]) => self.problems.push(error.to_string()),
            (Err(error), _) => {
                let known = self.problems.len();
                for half in cases.chunks(cases.len().div_ceil(2)) {
                    self.batch(rows, half, with_filters);
                }
                if self.problems.len() == known {
                    let error = error.to_string();
                    self.problems.push(format!("only together, {cases:?} fail: {error:.500}"));
                }
            }
        }
    }
}
