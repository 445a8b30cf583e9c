//! The standard library's iterator types, as what they yield and where from.

use std::iter::{Cloned, Copied, Filter, FilterMap, Flatten, Map};
use std::marker::PhantomData;
use std::sync::Arc;

use crate::check::{Describe, Described, describe};
use crate::types::Type;

/// An iterator over `T`. `Source` decides which methods have one right answer.
#[derive(Debug)]
pub struct Iter<T, Source>(PhantomData<(T, Source)>);

/// The elements come in a known order.
#[derive(Debug)]
pub struct InOrder;
/// The elements are those of a hash map or a hash set, whose order the engine cannot know.
#[derive(Debug)]
pub struct Unordered;
/// The elements are the rows of a group.
#[derive(Debug)]
pub struct InGroup;
/// The elements are the rows of a window's frame or of a subtotal, and each is in several.
#[derive(Debug)]
pub struct InWindow;

impl<T: Described, Source> Described for Iter<T, Source> {
    fn ty() -> Type {
        Type::List(Arc::new(T::ty()))
    }
}

/// A described iterator.
pub trait HasSource {
    /// Where the elements come from.
    type Source;
}

impl<T, Source> HasSource for Iter<T, Source> {
    type Source = Source;
}

/// Declares adaptors of the iterator `I`, which keep its source.
macro_rules! adaptors {
    ($($adaptor:ident<I $(, $generic:ident)*>),* $(,)?) => {
        describe! {$(
            @[I: Describe<As: HasSource> + Iterator $(, $generic)*] $adaptor<I $(, $generic)*>
                as Iter<<<Self as Iterator>::Item as Describe>::As, <I::As as HasSource>::Source>
                where [Self: Iterator<Item: Describe>];
        )*}
    };
}

adaptors!(Map<I, F>, Filter<I, F>, FilterMap<I, F>, Copied<I>, Cloned<I>);

describe! {
    @[T: Describe] std::slice::Iter<'_, T> as Iter<T::As, InOrder>;
    @[I: Describe<As: HasSource> + Iterator<Item: IntoIterator<Item: Describe>>] Flatten<I>
        as Iter<<<I::Item as IntoIterator>::Item as Describe>::As, <I::As as HasSource>::Source>;
}
