//! Evaluates the expression nodes of the syntax tree, including calls of closures and helpers.

use std::rc::Rc;

use super::syntax::{Definition, FactId, Node, Pattern};
use super::{Call, Context, Fact, Library, Operation, Operations, Program};
use crate::expr::Expr;
use crate::types::{Datum, SqlType, Type};
use crate::value::Value;

/// The deepest nesting of helper calls. It catches recursion through generic code or traits, which
/// rustc's check cannot see.
const MAX_CALLS: usize = 40;

/// Each variable's value. A shared `Rc` shows that two branches left it alone.
pub(super) type Variables = Vec<Option<Rc<Value>>>;

/// A closure, with the variables that it saw when it was made.
#[derive(Debug, Clone)]
pub struct Closure {
    program: Program,
    parameters: &'static [Pattern],
    body: &'static Node,
    variables: Variables,
}

impl Closure {
    /// Whether it can see the rows of a group.
    pub fn sees_rows(&self) -> bool {
        self.variables.iter().flatten().any(|value| matches!(**value, Value::Rows(_)))
    }

    /// Turns `|total, item| total + operand` into `|total, item| operand`, and likewise for the
    /// other combining operations. Returns `None` for a closure of any other shape.
    pub fn operand(&self) -> Option<Value> {
        let [Pattern::Bind(accumulator, _), _] = self.parameters else { return None };
        let mut body = self.body;
        while let Node::Block([inner]) = body {
            body = inner;
        }
        let (Node::Call(_, operands, _) | Node::And(operands) | Node::Or(operands)) = body else {
            return None;
        };
        let body = operands
            .iter()
            .find(|operand| !matches!(operand, Node::Variable(own) if own == accumulator))?;
        Some(Value::Closure(Rc::new(Self { body, ..self.clone() })))
    }
}

/// One call of a closure. Its methods give `None` for code that never finishes normally.
pub(super) struct Activation<'a> {
    pub context: &'a mut Context,
    pub program: &'a Program,
    pub variables: Variables,
    /// How many of the context's branches belong to callers.
    pub base: usize,
}

impl Context {
    /// Translates a call of a helper, first collecting any group among the arguments into a list.
    pub fn call_on_lists(&mut self, program: &Program, arguments: Vec<Value>) -> Value {
        let arguments =
            arguments.into_iter().map(|argument| Operations::rows_as_list(self, argument));
        let arguments = arguments.collect();
        self.call_program(program, arguments)
    }

    /// Translates a call of a helper function.
    pub fn call_program(&mut self, program: &Program, arguments: Vec<Value>) -> Value {
        self.call_changing(program, arguments).0
    }

    /// Like `call_program`, but also returns the final value of the helper's first parameter.
    fn call_changing(
        &mut self,
        program: &Program,
        arguments: Vec<Value>,
    ) -> (Value, Option<Value>) {
        let ty = (program.facts[program.source.result].ty)();
        // Once the limit is hit, cut off the remaining nested calls too: a recursion that branches
        // would otherwise make exponentially many.
        self.is_recursing = self.depth >= MAX_CALLS || self.is_recursing && self.depth > 1;
        if self.is_recursing {
            let text = "helper functions call each other in a circle, or more than 40 deep";
            return (Value::garbage(&ty).with_faults(&self.unheld(&true.into(), text)), None);
        }
        let variables = vec![None; program.source.variables];
        let Definition(parameters, body) = &program.source.definition;
        let closure = Closure { program: program.clone(), parameters, body, variables };
        self.depth += 1;
        let (result, first) = self.apply_changing(&Value::Closure(Rc::new(closure)), arguments);
        self.depth -= 1;
        (result.completed(&ty), first)
    }

    /// Translates a call of a closure.
    pub fn apply(&mut self, closure: &Value, arguments: impl IntoIterator<Item = Value>) -> Value {
        self.apply_changing(closure, arguments).0
    }

    /// Like `apply`, but also returns the final value of the closure's first parameter.
    pub fn apply_changing(
        &mut self,
        closure: &Value,
        arguments: impl IntoIterator<Item = Value>,
    ) -> (Value, Option<Value>) {
        let Value::Closure(closure) = closure else {
            return (self.call_function(closure, arguments.into_iter().collect()), None);
        };
        let (site, base) = (self.site, self.branches.len());
        self.site = (closure.program.source.file, closure.program.source.line);
        let variables = closure.variables.clone();
        let mut activation =
            Activation { context: self, program: &closure.program, variables, base };
        for (parameter, argument) in closure.parameters.iter().zip(arguments) {
            activation.bind(parameter, &argument);
        }
        let result = activation.evaluate(closure.body);
        let first = match closure.parameters {
            [Pattern::Bind(first, _), ..] => activation.variables[*first].as_deref().cloned(),
            _ => None,
        };
        self.site = site;
        (result.unwrap_or(Value::Never), first)
    }
}

