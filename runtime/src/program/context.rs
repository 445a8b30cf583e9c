//! The state of one translation: where in the closure it is, and the faults so far.

use std::ops::{Deref, DerefMut};

use super::control::Exit;
use super::handle::Handles;
use super::{Library, Lower, Operations, Program};
use crate::expr::{Expr, Fault, Faults, fresh_number};
use crate::types::Type;
use crate::value::Value;
use crate::{Capabilities, Failure};

/// Translates closures for one engine.
#[derive(Debug)]
pub struct Context {
    /// What the engine can do.
    pub engine: Capabilities,
    /// The aggregates that closures over groups have asked for.
    pub aggregates: <Operations as Library>::Aggregates,
    /// What is known of negative decimal zeros.
    pub negative_zeros: NegativeZeros,
    /// The conditions of the branches taken.
    pub(super) branches: Vec<Expr>,
    /// The early exits seen so far whose target blocks are still running.
    pub(super) exits: Vec<Exit>,
    /// Every fault recorded so far, with `true` if it comes from an explicit `panic!`.
    log: Vec<(Fault, bool)>,
    pub(super) site: (&'static str, u32),
    pub(super) handles: Handles,
    /// How many helpers are being translated inside each other.
    pub(super) depth: usize,
    pub(super) is_recursing: bool,
}

/// Tracks negative decimal zeros, which Rust can represent and a column cannot.
#[derive(Debug, Default)]
pub struct NegativeZeros {
    /// Some operation can give one.
    pub are_made: bool,
    /// Some `format!` prints a decimal that may be a negative zero whose sign was lost.
    pub(crate) are_missed: bool,
    /// Whether an operation that produces a negative zero records a fault.
    pub are_faults: bool,
}

/// What a closure gives.
#[derive(Debug)]
pub struct Outcome {
    /// The result.
    pub value: Value,
    /// The faults that fail the row even if no later step uses the result.
    pub faults: Faults,
}

/// One operation being translated.
#[derive(Debug)]
pub struct Call<'a> {
    pub(super) context: &'a mut Context,
    /// The Rust type of the result.
    pub output: Type,
    /// Set by a method that takes `&mut self`: the receiver afterwards.
    pub receiver: Option<Value>,
}

impl Context {
    /// A context with no closure running.
    pub fn new(engine: Capabilities) -> Self {
        Self {
            engine,
            aggregates: Default::default(),
            negative_zeros: NegativeZeros::default(),
            branches: Vec::new(),
            exits: Vec::new(),
            log: Vec::new(),
            site: ("", 0),
            handles: Handles::default(),
            depth: 0,
            is_recursing: false,
        }
    }

    /// Translates a whole query with `build`. If the query could print a negative zero whose sign
    /// was lost, `build` runs again with negative zeros treated as faults.
    pub fn translate<R>(engine: Capabilities, build: impl Fn(&mut Self) -> R) -> (R, Self) {
        let mut context = Self::new(engine);
        let mut built = build(&mut context);
        if context.negative_zeros.are_made && context.negative_zeros.are_missed {
            context = Self::new(engine);
            context.negative_zeros.are_faults = true;
            built = build(&mut context);
        }
        (built, context)
    }

    /// Translates a dataset's closure.
    pub fn run(&mut self, program: &Program, arguments: Vec<Value>) -> Outcome {
        self.handles.visible.clear();
        let value = self.call_program(program, arguments);
        let value = self.settled(value);
        let used = value.faults();
        let log = self.log.drain(..).filter(|(fault, asked)| *asked || !used.contains(fault));
        let faults = log.map(|(fault, _)| fault).collect();
        Outcome { value: value.with_faults(&faults), faults }
    }

    /// Translates one operation as a part of another.
    pub fn operate(&mut self, lower: Lower, output: Type, arguments: Vec<Value>) -> Value {
        lower(&mut Call { context: self, output, receiver: None }, arguments)
    }

    /// The conditions under which Rust reaches the current operation.
    pub fn path(&self) -> Vec<Expr> {
        let stayed = self.exits.iter().map(|exit| exit.ending.condition.not());
        self.branches.iter().cloned().chain(stayed).collect()
    }

