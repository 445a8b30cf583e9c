//! The type that a closure over a group is checked against.

use std::ops::Deref;

use crate::check::{Describe, Described, describe};
use crate::ops::iter::{InGroup, Iter};
use crate::types::Type;

/// The rows of a group. It dereferences to the slice `[T]`, and a closure may annotate it as one.
///
/// It is a separate type so that code which depends on the order of the rows does not compile.
#[derive(Debug)]
pub struct Group<T, Source = InGroup>(Vec<T>, std::marker::PhantomData<Source>);

/// An iterator over the rows of a [`Group`] or of a window's frame.
#[derive(Debug)]
pub struct GroupIter<'a, T, Source = InGroup>(
    std::slice::Iter<'a, T>,
    std::marker::PhantomData<Source>,
);

impl<T, Source> Group<T, Source> {
    /// The rows, in no particular order.
    ///
    /// In a query, a method that depends on their order does not compile.
    ///
    /// ```
    /// # fn example(rows: &colure_runtime::ops::group::Group<i32>) {
    /// let total: i32 = rows.iter().sum();
    /// # }
    /// ```
    pub fn iter(&self) -> GroupIter<'_, T, Source> {
        GroupIter::new(&self.0)
    }
}

impl<T, Source> Deref for Group<T, Source> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'a, T, Source> IntoIterator for &'a Group<T, Source> {
    type Item = &'a T;
    type IntoIter = GroupIter<'a, T, Source>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, Source> GroupIter<'a, T, Source> {
    pub(super) fn new(rows: &'a [T]) -> Self {
        Self(rows.iter(), std::marker::PhantomData)
    }
}

impl<T, Source> Clone for GroupIter<'_, T, Source> {
    fn clone(&self) -> Self {
        Self::new(self.0.as_slice())
    }
}

impl<'a, T, Source> Iterator for GroupIter<'a, T, Source> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.0.next()
    }
}

impl<T, Source> DoubleEndedIterator for GroupIter<'_, T, Source> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back()
    }
}

describe! {
    @[T: Describe, Source] Group<T, Source> as Group<T::As, Source>;
    @[T: Describe, Source] GroupIter<'_, T, Source> as Iter<T::As, Source>;
}

impl<T, Source> Described for Group<T, Source> {
    fn ty() -> Type {
        Type::Transient("group")
    }
}
