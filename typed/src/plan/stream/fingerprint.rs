//! Hashes how each state of a stream is computed. A checkpoint records the hashes, to detect a
//! restart with a different query.
//!
//! A hash covers how each stored value is computed and which rows reach it. It leaves out generated
//! column names, failure messages with their line numbers, and every step after the last state. The
//! hashes are stored data, pinned by a test.

use std::collections::HashMap;

use arrow::ipc::reader::StreamReader;
use colure_runtime::Failure;
use colure_runtime::proto::expression::ExprType;
use colure_runtime::proto::expression::literal::LiteralType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{Expression, Relation};
use prost::Message;

use super::barrier::{is_gate, is_generator, output_name, pinned};
use crate::connection::walk;

/// One hash for each step with state, starting with those nearest the sources.
pub(crate) fn fingerprints(mut query: Relation) -> Vec<String> {
    let mut states = Vec::new();
    Meaning::of(&mut query, &mut states);
    states
}

/// FNV-1a, since the standard library's hashes may change between releases.
#[derive(Clone, Copy)]
struct Digest(u128);

impl Digest {
    const START: Self = Self(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d);

    fn with(self, bytes: impl AsRef<[u8]>) -> Self {
        const PRIME: u128 = (1 << 88) + 0x13b;
        let length = (bytes.as_ref().len() as u64).to_le_bytes();
        let step = |hash: u128, byte: &u8| (hash ^ u128::from(*byte)).wrapping_mul(PRIME);
        Self(length.iter().chain(bytes.as_ref()).fold(self.0, step))
    }

    fn and(self, other: Self) -> Self {
        self.with(other.0.to_le_bytes())
    }
}

/// Which rows a relation has, and how each of its columns is computed.
struct Meaning {
    rows: Digest,
    columns: Vec<(String, Digest)>,
}

impl Meaning {
    fn source() -> Self {
        Self { rows: Digest::START, columns: Vec::new() }
    }

    fn of(relation: &mut Relation, states: &mut Vec<String>) -> Self {
        let Some(step) = &mut relation.rel_type else { return Self::source() };
        let mut inputs = Vec::new();
        for input in walk::parts(step).unwrap_or_default().0 {
            inputs.push(Self::of(input, states));
        }
        Self::after(step, inputs, states)
    }

    /// The meaning of `step`, given those of its inputs. It is not inlined, to keep the stack
    /// frames of the recursion small.
    #[inline(never)]
    fn after(step: &mut RelType, inputs: Vec<Self>, states: &mut Vec<String>) -> Self {
        let mut inputs = inputs.into_iter();
        let mut next = || inputs.next().unwrap_or_else(Self::source);
        let mut meaning = next();
        match step {
            RelType::LocalRelation(rows) => {
                meaning.columns = constants(rows.data.as_deref().unwrap_or_default());
            }
            RelType::Project(project) => meaning.project(&mut project.expressions),
            RelType::Filter(filter) => {
                let Some(condition) = &mut filter.condition else { return meaning };
                if let Some(columns) = pinned(condition) {
                    let state = meaning.all(columns.iter_mut());
                    states.push(format!("{:032x}", state.0));
                } else if !is_gate(condition) {
                    meaning.rows = meaning.all([condition]).with("filter");
                }
            }
            RelType::Aggregate(aggregate) => {
                let (keys, totals) =
                    (&mut aggregate.grouping_expressions, &mut aggregate.aggregate_expressions);
                meaning.rows = meaning.all(keys.iter_mut()).with("group");
                meaning.project(keys.iter_mut().chain(totals));
                meaning.tag(meaning.rows);
            }
            RelType::Deduplicate(distinct) => {
                let keys = distinct.column_names.iter().map(|name| meaning.column(name));
                meaning.rows = keys.fold(meaning.rows, Digest::and).with("distinct");
            }
            RelType::WithWatermark(watermark) => {
                meaning.rows = meaning.rows.and(meaning.column(&watermark.event_time));
            }
            RelType::Join(join) => {
                let mut other = next();
                meaning.tag(Digest::START.with("left"));
                other.tag(Digest::START.with("right"));
                meaning.columns.extend(other.columns);
                let rows = meaning.all(&mut join.join_condition).and(other.rows);
                meaning.rows = rows.with(join.join_type.to_le_bytes());
            }
            RelType::SetOp(_) => {
                let other = next();
                meaning.rows = meaning.rows.and(other.rows).with("union");
                for ((_, own), (_, theirs)) in meaning.columns.iter_mut().zip(other.columns) {
                    *own = own.and(theirs);
                }
            }
            _ => {}
        }
        meaning
    }

