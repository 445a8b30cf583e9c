//! Describes each standard iterator type by its item type and the source of its items.

use std::collections::{btree_map, btree_set, hash_map, hash_set};
use std::iter::{
    Chain, Cloned, Copied, Enumerate, Filter, FilterMap, FlatMap, Flatten, Inspect, Map, MapWhile,
    Peekable, Rev, Skip, SkipWhile, StepBy, Take, TakeWhile, Zip,
};
use std::marker::PhantomData;
use std::ops::{Range, RangeFrom, RangeInclusive};
use std::sync::Arc;

use crate::check::{Describe, Described, describe};
use crate::types::Type;

/// An iterator over `T`. `Source` says whether the order is known, and so which methods are
/// allowed.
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
/// The elements are the rows of a stream's group, which arrive over time and are seen once.
#[derive(Debug)]
pub struct InStream;
/// The elements are the rows of a subtotal. Each row belongs to several subtotals.
#[derive(Debug)]
pub struct InWindow;
/// The elements are the rows of a window's frame, in order. Each row belongs to several frames.
#[derive(Debug)]
pub struct InFrame;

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

impl<T> HasSource for Range<T> {
    type Source = InOrder;
}

impl<T> HasSource for RangeFrom<T> {
    type Source = InOrder;
}

impl<T> HasSource for RangeInclusive<T> {
    type Source = InOrder;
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

adaptors!(Map<I, F>, Filter<I, F>, FilterMap<I, F>, Copied<I>, Cloned<I>, Peekable<I>);
adaptors!(Enumerate<I>, Rev<I>, Skip<I>, Take<I>, StepBy<I>, Zip<I, J>, Chain<I, J>);
adaptors!(SkipWhile<I, F>, TakeWhile<I, F>, MapWhile<I, F>, Inspect<I, F>);

/// Declares the iterators that collections give.
macro_rules! sources {
    ($source:ty: $([$($generics:tt)*] $iterator:ty),* $(,)?) => {
        describe! {$(
            @[$($generics)*] $iterator as Iter<<<Self as Iterator>::Item as Describe>::As, $source>
                where [Self: Iterator<Item: Describe>];
        )*}
    };
}

sources!(InOrder:
    [T] std::vec::IntoIter<T>, [T, const N: usize] std::array::IntoIter<T, N>,
    ['a, T] std::slice::Windows<'a, T>, ['a, T] std::slice::Chunks<'a, T>, ['a, T] std::slice::ChunksExact<'a, T>,
    ['a, T, F] std::slice::ChunkBy<'a, T, F>, ['a, T] btree_set::Range<'a, T>, ['a, K, V] btree_map::Range<'a, K, V>,
    ['a, T] std::option::Iter<'a, T>, [T] std::option::IntoIter<T>,
    [T] std::iter::Once<T>,
    ['a, T] btree_set::Iter<'a, T>, [T] btree_set::IntoIter<T>, ['a, T] btree_set::Union<'a, T>,
    ['a, T] btree_set::Intersection<'a, T>, ['a, T] btree_set::Difference<'a, T>,
    ['a, K, V] btree_map::Iter<'a, K, V>, ['a, K, V] btree_map::Keys<'a, K, V>, ['a, K, V] btree_map::Values<'a, K, V>,
    [K, V] btree_map::IntoIter<K, V>, [K, V] btree_map::IntoKeys<K, V>, [K, V] btree_map::IntoValues<K, V>,
);
sources!(Unordered:
    ['a, T] hash_set::Iter<'a, T>, [T] hash_set::IntoIter<T>, ['a, T, S] hash_set::Union<'a, T, S>,
    ['a, T, S] hash_set::Intersection<'a, T, S>, ['a, T, S] hash_set::Difference<'a, T, S>,
    ['a, K, V] hash_map::Iter<'a, K, V>, ['a, K, V] hash_map::Keys<'a, K, V>, ['a, K, V] hash_map::Values<'a, K, V>,
    [K, V] hash_map::IntoIter<K, V>, [K, V] hash_map::IntoKeys<K, V>, [K, V] hash_map::IntoValues<K, V>,
);

describe! {
    @[T: Describe] std::slice::Iter<'_, T> as Iter<T::As, InOrder>;
    @[I: Describe<As: HasSource>, U: IntoIterator<Item: Describe>, F] FlatMap<I, U, F>
        as Iter<<U::Item as Describe>::As, <I::As as HasSource>::Source>;
    @[I: Describe<As: HasSource> + Iterator<Item: IntoIterator<Item: Describe>>] Flatten<I>
        as Iter<<<I::Item as IntoIterator>::Item as Describe>::As, <I::As as HasSource>::Source>;
}
