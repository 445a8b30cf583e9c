//! One spec for each kind of disagreement that the generator has shown.

mod closures;
mod joins;
mod pipelines;
