//! Maps the types in a closure to the reference-free types on which operations are declared.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use rust_decimal::Decimal;

use super::{ExactOrd, Key};
use crate::types::{Int, Struct, Type};

/// A type that a value inside a closure may have.
#[diagnostic::on_unimplemented(
    message = "Colure has no column for a value of type `{Self}`",
    label = "the engine cannot hold this",
    note = "derive `Row` for a type of your own; the manual's type table lists the others",
    note = "if the value does not depend on the row, take what you need from it with `let` outside the closure",
    note = "for a type parameter, add the bound `colure::Translatable`",
    note = "a `Uuid` needs Colure's feature `uuid`, and a named time zone its feature `chrono-tz`",
    note = "a pattern is a `colure::Regex`, JSON is read by `colure::json`, and a hash comes from `colure::engine_function!`"
)]
pub trait Describe {
    /// The same type without references: `String` for `&str`, `Vec<T>` for a slice.
    type As;
}

/// A type that operations are declared on.
pub trait Described {
    /// The type as data.
    fn ty() -> Type;
}

/// Implements `Described` for each type, with the given `Type` as its run-time form.
macro_rules! described {
    ($($(@[$($generic:ident),*])? $ty:ty = $data:expr;)*) => {$(
        impl$(<$($generic: $crate::check::Described),*>)? $crate::check::Described for $ty {
            fn ty() -> $crate::types::Type {
                $data
            }
        }
    )*};
}
pub(crate) use described;

/// Implements `Describe`: `A as B` makes values of type `A` use the operations declared on `B`.
macro_rules! describe {
    ($($(@[$($generics:tt)*])? $ty:ty as $described:ty $(where [$($bounds:tt)*])?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl$(<$($generics)*>)? $crate::check::Describe for $ty $(where $($bounds)*)? {
            type As = $described;
        }
    )*};
}
pub(crate) use describe;

/// Declares types without parameters that describe themselves.
macro_rules! plain {
    ($($ty:ty = $data:expr;)*) => {
        $crate::check::describe! { $($ty as $ty;)* }
        $crate::check::described! { $($ty = $data;)* }
    };
}
pub(crate) use plain;

plain! {
    bool = Type::Bool;
    i8 = Type::Int(Int::I8);
    i16 = Type::Int(Int::I16);
    i32 = Type::Int(Int::I32);
    i64 = Type::Int(Int::I64);
    isize = Type::Int(Int::I64);
    u8 = Type::Int(Int::U8);
    u16 = Type::Int(Int::U16);
    u32 = Type::Int(Int::U32);
    u64 = Type::Int(Int::U64);
    usize = Type::Int(Int::U64);
    f32 = Type::F32;
    f64 = Type::F64;
    String = Type::String;
    char = Type::Char;
    Decimal = Type::Decimal(None);
    NaiveDate = Type::Date;
    DateTime<Utc> = Type::Timestamp;
    NaiveDateTime = Type::NaiveTimestamp;
    TimeDelta = Type::TimeDelta;
}

describe! {
    str as String;
    @[T: Describe + ?Sized] &T as T::As;
    @[T: Describe + ?Sized] Box<T> as T::As;
    @[T: Describe + ?Sized] Rc<T> as T::As;
    @[T: Describe + ?Sized] Arc<T> as T::As;
    @[T: Describe + ToOwned + ?Sized] Cow<'_, T> as T::As;
    @[T: Describe, F] LazyLock<T, F> as T::As;
    @[T: Describe] Option<T> as Option<T::As>;
    @[T: Describe] Reverse<T> as Reverse<T::As>;
    @[T: Describe] Vec<T> as Vec<T::As>;
    @[T: Describe] [T] as Vec<T::As>;
    @[T: Describe, const N: usize] [T; N] as Vec<T::As>;
    @[T: Describe<As: Key>, S] HashSet<T, S> as HashSet<T::As>;
    @[T: Describe<As: Key + ExactOrd>] BTreeSet<T> as BTreeSet<T::As>;
    @[K: Describe<As: Key>, V: Describe, S] HashMap<K, V, S> as HashMap<K::As, V::As>;
    @[K: Describe<As: Key + ExactOrd>, V: Describe] BTreeMap<K, V> as BTreeMap<K::As, V::As>;
}

described! {
    @[T] Option<T> = Type::Option(Arc::new(T::ty()));
    @[T] Reverse<T> = Type::marked(Struct::REVERSE, T::ty());
    @[T] Vec<T> = Type::List(Arc::new(T::ty()));
    @[T] HashSet<T> = Type::Set(Arc::new(T::ty()));
    @[T] BTreeSet<T> = Type::Set(Arc::new(T::ty()));
    @[K, V] HashMap<K, V> = Type::Map(Arc::new(K::ty()), Arc::new(V::ty()));
    @[K, V] BTreeMap<K, V> = Type::Map(Arc::new(K::ty()), Arc::new(V::ty()));
}

/// Calls a macro with the element types of each size of tuple.
macro_rules! for_tuples {
    ($each:ident) => { $crate::check::for_tuples!($each A B C D E F G H I J K L); };
    ($each:ident $first:ident $($rest:ident)*) => {
        $each!($first $($rest)*);
        $crate::check::for_tuples!(@rest $each $($rest)*);
    };
    (@rest $each:ident) => { $each!(); };
    (@rest $each:ident $($rest:ident)+) => { $crate::check::for_tuples!($each $($rest)+); };
}
pub(crate) use for_tuples;

macro_rules! tuple {
    ($($element:ident)*) => {
        describe! { @[$($element: Describe),*] ($($element,)*) as ($($element::As,)*); }
        described! { @[$($element),*] ($($element,)*) = Type::tuple([$($element::ty()),*]); }
    };
}
for_tuples!(tuple);

/// Stands for a closure that returns `R`. `Reads` says whether it uses outer variables, and `Shape`
/// whether its body is a recognised way to combine its parameters.
#[derive(Debug)]
pub struct Closure<R, Reads, Shape>(PhantomData<(R, Reads, Shape)>);

/// The closure uses a variable of the closure around it.
#[derive(Debug)]
pub struct ReadsLocals;
/// The closure uses only its parameters and constants.
#[derive(Debug)]
pub struct Isolated;
/// The closure has the form `|total, item| total + operand`, where the operand does not use
/// `total`. `Operation` is the [`super::Name`] of `+`, `min`, `max`, `&&` or `||`, and `PLAIN` is
/// true if the operand is just `item`.
#[derive(Debug)]
pub struct Combines<Operation, const PLAIN: bool>(pub Operation);
/// The closure has any other shape.
#[derive(Debug)]
pub struct Computes;

impl<R, Reads, Shape> Described for Closure<R, Reads, Shape> {
    fn ty() -> Type {
        Type::Transient("closure")
    }
}
