//! Opening a folder of many small files, against the engine's own read of them.

use colure::Row;
use colure_tests::write_parquet;
use futures::TryStreamExt;

use crate::measure::race;
use crate::report::{Figure, Section};
use crate::{Options, Result, connected, session};

#[derive(Row)]
struct Visit {
    id: i64,
    page: String,
}

pub async fn run(options: &Options) -> Result<Section> {
    let (root, mut figures) = (tempfile::tempdir()?, Vec::new());
    let sample = root.path().join("sample");
    write_parquet(&sample, &Vec::from_iter((0..10).map(|id| Visit { id, page: "home".into() })));
    let csv: String = (0..10).map(|id| format!("{id},home\n")).collect();
    let contents = [("parquet", std::fs::read(sample)?), ("csv", format!("id,page\n{csv}").into())];
    for (format, content) in contents {
        let folder = root.path().join(format);
        std::fs::create_dir(&folder)?;
        for index in 0..options.files {
            std::fs::write(folder.join(format!("{index}.{format}")), &content)?;
        }
        let query = format!("SELECT DISTINCT * FROM {format}.`{}`", folder.display());
        for &engine in &options.engines {
            let sessions =
                [("local", session(engine).await?), ("connected", connected(engine).await?)];
            for (place, session) in sessions {
                let open = async || Ok(session.read().format::<Visit>(format, &folder).await?);
                let read = async || {
                    Ok(colure_tests::sql::batches(&session, &query).try_collect::<Vec<_>>().await?)
                };
                let has_rows = |_: &_, batches: &Vec<_>| match batches.is_empty() {
                    true => Err("the engine found no rows".into()),
                    false => Ok(()),
                };
                let times = race(options, open, read, has_rows).await?;
                figures.push(Figure::new(format!("{format}, {place}"), Some(engine), times, 2.0));
            }
        }
    }
    let title = format!("Opening {} small files, against the engine's read of them", options.files);
    Ok(Section { title, figures })
}
