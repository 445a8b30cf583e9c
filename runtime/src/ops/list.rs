//! `Vec` and slices.

use crate::check::methods;

methods! {
    impl[T] Vec<T> {
        "as_slice" => |_, list| list;
    }
}
