use super::{CodecResult, NotOption, Reader, Row, Writer, depth};
use crate::types::Type;

macro_rules! tuple {
    ($length:literal: $($element:ident $position:tt)+) => {
        #[diagnostic::do_not_recommend]
        impl<$($element: Row),+> Row for ($($element,)+) {
            const NON_RECURSIVE_DEPTH: usize = depth(&[$($element::NON_RECURSIVE_DEPTH),+]);

            fn row_type() -> Type {
                Type::tuple([$($element::row_type()),+])
            }

            #[inline]
            fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
                let fields = reader.fields::<$length>(index)?;
                Ok(($($element::read(&fields[$position], index)?,)+))
            }

            #[inline]
            fn write(&self, writer: &mut Writer) -> CodecResult<()> {
                let fields = writer.fields::<$length>()?;
                $(self.$position.write(&mut fields[$position])?;)+
                Ok(())
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($element: Row),+> NotOption for ($($element,)+) {}
    };
}

tuple!(1: A 0);
tuple!(2: A 0 B 1);
tuple!(3: A 0 B 1 C 2);
tuple!(4: A 0 B 1 C 2 D 3);
tuple!(5: A 0 B 1 C 2 D 3 E 4);
tuple!(6: A 0 B 1 C 2 D 3 E 4 F 5);
tuple!(7: A 0 B 1 C 2 D 3 E 4 F 5 G 6);
tuple!(8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
tuple!(9: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8);
tuple!(10: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9);
tuple!(11: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10);
tuple!(12: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
