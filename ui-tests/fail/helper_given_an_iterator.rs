use colure::prelude::*;

#[colure::function]
fn size(items: std::slice::Iter<i32>) -> usize {
    items.count()
}

fn job(lists: TypedDataset<Vec<i32>>) {
    let _ = query!(lists.map(|list| size(list.iter())));
}

fn main() {}
