//! The procedural macros of Colure. Use them through the `colure` crate.
