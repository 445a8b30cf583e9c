use std::collections::BTreeMap;

use colure::prelude::*;

#[derive(Row)]
struct Index {
    pages: BTreeMap<i32, Vec<i32>>,
}

#[colure::function]
impl Index {
    fn add(&mut self, word: i32, page: Option<i32>) -> Option<i32> {
        self.pages.entry(word).or_default().push(page?);
        page
    }
}

fn main() {}
