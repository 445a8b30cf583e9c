//! Differences in running streams.

flags! {}
