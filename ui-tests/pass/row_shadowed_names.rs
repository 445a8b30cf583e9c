//! The derive's output does not depend on the names in scope, or expose private field types.
#![deny(warnings)]

pub mod rows {
    pub struct Ok;
    pub struct Vec;
    pub struct Result;
    pub struct Some;

    #[derive(colure::Row)]
    struct Private<T>(Option<T>, T);

    #[derive(colure::Row)]
    pub struct Id(Private<u8>);

    #[derive(colure::Row)]
    pub enum Public<T>
    where
        T: Copy,
    {
        None,
        Fields { reader: T, index: Option<Id>, columns: u8, writer: u8 },
    }
}

fn main() {
    assert_eq!(<rows::Public<i8> as colure::Row>::row_type().columns().len(), 1);
}
