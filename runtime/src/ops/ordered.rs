use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::check::{Named, Settle, TupleStruct, capture, describe, described, totally_ordered};
use crate::types::{Datum, Struct, Type};

/// A float as a key to sort, group or join by, with the same order in Rust and in the engines.
///
/// Every NaN is equal to every other and greater than every number, and the two zeros are equal.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ordered<F = f64>(pub F);

impl<F: Copy + Into<f64>> Ordered<F> {
    fn canonical(self) -> f64 {
        let value: f64 = self.0.into();
        if value.is_nan() { f64::NAN.abs() } else { value + 0.0 }
    }
}

impl<F: Copy + Into<f64>> Ord for Ordered<F> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.canonical().total_cmp(&other.canonical())
    }
}

impl<F: Copy + Into<f64>> PartialOrd for Ordered<F> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<F: Copy + Into<f64>> PartialEq for Ordered<F> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<F: Copy + Into<f64>> Eq for Ordered<F> {}

impl<F: Copy + Into<f64>> Hash for Ordered<F> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().to_bits().hash(state);
    }
}

describe! { @[F: crate::check::Describe] Ordered<F> as Ordered<F::As>; }
described! { @[F] Ordered<F> = Type::marked(Struct::ORDERED, F::ty()); }
capture! { @[F: crate::check::Capture] Ordered<F> = |Ordered(float)| Datum::Many(vec![float.datum()]); }
totally_ordered!(Ordered<f32>, Ordered<f64>);

#[diagnostic::do_not_recommend]
impl<F> Named for Ordered<F>
where
    (): Settle<F>,
{
    type As = TupleStruct;
}
