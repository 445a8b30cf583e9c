//! JSON in Rust, by the rules that `syntax.rs` and `decode.rs` give the engine.

use serde_json::value::RawValue;

use super::syntax::{MAX_DEPTH, SPACES};
use crate::check::Capture;
use crate::ops::spelled::{self, native};
use crate::types::{Datum, Enum, Field, SqlType, Struct, Type};

/// The text without the spaces between its tokens, if it is one JSON value and not too deep.
pub(super) fn compact(text: &str) -> Option<String> {
    let mut compact = serde_json::from_str::<&RawValue>(text).ok()?.get().to_owned();
    let (mut is_quoted, mut is_escaped, mut depth, mut deepest) = (false, false, 0, 0);
    compact.retain(|character| {
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
        is_quoted || !SPACES.contains(character)
    });
    (deepest <= MAX_DEPTH).then_some(compact)
}

/// The nodes in a compact array, or an object's keys and values in turn.
pub(super) fn parts(node: &str, opening: char) -> Option<Vec<&str>> {
    let mut rest = node.strip_prefix(opening)?;
    let next = || {
        let part =
            serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>().next()?.ok()?;
        rest = rest.get(part.get().len() + 1..)?;
        Some(part.get())
    };
    Some(std::iter::from_fn(next).collect())
}

/// The unescaped content of a JSON string, or any other node unchanged.
fn unquoted(node: &str) -> Option<String> {
    if node.starts_with('"') { serde_json::from_str(node).ok() } else { Some(node.into()) }
}

/// The keys of an object and their nodes, from the last to the first.
pub(super) struct Object<'a>(Vec<(String, &'a str)>);

impl<'a> Object<'a> {
    pub fn of(node: &'a str) -> Option<Self> {
        let parts = parts(node, '{')?;
        let members = parts.chunks_exact(2).filter_map(|pair| Some((unquoted(pair[0])?, pair[1])));
        Some(Self(members.rev().collect()))
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, node)| *node)
    }

    fn member(&self, name: &str) -> Option<&'a str> {
        let alike = || self.0.iter().find(|(own, _)| own.to_lowercase() == name.to_lowercase());
        self.get(name).or_else(|| Some(alike()?.1))
    }

    fn fields(&self, fields: &[Field]) -> Option<Vec<Datum>> {
        let field = |field: &Field| match (self.member(field.column), field.default) {
            (Some(node), _) => value(node, &field.ty, field.format),
            (None, _) if field.ty.is_nullable() => value("null", &field.ty, None),
            (None, default) => Some((default?.0)()),
        };
        fields.iter().map(field).collect()
    }
}

/// The value of type `ty` in a compact node.
pub(super) fn value(node: &str, ty: &Type, format: Option<&str>) -> Option<Datum> {
    let elements = |ty: &Type| -> Option<Datum> {
        let elements = parts(node, '[')?.into_iter().map(|element| value(element, ty, None));
        Some(Datum::Many(elements.collect::<Option<_>>()?))
    };
    let text = || unquoted(node).filter(|_| node != "null" && !node.starts_with(['[', '{']));
    Some(match ty {
        _ if ty.marker() == Some(Struct::JSON) => Datum::Many(vec![Datum::Text(node.into())]),
        Type::Option(_) if node == "null" => Datum::Option(None),
        Type::Option(content) => Datum::Option(Some(value(node, content, format)?.into())),
        _ if ty.marker() == Some(Struct::TIME_OF_DAY) => match format {
            Some(format) => native::stated(&text()?, format, ty)?,
            None => native::time_of_day(&text()?)?.datum(),
        },
        Type::Struct(shape) => Datum::Many(match &shape.fields[..] {
            [only] if shape.transparent => vec![value(node, &only.ty, format)?],
            fields => Object::of(node)?.fields(fields)?,
        }),
        Type::Enum(shape) if shape.is_unit() => {
            Datum::Variant(position(shape, &text()?)?, Vec::new())
        }
        Type::Enum(shape) => variant(&Object::of(node)?, shape)?,
        Type::List(element) | Type::Set(element) if ty.stored() != SqlType::Binary => {
            elements(element)?
        }
        Type::Map(key, item) if spelled::is_scalar(&key.stored()) => {
            let entry = |pair: &[&str]| {
                Some(Datum::Many(vec![value(pair[0], key, None)?, value(pair[1], item, None)?]))
            };
            Datum::Many(parts(node, '{')?.chunks_exact(2).map(entry).collect::<Option<_>>()?)
        }
        Type::Map(key, item) => elements(&Type::entry(key, item))?,
        _ => match format {
            Some(format) => native::stated(&text()?, format, ty)?,
            None => native::value(&text()?, ty)?,
        },
    })
}

fn position(shape: &Enum, tag: &str) -> Option<usize> {
    shape.variants.iter().position(|variant| variant.tag == tag)
}

fn variant(object: &Object, shape: &Enum) -> Option<Datum> {
    let Datum::Text(tag) = value(object.member(Enum::TAG)?, &Type::String, None)? else {
        return None;
    };
    let position = position(shape, &tag)?;
    let fields = match &shape.variants[position].fields[..] {
        [] => Vec::new(),
        fields => Object::of(object.member(&tag)?)?.fields(fields)?,
    };
    Some(Datum::Variant(position, fields))
}
