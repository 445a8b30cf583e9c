//! Specs of streams.
