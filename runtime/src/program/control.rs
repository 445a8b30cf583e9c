//! Branches and early exits. Every branch runs, and their values and variables are merged.

use std::rc::Rc;

use super::evaluate::{Activation, Variables};
use super::syntax::{Arm, Label, Node, Pattern};
use crate::expr::Expr;
use crate::value::Value;

/// One way in which a block can finish, with its value and the variables at that point.
#[derive(Debug)]
pub(super) struct Ending {
    /// When this ending is taken. Only meaningful on rows that took no earlier ending of the block.
    pub condition: Expr,
    pub value: Value,
    pub variables: Variables,
}

/// A `return`, `break`, `continue` or `?` whose target block is still running.
#[derive(Debug)]
pub(super) struct Exit {
    pub label: Label,
    pub ending: Ending,
}

/// In a `match` with more arms than this, a fault's path tests the number of the arm taken.
/// Repeating all the earlier arms' tests in each path would make the plan quadratic.
const FEW_ARMS: usize = 6;

impl Activation<'_> {
    fn under<R>(&mut self, condition: &Expr, run: impl FnOnce(&mut Self) -> R) -> R {
        self.context.branches.push(condition.clone());
        let result = run(self);
        self.context.branches.pop();
        result
    }

    /// Runs one branch from the current variables, and leaves them as they were.
    fn branch(&mut self, condition: &Expr, body: &'static Node) -> Option<Ending> {
        let before = self.variables.clone();
        let value = self.under(condition, |this| this.evaluate(body));
        let variables = std::mem::replace(&mut self.variables, before);
        Some(Ending { condition: condition.clone(), value: value?, variables })
    }

    /// Merges the values and variables of `endings`: each row gets those of the first ending whose
    /// condition holds. The last ending is the default.
    pub fn merge(&mut self, mut endings: Vec<Ending>) -> Option<Value> {
        let Ending { condition, value, variables } = endings.pop()?;
        self.variables = variables;
        for (number, last) in self.variables.iter_mut().enumerate() {
            let arms = endings
                .iter()
                .filter_map(|ending| Some((&ending.condition, ending.variables[number].as_ref()?)));
            let mut arms: Vec<_> = arms.collect();
            let Some(otherwise) = last.clone().or_else(|| Some(arms.pop()?.1.clone())) else {
                continue;
            };
            *last = Some(match arms.iter().all(|(_, value)| Rc::ptr_eq(value, &otherwise)) {
                true => otherwise,
                false => {
                    let arms =
                        arms.into_iter().map(|(when, value)| (when.clone(), (**value).clone()));
                    Rc::new(self.context.case(arms.collect(), (*otherwise).clone()))
                }
            });
        }
        let arms = endings.into_iter().map(|ending| (ending.condition, ending.value));
        Some(self.context.case(arms.collect(), value).with_faults(condition.faults()))
    }

    /// A chain of `&&` if `continues` is true, or of `||`.
    pub fn short_circuit(&mut self, operands: &'static [Node], continues: bool) -> Option<Value> {
        let depth = self.context.branches.len();
        let (mut tests, mut endings) = (Vec::new(), Vec::new());
        for (index, operand) in operands.iter().enumerate() {
            // An operand that diverges is treated as one that short-circuits the chain.
            let test = self.evaluate(operand).map_or((!continues).into(), |value| value.expr());
            let goes_on = if continues { test.clone() } else { test.not() };
            let condition = if index + 1 < operands.len() { goes_on.not() } else { true.into() };
            endings.push(Ending {
                condition,
                value: Value::unit(),
                variables: self.variables.clone(),
            });
            self.context.branches.push(goes_on);
            tests.push(test);
        }
        self.context.branches.truncate(depth);
        self.merge(endings)?;
        Some(Value::bool(if continues { Expr::all(tests) } else { Expr::any_grouped(tests) }))
    }

    pub fn conditional(
        &mut self,
        arms: &'static [(Node, Node)],
        otherwise: &'static Node,
    ) -> Option<Value> {
        let depth = self.context.branches.len();
        let mut endings = Vec::new();
        for (condition, body) in arms {
            let condition = self.evaluate(condition).map_or(false.into(), |value| value.expr());
            endings.extend(self.branch(&condition, body));
            self.context.branches.push(condition.not());
        }
        endings.extend(self.branch(&true.into(), otherwise));
        self.context.branches.truncate(depth);
        self.merge(endings)
    }

    pub fn matching(&mut self, subject: &'static Node, arms: &'static [Arm]) -> Option<Value> {
        let subject = self.evaluate(subject)?;
        let depth = self.context.branches.len();
        let mut tested = Vec::new();
        for Arm(pattern, guard, body) in arms {
            // Rust tries a guard again for each alternative that matches.
            let alternatives = match (pattern, guard) {
                (Pattern::Or(alternatives), Some(_)) => alternatives,
                _ => std::slice::from_ref(pattern),
            };
            for pattern in alternatives {
                let mut test = self.bind(pattern, &subject);
                if let Some(guard) = guard {
                    let passed = self.branch(&test, guard);
                    test = test
                        .and(passed.as_ref().map_or(false.into(), |passed| passed.value.expr()));
                    let skipped = Ending {
                        condition: true.into(),
                        value: Value::bool(false),
                        variables: self.variables.clone(),
                    };
                    self.merge(passed.into_iter().chain([skipped]).collect());
                }
                self.context.branches.push(test.not());
                tested.push((test, body, self.variables.clone()));
            }
        }
        self.context.branches.truncate(depth);

        let numbered =
            tested.iter().zip(0..).map(|((test, ..), number)| (test.clone(), Expr::from(number)));
        let taken = (tested.len() > FEW_ARMS).then(|| Expr::case(numbered, Expr::from(-1)));
        let mut endings = Vec::new();
        for ((test, body, variables), number) in tested.into_iter().zip(0..) {
            self.variables = variables;
            let reached = taken
                .as_ref()
                .map_or(test.clone(), |taken| taken.is_literally(&Expr::from(number)));
            endings.extend(
                self.branch(&reached, body)
                    .map(|ending| Ending { condition: test.clone(), ..ending }),
            );
            if taken.is_none() {
                self.context.branches.push(test.not());
            }
        }
        self.context.branches.truncate(depth);
        self.merge(endings)
    }

    /// Leaves the block `label` with `value` where `condition` holds.
    pub fn exit(&mut self, label: Label, condition: &Expr, value: Value) {
        let condition =
            Expr::all(self.context.branches[self.base..].iter().chain([condition]).cloned());
        let ending = Ending { condition, value, variables: self.variables.clone() };
        self.context.exits.push(Exit { label, ending });
    }

    pub fn labelled(&mut self, label: Label, body: &'static Node) -> Option<Value> {
        let outer = self.context.exits.len();
        let value = self.evaluate(body);
        let mut endings: Vec<Ending> = Vec::new();
        for mut exit in self.context.exits.split_off(outer) {
            if exit.label == label {
                endings.push(exit.ending);
            } else {
                let stayed = endings.iter().map(|earlier| earlier.condition.not());
                exit.ending.condition = Expr::all(stayed.chain([exit.ending.condition]));
                self.context.exits.push(exit);
            }
        }
        let variables = self.variables.clone();
        endings.extend(value.map(|value| Ending { condition: true.into(), value, variables }));
        self.merge(endings)
    }

    pub fn question_mark(&mut self, label: Label, value: &'static Node) -> Option<Value> {
        // For a `Result`, the `?` operation has produced a pair: the `Ok` value as an `Option`, and
        // the value to return early if that is `None`.
        let (option, returned) = match self.evaluate(value)? {
            pair @ Value::Struct(..) => pair.pair().into(),
            Value::Enum(..) => return None,
            option => (option, Value::Never.some_if(false)),
        };
        let (present, content) = option.option();
        self.exit(label, &present.not(), returned);
        Some(content)
    }
}
