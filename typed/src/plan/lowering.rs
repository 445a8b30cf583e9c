//! The single walk over a plan that lowers its steps to a frame.

use colure_runtime::Capabilities;
use colure_runtime::expr::{Expr, Faults};
use colure_runtime::lower::LowerError;
use colure_runtime::program::{Context, Outcome};
use colure_runtime::types::SqlType;
use colure_runtime::value::Value;

use super::{Frame, Keys, Plan, Step, Table};
use crate::{Error, ErrorKind, Result};

/// The maximum number of steps in a query. A step that is used twice counts twice.
const MAX_STEPS: usize = 4000;

enum Task<'a> {
    /// Lowers the step's inputs, and then the step.
    Enter(&'a Plan),
    /// Lowers the step. The number says how many frames on top of the stack are its inputs.
    Apply(&'a Plan, usize),
}

impl Plan {
    /// Lowers the whole query that ends in this step.
    pub fn translate(&self, engine: Capabilities) -> Result<(Frame, Context)> {
        self.check_size()?;
        let (frame, context) = Context::translate(engine, |context| self.lower(context));
        Ok((frame?, context))
    }

    /// Fails if the query has too many steps. Counting stops at the limit, since a plan that is
    /// built in a loop may double in size with each round.
    pub(super) fn check_size(&self) -> Result<()> {
        let (mut pending, mut steps) = (vec![self], 0);
        while let Some(plan) = pending.pop().filter(|_| steps <= MAX_STEPS) {
            pending.extend(plan.needed_inputs());
            steps += 1;
        }
        if steps > MAX_STEPS {
            let message = format!(
                "a query has more than {MAX_STEPS} steps, counting each use of one, which no engine \
                 plans in good time: {}",
                LowerError::WAY_OUT
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    pub fn lower(&self, context: &mut Context) -> Result<Frame> {
        let (mut tasks, mut frames) = (vec![Task::Enter(self)], Vec::<Frame>::new());
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter(plan) => match plan.held(context) {
                    Some(frame) => frames.push(frame?),
                    None => {
                        let inputs = plan.operands();
                        tasks.push(Task::Apply(plan, inputs.len()));
                        tasks.extend(inputs.into_iter().rev().map(Task::Enter));
                    }
                },
                Task::Apply(plan, count) => {
                    let inputs = frames.split_off(frames.len() - count);
                    let mut frame = plan.step.apply(context, inputs)?;
                    frame.cut_if_deep(context)?;
                    frames.push(frame);
                    Table::check_budget(frames.iter().map(|frame| &frame.table))?;
                }
            }
        }
        frames.pop().ok_or_else(no_input)
    }

    fn held(&self, context: &mut Context) -> Option<Result<Frame>> {
        let Step::Held(holder) = &self.step else { return None };
        holder.open(context)
    }

    /// The step's inputs. Nested unions are flattened into one list, so that they can be rebuilt as
    /// a balanced tree.
    fn operands(&self) -> Vec<&Self> {
        let is_union = |plan: &Self| matches!(plan.step, Step::Union(_));
        let mut pending = Vec::from_iter(self.inputs.iter().rev());
        let mut operands = Vec::new();
        while let Some(input) = pending.pop() {
            match is_union(self) && is_union(input) {
                true => pending.extend(input.inputs.iter().rev()),
                false => operands.push(&**input),
            }
        }
        operands
    }
}

impl Step {
    pub(super) fn apply(&self, context: &mut Context, inputs: Vec<Frame>) -> Result<Frame> {
        let mut inputs = inputs.into_iter();
        match self {
            Self::Source(source) => source.open(context),
            Self::Refused(error) => Err(error.clone()),
            Self::Stream(step) => step.apply(context, inputs.collect()),
            Self::Union(ty) => Frame::union(context, inputs.collect(), ty),
            _ => self.apply_to(context, inputs.next().ok_or_else(no_input)?, inputs),
        }
    }

    fn apply_to(
        &self,
        context: &mut Context,
        mut frame: Frame,
        mut others: impl Iterator<Item = Frame>,
    ) -> Result<Frame> {
        let mut other = || others.next().ok_or_else(no_input);
        match self {
            Self::Source(_)
            | Self::Refused(_)
            | Self::Union(_)
            | Self::Held(_)
            | Self::Stream(_) => {}
            Self::Filter { predicate, wanted } => {
                let verdict = frame.evaluate(context, predicate);
                frame.filter(&verdict.expr().equals(*wanted));
            }
            Self::Map(change) => frame.row = frame.evaluate(context, change),
            Self::Flatten { elements, item } => {
                let items = frame.evaluate(context, elements);
                frame.flatten(context, &items, item)?;
            }
            Self::Sort(key) => {
                let key = frame.evaluate(context, key);
                frame.sort(&key);
            }
            Self::Take(count) => frame.take(context, *count)?,
            Self::Peek(count) => frame.peek(context, *count)?,
            Self::Skip(count) => frame.skip(context, *count)?,
            Self::Distinct => return frame.distinct(context),
            Self::DistinctByKey(key) => {
                let key = frame.evaluate(context, key);
                frame.keep_first(context, &key)?;
            }
            Self::Sample { fraction, seed } => frame.sample(context, *fraction, *seed)?,
            Self::Repartition { count, shuffles } => {
                frame.repartition(context, *count, *shuffles)?
            }
            Self::Broadcast => frame.broadcast(context)?,
            Self::Count => return frame.aggregate(context, None, |context, _, _| count(context)),
            Self::Aggregate(summary) => {
                return frame.aggregate(context, None, |cx, _, rows| cx.run(summary, vec![rows]));
            }
            Self::Group { key, grouping, summary } => {
                let key = Some((frame.evaluate(context, key), *grouping));
                return frame
                    .aggregate(context, key, |cx, key, rows| cx.run(summary, vec![key, rows]));
            }
            Self::Window { partition, order, change } => {
                frame.map_window(context, [partition, order, change])?;
            }
            Self::Pivot { closures, cells } => {
                return frame.pivot(context, closures.each_ref(), cells);
            }
            Self::PivotMap { keys, summary } => {
                return frame.pivot_map(context, keys.each_ref(), summary.as_ref());
            }
            Self::Unpivot(value) => frame.unpivot(context, value)?,
            Self::Transpose(value) => return frame.transpose(context, value),
            Self::GroupingSets { closures, sets } => {
                return frame.grouping_sets(context, closures.each_ref(), sets);
            }
            Self::Top { keys, count } => frame.keep_top(context, keys, *count)?,
            Self::Census => return frame.census(context),
            Self::Numbers => frame.numbers(context)?,
            Self::Timeline { key, row } => {
                return frame.timeline(context, [other()?, other()?], key, row);
            }
            Self::AsOf { keys, nearest } => {
                return frame.join_as_of(context, [other()?, other()?], keys, *nearest);
            }
            Self::GroupJoin(keys) => return frame.group_join(context, other()?, keys),
            Self::Join { kind, keys, condition } => {
                let mut other = other()?;
                let keys = match keys {
                    Keys::None => None,
                    Keys::Rows => Some((frame.row.clone(), other.row.clone())),
                    Keys::Closures([own, others]) => {
                        Some((frame.evaluate(context, own), other.evaluate(context, others)))
                    }
                };
                return frame.join(context, other, *kind, keys, condition.as_ref());
            }
            Self::Rules { rules, verdicts } => {
                return frame.judge(context, rules, others, verdicts);
            }
            Self::Records { are_rejected } => frame.keep_records(*are_rejected),
        }
        Ok(frame)
    }
}

/// The number of a group's rows.
pub(super) fn count(context: &mut Context) -> Outcome {
    let call = Expr::call("count", [1.into()], SqlType::Long);
    Outcome {
        value: Value::usize(context.aggregates.add(call, false, None)),
        faults: Faults::default(),
    }
}

pub(super) fn no_input() -> Error {
    Error::new(ErrorKind::Internal, "a step lacks an input")
}
