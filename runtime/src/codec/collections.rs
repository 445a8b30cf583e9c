//! `Option`, lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use super::{CodecResult, Decimals, NotOption, Reader, Row, Writer, depth};
use crate::types::{Digits, Type};

#[diagnostic::do_not_recommend]
impl<T: NotOption> Row for Option<T> {
    const NON_RECURSIVE_DEPTH: usize = T::NON_RECURSIVE_DEPTH;

    fn row_type() -> Type {
        Type::Option(Arc::new(T::row_type()))
    }

    #[inline(always)]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        if reader.is_null(index) { Ok(None) } else { T::read(reader, index).map(Some) }
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        let Some(value) = self else {
            writer.null();
            return Ok(());
        };
        value.write(writer)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Decimals> Decimals for Option<T> {
    fn with_digits(digits: Digits) -> Type {
        Type::Option(Arc::new(T::with_digits(digits)))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Row> Row for Vec<T> {
    const NON_RECURSIVE_DEPTH: usize = T::NON_RECURSIVE_DEPTH + 1;

    fn row_type() -> Type {
        Type::List(Arc::new(T::row_type()))
    }

    #[inline(always)]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        T::read_list(reader, index)
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        T::write_list(self, writer)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Row> NotOption for Vec<T> {}

#[diagnostic::do_not_recommend]
impl<T: Decimals> Decimals for Vec<T> {
    fn with_digits(digits: Digits) -> Type {
        Type::List(Arc::new(T::with_digits(digits)))
    }
}

#[inline]
pub(super) fn write_elements<'a, T: Row>(
    mut elements: impl ExactSizeIterator<Item = &'a T>,
    writer: &mut Writer,
) -> CodecResult<()> {
    let column = writer.list(elements.len())?;
    elements.try_for_each(|element| element.write(column))
}

macro_rules! set_and_map {
    ($set:ident, $map:ident, [$($key:tt)*] $(, $hasher:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<T: Row + $($key)* $(, $hasher: RowHasher)?> Row for $set<T $(, $hasher)?> {
            const NON_RECURSIVE_DEPTH: usize = T::NON_RECURSIVE_DEPTH + 1;

            fn row_type() -> Type {
                Type::Set(Arc::new(T::row_type()))
            }

            fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
                let (elements, range) = reader.list(index)?;
                range.map(|index| T::read(elements, index)).collect()
            }

            fn write(&self, writer: &mut Writer) -> CodecResult<()> {
                write_elements(self.iter(), writer)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T $(, $hasher)?> NotOption for $set<T $(, $hasher)?> where Self: Row {}

        #[diagnostic::do_not_recommend]
        impl<T: Decimals $(, $hasher)?> Decimals for $set<T $(, $hasher)?> {
            fn with_digits(digits: Digits) -> Type {
                Type::Set(Arc::new(T::with_digits(digits)))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<K: NotOption + $($key)*, V: Row $(, $hasher: RowHasher)?> Row
            for $map<K, V $(, $hasher)?>
        {
            const NON_RECURSIVE_DEPTH: usize = depth(&[K::NON_RECURSIVE_DEPTH, V::NON_RECURSIVE_DEPTH]);

            fn row_type() -> Type {
                Type::Map(Arc::new(K::row_type()), Arc::new(V::row_type()))
            }

            fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
                let ([keys, values], range) = reader.map(index)?;
                let mut map = Self::default();
                for index in range {
                    if map.insert(K::read(keys, index)?, V::read(values, index)?).is_some() {
                        return Err(reader.invalid(&"a map has the same key twice"));
                    }
                }
                Ok(map)
            }

            fn write(&self, writer: &mut Writer) -> CodecResult<()> {
                let [keys, values] = writer.map(self.len())?;
                self.iter().try_for_each(|(key, value)| {
                    key.write(keys)?;
                    value.write(values)
                })
            }
        }

        #[diagnostic::do_not_recommend]
        impl<K, V $(, $hasher)?> NotOption for $map<K, V $(, $hasher)?> where Self: Row {}

        #[diagnostic::do_not_recommend]
        impl<K: Row, V: Decimals $(, $hasher)?> Decimals for $map<K, V $(, $hasher)?> {
            fn with_digits(digits: Digits) -> Type {
                Type::Map(Arc::new(K::row_type()), Arc::new(V::with_digits(digits)))
            }
        }
    };
}

trait RowHasher: BuildHasher + Default + Send + Sync + 'static {}
impl<S: BuildHasher + Default + Send + Sync + 'static> RowHasher for S {}

set_and_map!(HashSet, HashMap, [Eq + Hash], S);
set_and_map!(BTreeSet, BTreeMap, [Ord]);
