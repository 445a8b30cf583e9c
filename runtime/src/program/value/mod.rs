//! Symbolic Rust values: bundles of expressions, packed into one column only where one is stored.

mod compare;
mod constant;
mod member;
mod merge;
mod pack;
mod source;

use std::rc::Rc;
use std::sync::Arc;

pub use compare::SortColumn;
pub(crate) use compare::UNVERIFIED;
pub(crate) use constant::{FEW, halves};
pub use pack::{bytes_as_array, map_entries, map_from_entries};
pub use source::{null_message, read_column, read_row};

use crate::expr::{Expr, Faults};
use crate::program::{Closure, Library, Operations};
use crate::types::{Enum, Int, Struct, Type};

/// What a Rust expression evaluates to, for every row at once.
#[derive(Debug, Clone)]
pub enum Value {
    /// A value in one column: a number, text, a time, or a whole collection.
    Scalar(Type, Expr),
    /// A struct or a tuple.
    Struct(Arc<Struct>, Vec<Value>),
    /// Whether it is `Some`, and the content, which is garbage where it is not.
    Option(Expr, Box<Value>),
    /// The variant's stored name, and each variant's fields, which are garbage in the others.
    Enum(Arc<Enum>, Expr, Vec<Vec<Value>>),
    /// A closure inside the closure.
    Closure(Rc<Closure>),
    /// The rows of a group, or an iterator over them.
    Rows(Rc<<Operations as Library>::Rows>),
    /// A lazy iterator, and a dummy constant that carries the faults from creating it. A plain
    /// iterator over a list is represented by the list itself.
    Iter(<Operations as Library>::Lazy, Expr),
    /// The result of code that always panics.
    Never,
}

impl Value {
    /// `()`.
    pub fn unit() -> Self {
        Self::tuple([])
    }

    /// A tuple.
    pub fn tuple(elements: impl IntoIterator<Item = Value>) -> Self {
        let elements: Vec<_> = elements.into_iter().collect();
        Self::from_fields(&Type::tuple(elements.iter().map(Value::ty)), elements)
    }

    /// A struct of type `ty`.
    pub fn from_fields(ty: &Type, fields: Vec<Value>) -> Self {
        match ty {
            Type::Struct(shape) => Self::Struct(shape.clone(), fields),
            _ => Self::invalid("fields for a type that is no struct"),
        }
    }

    /// A `bool`.
    pub fn bool(expr: impl Into<Expr>) -> Self {
        Self::Scalar(Type::Bool, expr.into())
    }

    /// A `String`.
    pub fn text(expr: impl Into<Expr>) -> Self {
        Self::Scalar(Type::String, expr.into())
    }

    /// An integer. The expression may have any integer type.
    pub fn int(int: Int, expr: impl Into<Expr>) -> Self {
        Self::Scalar(Type::Int(int), expr.into())
    }

    /// A `usize`.
    pub fn usize(expr: impl Into<Expr>) -> Self {
        Self::int(Int::U64, expr)
    }

    /// A `Vec` whose array holds packed values of type `element`.
    pub fn list(element: Type, array: Expr) -> Self {
        Self::Scalar(Type::List(Arc::new(element)), array)
    }

    /// `Some(self)` where `condition` holds, and `None` elsewhere.
    pub fn some_if(self, condition: impl Into<Expr>) -> Self {
        Self::Option(condition.into(), Box::new(self))
    }

    /// `Some(self)` where this scalar is not NULL.
    pub fn some_unless_null(self) -> Self {
        let present = self.expr().is_not_null();
        self.some_if(present)
    }

    /// The variant `index` of the enum `ty`.
    pub fn variant(ty: &Type, index: usize, fields: Vec<Value>) -> Self {
        match Self::garbage(ty) {
            Self::Enum(shape, _, mut payloads) if index < payloads.len() => {
                payloads[index] = fields;
                let tag = shape.variants[index].tag.into();
                Self::Enum(shape, tag, payloads)
            }
            _ => Self::invalid("a variant that its enum does not have"),
        }
    }

