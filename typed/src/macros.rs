//! The macros that translate closures. They pass this crate's path on, so that it may be renamed.

/// Translates the closures that are arguments of a method chain on a dataset.
///
/// A closure that has no exact translation does not compile.
///
/// ```
/// # use colure::prelude::*;
/// # #[derive(Row)]
/// # struct Sale { branch: String, quantity: i32 }
/// # fn branches(sales: TypedDataset<Sale>) -> TypedDataset<String> {
/// let floor = 10;
/// query!(sales.filter(|s| s.quantity > floor).map(|s| s.branch))
/// # }
/// ```
#[macro_export]
macro_rules! query {
    ($($chain:tt)*) => { $crate::__private::query!($crate $($chain)*) };
}

/// Translates one closure, for a method of a dataset.
///
/// A closure that has no exact translation does not compile.
///
/// ```
/// # use colure::prelude::*;
/// # #[derive(Row)]
/// # struct Sale { quantity: i32 }
/// # fn check(sales: TypedDataset<Sale>) {
/// let sold = sales.filter(expr!(|s| s.quantity > 0));
///
/// // With its parameters annotated, it can be kept and used more than once.
/// let is_return = expr!(|s: &Sale| s.quantity < 0);
/// let returns = sales.filter(is_return);
/// # }
/// ```
#[macro_export]
macro_rules! expr {
    ($($closure:tt)*) => { $crate::__private::expr!($crate $($closure)*) };
}

/// Translates a closure into a [`Function`](crate::Function), which owns what it captures.
///
/// The one parameter must be annotated as a reference, and the result must be owned. A closure that
/// has no exact translation does not compile.
///
/// ```
/// # use colure::prelude::*;
/// # #[derive(Row)]
/// # struct Sale { quantity: i32 }
/// # fn check(sales: TypedDataset<Sale>) {
/// let floor = 10;
/// let is_large = colure::closure!(|s: &Sale| s.quantity > floor);
/// assert!(is_large(&Sale { quantity: 11 }));
///
/// let small = query!(sales.filter(|s| !is_large(s)));
/// let large = query!(sales.filter(is_large));
/// # }
/// ```
#[macro_export]
macro_rules! closure {
    (move $($closure:tt)*) => { $crate::closure!($($closure)*) };
    ($($closure:tt)*) => {
        $crate::Function::new($crate::Function::translate($crate::expr!($($closure)*)), move $($closure)*)
    };
}

/// A fallback that expands to nothing. A trait marked `#[colure::function]` declares a macro that
/// lists its provided methods, and this one is used where there is no such macro.
#[doc(hidden)]
#[macro_export]
macro_rules! __provides_nothing {
    ($($ignored:tt)*) => {};
}

/// A `Decimal` constant, such as `dec!(1.19)`. A number that a `Decimal` cannot hold does not
/// compile.
///
/// ```
/// # use colure::prelude::*;
/// assert_eq!(dec!(1.19) * dec!(100), Decimal::from(119));
/// ```
#[macro_export]
macro_rules! dec {
    ($number:literal) => {
        const {
            match $crate::__private::decimal_literal(::core::stringify!($number)) {
                ::core::option::Option::Some(decimal) => decimal,
                ::core::option::Option::None => {
                    ::core::panic!("a `Decimal` is written in digits, of which it holds 28")
                }
            }
        }
    };
}
