//! Times Colure against the other ways to do the same work. See [`USAGE`].

mod chart;
#[cfg(feature = "rivals")]
mod codec;
mod collect;
mod compile;
mod floors;
mod growth;
mod measure;
mod nexmark;
mod opaque;
mod opening;
mod operators;
#[path = "../ports/mod.rs"]
mod ports;
mod predicates;
mod published;
mod queries;
mod report;
mod text;
mod warehouse;
mod writes;

use std::path::PathBuf;
use std::sync::OnceLock;

use colure::{Engine, Session};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: cargo run --release --example bench --features rivals -- [OPTION]... [SECTION]...

Sections, all by default:
  tpch        the 22 queries against their SQL
  operators   filter, map, group, flat_map and sum against SQL
  text        parsing, look-ups and text files against SQL
  growth      ten times the statements, steps, fields, entries or group size
  h2o         the db-benchmark's groupings and joins against SQL
  tpcds       ten queries against their SQL
  warehouse   an upsert against `MERGE`, and ten times the rows in an as-of join
  nexmark     streams on Spark against streaming SQL
  opaque      a filter and a grouping against a Scala closure and a Python UDF
  predicates  rewritten predicates against their literal translation
  collect     collect against fetching and dropping the batches
  opening     opening many small files against the engine's own read of them
  writes      a write to a path on Spark against the engine's plain write
  codec       decoding and encoding against other crates; needs the feature `rivals`
  plan        building the longest TPC-H plan against running it
  compile     an incremental `cargo check` against the same closures over a Vec

Options:
  --rows N         rows in a table [20000000]; `collect`, `warehouse` and `writes` take a quarter, `h2o` a fifth, `codec` and `text` a twentieth
  --files N        files for `opening` [10000]
  --scale X        the scale factor for `tpch` and `tpcds` [1]
  --closures N     closures for `compile` [200]
  --repetitions N  the least timed runs of each side, after a warm-up [3]
  --seconds N      short work is repeated further, for this long [10]
  --engine NAME    only `sail` or `spark`
  --only TEXT      of the first seven, only the comma-separated work, such as Q1,Q9
  --explain        print the engine's plans of both sides too
  --pyspark DIR    the Python environment for `opaque` [~/.cache/colure/pyspark-4.2.1]
  --chart FILE     where the chart goes [target/data/bench/chart.svg]";

const SECTIONS: [&str; 16] = [
    "tpch",
    "operators",
    "text",
    "growth",
    "h2o",
    "tpcds",
    "warehouse",
    "nexmark",
    "opaque",
    "predicates",
    "collect",
    "opening",
    "writes",
    "codec",
    "plan",
    "compile",
];

struct Options {
    rows: u32,
    files: usize,
    scale: f64,
    closures: usize,
    repetitions: usize,
    short: std::time::Duration,
    engines: Vec<Engine>,
    only: Option<String>,
    explain: bool,
    pyspark: PathBuf,
    chart: PathBuf,
    sections: Vec<String>,
}