    /// A value of type `ty` that is never looked at, or `None` for an `Option`.
    pub fn garbage(ty: &Type) -> Self {
        Self::unpack(ty, &Expr::null(ty.narrowest()))
    }

    /// The value of type `ty`, with garbage for any part that is [`Self::Never`].
    pub fn completed(self, ty: &Type) -> Self {
        match (self, ty) {
            (Self::Never, _) => Self::garbage(ty),
            (Self::Option(present, content), Type::Option(inner)) => {
                content.completed(inner).some_if(present)
            }
            (Self::Struct(_, fields), Type::Struct(shape)) => {
                let fields = fields.into_iter().zip(&shape.fields);
                Self::Struct(
                    shape.clone(),
                    fields.map(|(value, field)| value.completed(&field.ty)).collect(),
                )
            }
            (complete, _) => complete,
        }
    }

    /// See [`Expr::invalid`].
    pub fn invalid(reason: &'static str) -> Self {
        Self::bool(Expr::invalid(reason))
    }

    /// The Rust type.
    pub fn ty(&self) -> Type {
        match self {
            Self::Scalar(ty, _) => ty.clone(),
            Self::Struct(shape, _) => Type::Struct(shape.clone()),
            Self::Option(_, content) => Type::Option(Arc::new(content.ty())),
            Self::Enum(shape, ..) => Type::Enum(shape.clone()),
            Self::Iter(lazy, _) => Type::List(Arc::new(Operations::item_type(lazy))),
            Self::Closure(_) | Self::Rows(_) | Self::Never => Type::Transient("opaque"),
        }
    }

    /// A scalar's expression.
    pub fn expr(&self) -> Expr {
        match self {
            Self::Scalar(_, expr) => expr.clone(),
            other => other.pack(),
        }
    }

    /// Whether an `Option` is `Some`, and its content.
    pub fn option(&self) -> (Expr, Value) {
        match self {
            Self::Option(present, content) => {
                (present.clone(), (**content).clone().with_faults(present.faults()))
            }
            Self::Never => (false.into(), Self::Never),
            _ => (Expr::invalid("the content of something that is no Option"), Self::Never),
        }
    }

    /// A struct's field, by its name in Rust.
    pub fn field(&self, name: &str) -> Option<&Value> {
        match self {
            Self::Struct(shape, fields) => fields.get(shape.position(name)?),
            Self::Never => Some(self),
            _ => None,
        }
    }

    /// The same value with `change` applied to each expression.
    pub fn map_exprs(&self, change: &mut impl FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Scalar(ty, expr) => Self::Scalar(ty.clone(), change(expr)),
            Self::Struct(shape, fields) => {
                Self::Struct(shape.clone(), fields.iter().map(|f| f.map_exprs(change)).collect())
            }
            Self::Option(present, content) => {
                Self::Option(change(present), Box::new(content.map_exprs(change)))
            }
            Self::Enum(shape, tag, payloads) => {
                let tag = change(tag);
                let payloads = (payloads.iter())
                    .map(|fields| fields.iter().map(|field| field.map_exprs(change)).collect());
                Self::Enum(shape.clone(), tag, payloads.collect())
            }
            Self::Iter(lazy, made) => Self::Iter(lazy.clone(), change(made)),
            Self::Closure(_) | Self::Rows(_) | Self::Never => self.clone(),
        }
    }

    /// The expressions in the bundle.
    pub fn exprs(&self) -> Vec<Expr> {
        let mut exprs = Vec::new();
        self.map_exprs(&mut |expr| {
            exprs.push(expr.clone());
            expr.clone()
        });
        exprs
    }

    /// The faults of all the expressions.
    pub fn faults(&self) -> Faults {
        Faults::of(&self.exprs())
    }

    /// Adds `faults` to every expression in the value.
    pub fn with_faults(self, faults: &Faults) -> Self {
        if faults.is_empty() { self } else { self.map_exprs(&mut |expr| expr.with_faults(faults)) }
    }

    /// Restricts the value's faults to the rows where `guard` holds.
    pub fn under(&self, guard: &Expr) -> Self {
        self.map_exprs(&mut |expr| expr.replace_faults(expr.faults().under(guard)))
    }
}
