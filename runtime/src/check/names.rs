//! Finds out from types what a bare name refers to. Spelling is not enough, because a function may
//! be named like a constructor.

use std::cmp::Reverse;
use std::marker::PhantomData;

use super::{described, methods, requirement};
use crate::types::Type;
use crate::value::Value;

/// Classifies the type that the pattern `Name { .. }` matches.
#[diagnostic::on_unimplemented(
    message = "Colure has no column for a value of type `{Self}`",
    label = "the engine cannot hold this",
    note = "derive `Row` for it"
)]
pub trait Named {
    /// [`TupleStruct`], [`BracedStruct`], [`BareVariant`], [`Unmarked`], or a helper's own type.
    type As;
}

/// A bound with a single implementation, so that rustc can infer a generic parameter that nothing
/// else constrains.
pub trait Settle<T> {}

impl Settle<i32> for () {}

/// As [`Settle`], for a parameter that is flattened, and so may be bound by `Columns`.
pub trait SettleColumns<T> {}

impl SettleColumns<(i32,)> for () {}

/// A struct whose name is also its constructor.
#[derive(Debug)]
pub struct TupleStruct;
/// A struct with named fields.
#[derive(Debug)]
pub struct BracedStruct;
/// A variant written without its enum. It is refused, because an import may have renamed it.
#[derive(Debug)]
pub struct BareVariant;
/// Stands for a function without `#[colure::function]`, which has no marker type of its own.
#[derive(Debug)]
pub struct Unmarked {}

described! {
    TupleStruct = Type::Transient("name");
    BracedStruct = Type::Transient("name");
    BareVariant = Type::Transient("name");
    Unmarked = Type::Transient("name");
}

#[diagnostic::do_not_recommend]
impl Named for Unmarked {
    type As = Self;
}

#[diagnostic::do_not_recommend]
impl<T> Named for Reverse<T>
where
    (): Settle<T>,
{
    type As = TupleStruct;
}

requirement! {
    /// No type implements this, so a call of an unmarked function is always refused.
    Marked as IsMarked:
    "Colure cannot see the body of this function",
    "the closure runs in the engine, which has no Rust code to call",
    "mark the function with `#[colure::function]`",
    "if the call does not depend on the row, bind its result with `let` outside the closure",
    "a closure from outside must be a `colure::Function`, which `colure::closure!` makes",
    "in place of serde_json, call `colure::json::parse`",
}

requirement! {
    /// No type implements this, so a variant written without its enum is always refused.
    Qualified as IsQualified:
    "Colure cannot tell which variant this is",
    "an import may have renamed it",
    "write it with its enum, as in `Shape::Circle(radius)`",
}

// The operation "()" is a call of the name, and "{}" is its use in a struct literal or a pattern.
methods! {
    impl[] TupleStruct {
        "()" => |call; fields| Value::from_fields(&call.output, fields.collect());
    }
    impl[] TupleStruct | BracedStruct {
        "{}" => |_| Value::unit();
    }
    impl[] BracedStruct | Unmarked {
        "()" where IsMarked<Self> => |_| Value::Never;
    }
    impl[] BareVariant {
        "()" | "{}" where IsQualified<Self> => |_| Value::Never;
    }
}

/// Infers the type that a pattern matches, without needing a value of it.
pub fn type_of<T>(_pattern: impl FnOnce(&T)) -> PhantomData<T> {
    PhantomData
}

/// Whether dividing by `divisor` always gives a terminating decimal: without trailing zeros, its
/// digits must divide 10^10.
pub const fn divides_exactly(divisor: rust_decimal::Decimal) -> bool {
    let mut digits = divisor.mantissa();
    while digits != 0 && digits % 10 == 0 {
        digits /= 10;
    }
    digits != 0 && 10_i128.pow(10) % digits == 0
}

/// The standard items that the macros recognise by name. Generated code glob-imports them, so a
/// name that the user has redefined becomes ambiguous and fails to compile.
pub mod genuine {
    pub use std::borrow::ToOwned;
    pub use std::clone::Clone;
    pub use std::cmp::{self, Ord, PartialOrd};
    pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
    pub use std::convert::{AsRef, From, Into, TryFrom};
    pub use std::default::Default;
    pub use std::iter;
    pub use std::option::Option::{self, None, Some};
    pub use std::result::Result::{self, Err, Ok};
    pub use std::string::ToString;
    pub use std::vec::Vec;
    pub use std::{
        assert, assert_eq, assert_ne, format, matches, panic, todo, unimplemented, unreachable,
        vec, write, writeln,
    };

    pub use chrono::{DateTime, Datelike, Timelike};
    pub use rust_decimal::Decimal;
}

/// Sample receivers for generated code that never runs. It calls methods on them to detect a user's
/// extension trait that has a method of the same name.
#[allow(missing_docs)]
pub mod probe {
    pub use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};

    pub mod numeric {
        pub use rust_decimal::prelude::{Decimal, FromPrimitive, Signed, ToPrimitive, Zero};
    }

    macro_rules! defaults {
        ($($name:ident: $ty:ty,)*) => {$(
            pub fn $name() -> $ty {
                Default::default()
            }
        )*};
    }

    defaults! {
        text: String,
        decimal: rust_decimal::Decimal,
        option: Option<String>,
        date: NaiveDate,
        duration: chrono::TimeDelta,
        instant: DateTime<Utc>,
        local_time: NaiveDateTime,
    }

    pub fn lent_text() -> &'static String {
        const { &String::new() }
    }

    pub fn lent_option() -> &'static Option<String> {
        &None
    }

    pub fn lent<T>(value: &T) -> &T {
        value
    }

    #[derive(Debug, Default)]
    pub struct List<T>(Vec<T>);

    impl<T> List<T> {
        pub fn new() -> Self {
            Self(Vec::new())
        }

        pub fn owned(&self) -> Vec<T> {
            Vec::new()
        }

        pub fn lent(&self) -> &Vec<T> {
            &self.0
        }
    }

    impl List<String> {
        pub fn settle(self) {}
    }
}