    /// Translates something that Rust evaluates only where `condition` holds.
    pub fn under<R>(&mut self, condition: &Expr, run: impl FnOnce(&mut Self) -> R) -> R {
        self.branches.push(condition.clone());
        let result = run(self);
        self.branches.pop();
        result
    }

    /// A choice in which Rust evaluates only the side that it takes.
    pub fn either(
        &mut self,
        condition: &Expr,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (then, otherwise) =
            (self.under(condition, then), self.under(&condition.not(), otherwise));
        self.select(condition, then, otherwise)
    }

    /// Translates something that Rust evaluates for each element of a list or each row of a group.
    ///
    /// The faults that `run` records describe a single element, so they are returned separately.
    /// The caller turns them into faults of the whole list or group with [`Self::record`].
    pub fn for_each(&mut self, run: impl FnOnce(&mut Self) -> Value) -> (Value, Faults) {
        let start = fresh_number();
        let outer = (
            std::mem::take(&mut self.branches),
            std::mem::take(&mut self.exits),
            std::mem::take(&mut self.log),
        );
        let value = run(self);
        let logged: Faults = self.log.drain(..).map(|(fault, _)| fault).collect();
        (self.branches, self.exits, self.log) = outer;
        let faults = logged.union(&value.faults().filter(|fault| fault.number > start));
        let older =
            |expr: &Expr| expr.replace_faults(expr.faults().filter(|fault| fault.number < start));
        (value.map_exprs(&mut { older }), faults)
    }

    /// Records that the operation fails where `condition` holds, with a [`Fault::message`]. The
    /// caller must attach the returned faults to the operation's value.
    pub fn record(&mut self, condition: &Expr, message: &Expr) -> Faults {
        self.log(condition, message, false)
    }

    fn log(&mut self, condition: &Expr, message: &Expr, asked: bool) -> Faults {
        if condition.as_bool() == Some(false) {
            return condition.faults().clone();
        }
        let path = self.path();
        let fault = Fault::new(&path, condition, message);
        self.log.push((fault.clone(), asked));
        Faults::of(path.iter().chain([condition, message])).union(&fault.into())
    }

    /// Records that Rust panics where `condition` holds. The caller must attach the returned faults
    /// to the operation's value.
    pub fn panic_if(&mut self, condition: &Expr, message: impl Into<Expr>) -> Faults {
        let message = Fault::message(Failure::Panic, [message.into(), self.location()]);
        self.record(condition, &message)
    }

    /// Records a fault for the rows where `condition` holds, on which Rust has a result but no
    /// column can store it.
    pub fn unheld(&mut self, condition: &Expr, message: &str) -> Faults {
        let message = Fault::message(Failure::Value, [message.into(), self.location()]);
        self.record(condition, &message)
    }

    pub(super) fn panic(&mut self, message: Expr) {
        let message = Fault::message(Failure::Panic, [message, self.location()]);
        self.log(&true.into(), &message, true);
    }

    /// The ` at file:line` suffix for a fault's message.
    pub(crate) fn location(&self) -> Expr {
        match self.site {
            ("", _) => "".into(),
            (file, line) => format!(" at {file}:{line}").as_str().into(),
        }
    }
}

impl Call<'_> {
    /// A scalar of the result's type.
    pub fn scalar(&self, expr: Expr) -> Value {
        Value::Scalar(self.output.clone(), expr)
    }
}

impl Deref for Call<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.context
    }
}

impl DerefMut for Call<'_> {
    fn deref_mut(&mut self) -> &mut Context {
        self.context
    }
}

impl Context {
    /// Collects every iterator inside the value into a list, so that the value can be stored.
    pub fn settled(&mut self, value: Value) -> Value {
        match value {
            Value::Iter(..) => Operations::collect(self, &value),
            Value::Struct(shape, fields) => {
                Value::Struct(shape, fields.into_iter().map(|field| self.settled(field)).collect())
            }
            Value::Option(present, content) => {
                self.under(&present, |cx| cx.settled(*content)).some_if(present)
            }
            other => other,
        }
    }
}
