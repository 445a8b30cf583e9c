//! The types that a helper may be given for a slice of rows.

use super::{FrameRows, Group};
use crate::check::{Aggregates, Pure, Rows, requirement};
use crate::ops::iter::{InStream, InWindow};

requirement! {
    /// No type implements this, so passing a frame or a subtotal as a slice is always refused.
    Whole as IsWhole:
    "a helper cannot take a frame or a subtotal for a slice",
    "each of these rows is in several frames or subtotals",
    "aggregate in the closure, and pass the result",
}

macro_rules! rows {
    ($($ty:ty: $effect:ty, $needs:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T> Rows for $ty {
            type Effect = $effect;
            type Needs = $needs;
            type Element = T;
        }
    )*};
}

rows! {
    Vec<T>: Pure, ();
    Group<T>: Aggregates, ();
    Group<T, InStream>: Aggregates, ();
    Group<T, InWindow>: Aggregates, IsWhole<Self>;
    FrameRows<'static, T>: Aggregates, IsWhole<Self>;
}
