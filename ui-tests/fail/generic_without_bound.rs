use colure::prelude::*;

fn counts<T: Row + Clone>(rows: &TypedDataset<T>) -> TypedDataset<(T, T)> {
    query!(rows.map(|row| (row.clone(), row)))
}

fn copies<T: colure::Translatable + Clone>(rows: &TypedDataset<T>) -> TypedDataset<(T, T)> {
    query!(rows.map(|row| (row.clone(), row)))
}

fn main() {}
