//! The long run: `differential SEED CLOSURES PIPELINES [ENGINE] [--favour TABLE,…]`. See `docs/testing.md`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc;
use std::{env, fs, thread};

use colure::Engine;

/// How many closures go into one program. A pipeline counts as five.
const SHARD: usize = 1300;

const MAIN: &str = r#"fn main() {
    std::panic::set_hook(Box::new(|panic| if panic.location().is_some_and(|at| at.file().contains("runtime/src")) { eprintln!("{panic}") }));
    for engine in [Engine::Sail, Engine::Spark] {
        if !std::env::args().any(|name| name == format!("{engine:?}")) { continue; }
        let mut report = colure_tests::generated::Report::default();
        report.closures(engine, &cases());
        report.pipelines(engine, &pipelines());
        report.problems.iter().for_each(|problem| eprintln!("on {engine:?}, {problem}\n"));
        report.counts.insert("disagreements".into(), report.problems.len());
        report.counts.iter().for_each(|(outcome, count)| println!("{count} {engine:?} {outcome}"));
    }
}"#;

type Counts = BTreeMap<String, usize>;
type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<ExitCode> {
    let mut arguments = pico_args::Arguments::from_env();
    let favoured: Option<String> = arguments.opt_value_from_str("--favour")?;
    let favoured = Vec::from_iter(favoured.iter().flat_map(|all| all.split(',').map(String::from)));
    let arguments = Vec::from_iter(arguments.finish().iter().map(|it| it.display().to_string()));
    let [seed, closures, pipelines, only @ ..] = &arguments[..] else {
        return Err(
            "usage: differential SEED CLOSURES PIPELINES [Sail|Spark] [--favour TABLE,…]".into()
        );
    };
    let (seed, closures, pipelines): (u32, usize, usize) =
        (seed.parse()?, closures.parse()?, pipelines.parse()?);
    let engines = match only.first().map(String::as_str) {
        None => vec![Engine::Sail, Engine::Spark],
        Some("Sail") => vec![Engine::Sail],
        Some("Spark") => vec![Engine::Spark],
        Some(other) => return Err(format!("{other} is neither Sail nor Spark").into()),
    };
    let folder = tempfile::tempdir()?;
    let shards = (closures + 5 * pipelines).div_ceil(SHARD);
    // Each engine works through the shards at its own pace, while the next ones are compiled.
    let start = |engine| {
        let (sender, programs) = mpsc::channel();
        (sender, thread::spawn(move || run(engine, programs)))
    };
    let (senders, runners): (Vec<_>, Vec<_>) = engines.into_iter().map(start).unzip();
    let mut refused = 0;
    for shard in 0..shards {
        let share = |total: usize| total * (shard + 1) / shards - total * shard / shards;
        let seed = u64::from(seed) << 32 | shard as u64;
        let source =
            colure_generator::module_favouring(&favoured, seed, share(closures), share(pipelines));
        let program = folder.path().join(format!("shard{shard}"));
        refused += compile(&source, &program)?;
        // A runner that has stopped gives its reason below.
        if senders.iter().any(|sender| sender.send(program.clone()).is_err()) {
            break;
        }
    }
    drop(senders);
    let mut counts = Counts::from([("refused by rustc".into(), refused)]);
    for runner in runners {
        counts.extend(runner.join().map_err(|_| "a runner panicked")??);
    }
    counts.iter().for_each(|(outcome, count)| println!("{count:>8} {outcome}"));
    let is_fault = |outcome: &str| outcome.ends_with("disagreements") || outcome.ends_with("rustc");
    let has_failed = counts.iter().any(|(outcome, count)| is_fault(outcome) && *count > 0);
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn run(engine: Engine, programs: mpsc::Receiver<PathBuf>) -> Result<Counts> {
    let mut counts = Counts::new();
    for program in programs {
        let output = Command::new(&program)
            .arg(format!("{engine:?}"))
            .env(format!("COLURE_TEST_{engine:?}").to_uppercase(), colure_tests::url(engine))
            .stderr(Stdio::inherit())
            .output()?;
        if !output.status.success() {
            return Err(format!("{} ended with {}", program.display(), output.status).into());
        }
        for line in String::from_utf8(output.stdout)?.lines() {
            let (count, outcome) = line.split_once(' ').ok_or("a count and its outcome")?;
            *counts.entry(outcome.into()).or_default() += count.parse::<usize>()?;
        }
        eprintln!("so far: {counts:?}\n");
    }
    Ok(counts)
}

/// Builds the program without the closures that rustc refuses, which it prints and counts.
fn compile(module: &str, program: &Path) -> Result<usize> {
    let executable = env::current_exe()?;
    let libraries = executable.ancestors().nth(2).ok_or("Cargo's target folder")?.display();
    let (file, mut refused) = (program.with_extension("rs"), 0);
    let mut lines: Vec<_> = module.lines().collect();
    loop {
        fs::write(&file, lines.join("\n") + "\n" + MAIN)?;
        let output = Command::new(env::var("RUSTC").unwrap_or("rustc".into()))
            .args(["--edition=2024", "--cap-lints=allow", "--error-format=short"])
            .arg(format!("--extern=colure_tests={libraries}/libcolure_tests.rlib"))
            .arg(format!("-Ldependency={libraries}/deps"))
            .args([&file, Path::new("-o"), program])
            .output()?;
        if output.status.success() {
            return Ok(refused);
        }
        let (errors, known) = (String::from_utf8(output.stderr)?, refused);
        for error in errors.lines() {
            let place = error.split_once(".rs:").and_then(|(_, rest)| rest.split_once(':'));
            if let Some((number, message)) = place
                && let Some(line) = lines.get_mut(number.parse::<usize>()? - 1)
                && line.starts_with(' ')
            {
                eprintln!("rustc refuses{line}\n  at column {message:.400}\n");
                (*line, refused) = ("", refused + 1);
            }
        }
        if refused == known {
            eprintln!("{errors}");
            return Err("a shard does not compile".into());
        }
    }
}
