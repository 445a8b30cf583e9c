use super::layout;
use super::mismatch::{Mismatch, Mismatches, Problem};
use crate::types::{Digits, Field, Int, SqlField, SqlType, Struct, Type};

/// Checks that `ty` reads every value of `source` without loss, matching fields by name.
///
/// With `exact`, a column or a nested field that `ty` lacks is a mismatch too.
pub fn check(ty: &Type, source: &[SqlField], exact: bool) -> Result<(), Mismatches> {
    let mut checker = Checker { exact, found: Vec::new() };
    match lone_column(ty, source) {
        Some(column) => checker.value(ty, &column.ty, &column.name),
        None => checker.fields(&ty.columns(), source, ""),
    }
    if checker.found.is_empty() { Ok(()) } else { Err(Mismatches(checker.found)) }
}

/// The source column for each of `ty.columns()`, unless one is missing or ambiguous.
pub fn bind<'a>(ty: &Type, source: &'a [SqlField]) -> Option<Vec<&'a SqlField>> {
    match lone_column(ty, source) {
        Some(column) => Some(vec![column]),
        None => ty.columns().iter().map(|field| find(source, field.column)).collect(),
    }
}

/// The one field named `column`, or else the one whose name differs only in letter case.
pub fn find<'a>(fields: &'a [SqlField], column: &str) -> Option<&'a SqlField> {
    match candidates(fields, column)[..] {
        [position] => fields.get(position),
        _ => None,
    }
}

fn candidates(fields: &[SqlField], column: &str) -> Vec<usize> {
    let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..fields.len()).filter(|position| is_match(&fields[*position].name)).collect()
    };
    let same = matching(&|name| name == column);
    if !same.is_empty() {
        return same;
    }
    let lowercase = column.to_lowercase();
    matching(&|name| name.to_lowercase() == lowercase)
}

/// A row of one value reads a source of one column, whatever its name.
fn lone_column<'a>(ty: &Type, source: &'a [SqlField]) -> Option<&'a SqlField> {
    match source {
        [column] if !matches!(ty.peeled(), Type::Struct(_)) => Some(column),
        _ => None,
    }
}

struct Checker {
    exact: bool,
    found: Vec<Mismatch>,
}

impl Checker {
    fn report(&mut self, path: &str, problem: Problem) {
        self.found.push(Mismatch { path: path.to_owned(), problem });
    }

    fn fields(&mut self, wanted: &[Field], source: &[SqlField], parent: &str) {
        let matches: Vec<_> = wanted.iter().map(|field| candidates(source, field.column)).collect();
        let unused: Vec<_> = (source.iter().enumerate())
            .filter(|(position, _)| !matches.iter().any(|found| found.contains(position)))
            .map(|(_, field)| field.name.clone())
            .collect();
        for (field, positions) in wanted.iter().zip(&matches) {
            let path = layout::field_path(parent, field.column);
            match positions[..] {
                [position] => self.value(&field.ty, &source[position].ty, &path),
                [] => {
                    let problem = Problem::Missing { column: field.column, unused: unused.clone() };
                    self.report(&path, problem);
                }
                _ => {
                    let names = positions.iter().map(|position| source[*position].name.clone());
                    self.report(&path, Problem::Ambiguous(names.collect()));
                }
            }
        }
        if self.exact {
            for name in &unused {
                self.report(&layout::field_path(parent, name), Problem::Extra);
            }
        }
    }

    fn value(&mut self, ty: &Type, source: &SqlType, path: &str) {
        // Parquet stores a UUID as its 16 bytes.
        let is_uuid =
            ty.stored() == SqlType::String && ty.contains(&|ty| ty.marker() == Some(Struct::UUID));
        if is_uuid && *source == SqlType::Binary {
            return;
        }
        let ty = ty.peeled();
        match (ty, source) {
            (Type::Option(_), SqlType::Null) => {}
            (Type::Option(inner), _) => self.value(inner, source, path),
            (Type::List(element) | Type::Set(element), SqlType::Array(found))
                if ty.stored() != SqlType::Binary =>
            {
                self.value(element, found, &layout::element_path(path));
            }
            (Type::Map(key, value), SqlType::Map(found_key, found_value)) => {
                self.value(key, found_key, &layout::key_path(path));
                self.value(value, found_value, &layout::value_path(path));
            }
            (Type::Struct(shape), SqlType::Struct(found)) => {
                self.fields(&shape.fields, found, path)
            }
            (Type::Enum(shape), SqlType::Struct(found)) if !shape.is_unit() => {
                self.fields(&layout::fields(ty), found, path);
            }
            _ if holds(ty, source) => {}
            _ => self.report(path, Problem::Lossy { wanted: ty.clone(), found: source.clone() }),
        }
    }
}

/// Whether a type without parts reads `source`. An unsigned type's range is checked on each value.
fn holds(ty: &Type, source: &SqlType) -> bool {
    use SqlType::{Byte, CollatedString, Float, Short};
    let stored = ty.stored();
    match (ty, source) {
        (Type::Int(Int::U64), SqlType::Decimal(Digits { precision: 20, scale: 0 }))
        | (Type::F64, Float | Byte | Short | SqlType::Int)
        | (Type::F32, Byte | Short) => true,
        (Type::Int(_) | Type::TimeDelta, _) => (source.integer_range().zip(stored.integer_range()))
            .is_some_and(|((_, found), (_, most))| found <= most),
        (Type::Decimal(declared), _) => digits(source).is_some_and(|found| {
            declared.is_none_or(|most| found.scale <= most.scale && found.whole() <= most.whole())
        }),
        (_, CollatedString) => stored == SqlType::String,
        _ => stored == *source,
    }
}

/// The digits that the values of an exact numeric type need.
fn digits(ty: &SqlType) -> Option<Digits> {
    if let SqlType::Decimal(digits) = ty {
        return Some(*digits);
    }
    let (_, most) = ty.integer_range()?;
    Some(Digits { precision: most.ilog10() as u8 + 1, scale: 0 })
}
