//! TPC-H: the queries against their SQL, and building a plan against running it.

use colure_tests::sql::create_view;
use prost::Message;
use tpch::queries::{ALL, Query};
use tpch::{Tables, data, sql};

use crate::measure::{Times, race, race_sql};
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

/// Their closures read the largest table once, where the SQL reads it twice.
const RESTRUCTURED: [i32; 2] = [17, 18];

pub async fn against_sql(options: &Options) -> Result<Section> {
    let (folder, mut figures) = (data::generate(options.scale)?, Vec::new());
    for &engine in &options.engines {
        let session = session(engine).await?;
        for table in sql::TABLES {
            create_view(&session, &folder, table).await?;
        }
        let (tables, mut all) = (Tables::open(&session, &folder).await?, Vec::new());
        for (number, query) in (1..).zip(ALL) {
            if !options.includes(&format!("Q{number}")) {
                continue;
            }
            let sql = sql::text(number).ok_or("a query without SQL")?;
            let times = race_sql(options, &session, || query(&tables), &sql).await?;
            figures.push(Figure::new(format!("Q{number}"), Some(engine), times, 1.25));
            all.push((number, times));
            if let Some(sql) = crate::floors::of_tpch(number) {
                let times = race_sql(options, &session, || query(&tables), &sql).await?;
                figures.push(Figure::untargeted(
                    format!("Q{number}, exact SQL"),
                    Some(engine),
                    times,
                ));
            }
        }

        figures.push(Figure::new(
            "geometric mean",
            Some(engine),
            Times::mean(&Vec::from_iter(all.iter().map(|it| it.1))),
            1.0,
        ));
        all.retain(|(number, _)| !RESTRUCTURED.contains(number));
        let alike = Times::mean(&Vec::from_iter(all.iter().map(|it| it.1)));
        figures.push(Figure::new("geometric mean without Q17 and Q18", Some(engine), alike, 1.0));
    }
    Ok(Section { title: format!("TPC-H at scale factor {}, against SQL", options.scale), figures })
}

pub async fn plan_building(options: &Options) -> Result<Section> {
    let (folder, mut figures) = (data::generate(0.01)?, Vec::new());
    for &engine in &options.engines {
        let tables = Tables::open(&session(engine).await?, &folder).await?;
        let encoded =
            |query: Box<dyn Query>| Ok::<_, colure::Error>(query.relation()?.encode_to_vec());
        let mut sizes = Vec::new();
        for (index, query) in ALL.iter().enumerate() {
            sizes.push((encoded(query(&tables))?.len(), index));
        }
        let (bytes, index) = sizes.into_iter().max().ok_or("no queries")?;
        let query = || ALL[index](&tables);
        let build = async || Ok(encoded(query())?);
        let times = race(options, build, async || query().answer().await, |_, _| Ok(())).await?;
        let work = format!("Q{}, {} kB", index + 1, bytes / 1000);
        figures.push(Figure::untargeted(work, Some(engine), times));
    }
    let title = "Building the longest plan, against running it at scale factor 0.01".to_owned();
    Ok(Section { title, figures })
}
