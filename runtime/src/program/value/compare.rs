//! Rust's `==` and `<`, as `derive` and the standard library define them.

use super::{Value, bytes_as_array};
use crate::expr::{Comparison, Expr};
use crate::sql;
use crate::types::{Enum, SqlType, Struct, Type};

/// The error for comparing or cloning a type whose `derive` attributes could not be read.
pub(crate) const UNVERIFIED: &str = "`#[derive(Row)]` could not read a type's source file, as in a \
    doctest, so its `PartialEq`, `Ord` and `Clone` may be hand-written: declare it in a file, or use its fields";

/// One column of a sort order. NULL is least.
#[derive(Debug, Clone)]
pub struct SortColumn {
    /// The column.
    pub expr: Expr,
    /// Whether greater values come first.
    pub descending: bool,
}

impl Value {
    /// Rust's `==`.
    pub fn equals(&self, other: &Value) -> Expr {
        self.compare(Comparison::Eq, other)
    }

    /// Rust's comparison operators.
    pub fn compare(&self, comparison: Comparison, other: &Value) -> Expr {
        self.verified(self.compare_parts(comparison, other))
    }

    /// Returns `expr`, with a fault on every row if the value's type may have hand-written traits.
    fn verified(&self, expr: Expr) -> Expr {
        if self.ty().is_unverified() { expr.refused(UNVERIFIED) } else { expr }
    }

    fn compare_parts(&self, comparison: Comparison, other: &Value) -> Expr {
        match (self, other) {
            (Self::Scalar(Type::F32 | Type::F64, a), Self::Scalar(_, b)) => {
                floats(comparison, a, b)
            }
            (Self::Scalar(Type::List(element), a), Self::Scalar(_, b)) => {
                lists(comparison, element, a, b)
            }
            (Self::Scalar(_, a), Self::Scalar(_, b)) => a.compare(comparison, b),
            (Self::Struct(shape, a), Self::Struct(_, b)) => match shape.marker() {
                Some(Struct::REVERSE) => lexical(comparison, b, a),
                Some(Struct::ORDERED) => self.key().compare(comparison, &other.key()),
                _ => lexical(comparison, a, b),
            },
            (Self::Option(has_a, a), Self::Option(has_b, b)) => {
                let contents = a.compare(comparison, b);
                let (no_a, no_b) = (has_a.not(), has_b.not());
                match comparison {
                    Comparison::Eq => {
                        Expr::all([has_a.clone(), has_b.clone(), contents]).or(no_a.and(no_b))
                    }
                    Comparison::Lt => has_b.and(no_a.or(contents)),
                    Comparison::Le => no_a.or(has_b.and(contents)),
                    Comparison::Gt => has_a.and(no_b.or(contents)),
                    Comparison::Ge => no_b.or(has_a.and(contents)),
                }
            }
            (Self::Enum(shape, tag_a, a), Self::Enum(_, tag_b, b)) => {
                let data =
                    shape.variants.iter().zip(a.iter().zip(b)).filter(|(_, (a, _))| !a.is_empty());
                let data = data.map(|(variant, (a, b))| {
                    (tag_a.equals(variant.tag), lexical(comparison, a, b))
                });
                let within = Expr::choose(data.collect(), lexical(comparison, &[], &[]));
                let same = tag_a.equals(tag_b).and(within);
                match comparison {
                    Comparison::Eq => same,
                    _ => rank(shape, tag_a)
                        .compare(comparison.strict(), &rank(shape, tag_b))
                        .or(same),
                }
            }
            (Self::Never, _) | (_, Self::Never) => false.into(),
            _ => Expr::invalid("a comparison of unlike values"),
        }
    }

    /// The columns to sort by, most significant first, to reproduce the value's `Ord`.
    pub fn sort_keys(&self) -> Vec<SortColumn> {
        let keys = self.sort_keys_of_parts().into_iter();
        keys.map(|key| SortColumn { expr: self.verified(key.expr), ..key }).collect()
    }

    fn sort_keys_of_parts(&self) -> Vec<SortColumn> {
        let ascending = |expr| vec![SortColumn { expr, descending: false }];
        // The content of a `None` or of another variant is arbitrary, so it is made NULL and cannot
        // order two equal values.
        let guarded = |value: &Value, guard: &Expr| {
            let keys = value.sort_keys().into_iter();
            keys.map(|key| SortColumn { expr: key.expr.only_if(guard), ..key }).collect::<Vec<_>>()
        };
        match self {
            Self::Struct(shape, fields) => {
                let mut keys: Vec<_> = fields.iter().flat_map(Value::sort_keys).collect();
                if shape.marker() == Some(Struct::REVERSE) {
                    keys.iter_mut().for_each(|key| key.descending = !key.descending);
                }
                keys
            }
            Self::Option(present, content) => match **content {
                Self::Scalar(..) => guarded(content, present),
                _ => [ascending(present.clone()), guarded(content, present)].concat(),
            },
            Self::Enum(shape, tag, payloads) => {
                let data = shape.variants.iter().zip(payloads).flat_map(|(variant, fields)| {
                    fields.iter().flat_map(|field| guarded(field, &tag.equals(variant.tag)))
                });
                ascending(rank(shape, tag)).into_iter().chain(data).collect()
            }
            Self::Scalar(Type::List(element), list) if *list.ty() != SqlType::Binary => {
                ascending(list.transform(|item| Value::unpack(element, item).ordinal()))
            }
            other => ascending(other.key()),
        }
    }