impl Options {
    fn parse() -> Result<Self> {
        let mut arguments = pico_args::Arguments::from_env();
        if arguments.contains(["-h", "--help"]) {
            println!("{USAGE}");
            std::process::exit(0);
        }
        let home = std::env::home_dir().unwrap_or_default();
        let mut options = Self {
            rows: arguments.opt_value_from_str("--rows")?.unwrap_or(20_000_000),
            files: arguments.opt_value_from_str("--files")?.unwrap_or(10_000),
            scale: arguments.opt_value_from_str("--scale")?.unwrap_or(1.0),
            closures: arguments.opt_value_from_str("--closures")?.unwrap_or(200),
            repetitions: arguments.opt_value_from_str("--repetitions")?.unwrap_or(3),
            short: std::time::Duration::from_secs(
                arguments.opt_value_from_str("--seconds")?.unwrap_or(10),
            ),
            engines: match arguments.opt_value_from_str::<_, String>("--engine")?.as_deref() {
                None => vec![Engine::Sail, Engine::Spark],
                Some("sail") => vec![Engine::Sail],
                Some("spark") => vec![Engine::Spark],
                Some(other) => return Err(format!("`{other}` is not `sail` or `spark`").into()),
            },
            only: arguments.opt_value_from_str("--only")?,
            explain: arguments.contains("--explain"),
            pyspark: (arguments.opt_value_from_str("--pyspark")?)
                .unwrap_or(home.join(".cache/colure/pyspark-4.2.1")),
            chart: (arguments.opt_value_from_str("--chart")?)
                .unwrap_or(tpch::data::cache("bench")?.join("chart.svg")),
            sections: arguments.finish().iter().map(|name| name.display().to_string()).collect(),
        };
        if options.sections.is_empty() {
            options.sections = SECTIONS.map(String::from).into();
        }
        if let Some(name) = options.sections.iter().find(|name| !SECTIONS.contains(&name.as_str()))
        {
            return Err(format!("there is no section or option `{name}`: see --help").into());
        }
        if !cfg!(feature = "rivals") && options.sections.iter().any(|name| name == "codec") {
            return Err("the section `codec` needs `--features rivals`".into());
        }
        if options.repetitions == 0 || !(1000..=i32::MAX as u32).contains(&options.rows) {
            return Err("it takes at least 1 repetition, and from 1000 to 2^31 - 1 rows".into());
        }
        Ok(options)
    }

    fn includes(&self, work: &str) -> bool {
        let is_named = |name| work.split([',', ' ']).any(|part| part == name) || work == name;
        self.only.as_ref().is_none_or(|only| only.split(',').any(is_named))
    }
}

/// A private engine, which starts once, in UTC, where SQL's dates are Rust's.
async fn session(engine: Engine) -> Result<Session> {
    static SESSIONS: [OnceLock<Session>; 2] = [const { OnceLock::new() }; 2];
    if let Some(session) = SESSIONS[engine as usize].get() {
        return Ok(session.clone());
    }
    let builder = Session::builder().config("spark.sql.session.timeZone", "UTC");
    let session = match engine {
        Engine::Sail => builder.local().await?,
        _ => builder.local_spark().await?,
    };
    Ok(SESSIONS[engine as usize].get_or_init(|| session).clone())
}

/// A new session on that engine, to which it is a server on another host.
async fn connected(engine: Engine) -> Result<Session> {
    let url = session(engine).await?.local_url().ok_or("the engine has no port")?;
    Ok(Session::builder().config("spark.sql.session.timeZone", "UTC").connect(url).await?)
}

fn main() -> Result<()> {
    let options = Options::parse()?;
    if cfg!(debug_assertions) {
        eprintln!("this is a debug build, so its times mean nothing");
    }
    let mut sections = Vec::new();
    for name in &options.sections {
        let section = colure_tests::block_on(async {
            match name.as_str() {
                "tpch" => queries::against_sql(&options).await,
                "operators" => operators::run(&options).await,
                "text" => text::run(&options).await,
                "growth" => growth::run(&options).await,
                "h2o" => published::h2o(&options).await,
                "tpcds" => published::tpcds(&options).await,
                "warehouse" => warehouse::run(&options).await,
                "nexmark" => nexmark::run(&options).await,
                "opaque" => opaque::run(&options).await,
                "predicates" => predicates::run(&options).await,
                "collect" => collect::run(&options).await,
                "opening" => opening::run(&options).await,
                "writes" => writes::run(&options).await,
                #[cfg(feature = "rivals")]
                "codec" => codec::run(&options).await,
                "plan" => queries::plan_building(&options).await,
                "compile" => compile::run(&options).await,
                _ => unreachable!("the names were checked"),
            }
        })?;
        println!("{section}");
        sections.push(section);
        // After each section, so that a later failure loses nothing.
        std::fs::write(&options.chart, chart::svg(&sections)?)?;
    }
    eprintln!("the chart is {}", options.chart.display());
    Ok(())
}
