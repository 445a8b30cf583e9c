//! The options in `#[row(…)]`.

use heck::{
    ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase,
    ToUpperCamelCase,
};
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, LitInt, LitStr, Result, Token, parenthesized};

pub type Case = fn(&str) -> String;

const CASES: [(&str, Case); 8] = [
    ("lowercase", str::to_lowercase),
    ("UPPERCASE", str::to_uppercase),
    ("camelCase", str::to_lower_camel_case),
    ("PascalCase", str::to_upper_camel_case),
    ("snake_case", str::to_snake_case),
    ("SCREAMING_SNAKE_CASE", str::to_shouty_snake_case),
    ("kebab-case", str::to_kebab_case),
    ("SCREAMING-KEBAB-CASE", str::to_shouty_kebab_case),
];

/// What an attribute is attached to.
#[derive(Clone, Copy)]
pub enum Place {
    Type,
    TupleStruct,
    Variant,
    Field,
    NewtypeField,
}

impl Place {
    fn options(self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::Type => (&["rename_all"], "a struct or an enum takes only `rename_all = \"…\"`"),
            Self::TupleStruct => (&[], "a tuple struct takes no options: put them on its fields"),
            Self::Variant => (
                &["rename", "rename_all"],
                "a variant takes only `rename = \"…\"` and `rename_all = \"…\"`",
            ),
            Self::Field => (
                &["rename", "decimal", "default", "format", "flatten", "with"],
                "a field takes only `rename = \"…\"`, `decimal(precision, scale)`, `default`, \
                 `format = \"…\"`, `flatten` and `with = Conversion`",
            ),
            Self::NewtypeField => (
                &["decimal"],
                "a newtype has no column of its own, so its field takes only \
                 `decimal(precision, scale)`",
            ),
        }
    }
}

#[derive(Default)]
pub struct Options {
    pub rename: Option<LitStr>,
    pub rename_all: Option<Case>,
    pub decimal: Option<(u8, u8)>,
    pub default: bool,
    pub format: Option<TimeFormat>,
    pub flatten: bool,
    pub with: Option<syn::Type>,
}

/// A chrono format, and whether it reads a date, a time of day and an offset.
pub struct TimeFormat {
    pub text: LitStr,
    pub parts: [bool; 3],
}

impl Options {
    pub fn parse(attributes: &[Attribute], place: Place) -> Result<Self> {
        let (allowed, help) = place.options();
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("row")) {
            attribute.parse_nested_meta(|meta| {
                let repeated = match allowed.iter().find(|name| meta.path.is_ident(name)) {
                    Some(&"rename") => options.rename.replace(meta.value()?.parse()?).is_some(),
                    Some(&"rename_all") => options.rename_all.replace(case(&meta)?).is_some(),
                    Some(&"default") => std::mem::replace(&mut options.default, flag(&meta)?),
                    Some(&"format") => options.format.replace(time_format(&meta)?).is_some(),
                    Some(&"flatten") => std::mem::replace(&mut options.flatten, flag(&meta)?),
                    Some(&"with") => options.with.replace(meta.value()?.parse()?).is_some(),
                    Some(_) => options.decimal.replace(digits(&meta)?).is_some(),
                    None => return Err(meta.error(help)),
                };
                let Self { rename, decimal, default, format, with, .. } = &options;
                let is_column = rename.is_some() || decimal.is_some() || format.is_some();
                if options.flatten && (is_column || *default || with.is_some()) {
                    let message = "a flattened field has no column of its own: put its other \
                                   options on the fields of its struct";
                    return Err(meta.error(message));
                }
                if repeated { Err(meta.error("this option is given twice")) } else { Ok(()) }
            })?;
        }
        Ok(options)
    }
}

fn flag(meta: &ParseNestedMeta) -> Result<bool> {
    match meta.input.is_empty() || meta.input.peek(Token![,]) {
        true => Ok(true),
        false => Err(meta.error("this option takes no value")),
    }
}

fn time_format(meta: &ParseNestedMeta) -> Result<TimeFormat> {
    let text: LitStr = meta.value()?.parse()?;
    Ok(TimeFormat { parts: crate::closure::time_format::stated_parts(&text)?, text })
}

fn case(meta: &ParseNestedMeta) -> Result<Case> {
    let name: LitStr = meta.value()?.parse()?;
    let found = CASES.iter().find(|(known, _)| name.value() == *known);
    found.map(|(_, case)| *case).ok_or_else(|| {
        let known = CASES.map(|(known, _)| format!("{known:?}")).join(", ");
        Error::new(name.span(), format!("unknown case: write one of {known}"))
    })
}

fn digits(meta: &ParseNestedMeta) -> Result<(u8, u8)> {
    let numbers = || {
        let content;
        parenthesized!(content in meta.input);
        let numbers = Punctuated::<LitInt, Token![,]>::parse_terminated(&content)?;
        Ok::<_, Error>(Vec::from_iter(numbers))
    };
    let Some([precision, scale]) = numbers().ok().and_then(|all| <[_; 2]>::try_from(all).ok())
    else {
        return Err(meta.error("write `decimal(precision, scale)`, such as `decimal(18, 2)`"));
    };
    let Ok(all @ 1..=38) = precision.base10_parse::<u8>() else {
        let message = "the precision counts all the digits, and is from 1 to 38";
        return Err(Error::new(precision.span(), message));
    };
    match scale.base10_parse::<u8>() {
        Ok(fraction) if fraction <= all => Ok((all, fraction)),
        _ => {
            let message = format!(
                "the scale counts the digits after the point, and is from 0 to the precision, {all}"
            );
            Err(Error::new(scale.span(), message))
        }
    }
}
