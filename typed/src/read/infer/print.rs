//! A row type as Rust source.

use std::collections::{HashSet, VecDeque};

use colure_runtime::schema::RustName;
use colure_runtime::types::{Digits, Struct, Type};

use super::Omitted;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref \
    return self static struct super trait true try type typeof unsafe unsized use virtual where while yield";
/// Type names that a generated struct must not take, since the source or its derives use them.
const TYPES: &str = "Box Clone DateTime Debug Decimal Default Err NaiveDate NaiveDateTime None Ok Option \
    PartialEq Result Row Self Session Some String Utc Vec";

struct Printer<'a> {
    names: HashSet<String>,
    /// The structs that have a name and are not printed yet.
    pending: VecDeque<(String, &'a Type)>,
}

/// The Rust source of the struct `ty` and the structs inside it. Its name is derived from `name`.
pub(super) fn source(name: &str, ty: &Type, omitted: &Omitted) -> String {
    let mut source = "use colure::prelude::*;\n".to_owned();
    for (index, (path, reason)) in omitted.iter().enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        source += &format!(
            "{gap}// The column `{}` {}, and is left out.\n",
            commented(path),
            commented(reason)
        );
    }
    let mut printer = Printer { names: HashSet::new(), pending: VecDeque::new() };
    printer.spelled(ty, name);
    while let Some((name, ty)) = printer.pending.pop_front() {
        source += &printer.declaration(&name, ty);
    }
    source
}

/// Makes text safe for a line comment, by replacing control characters and the direction marks that
/// rustc refuses.
pub(super) fn commented(text: &str) -> String {
    let is_unsafe = |it: char| {
        it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}

impl<'a> Printer<'a> {
    fn declaration(&mut self, name: &str, ty: &'a Type) -> String {
        let Type::Struct(shape) = ty else { return String::new() };
        let (mut lines, mut names) = (String::new(), HashSet::new());
        for (index, field) in shape.fields.iter().enumerate() {
            let name = unique(&mut names, &field_name(field.column, index), "_");
            let options = [
                (name != field.column).then(|| format!("rename = {:?}", field.column)),
                digits(&field.ty).map(|it| format!("decimal({}, {})", it.precision, it.scale)),
                field.format.map(|format| format!("format = {format:?}")),
            ];
            let options: Vec<_> = options.into_iter().flatten().collect();
            if !options.is_empty() {
                lines += &format!("    #[row({})]\n", options.join(", "));
            }
            lines += &format!("    {name}: {},\n", self.spelled(&field.ty, field.column));
        }
        format!("\n#[derive(Row, Debug, Clone, PartialEq)]\nstruct {name} {{\n{lines}}}\n")
    }

    /// The type as Rust source. A struct in it is named after `place`, and queued to be declared.
    fn spelled(&mut self, ty: &'a Type, place: &str) -> String {
        match ty {
            Type::Option(inner) => format!("Option<{}>", self.spelled(inner, place)),
            Type::List(element) => format!("Vec<{}>", self.spelled(element, place)),
            Type::Map(key, value) => {
                format!(
                    "std::collections::BTreeMap<{}, {}>",
                    self.spelled(key, place),
                    self.spelled(value, place)
                )
            }
            Type::Decimal(_) => "Decimal".into(),
            _ if ty.marker() == Some(Struct::JSON) => "colure::Json".into(),
            Type::Struct(_) => {
                let name = unique(&mut self.names, &type_name(place), "");
                self.pending.push_back((name.clone(), ty));
                name
            }
            plain => RustName(plain).to_string(),
        }
    }
}

fn digits(ty: &Type) -> Option<Digits> {
    match ty {
        Type::Decimal(digits) => *digits,
        Type::Option(inner) | Type::List(inner) | Type::Map(_, inner) => digits(inner),
        _ => None,
    }
}

/// Splits a name into lower-case words, keeping only characters that are safe in an identifier.
fn words(name: &str) -> Vec<String> {
    let is_letter = |it: char| {
        it.is_ascii_alphanumeric()
            || it.is_alphabetic()
                && matches!(it, '\u{c0}'..='\u{12f}' | '\u{131}'..='\u{17e}' | '\u{391}'..='\u{3ce}' | '\u{400}'..='\u{45f}')
    };
    let (mut spaced, mut last) = (String::new(), ' ');
    for character in name.chars() {
        if character.is_uppercase() && (last.is_lowercase() || last.is_ascii_digit()) {
            spaced.push(' ');
        }
        spaced.push(if is_letter(character) { character } else { ' ' });
        last = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn field_name(column: &str, index: usize) -> String {
    match words(column).join("_") {
        name if name.is_empty() => format!("column_{}", index + 1),
        name if name.starts_with(|it: char| it.is_ascii_digit()) => format!("column_{name}"),
        name if KEYWORDS.split(' ').any(|keyword| keyword == name) => format!("{name}_"),
        name => name,
    }
}

fn type_name(place: &str) -> String {
    let capitalized = |word: &String| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    match words(place).iter().map(capitalized).collect::<String>() {
        name if !name.starts_with(char::is_alphabetic) => "Record".into(),
        name if TYPES.split(' ').any(|taken| taken == name) => format!("{name}Record"),
        name => name,
    }
}

fn unique(taken: &mut HashSet<String>, name: &str, gap: &str) -> String {
    let stem = name.trim_end_matches('_');
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|count| format!("{stem}{gap}{count}")));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
