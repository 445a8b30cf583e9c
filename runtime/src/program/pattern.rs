//! Patterns.

use std::rc::Rc;

use super::evaluate::{Activation, float};
use super::syntax::{Node, Pattern};
use crate::expr::{Comparison, Expr};
use crate::sql;
use crate::types::{Datum, Field, Int, SqlType, Type};
use crate::value::{Value, bytes_as_array};

pub(super) const OPAQUE: &str = "a closure cannot look into a field with `#[row(with = …)]`: read its column as the stored type";

impl Activation<'_> {
    /// Returns the condition that `value` matches, and binds the pattern's variables. They hold
    /// garbage on the rows that do not match.
    pub fn bind(&mut self, pattern: &'static Pattern, value: &Value) -> Expr {
        match pattern {
            Pattern::Any => true.into(),
            Pattern::Bind(variable, inner) => {
                self.variables[*variable] = Some(Rc::new(value.clone()));
                self.bind(inner, value)
            }
            _ if matches!(value, Value::Struct(..)) && value.ty().conversion().is_some() => {
                Expr::from(false).with_faults(&self.context.unheld(&true.into(), OPAQUE))
            }
            Pattern::Equal(constant) => self.bound(value, Comparison::Eq, Some(constant)),
            Pattern::Range(start, end, inclusive) => {
                let upper = if *inclusive { Comparison::Le } else { Comparison::Lt };
                self.bound(value, Comparison::Ge, start.as_ref()).and(self.bound(
                    value,
                    upper,
                    end.as_ref(),
                ))
            }
            Pattern::Or(alternatives) => self.alternatives(alternatives, value),
            Pattern::Named(_, patterns) if matches!(value, Value::Struct(..)) => {
                Expr::all(patterns.iter().map(|(name, pattern)| {
                    self.bind(pattern, &value.member(name).unwrap_or(Value::Never))
                }))
            }
            Pattern::Named(variant, patterns) => {
                let (test, fields, values) = parts(value, variant);
                let tests = patterns.iter().map(|(name, pattern)| {
                    let position = fields.iter().position(|field| field.name == *name).unwrap_or(0);
                    self.bind(pattern, values.get(position).unwrap_or(&Value::Never))
                });
                Expr::all(std::iter::once(test).chain(tests))
            }
            Pattern::Positional(variant, first, last) => {
                let (test, _, values) = parts(value, variant);
                let ends = &values[values.len().saturating_sub(last.len())..];
                let pairs = first.iter().zip(values).chain(last.iter().zip(ends));
                Expr::all(
                    std::iter::once(test)
                        .chain(pairs.map(|(pattern, value)| self.bind(pattern, value))),
                )
            }
            Pattern::Slice(first, rest, last) => self.slice(first, *rest, last, value),
        }
    }

    fn bound(
        &mut self,
        value: &Value,
        comparison: Comparison,
        limit: Option<&'static Node>,
    ) -> Expr {
        let limit = limit.and_then(|limit| match limit {
            Node::Number(number) => {
                Some(self.context.constant(&Datum::Integer(*number), &Type::Int(Int::I64)))
            }
            Node::Digits(digits) => Some(float(digits, value.ty())),
            other => self.evaluate(other),
        });
        limit.map_or(true.into(), |limit| value.compare(comparison, &limit))
    }

    fn alternatives(&mut self, alternatives: &'static [Pattern], value: &Value) -> Expr {
        let mut tests = Vec::new();
        for alternative in alternatives.iter().rev() {
            let later = self.variables.clone();
            let test = self.bind(alternative, value);
            for (own, later) in self.variables.iter_mut().zip(later) {
                if let Some((own, later)) = own.as_mut().zip(later)
                    && !tests.is_empty()
                    && !Rc::ptr_eq(own, &later)
                {
                    *own = Rc::new(self.context.select(&test, (**own).clone(), (*later).clone()));
                }
            }
            tests.push(test);
        }
        Expr::any_grouped(tests.into_iter().rev())
    }

    fn slice(
        &mut self,
        first: &'static [Pattern],
        rest: Option<&'static Pattern>,
        last: &'static [Pattern],
        list: &Value,
    ) -> Expr {
        let (array, element) = (bytes_as_array(&list.expr()), list.ty().inner());
        let number = |count: usize| Expr::long(count as i128);
        let (count, named) = (array.count(), number(first.len() + last.len()));
        let mut tests =
            vec![if rest.is_some() { count.at_least(&named) } else { count.equals(&named) }];
        let from_start = first.iter().enumerate().map(|(index, pattern)| (number(index), pattern));
        let from_end =
            last.iter().rev().zip(1..).map(|(pattern, back)| (count.minus(number(back)), pattern));
        for (position, pattern) in from_start.chain(from_end) {
            tests.push(self.bind(pattern, &Value::unpack(&element, &array.at(position))));
        }
        if let Some(rest) = rest {
            let length = count.minus(named).restricted(0, i32::MAX.into()).try_cast(SqlType::Int);
            let start = number(first.len() + 1).try_cast(SqlType::Int);
            let middle = sql!(slice(&array, start, length) -> array.ty().clone());
            tests.push(self.bind(rest, &Value::list(element, middle)));
        }
        Expr::all(tests)
    }
}

/// Whether the value is of the named variant, and that variant's fields.
fn parts<'a>(value: &'a Value, variant: &str) -> (Expr, &'a [Field], &'a [Value]) {
    match value {
        Value::Struct(shape, values) => (true.into(), &shape.fields, values),
        Value::Option(present, _) if variant == "None" => (present.not(), &[], &[]),
        Value::Option(present, content) => (present.clone(), &[], std::slice::from_ref(content)),
        Value::Enum(shape, tag, payloads) => {
            match shape.variants.iter().zip(payloads).find(|(known, _)| known.name == variant) {
                Some((known, values)) => (tag.equals(known.tag), &known.fields, values),
                None => (Expr::invalid("an unknown variant"), &[], &[]),
            }
        }
        Value::Never => (false.into(), &[], &[]),
        _ => (Expr::invalid("a pattern that does not fit its value"), &[], &[]),
    }
}
