//! Refuses the definitions that no set of columns can store.

use std::collections::{HashMap, HashSet};

use syn::visit::{self, Visit};
use syn::{Error, Ident, Result, TypePath};

use super::model::{Field, Model, Shape, StoredName, Variant};

/// The field that names the variant in an enum with data.
const TAG: &str = "variant";

pub fn validate(model: Model) -> Result<Model> {
    if let Some(lifetime) = model.generics.lifetimes().next() {
        let message = "a row owns its data, so it cannot have a lifetime: write `String` for \
                       `&str` and `Vec<T>` for `&[T]`";
        return Err(Error::new_spanned(lifetime, message));
    }
    match &model.shape {
        Shape::Struct(fields) if fields.is_empty() => {
            let message = "a row needs at least one column: add a field";
            return Err(Error::new(model.ident.span(), message));
        }
        Shape::Enum(variants) if variants.is_empty() => {
            let message = "an enum without variants has no value to store: add a variant";
            return Err(Error::new(model.ident.span(), message));
        }
        Shape::Struct(fields) => distinct_fields(fields)?,
        Shape::Enum(variants) => distinct_variants(variants)?,
        Shape::Newtype(_) => {}
    }
    flattened_in_structs(&model)?;
    not_recursive(&model)?;
    Ok(model)
}

fn flattened_in_structs(model: &Model) -> Result<()> {
    let message = "only a named field of a struct can be flattened: move these fields into one";
    let mut flattened = model.fields().into_iter().filter(|field| field.flatten);
    match flattened.next().filter(|_| !model.has_named_columns()) {
        Some(field) => Err(Error::new_spanned(field.ty, message)),
        None => Ok(()),
    }
}

fn distinct_fields(fields: &[Field]) -> Result<()> {
    distinct_columns(fields.iter().filter(|field| !field.flatten).map(|field| &field.column))
}

fn distinct_columns<'a>(columns: impl Iterator<Item = &'a StoredName>) -> Result<()> {
    let mut seen = HashMap::new();
    for StoredName { text, span } in columns {
        let problem = match seen.insert(text.to_lowercase(), text) {
            None if text.is_empty() => "a column's name cannot be empty".to_owned(),
            None => continue,
            Some(earlier) if earlier == text => format!("two columns are named `{text}`"),
            Some(earlier) => format!(
                "the columns `{earlier}` and `{text}` differ only in case, which the engines ignore"
            ),
        };
        return Err(rename(*span, &problem));
    }
    Ok(())
}

fn distinct_variants(variants: &[Variant]) -> Result<()> {
    let mut seen = HashSet::new();
    for variant in variants {
        let StoredName { text, span } = &variant.tag;
        if !seen.insert(text) {
            return Err(rename(*span, &format!("two variants are stored as {text:?}")));
        }
        if variant.has_data() && text.to_lowercase() == TAG {
            let problem = format!("the column `{TAG}` holds the name of the enum's variant");
            return Err(rename(*span, &problem));
        }
        distinct_fields(&variant.fields)?;
    }
    distinct_columns(variants.iter().filter(|it| it.has_data()).map(|variant| &variant.tag))
}

fn rename(span: proc_macro2::Span, problem: &str) -> Error {
    Error::new(span, format!("{problem}: choose another name with `#[row(rename = \"…\")]`"))
}

fn not_recursive(model: &Model) -> Result<()> {
    struct Search<'a> {
        name: &'a Ident,
        found: Option<&'a Ident>,
    }

    impl<'a> Visit<'a> for Search<'a> {
        fn visit_type_path(&mut self, ty: &'a TypePath) {
            // A longer path may name another module's type.
            if let [only] = Vec::from_iter(&ty.path.segments)[..]
                && ty.path.leading_colon.is_none()
                && (only.ident == *self.name || only.ident == "Self")
            {
                self.found.get_or_insert(&only.ident);
            }
            visit::visit_type_path(self, ty);
        }
    }

    let mut search = Search { name: model.ident, found: None };
    model.fields().iter().for_each(|field| search.visit_type(field.ty));
    let message = "a row cannot contain itself, since a column's type has a fixed depth: store \
                   the other row's key instead";
    search.found.map_or(Ok(()), |found| Err(Error::new(found.span(), message)))
}
