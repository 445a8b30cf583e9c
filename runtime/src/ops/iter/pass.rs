//! One pass over an array, in terms of one element.

use super::array;
use crate::expr::{Expr, Fault, Faults, Id};
use crate::ops::text;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// An iterator over an array, described by what its adaptors do to one symbolic element.
///
/// Its lambda variables are its own, so each use of an iterator opens a new pass.
#[derive(Debug, Clone)]
pub struct Pass {
    pub(super) array: Expr,
    pub(super) element: Expr,
    index: Expr,
    /// Whether the index has been used. If so, reordering or slicing the array would change it.
    pub(super) is_indexed: bool,
    /// The id of the packed item before any adaptor ran, to detect that it is still unchanged.
    untouched: Id,
    /// What the element has become.
    pub item: Value,
    /// Whether it has passed the filters.
    pub kept: Expr,
    /// The faults that Rust meets if it gets as far as this element, kept or not.
    pub faults: Faults,
}

/// An iterator's items, in an array.
#[derive(Debug, Clone)]
pub struct Stored {
    pub array: Expr,
    pub item: Type,
    /// Whether each element is a pair of an item and its fault's message, which is NULL for no
    /// fault.
    pub is_fallible: bool,
}

impl Stored {
    pub fn pass(&self) -> Pass {
        let mut pass = Pass::over(&self.array, &self.element());
        (pass.item, pass.faults) = self.read(&pass.element);
        pass
    }

    /// The item in one of the array's elements, and its fault.
    pub fn read(&self, element: &Expr) -> (Value, Faults) {
        if !self.is_fallible {
            return (Value::unpack(&self.item, element), Faults::default());
        }
        let message = element.field(1);
        let fault = Fault::new(&[], &message.is_not_null(), &message);
        (Value::unpack(&self.item, &element.field(0)), fault.into())
    }

    /// Converts the elements to pairs of an item and a message, if `is_fallible` and they are not
    /// yet.
    pub fn widened(self, is_fallible: bool) -> Self {
        if is_fallible && !self.is_fallible { self.pass().with_messages() } else { self }
    }

    fn element(&self) -> Type {
        match self.is_fallible {
            true => Type::tuple([self.item.clone(), Type::String]),
            false => self.item.clone(),
        }
    }
}

impl Pass {
    /// Over an array of packed values of type `ty`.
    pub fn over(array: &Expr, ty: &Type) -> Self {
        let (element, index) = (Expr::variable(array.ty().element()), Expr::variable(SqlType::Int));
        let item = Value::unpack(ty, &element);
        Self {
            array: array.clone(),
            untouched: item.pack().id(),
            element,
            index: index.within(0, array::ENDLESS.into()),
            is_indexed: false,
            item,
            kept: true.into(),
            faults: Faults::default(),
        }
    }

    /// Over a list's or a set's elements, as they are stored.
    pub fn of(list: &Value) -> Self {
        Self::over(&array::of(list), &list.ty().inner())
    }

    /// The element's place in the array.
    pub fn index(&mut self) -> Expr {
        self.is_indexed = true;
        self.index.clone()
    }

    /// Translates what Rust does with each item.
    pub fn run(
        &mut self,
        context: &mut Context,
        step: impl FnOnce(&mut Context, Value) -> Value,
    ) -> Value {
        let item = self.item.clone();
        let (result, faults) = context.for_each(|cx| cx.under(&self.kept, |cx| step(cx, item)));
        self.faults = self.faults.union(&faults);
        result
    }

    /// The closure's result for the item.
    pub fn apply(&mut self, context: &mut Context, closure: &Value) -> Value {
        self.run(context, |cx, item| cx.apply(closure, [item]))
    }

    /// Whether the item passes the closure's test.
    pub fn test(&mut self, context: &mut Context, closure: &Value) -> Expr {
        self.apply(context, closure).completed(&Type::Bool).expr()
    }

    /// Only the items for which `test` holds.
    pub fn keep(self, test: &Expr) -> Self {
        Self { kept: self.kept.and(test), ..self }
    }

    /// With `item` in place of the item.
    pub fn yielding(self, item: Value) -> Self {
        Self { item, ..self }
    }

    /// The contents of the items that are `Some`.
    pub fn present(self) -> Self {
        let (present, content) = self.item.option();
        self.keep(&present).yielding(content)
    }

    /// The same pass, with any iterator inside the item run, so that it can be packed.
    pub fn settled(mut self, context: &mut Context) -> Self {
        let item = self.run(context, Context::settled);
        self.yielding(item)
    }

    pub(super) fn is_dense(&self) -> bool {
        self.kept.as_bool() == Some(true)
    }

    fn uses_index(&self, expr: &Expr) -> bool {
        self.index.variables().iter().any(|index| expr.variables().contains(index))
    }