impl Call<'_> {
    /// Translates a call of a helper that takes `&mut self`.
    pub fn call_on_receiver(&mut self, program: &Program, arguments: Vec<Value>) -> Value {
        let arguments =
            arguments.into_iter().map(|argument| Operations::rows_as_list(self, argument));
        let arguments = arguments.collect();
        let result;
        (result, self.receiver) = self.call_changing(program, arguments);
        result
    }
}

impl Activation<'_> {
    pub fn evaluate(&mut self, node: &'static Node) -> Option<Value> {
        Some(match node {
            Node::Bool(value) => Value::bool(*value),
            Node::Integer(value, fact) => self.integer(*value, *fact),
            Node::Float(digits, fact) => float(digits, self.type_of(*fact)),
            Node::Number(_) | Node::Digits(_) => {
                Value::invalid("a pattern's literal outside a pattern")
            }
            Node::Text(text) => Value::text(*text),
            Node::Char(c) => Value::Scalar(Type::Char, Expr::from(&*c.encode_utf8(&mut [0; 4]))),
            Node::Constant(fact) => match self.fact(*fact) {
                Fact { datum: Some(datum), ty, .. } => self.context.constant(datum, &ty()),
                Fact { ty, .. } => Value::garbage(&ty()),
            },
            // A variable has no value only if its pattern can never match, and then Rust never gets
            // here.
            Node::Variable(variable) => {
                self.variables[*variable].as_deref().cloned().unwrap_or(Value::Never)
            }
            Node::Field(base, name) => self.field(base, name)?,
            Node::Call(fact, arguments, line) => self.call(*fact, arguments, *line)?.0,
            Node::Named(callee, call) => self.named_call(*callee, call)?,
            Node::Update(call) => self.update(call)?,
            Node::And(operands) => self.short_circuit(operands, true)?,
            Node::Or(operands) => self.short_circuit(operands, false)?,
            Node::Let(pattern, value) => {
                let value = self.evaluate(value)?;
                Value::bool(self.bind(pattern, &value))
            }
            Node::If(arms, otherwise) => self.conditional(arms, otherwise)?,
            Node::Match(subject, arms) => self.matching(subject, arms)?,
            Node::Block(statements) => statements
                .iter()
                .try_fold(Value::unit(), |_, statement| self.evaluate(statement))?,
            Node::Assign(place, value) => {
                let value = self.evaluate(value)?;
                self.assign(place, value)?;
                Value::unit()
            }
            Node::Labelled(label, body) => self.labelled(*label, body)?,
            Node::Exit(label, value) => {
                let value = self.evaluate(value)?;
                self.exit(*label, &true.into(), value);
                return None;
            }
            Node::Try(label, value) => self.question_mark(*label, value)?,
            Node::For(looping) => self.for_loop(looping)?,
            Node::Closure(Definition(parameters, body)) => {
                let (program, variables) = (self.program.clone(), self.variables.clone());
                Value::Closure(Rc::new(Closure { program, parameters, body, variables }))
            }
            Node::Apply(closure, arguments) => {
                let (closure, arguments) = (self.evaluate(closure)?, self.evaluate_all(arguments)?);
                self.context.apply(&closure, arguments)
            }
            Node::Tuple(elements) => Value::tuple(self.evaluate_all(elements)?),
            Node::List(fact, elements) => {
                let (elements, ty) = (self.evaluate_all(elements)?, self.type_of(*fact));
                let array = self.context.array(&elements, &ty.inner());
                Value::Scalar(ty, array)
            }
            Node::Construct(fact, variant, fields, base) => {
                self.construct(*fact, variant, fields, *base)?
            }
            Node::Concat(parts) => {
                Value::text(Expr::concat(self.evaluate_all(parts)?.iter().map(Value::expr)))
            }
            Node::Panic(message, line) => {
                let message = self.evaluate(message)?.expr();
                self.context.site.1 = *line;
                self.context.panic(message);
                return None;
            }
        })
    }

    fn evaluate_all(&mut self, nodes: &'static [Node]) -> Option<Vec<Value>> {
        nodes.iter().map(|node| self.evaluate(node)).collect()
    }

    fn type_of(&self, fact: FactId) -> Type {
        (self.fact(fact).ty)()
    }

    fn integer(&mut self, value: i128, fact: FactId) -> Value {
        let ty = self.type_of(fact);
        // An out-of-range literal wraps, as it does in Rust under `#[allow(overflowing_literals)]`.
        let value = match ty {
            Type::Int(int) => (value - int.min()).rem_euclid(1 << int.bits()) + int.min(),
            _ => value,
        };
        self.context.constant(&Datum::Integer(value), &ty)
    }

    fn field(&mut self, base: &'static Node, name: &str) -> Option<Value> {
        let pick = |base: &Value| {
            base.member(name).unwrap_or_else(|| match base.ty().conversion() {
                Some(_) => Value::bool(Expr::from(false).refused(super::pattern::OPAQUE)),
                None => Value::invalid("an unknown field"),
            })
        };
        // Copying a wide row for each of its fields would take quadratic time.
        if let Node::Variable(variable) = base
            && let Some(row) = &self.variables[*variable]
        {
            return Some(pick(row));
        }
        Some(pick(&self.evaluate(base)?))
    }

    /// The result, and the receiver afterwards if it changed.
    fn call(
        &mut self,
        fact: FactId,
        arguments: &'static [Node],
        line: u32,
    ) -> Option<(Value, Option<Value>)> {
        let arguments = self.evaluate_all(arguments)?;
        let Fact { ty, lower, .. } = self.fact(fact);
        if arguments.iter().any(|argument| matches!(argument, Value::Never)) {
            return Some((Value::garbage(&ty()), None));
        }
        self.context.site.1 = line;
        let mut call = Call { context: self.context, output: ty(), receiver: None };
        let result = match (*lower, arguments.first()) {
            (Some(Operation { name, lower, .. }), Some(Value::Rows(_))) => {
                Operations::in_place_of_list(name).unwrap_or(lower)(&mut call, arguments)
            }
            (Some(Operation { lower, .. }), _) => lower(&mut call, arguments),
            (None, _) => Value::invalid("a call without a lowering"),
        };
        Some((result.completed(&call.output), call.receiver))
    }

    fn named_call(&mut self, callee: FactId, call: &'static Node) -> Option<Value> {
        let (Fact { datum: Some(datum), ty, .. }, Node::Call(result, arguments, _)) =
            (self.fact(callee), call)
        else {
            return self.evaluate(call);
        };
        let (arguments, result) = (self.evaluate_all(arguments)?, self.type_of(*result));
        if let Datum::Text(problem) = datum {
            let faults = self.context.unheld(&true.into(), problem);
            return Some(Value::garbage(&result).with_faults(&faults));
        }
        let function = self.context.constant(datum, &ty());
        Some(self.context.apply(&function, arguments).completed(&result))
    }

    fn update(&mut self, call: &'static Node) -> Option<Value> {
        let Node::Call(fact, arguments, line) = call else { return self.evaluate(call) };
        let (result, receiver) = self.call(*fact, arguments, *line)?;
        if let Some((place, receiver)) = arguments.first().zip(receiver) {
            self.assign(place, receiver)?;
        }
        Some(result)
    }

    fn assign(&mut self, place: &'static Node, value: Value) -> Option<()> {
        match place {
            Node::Variable(variable) => self.variables[*variable] = Some(Rc::new(value)),
            Node::Field(base, name) => {
                let mut whole = self.evaluate(base)?;
                whole.set_member(name, value);
                self.assign(base, whole)?;
            }
            _ => {}
        }
        Some(())
    }

    fn construct(
        &mut self,
        fact: FactId,
        variant: &str,
        fields: &'static [(&str, Node)],
        base: Option<&'static Node>,
    ) -> Option<Value> {
        let given = fields.iter().map(|(name, node)| Some((*name, self.evaluate(node)?)));
        let mut given = given.collect::<Option<std::collections::HashMap<_, _>>>()?;
        let base = base.map_or(Some(Value::Never), |base| self.evaluate(base))?;
        let mut values = |fields: &[crate::types::Field]| {
            let value = |field: &crate::types::Field| {
                let value = given.remove(field.name).or_else(|| base.member(field.name));
                value.unwrap_or(Value::Never).as_field(&field.ty)
            };
            fields.iter().map(value).collect()
        };
        let ty = self.type_of(fact);
        Some(match &ty {
            Type::Struct(shape) if !shape.flattened.is_empty() => {
                let mut whole = base.completed(&ty);
                for (name, _) in fields {
                    whole.set_member(name, given.remove(name).unwrap_or(Value::Never));
                }
                whole
            }
            Type::Struct(shape) => Value::from_fields(&ty, values(&shape.fields)),
            Type::Enum(shape) => {
                match shape.variants.iter().position(|known| known.name == variant) {
                    Some(index) => {
                        Value::variant(&ty, index, values(&shape.variants[index].fields))
                    }
                    None => Value::invalid("an unknown variant"),
                }
            }
            _ => given
                .remove("0")
                .map_or_else(|| Value::garbage(&ty), |content| content.some_if(true)),
        })
    }
}

impl<'a> Activation<'a> {
    fn fact(&self, fact: FactId) -> &'a Fact {
        &self.program.facts[fact]
    }
}

pub(super) fn float(digits: &str, ty: Type) -> Value {
    let float = match ty {
        Type::F32 => digits.parse::<f32>().map(|x| Expr::float(x.into(), SqlType::Float)),
        _ => digits.parse::<f64>().map(Expr::from),
    };
    Value::Scalar(ty, float.unwrap_or_else(|_| Expr::invalid("a malformed float literal")))
}
