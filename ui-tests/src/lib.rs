//! Programs that must not compile, and the errors that they get.