    fn lambda(&self, body: Expr) -> Expr {
        match self.uses_index(&body) {
            true => Expr::lambda(&[&self.element, &self.index], body),
            false => Expr::lambda(&[&self.element], body),
        }
    }

    /// The array of `body` for each element, kept or not.
    pub fn each(&self, body: Expr) -> Expr {
        let ty = SqlType::array(body.ty().clone());
        sql!(transform(&self.array, self.lambda(body)) -> ty)
    }

    /// Whether `test` holds for an element, kept or not.
    pub fn exists(&self, test: Expr) -> Expr {
        if let Some(is_found) = text::any_char(&self.array, &self.element, &test) {
            return is_found.with_faults(self.lambda(test).faults());
        }
        match self.uses_index(&test) {
            true => self.each(test).exists(Expr::clone),
            false => self.array.exists_as(&self.element, test),
        }
    }

    /// The array's elements that are kept.
    pub fn survivors(&self) -> Expr {
        let test = self.lambda(self.kept.clone());
        if let Some(kept) = text::kept_chars(&self.array, &self.element, &self.kept) {
            return kept.with_faults(test.faults());
        }
        match self.is_dense() {
            true => self.array.with_faults(test.faults()),
            false => sql!(filter(&self.array, test) -> self.array.ty().clone()),
        }
    }

    /// The array of `body` for each element that is kept.
    pub fn gather(&self, body: Expr) -> Expr {
        if body.id() == self.untouched || body.id() == self.element.id() {
            return self.survivors().with_faults(self.lambda(body).faults());
        }
        if self.uses_index(&body) && !self.is_dense() {
            let boxed = self.each(Expr::structure([(Type::VALUE, body)]).only_if(&self.kept));
            return boxed.keep(Expr::is_not_null).transform(|boxed| boxed.field(0));
        }
        Self { array: self.survivors(), ..self.clone() }.each(body)
    }

    /// The kept items, packed. The caller accounts for the elements' faults.
    pub fn items(&self) -> Expr {
        self.gather(self.item.pack())
    }

    /// The items, each with its fault if any can have one.
    pub(super) fn store(self, context: &mut Context) -> Stored {
        let pass = self.settled(context);
        match pass.faults.is_empty() {
            true => Stored { array: pass.items(), item: pass.item.ty(), is_fallible: false },
            false => pass.with_messages(),
        }
    }

    /// Stores each item with its fault's message. An element with a fault is kept even if it was
    /// filtered out, because a consumer that reaches it must fail.
    fn with_messages(self) -> Stored {
        let pair = Value::tuple([self.item.clone(), Value::text(self.faults.first_message())]);
        let (item, kept) = (self.item.ty(), self.kept.or(self.faults.occurs()));
        Stored { array: Self { kept, ..self }.gather(pair.pack()), item, is_fallible: true }
    }

    /// Removes the filtered-out elements from the array, so that the index counts only the items.
    pub fn dense(self, context: &mut Context) -> Self {
        if self.is_dense() { self } else { self.store(context).pass() }
    }

    /// Applies `change`, which may reorder or drop elements, to the array of the items.
    pub fn rearranged(self, context: &mut Context, change: impl FnOnce(&Expr) -> Expr) -> Self {
        let pass =
            if self.is_dense() && !self.is_indexed { self } else { self.store(context).pass() };
        Self { array: change(&pass.array), ..pass }
    }

    /// Records the first fault of any element, for an operation that consumes them all. The caller
    /// must attach the returned faults to the operation's value.
    pub fn exhaust(&self, context: &mut Context) -> Faults {
        if self.faults.is_empty() {
            return Faults::default();
        }
        let message = match self.faults.known_message() {
            always if always.as_literal().is_some() => always,
            _ => array::first_present(&self.each(self.faults.first_message())),
        };
        context.record(&self.exists(self.faults.occurs()).is_true(), &message)
    }

    /// As [`Self::exhaust`], where Rust stops at the first element that is kept.
    pub fn stop_at_first(&self, context: &mut Context) -> Faults {
        if self.faults.is_empty() {
            return Faults::default();
        }
        let verdict = self.faults.first_message().or_else(Expr::from("").only_if(&self.kept));
        let message = array::first_present(&self.each(verdict)).or_else("");
        context.record(&message.equals("").not(), &message)
    }

    /// All the items, as a `Vec`.
    pub fn list(self, context: &mut Context) -> Value {
        let pass = self.settled(context);
        Value::list(pass.item.ty(), pass.items().with_faults(&pass.exhaust(context)))
    }

    /// The first item, as an `Option`.
    pub fn first(self, context: &mut Context) -> Value {
        let pass = self.settled(context);
        let items = pass.items().with_faults(&pass.stop_at_first(context));
        let (first, is_there) = text::first_piece(context.engine, &items)
            .unwrap_or_else(|| (items.at(0), items.count().above(0)));
        Value::unpack(&pass.item.ty(), &first).some_if(is_there)
    }
}