    /// One column, free of NULL at any depth, whose order in the engine is the value's `Ord`.
    ///
    /// A `Reverse` inside is ignored: the checks refuse it wherever this is used.
    pub fn ordinal(&self) -> Expr {
        let keys = self.sort_keys();
        match (self, &keys[..]) {
            (Self::Scalar(..), [only]) => only.expr.clone(),
            _ => SortColumn::ordinal(&keys),
        }
    }

    /// The value packed so that the engine's grouping and `<=>` agree with Rust's `Eq`.
    pub fn key(&self) -> Expr {
        let canonical = self.map_exprs(&mut |expr| match expr.ty() {
            // A float can be in a key only inside `Ordered`. Normalise NaN and `-0.0`, so that
            // values that are equal there get the same key.
            ty @ (SqlType::Float | SqlType::Double) => {
                let unsigned_zero =
                    Expr::call("+", [expr.clone(), Expr::float(0.0, ty.clone())], ty.clone());
                expr.is_nan().select(Expr::float(f64::NAN, ty.clone()), unsigned_zero)
            }
            _ => expr.clone(),
        });
        self.verified(canonical.pack())
    }
}

impl SortColumn {
    /// Packs the keys into one struct that sorts as they do, ignoring their directions. Each key
    /// becomes a presence flag and a non-NULL value, because Sail misorders NULLs in a struct.
    pub fn ordinal(keys: &[SortColumn]) -> Expr {
        let parts: Vec<_> = (keys.iter())
            .flat_map(|key| [key.expr.is_not_null(), key.expr.or_else(Expr::zero(key.expr.ty()))])
            .collect();
        let names: Vec<_> = (0..parts.len()).map(|index| format!("k{index}")).collect();
        if parts.is_empty() {
            return true.into();
        }
        Expr::structure(names.iter().map(String::as_str).zip(parts))
    }
}

impl Expr {
    /// Whether a float is NaN.
    pub fn is_nan(&self) -> Expr {
        let test = match (self.as_float(), self.kind(), self.children()) {
            (Some(value), ..) => value.is_nan().into(),
            (_, crate::expr::Kind::Cast, [inner]) if inner.ty().digits().is_some() => false.into(),
            _ => sql!(isnan(self) -> SqlType::Boolean),
        };
        test.with_faults(self.faults())
    }

    /// Some value of the type that is not NULL.
    pub fn zero(ty: &SqlType) -> Expr {
        match ty {
            SqlType::Boolean => false.into(),
            SqlType::String => "".into(),
            SqlType::Binary => Expr::literal(crate::expr::Literal::Bytes([].into()), ty.clone()),
            SqlType::Float | SqlType::Double => Expr::float(0.0, ty.clone()),
            SqlType::Array(element) => Expr::array([], (**element).clone()),
            SqlType::Map(..) => super::map_from_entries(&Expr::zero(&ty.entries())),
            SqlType::Struct(fields) => Expr::structure(
                fields.iter().map(|field| (field.name.as_ref(), Expr::zero(&field.ty))),
            ),
            SqlType::Null | SqlType::CollatedString | SqlType::Other(_) => Expr::null(ty.clone()),
            _ => Expr::integer(0, ty.clone()),
        }
    }
}

/// Compares floats as Rust does, where any comparison with NaN is false. The engines make NaN equal
/// to itself and greater than every number (Sail puts a negative NaN below them).
fn floats(comparison: Comparison, a: &Expr, b: &Expr) -> Expr {
    Expr::all([a.compare(comparison, b), a.is_nan().not(), b.is_nan().not()])
}

fn lexical(comparison: Comparison, a: &[Value], b: &[Value]) -> Expr {
    let pairs = a.iter().zip(b);
    if comparison == Comparison::Eq {
        return Expr::all(pairs.map(|(a, b)| a.equals(b)));
    }
    let mut pairs: Vec<_> = pairs.collect();
    let Some((last_a, last_b)) = pairs.pop() else {
        return comparison.accepts(std::cmp::Ordering::Equal).into();
    };
    let arms =
        pairs.into_iter().map(|(a, b)| (a.equals(b).not(), a.compare(comparison.strict(), b)));
    Expr::choose(arms.collect(), last_a.compare(comparison, last_b))
}

fn lists(comparison: Comparison, element: &Type, a: &Expr, b: &Expr) -> Expr {
    if *a.ty() == SqlType::Binary && *b.ty() == SqlType::Binary {
        return a.compare(comparison, b);
    }
    let (a, b) = (bytes_as_array(a), bytes_as_array(b));
    let (item, index) = (Expr::variable(a.ty().element()), Expr::variable(SqlType::Int));
    let (own, other) = (Value::unpack(element, &item), Value::unpack(element, &b.at(&index)));
    // The first pair that differs decides, and the lengths do if none does.
    let differs = index.below(b.count()).and(own.equals(&other).not());
    let verdict = own.compare(comparison.strict(), &other).only_if(&differs);
    let verdicts = sql!(transform(&a, Expr::lambda(&[&item, &index], verdict)) -> SqlType::array(SqlType::Boolean));
    verdicts.keep(Expr::is_not_null).at(0).or_else(a.count().compare(comparison, &b.count()))
}

/// The variant's place in the enum's order.
fn rank(shape: &Enum, tag: &Expr) -> Expr {
    let place = |position: usize| match shape.discriminants.get(position) {
        Some(own) => shape.discriminants.iter().filter(|other| *other < own).count(),
        None => position,
    };
    let arms = shape.variants.iter().enumerate();
    let arms = arms.map(|(at, variant)| (tag.equals(variant.tag), Expr::from(place(at) as i32)));
    Expr::case(arms, Expr::from(-1))
}
