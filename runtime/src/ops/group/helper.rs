//! Lets a group be passed for a helper's slice. Rustc resolved the helper's operations for a list,
//! so they are swapped for the group's when the helper is translated.

use super::Group;
use crate::check::{Closure, Method, name};
use crate::ops::iter::{InGroup, Iter};
use crate::program::{Context, Lower};
use crate::types::Type;
use crate::value::Value;

/// The group's translation of a list operation. The macro accepts a group for a slice only if the
/// helper uses no operations but these.
pub(crate) fn in_place_of_list(operation: u64) -> Option<Lower> {
    // The translations are the same for all types.
    type Rows = Iter<(), InGroup>;
    macro_rules! find {
        ($($owner:ty: $($name:literal)*;)*) => {$($(
            if operation == name($name) {
                return Some(<$owner as Method<{ name($name) }, (Rows, Closure<(), (), ()>), ()>>::LOWER);
            }
        )*)*};
    }
    find! {
        Group<()>: "iter" "len" "is_empty";
        Rows: "copied" "cloned" "map" "filter" "filter_map" "count" "sum" "min" "max";
        Rows: "min_by_key" "max_by_key" "any" "all";
    }
    None
}

/// A group as a list of its rows, and any other value as it is.
pub(crate) fn listed(context: &mut Context, value: Value) -> Value {
    let Value::Rows(rows) = &value else { return value };
    let list = Type::List(rows.item.ty().into());
    context.operate(<Group<()> as Method<{ name("to_vec") }, (), ()>>::LOWER, list, vec![value])
}
