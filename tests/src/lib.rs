//! The harness that the specs share.

pub mod edges;
mod engines;
mod files;
pub mod generated;
pub mod model;
pub mod oracle;
pub mod pipeline;
pub mod proxy;
pub mod sizes;
pub mod sql;
pub mod surroundings;

pub use engines::{block_on, fresh_session, on_both, on_delta, session, url};
pub use files::{Table, write_parquet};

/// Compiles the examples in the manual.
macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    connecting "docs/connecting.md"
    engine_functions "docs/translates/engine-functions.md"
    errors "docs/errors.md"
    from_spark "docs/from-spark.md"
    json "docs/translates/json.md"
    library "docs/translates/library.md"
    lineage "docs/lineage.md"
    quality "docs/quality.md"
    queries "docs/queries.md"
    reading "docs/reading.md"
    regex "docs/translates/regex.md"
    reshaping "docs/reshaping.md"
    streams "docs/streams.md"
    tables "docs/tables.md"
    testing "docs/testing.md"
    time "docs/translates/time.md"
    tpch "docs/tpch.md"
    translates "docs/translates/README.md"
    types "docs/types.md"
    writing "docs/writing.md"
}
