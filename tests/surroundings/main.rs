//! Specs on a cluster, table formats, an object store and a database.
