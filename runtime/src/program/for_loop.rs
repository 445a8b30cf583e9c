//! Translates a `for` loop as a fold. Its state is the variables that the body changes, and which
//! early exit was taken with which value.

use std::rc::Rc;

use super::evaluate::{Activation, Variables};
use super::syntax::{Label, Loop, Variable};
use super::{Context, Library, Operations, Program};
use crate::expr::Expr;
use crate::types::{Int, Type};
use crate::value::Value;

/// One run of a loop's body.
struct Turn {
    /// The variables afterwards, however it ends.
    variables: Variables,
    /// Which early exit was taken, counted from 1, or 0 for none.
    taken: Expr,
    /// The block that each exit leaves, and its value.
    exits: Vec<(Label, Value)>,
}

impl Activation<'_> {
    pub fn for_loop(&mut self, looping: &'static Loop) -> Option<Value> {
        let items = self.evaluate(&looping.items)?;
        self.context.site.1 = looping.line;
        let (pass, program) = (Operations::open(self.context, &items), self.program);

        // Translate the body once as a trial, to learn which variables it really changes and the
        // types of its exits' values.
        let mut trial = None;
        Operations::try_item(self.context, pass.clone(), |cx, item| {
            trial = Some(turn(cx, program, looping, self.variables.clone(), &item));
        });
        let Turn { variables: tried, exits, .. } = trial?;
        let changed = looping.changes.iter().filter_map(|&variable| {
            let after = tried[variable].as_ref()?;
            match &self.variables[variable] {
                Some(before) if Rc::ptr_eq(before, after) => None,
                Some(before) => Some((variable, (**before).clone())),
                None => Some((variable, Value::garbage(&after.ty()))),
            }
        });
        let (changed, mut start): (Vec<Variable>, Vec<Value>) = changed.unzip();
        let carried: Vec<_> = (0..exits.len()).filter(|exit| is_carried(&exits[*exit].1)).collect();
        start.extend(carried.iter().map(|exit| Value::garbage(&exits[*exit].1.ty())));
        start.extend((!exits.is_empty()).then(|| Value::int(Int::I32, 0)));

        let taken = |state: &[Value]| match state.last().filter(|_| !exits.is_empty()) {
            Some(taken) => taken.expr(),
            None => 0.into(),
        };
        let step = |cx: &mut Context, state: Vec<Value>, item: Value| {
            let mut variables = self.variables.clone();
            assign(&mut variables, &changed, &state);
            let Turn { variables, taken, exits } = turn(cx, program, looping, variables, &item);
            let own = |variable: &Variable| variables[*variable].as_deref().cloned();
            let left = carried.iter().map(|exit| {
                let is_taken = taken.equals(Expr::long(*exit as i128 + 1));
                exits
                    .get(*exit)
                    .map(|(_, value)| cx.under(&is_taken, |cx| cx.settled(value.clone())))
            });
            let values =
                changed.iter().map(own).chain(left).map(|value| value.unwrap_or(Value::Never));
            values.chain([Value::int(Int::I32, &taken)]).take(state.len()).collect()
        };
        let state =
            Operations::fold(self.context, pass, start, |state| taken(state).above(0), step);

        assign(&mut self.variables, &changed, &state);
        let (taken, mut values) = (taken(&state), state.into_iter().skip(changed.len()));
        for ((label, value), number) in exits.into_iter().zip(1..) {
            let value = if is_carried(&value) { values.next()? } else { value };
            if label != looping.label {
                self.exit(label, &taken.equals(number), value);
            }
        }
        Some(Value::unit())
    }
}

/// Whether an exit's value must be kept in the fold's state. The `()` of a `break` and the `None`
/// of a `?` need not be, because they are the same in every iteration.
fn is_carried(value: &Value) -> bool {
    let ty = value.ty();
    ty != Type::tuple([]) && !ty.contains(&|part| matches!(part, Type::Transient(_)))
}

fn assign(variables: &mut Variables, changed: &[Variable], values: &[Value]) {
    for (variable, value) in changed.iter().zip(values) {
        variables[*variable] = Some(Rc::new(value.clone()));
    }
}

fn turn(
    context: &mut Context,
    program: &Program,
    looping: &'static Loop,
    variables: Variables,
    item: &Value,
) -> Turn {
    let base = context.branches.len();
    let mut body = Activation { context, program, variables, base };
    body.bind(&looping.pattern, item);
    let finished = body.evaluate(&looping.body);

    let left = std::mem::take(&mut body.context.exits);
    let numbered = left.iter().zip(1..).map(|(exit, n)| (exit.ending.condition.clone(), n.into()));
    let taken = Expr::case(numbered, 0.into());
    let (mut exits, mut endings) = (Vec::new(), Vec::new());
    for mut exit in left {
        exits.push((exit.label, std::mem::replace(&mut exit.ending.value, Value::unit())));
        endings.push(exit.ending);
    }
    endings.extend(finished.map(|value| super::control::Ending {
        condition: true.into(),
        value,
        variables: body.variables.clone(),
    }));
    body.merge(endings);
    Turn { variables: body.variables, taken, exits }
}