    fn tag(&mut self, tag: Digest) {
        self.columns.iter_mut().for_each(|(_, column)| *column = column.and(tag));
    }

    fn project<'a>(&mut self, outputs: impl IntoIterator<Item = &'a mut Expression>) {
        let mut columns = Vec::new();
        for output in outputs {
            let Some(name) = output_name(output).map(String::from) else {
                columns.extend(self.columns.iter().cloned());
                continue;
            };
            let changes_rows = is_generator(output);
            let mut value = self.value(output, &mut HashMap::new());
            if changes_rows {
                // Two generators over the same list must hash differently, so each takes the hash
                // of the rows so far.
                self.rows = self.rows.and(value);
                value = self.rows;
            }
            columns.push((name, value));
        }
        self.columns = columns;
    }

    /// The hash of a column. One that no step has defined comes from a source, and is hashed by
    /// name.
    fn column(&self, name: &str) -> Digest {
        let known = self.columns.iter().rfind(|(known, _)| known == name);
        known.map_or(Digest::START.with(name), |(_, digest)| *digest)
    }

    /// Hashes `values` together with the relation's rows.
    fn all<'a>(&self, values: impl IntoIterator<Item = &'a mut Expression>) -> Digest {
        values.into_iter().fold(self.rows, |all, it| all.and(self.value(it, &mut HashMap::new())))
    }

    /// Hashes an expression, and destroys it in doing so. Lambda variables are numbered in order of
    /// appearance, since their names are generated.
    fn value(&self, expression: &mut Expression, variables: &mut HashMap<String, usize>) -> Digest {
        let Some(kind) = &mut expression.expr_type else { return Digest::START };
        let mut number = |name: &mut Vec<String>| {
            let count = variables.len();
            *name = vec![variables.entry(name.concat()).or_insert(count).to_string()];
        };
        match kind {
            ExprType::UnresolvedAttribute(column) => {
                return self.column(column.unparsed_identifier.trim_matches('`'));
            }
            ExprType::Alias(alias) => {
                return alias.expr.as_mut().map_or(Digest::START, |it| self.value(it, variables));
            }
            ExprType::UnresolvedFunction(call) if call.function_name == "raise_error" => {
                return Digest::START;
            }
            ExprType::UnresolvedNamedLambdaVariable(variable) => number(&mut variable.name_parts),
            ExprType::LambdaFunction(lambda) => {
                lambda.arguments.iter_mut().for_each(|it| number(&mut it.name_parts));
            }
            ExprType::Literal(literal) => {
                if let Some(LiteralType::String(text)) = &mut literal.literal_type
                    && text.ends_with(Failure::END)
                {
                    text.clear();
                }
            }
            _ => {}
        }
        let mut digest = Digest::START;
        for operand in walk::operands(kind).unwrap_or_default() {
            digest = digest.and(self.value(operand, variables));
            operand.expr_type = None;
        }
        digest.with(expression.encode_to_vec())
    }
}

/// The name and hash of each column of a captured collection, which is sent as Arrow data.
fn constants(data: &[u8]) -> Vec<(String, Digest)> {
    let batches = StreamReader::try_new(data, None).into_iter().flatten().flatten();
    let mut columns = Vec::new();
    for batch in batches {
        for (field, values) in batch.schema().fields().iter().zip(batch.columns()) {
            let values = values.to_data();
            let buffers = values.buffers().iter().chain(values.nulls().map(|it| it.buffer()));
            let digest = buffers.fold(Digest::START, |digest, it| digest.with(it.as_slice()));
            columns.push((field.name().clone(), digest));
        }
    }
    columns
}
