//! A row and a function, each in two sizes that differ tenfold. `build.rs` writes them.

use colure::prelude::*;

include!(concat!(env!("OUT_DIR"), "/sizes.rs"));
