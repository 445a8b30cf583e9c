//! A write to a path on a remote Spark, with its checks and its journal, against the engine's own.

use colure::{Engine, SaveMode};
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::write_operation::{SaveMode as EngineMode, SaveType};
use colure_runtime::proto::{Command, WriteOperation};

use crate::measure::{equal, race};
use crate::operators::{Sale, sales_folder};
use crate::report::{Figure, Section};
use crate::{Options, Result, connected};

pub async fn run(options: &Options) -> Result<Section> {
    let (rows, session) = (options.rows / 4, connected(Engine::Spark).await?);
    let file = sales_folder(rows)?.join("sales.parquet");
    let sales = session.read().parquet::<Sale>(&file).await?;
    let unchecked =
        colure_tests::sql::relation(&format!("SELECT * FROM parquet.`{}`", file.display()));
    let mut figures = Vec::new();
    for (mode, engine_mode) in
        [(SaveMode::Overwrite, EngineMode::Overwrite), (SaveMode::Append, EngineMode::Append)]
    {
        let folder = tempfile::tempdir()?;
        let [ours, theirs] = ["ours", "theirs"].map(|name| folder.path().join(name));
        let write = WriteOperation {
            input: Some(unchecked.clone()),
            source: Some("parquet".into()),
            mode: engine_mode.into(),
            save_type: Some(SaveType::Path(theirs.display().to_string())),
            ..Default::default()
        };
        let command = Command { command_type: Some(CommandType::WriteOperation(write)) };
        let guarded = async || Ok(sales.write().mode(mode).parquet(&ours).await?);
        let plain = async || Ok(session.command(command.clone()).await?);
        let times = race(options, guarded, plain, equal).await?;
        let count = async |path| session.read().parquet::<Sale>(path).await?.count().await;
        equal(&count(&ours).await?, &count(&theirs).await?)?;
        figures.push(Figure::new(format!("`{mode:?}`"), Some(Engine::Spark), times, 1.3));
    }
    Ok(Section { title: format!("Writing {rows} rows as Parquet, against a plain write"), figures })
}
