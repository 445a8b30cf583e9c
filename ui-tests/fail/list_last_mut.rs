use colure::prelude::*;

fn refused(lists: TypedDataset<Vec<i32>>) {
    let _ = query!(lists.map(|mut list| {
        if let Some(last) = list.last_mut() {
            *last += 1;
        }
        list
    }));
}

fn main() {}
