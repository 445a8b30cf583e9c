//! The harness that the specs share.
