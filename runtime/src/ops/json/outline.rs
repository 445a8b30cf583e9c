//! Splits a node into an outline: the nested nodes that a type reads, not yet checked or converted.
//!
//! Sail's planning time doubles with each nested lambda, but not with chained ones. So the
//! splitting is a chain of small steps, and is done before any conversion.

use super::Decoder;
use super::syntax::{self, Object, starts, unquoted};
use crate::expr::Expr;
use crate::ops::spelled::is_scalar;
use crate::schema;
use crate::types::{SqlType, Struct, Type};

/// How a type is written in JSON, and so what its outline holds after the node itself.
pub(super) enum Form<'a> {
    /// Nothing, since the value stays JSON.
    Raw,
    /// The node's text, unquoted.
    Scalar,
    /// The outlines of its elements.
    Array(&'a Type),
    /// The first key that the type lacks, if any, and then the outline of each field.
    Struct(&'a Type),
    /// The outlines of its keys, and those of its values.
    Map(&'a Type, &'a Type),
    /// The outlines of its entries, for a map whose keys are not scalars and so is written as an
    /// array.
    Entries(Type),
}

impl<'a> Form<'a> {
    pub fn of(ty: &'a Type) -> Self {
        match (ty.content(), ty.stored()) {
            (Type::List(element) | Type::Set(element), SqlType::Array(_)) => Self::Array(element),
            (content, SqlType::Struct(_)) => Self::Struct(content),
            (Type::Map(key, value), _) if is_scalar(&key.stored()) => Self::Map(key, value),
            (Type::Map(key, value), _) => Self::Entries(Type::entry(key, value)),
            _ if ty.contains(&|ty| ty.marker() == Some(Struct::JSON)) => Self::Raw,
            _ => Self::Scalar,
        }
    }
}

impl Decoder {
    /// A struct of the node, and of what its [`Form`] adds.
    pub(super) fn outline(&self, node: &Expr, ty: &Type) -> Expr {
        let parts = |opening| syntax::parts(self.engine, node, opening);
        let each = |nodes: &Expr, ty: &Type| nodes.transform(|node| self.outline(node, ty));
        let inside = match Form::of(ty) {
            Form::Raw => Vec::new(),
            Form::Scalar => {
                let is_nested = starts(node, "{").or(starts(node, "["));
                vec![unquoted(&node.only_if(&is_nested.or(node.equals("null")).not()))]
            }
            Form::Array(element) => vec![each(&parts("["), element)],
            Form::Entries(entry) => vec![each(&parts("["), &entry)],
            Form::Map(key, value) => {
                let [keys, values] = syntax::keys_and_values(&parts("{"));
                vec![each(&keys, key), each(&values, value)]
            }
            Form::Struct(content) => return self.outline_of_struct(node, content),
        };
        bundle([vec![node.clone()], inside].concat())
    }

    fn outline_of_struct(&self, node: &Expr, ty: &Type) -> Expr {
        let fields = schema::fields(ty);
        let step = |state: Expr, next: &dyn Fn(&Expr) -> Vec<Expr>| {
            state.transform(|state| bundle([vec![state.field(0)], next(state)].concat()))
        };
        let state = Expr::array([node.clone()], SqlType::String)
            .transform(|node| bundle(vec![node.clone(), syntax::parts(self.engine, node, "{")]));
        let state = step(state, &|state| {
            let Object { reversed, keys, .. } = Object::new(&state.field(1));
            vec![reversed, keys]
        });
        let state = step(state, &|state| {
            let Object { reversed, keys, lower, .. } =
                Object::with_keys(state.field(1), state.field(2));
            vec![reversed, keys, lower]
        });
        let state = step(state, &|state| {
            let [reversed, keys, lower] = [1, 2, 3].map(|index| state.field(index));
            let object = Object { reversed, keys, lower, flat: None };
            let members = fields.iter().map(|field| object.member(field.column));
            std::iter::once(self.extra_key(&object, &fields)).chain(members).collect()
        });
        let state = step(state, &|state| {
            let members = fields.iter().zip(2..);
            let outlines = members.map(|(field, at)| self.outline(&state.field(at), &field.ty));
            std::iter::once(state.field(1)).chain(outlines).collect()
        });
        state.at(0)
    }
}

fn bundle(parts: Vec<Expr>) -> Expr {
    let names = Vec::from_iter((0..parts.len()).map(|index| format!("p{index}")));
    Expr::structure(names.iter().map(String::as_str).zip(parts))
}
