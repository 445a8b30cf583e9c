//! Copying values from outside a closure.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use rust_decimal::Decimal;

use super::{Describe, for_tuples};
use crate::types::Datum;

/// A value that can travel to the engine as a literal.
#[diagnostic::on_unimplemented(
    message = "a closure cannot capture a value of type `{Self}`",
    label = "the closure runs in the engine, and this cannot be sent there as a literal",
    note = "take what you need from it with `let` outside the closure, or derive `Row` for a type of your own",
    note = "for a type parameter, add the bound `colure::Translatable`",
    note = "a `Uuid` needs Colure's feature `uuid`, and a named time zone its feature `chrono-tz`",
    note = "a closure is made by `colure::closure!`, a pattern is a `colure::Regex`, JSON is read by `colure::json`, and a hash comes from `colure::engine_function!`"
)]
pub trait Capture {
    /// The described type.
    type Sent;

    /// A copy of the value.
    fn datum(&self) -> Datum;
}

/// Declares how values are copied.
macro_rules! capture {
    ($($(@[$($generics:tt)*])? $ty:ty = |$value:pat_param| $datum:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl$(<$($generics)*>)? $crate::check::Capture for $ty where Self: $crate::check::Describe {
            type Sent = <Self as $crate::check::Describe>::As;

            fn datum(&self) -> $crate::types::Datum {
                let $value = self;
                $datum
            }
        }
    )*};
}
pub(crate) use capture;

macro_rules! integers {
    ($($ty:ty)*) => { capture! { $($ty = |value| Datum::Integer(*value as i128);)* } };
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

fn many<T: Capture>(items: impl IntoIterator<Item = T>) -> Datum {
    Datum::Many(items.into_iter().map(|item| item.datum()).collect())
}

fn pairs<'a, K: Capture + 'a, V: Capture + 'a>(
    map: impl IntoIterator<Item = (&'a K, &'a V)>,
) -> Datum {
    Datum::Many(
        map.into_iter().map(|(key, value)| Datum::Many(vec![key.datum(), value.datum()])).collect(),
    )
}

capture! {
    bool = |value| Datum::Bool(*value);
    f32 = |value| Datum::Float((*value).into());
    f64 = |value| Datum::Float(*value);
    str = |text| Datum::Text(text.to_owned());
    String = |text| Datum::Text(text.clone());
    char = |character| Datum::Text(character.to_string());
    Decimal = |value| match value.is_zero() && value.is_sign_negative() {
        true => Datum::NegativeZero,
        false => Datum::Decimal(value.mantissa(), value.scale() as u8),
    };
    NaiveDate = |day| Datum::Integer((*day - NaiveDate::default()).num_days().into());
    DateTime<Utc> = |time| time.naive_utc().into();
    NaiveDateTime = |time| (*time).into();
    TimeDelta = |delta| (*delta).into();
    @[T: Capture + ?Sized] &T = |inner| T::datum(inner);
    @[T: Capture + ?Sized] Box<T> = |inner| T::datum(inner);
    @[T: Capture + ?Sized] Rc<T> = |inner| T::datum(inner);
    @[T: Capture + ?Sized] Arc<T> = |inner| T::datum(inner);
    @[T: Capture + ToOwned + ?Sized] Cow<'_, T> = |inner| T::datum(inner);
    @[T: Capture] LazyLock<T> = |inner| T::datum(inner);
    @[T: Capture] Option<T> = |option| Datum::Option(option.as_ref().map(|content| Box::new(content.datum())));
    @[T: Capture] Reverse<T> = |Reverse(inner)| Datum::Many(vec![inner.datum()]);
    @[T: Capture + Describe] Vec<T> = |items| many(items);
    @[T: Capture + Describe] [T] = |items| many(items);
    @[T: Capture + Describe, const N: usize] [T; N] = |items| many(items);
    @[T: Capture + Describe, S] HashSet<T, S> = |items| many(items).sorted();
    @[T: Capture + Describe] BTreeSet<T> = |items| many(items);
    @[K: Capture, V: Capture, S] HashMap<K, V, S> = |map| pairs(map).sorted();
    @[K: Capture, V: Capture] BTreeMap<K, V> = |map| pairs(map);
}

macro_rules! tuple {
    ($($element:ident)*) => {
        #[allow(non_snake_case)]
        const _: () = {
            capture! {
                @[$($element: Capture),*] ($($element,)*) = |($($element,)*)| Datum::Many(vec![$($element.datum()),*]);
            }
        };
    };
}
for_tuples!(tuple);
