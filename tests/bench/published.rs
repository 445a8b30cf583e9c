//! The H2O db-benchmark and ten queries of TPC-DS, against their SQL.

use colure::Engine;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::write_operation::SaveMode;
use colure_runtime::proto::{Command, WriteOperation};

use crate::measure::{Times, equal, race, race_sql};
use crate::ports::{h2o, tpcds};
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

/// The sales at scale factor 1.
const SALES: f64 = 2_880_000.0;

/// Some results have millions of rows, so both sides compute theirs and drop them in the engine.
pub async fn h2o(options: &Options) -> Result<Section> {
    let (rows, mut figures) = (options.rows / 5, Vec::new());
    for &engine in &options.engines {
        let session = session(engine).await?;
        let (tables, mut all) = (h2o::Tables::open(&session, rows.into()).await?, Vec::new());
        for port in h2o::ALL.iter().filter(|port| options.includes(port.name)) {
            crate::measure::explain(options, &session, &*(port.closures)(&tables), port.sql)
                .await?;
            let ours = async || (port.closures)(&tables).discard().await;
            let theirs = async || Ok(session.command(discarding(port.sql)).await?);
            all.push((port.name, race(options, ours, theirs, equal).await?));
        }
        figures.extend(with_mean(engine, &all));
    }
    Ok(Section { title: format!("The H2O db-benchmark on {rows} rows, against SQL"), figures })
}

pub async fn tpcds(options: &Options) -> Result<Section> {
    let (sales, mut figures) = ((SALES * options.scale) as i64, Vec::new());
    for &engine in &options.engines {
        let session = session(engine).await?;
        let (tables, mut all) = (tpcds::Tables::open(&session, sales).await?, Vec::new());
        for port in tpcds::ALL.iter().filter(|port| options.includes(port.name)) {
            all.push((
                port.name,
                race_sql(options, &session, || (port.closures)(&tables), port.sql).await?,
            ));
        }
        figures.extend(with_mean(engine, &all));
    }
    Ok(Section { title: format!("TPC-DS on {sales} sales, against SQL"), figures })
}

fn discarding(sql: &str) -> Command {
    let write = WriteOperation {
        input: Some(colure_tests::sql::relation(sql)),
        source: Some("noop".into()),
        mode: SaveMode::Append.into(),
        ..Default::default()
    };
    Command { command_type: Some(CommandType::WriteOperation(write)) }
}

fn with_mean(engine: Engine, all: &[(&str, Times)]) -> Vec<Figure> {
    let mean = Times::mean(&Vec::from_iter(all.iter().map(|(_, times)| *times)));
    let each = all.iter().map(|(name, times)| Figure::untargeted(*name, Some(engine), *times));
    each.chain([Figure::new("geometric mean", Some(engine), mean, 1.1)]).collect()
}
