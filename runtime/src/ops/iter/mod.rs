//! Iterators over a row's lists, sets, maps and ranges.

/// Declares methods of the iterators that have an order, integer ranges among them.
macro_rules! in_order {
    ($($methods:tt)*) => {
        $crate::check::methods! {
            impl[T] $crate::ops::iter::Iter<T, $crate::ops::iter::InOrder> { $($methods)* }
            impl[T: $crate::ops::number::integer::Integer] std::ops::Range<T> | std::ops::RangeInclusive<T> { $($methods)* }
        }
    };
}

/// As `in_order`, and of the iterators over hash maps and hash sets too.
macro_rules! in_any_order {
    ($($methods:tt)*) => {
        in_order! { $($methods)* }
        $crate::check::methods! {
            impl[T] $crate::ops::iter::Iter<T, $crate::ops::iter::Unordered> { $($methods)* }
        }
    };
}

mod adaptors;
pub(crate) mod array;
mod chunks;
mod collect;
mod comparator;
mod describe;
mod fold;
mod lazy;
mod pass;
mod reduce;
mod scan;
mod search;
mod sequence;
pub(crate) mod sort;
mod unrolled;

pub(crate) use adaptors::IsForEffect;
pub(crate) use collect::{IsFed, distinct, last_wins};
pub use describe::{HasSource, InFrame, InGroup, InOrder, InStream, InWindow, Iter, Unordered};
pub(crate) use fold::fold;
pub use lazy::Lazy;
pub(crate) use lazy::{End, case};
pub(crate) use pass::Pass;
pub(crate) use reduce::reduce;
pub use scan::Scans;
pub(crate) use search::contains;
pub use sequence::{Collection, IsCollection, IsSequence, Sequence};
