//! Tables that change, reshaping, statistics, views and lineage.
