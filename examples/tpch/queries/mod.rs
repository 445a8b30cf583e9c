//! One file for each query. A result's fields have the names of the specification's columns.

pub mod q01;
pub mod q02;
pub mod q03;
pub mod q04;
pub mod q05;
pub mod q06;
pub mod q07;
pub mod q08;
pub mod q09;
pub mod q10;
pub mod q11;
pub mod q12;
pub mod q13;
pub mod q14;
pub mod q15;
pub mod q16;
pub mod q17;
pub mod q18;
pub mod q19;
pub mod q20;
pub mod q21;
pub mod q22;

use std::error::Error;

use colure::Explain;
use colure::prelude::*;
use colure_runtime::codec::encode_rows;
use colure_runtime::proto::Relation;
use futures::future::LocalBoxFuture;

use crate::Tables;
use crate::answer::Answer;

/// Makes a query over the tables.
pub type Build = fn(&Tables) -> Box<dyn Query>;

/// The queries in order, from Q1.
pub const ALL: [Build; 22] = [
    |tables| Box::new(q01::query(tables)),
    |tables| Box::new(q02::query(tables)),
    |tables| Box::new(q03::query(tables)),
    |tables| Box::new(q04::query(tables)),
    |tables| Box::new(q05::query(tables)),
    |tables| Box::new(q06::query(tables)),
    |tables| Box::new(q07::query(tables)),
    |tables| Box::new(q08::query(tables)),
    |tables| Box::new(q09::query(tables)),
    |tables| Box::new(q10::query(tables)),
    |tables| Box::new(q11::query(tables)),
    |tables| Box::new(q12::query(tables)),
    |tables| Box::new(q13::query(tables)),
    |tables| Box::new(q14::query(tables)),
    |tables| Box::new(q15::query(tables)),
    |tables| Box::new(q16::query(tables)),
    |tables| Box::new(q17::query(tables)),
    |tables| Box::new(q18::query(tables)),
    |tables| Box::new(q19::query(tables)),
    |tables| Box::new(q20::query(tables)),
    |tables| Box::new(q21::query(tables)),
    |tables| Box::new(q22::query(tables)),
];

type Pending<'a, T> = LocalBoxFuture<'a, Result<T, Box<dyn Error>>>;

/// A dataset of any row type, so that the queries fit in one list.
pub trait Query {
    /// Runs it.
    fn answer(&self) -> Pending<'_, Answer>;

    /// Runs it, and drops its rows in the engine.
    fn discard(&self) -> Pending<'_, ()>;

    /// How the engine would run it.
    fn plan(&self) -> Pending<'_, Explain>;

    /// What is sent to the engine.
    fn relation(&self) -> colure::Result<Relation>;

    /// The result of `sql`, checked against this query's row type.
    fn in_sql(&self, sql: String) -> Pending<'_, Box<dyn Query>>;
}

impl<T: Row> Query for TypedDataset<T> {
    fn answer(&self) -> Pending<'_, Answer> {
        Box::pin(async { Ok(Answer::new(vec![encode_rows(&self.collect().await?)?])) })
    }

    fn discard(&self) -> Pending<'_, ()> {
        Box::pin(async { Ok(self.write().mode(SaveMode::Append).sink("noop").await?) })
    }

    fn plan(&self) -> Pending<'_, Explain> {
        Box::pin(async { Ok(self.explain().await?) })
    }

    fn relation(&self) -> colure::Result<Relation> {
        self.rows_relation()
    }

    fn in_sql(&self, sql: String) -> Pending<'_, Box<dyn Query>> {
        Box::pin(async { Ok(Box::new(self.session().sql::<T>(sql).await?) as Box<dyn Query>) })
    }
}
