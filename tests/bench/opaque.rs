//! Colure on Spark against closures that Spark cannot see into: Scala's, and a Python UDF.
//!
//! Each script runs a Spark of its own. It reads the name of a job from a line of its input, and
//! prints `result:` and the cells, so the sides can take turns.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use colure::Engine;
use colure::prelude::Decimal;
use tpch::answer::Answer;

use crate::measure::{equal, race};
use crate::operators::{Closures, grouping, sales_folder, selective_filter};
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

const JOBS: [(&str, Closures); 2] = [("filter", selective_filter), ("group", grouping)];

pub async fn run(options: &Options) -> Result<Section> {
    let title = format!("Spark on {} rows, against its own closures", options.rows);
    let mut figures = Vec::new();
    if options.engines.contains(&Engine::Spark) {
        let file = sales_folder(options.rows)?.join("sales.parquet");
        let sales = session(Engine::Spark).await?.read().parquet(&file).await?;
        for (rival, command) in commands(&options.pyspark)? {
            let mut script = Script::start(command, &options.pyspark, &file)?;
            for (job, closures) in JOBS {
                let ours = async || closures(&sales).answer().await;
                let times =
                    race(options, ours, async || script.run(job), |a, b| same(a, b)).await?;
                let work = format!("{job}, against {rival}");
                figures.push(Figure::new(work, Some(Engine::Spark), times, 1.0 / 6.0));
            }
        }
    }
    Ok(Section { title, figures })
}

fn same(ours: &Answer, theirs: &str) -> Result<()> {
    let by_value = |cell: &str| cell.parse::<Decimal>().map_err(|_| cell.to_owned());
    let ours: Vec<_> = ours.cells()?.iter().flatten().map(|cell| by_value(cell)).collect();
    equal(&ours, &theirs.split('|').map(by_value).collect())
}

/// With the settings of Colure's local Spark.
fn commands(pyspark: &Path) -> Result<[(&'static str, Command); 2]> {
    let settings = format!(
        "--master local[*] --driver-memory 4g --conf spark.ui.enabled=false \
         --conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 \
         --conf spark.sql.catalogImplementation=in-memory --conf spark.log.level=ERROR \
         --conf spark.ui.showConsoleProgress=false --conf spark.sql.shuffle.partitions={}",
        std::thread::available_parallelism()?
    );
    let scripts = Path::new(env!("CARGO_MANIFEST_DIR")).join("bench");
    let mut scala = Command::new(pyspark.join("bin/spark-shell"));
    scala.args(settings.split(' ')).arg("-I").arg(scripts.join("closures.scala"));
    let mut python = Command::new(pyspark.join("bin/python"));
    python.env("PYSPARK_SUBMIT_ARGS", settings + " pyspark-shell").arg(scripts.join("udf.py"));
    Ok([("a Scala closure", scala), ("a Python UDF", python)])
}

struct Script {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Script {
    fn start(mut command: Command, pyspark: &Path, sales: &Path) -> Result<Self> {
        let mut process = command
            .env("SALES", sales)
            .env("PYSPARK_PYTHON", pyspark.join("bin/python"))
            .env("SPARK_LOCAL_IP", "127.0.0.1")
            .env_remove("SPARK_REMOTE")
            .current_dir(tpch::data::cache("bench")?)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}", command.get_program().display()))?;
        let output = BufReader::new(process.stdout.take().ok_or("no output")?).lines();
        let mut script = Self { process, output };
        script.result()?;
        Ok(script)
    }

    fn run(&mut self, job: &str) -> Result<String> {
        writeln!(self.process.stdin.as_ref().ok_or("no input")?, "{job}")?;
        self.result()
    }

    /// The first is empty, and says that the script is ready.
    fn result(&mut self) -> Result<String> {
        for line in &mut self.output {
            if let Some((_, cells)) = line?.split_once("result:") {
                return Ok(cells.to_owned());
            }
        }
        Err("the script ended without a result".into())
    }
}

impl Drop for Script {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
