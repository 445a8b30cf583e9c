//! Specs that need Delta.
