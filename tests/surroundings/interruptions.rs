//! Writes that are interrupted at a random moment, or meet a second writer.
//!
//! `COLURE_TEST_ROUNDS` and `COLURE_TEST_SEED` choose the rounds, and `COLURE_TEST_ROUNDS_LIKE`
//! keeps only those whose description contains its text. Rounds with the same engine and fault run
//! side by side in one program, so that one kill serves several.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use colure_tests::proxy::Proxy;
use futures::future::join_all;

use super::*;

const SIDE_BY_SIDE: usize = 12;
/// The id of the writer that appends after the fault.
const NEXT: i32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fault {
    DropFuture,
    CutConnection,
    SecondWriter,
    KillProgram,
    KillEngine,
}

/// A server, and whether the writing program starts it as its private engine.
type Setting = (Server, bool);

#[derive(Debug, Clone, Copy)]
struct Round {
    setting: Setting,
    kind: &'static str,
    /// `disk`, a URL's scheme, or the prefix of a table's name.
    place: &'static str,
    mode: usize,
    fault: Fault,
    /// A random number that decides when the fault strikes.
    luck: u64,
}

/// The targets, each as its setting, kind, place, number of modes and weight in the draw. Sail's
/// have more weight, since their rounds are cheap.
const TARGETS: [(Setting, &str, &str, usize, usize); 15] = [
    ((Server::Sail, true), "parquet", "disk", 4, 4),
    ((Server::Sail, false), "parquet", "disk", 4, 3),
    ((Server::Sail, false), "csv", "disk", 4, 3),
    ((Server::Sail, false), "json", "s3", 4, 2),
    ((Server::Sail, false), "parquet", "s3", 4, 2),
    ((Server::Sail, false), "delta", "disk", 3, 2),
    ((Server::Sail, false), "delta", "s3", 3, 2),
    ((Server::Spark, true), "parquet", "disk", 4, 1),
    ((Server::Cluster, false), "parquet", "disk", 4, 1),
    ((Server::Cluster, false), "parquet", "s3a", 4, 1),
    ((Server::Cluster, false), "delta", "s3a", 4, 1),
    ((Server::Cluster, false), "jdbc", "", 3, 1),
    ((Server::Catalogs, false), "table:parquet", "", 4, 1),
    ((Server::Catalogs, false), "table:delta", "", 4, 1),
    ((Server::Catalogs, false), "table:iceberg", "ice.shop.", 4, 1),
];

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Repeats every combination of target, mode and fault without end, shuffled by `seed`.
fn rounds(seed: u64) -> impl Iterator<Item = Round> {
    use Fault::*;
    (0..).flat_map(move |pass: u32| {
        let mut all = Vec::new();
        for (setting, kind, place, modes, weight) in TARGETS {
            // The connection to a private engine does not pass through the proxy, so it cannot be
            // cut.
            let faults = [DropFuture, SecondWriter, KillProgram, KillEngine, CutConnection];
            for fault in faults.into_iter().filter(|fault| !setting.1 || *fault != CutConnection) {
                for mode in (0..modes * weight).map(|copy| copy % modes) {
                    all.push(Round {
                        setting,
                        kind,
                        place,
                        mode,
                        fault,
                        luck: hash((seed, pass, all.len())),
                    });
                }
            }
        }
        all.sort_by_key(|round| hash(round.luck));
        all
    })
}

impl Round {
    /// The number of partitions to write. Local moves are so fast that a commit needs many files to
    /// last long enough to be interrupted.
    fn partitions(&self) -> i32 {
        match self.setting {
            (Server::Sail, true) => 60,
            (Server::Sail, false) if self.place == "disk" => 8,
            (_, true) => 20,
            _ => 3,
        }
    }

    fn target(&self, folder: &Path) -> Target {
        Target::new(
            self.kind,
            match self.place {
                "disk" => folder.join(fresh_name()).display().to_string(),
                "s3" | "s3a" => in_s3(self.place),
                prefix => format!("{prefix}{}", fresh_name()),
            },
        )
    }

    /// What the target holds if these writers have committed, in this order.
    fn contents(&self, writers: &[i32]) -> Contents {
        let old = (self.mode != 0).then_some(&0);
        old.into_iter().chain(writers).fold(Contents::new(), |contents, writer| {
            let mode = if [0, NEXT].contains(writer) { SaveMode::Append } else { MODES[self.mode] };
            after(contents, mode, contents_of(*writer, self.partitions()))
        })
    }
}

#[test]
fn a_write_is_whole_or_absent_whatever_happens() {
    let number = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (count, seed) = (number("COLURE_TEST_ROUNDS", 12), number("COLURE_TEST_SEED", 1));
    let only = std::env::var("COLURE_TEST_ROUNDS_LIKE").unwrap_or_default();
    let mut waves = BTreeMap::<_, Vec<_>>::new();
    for round in rounds(seed).take(count as usize).filter(|it| format!("{it:?}").contains(&only)) {
        waves.entry((round.setting, round.fault)).or_default().push(round);
    }
    let (mut tally, mut violations) = (BTreeMap::<String, usize>::new(), Vec::new());
    let mut running: Option<(Server, Host)> = None;
    for (((server, is_own), _), rounds) in waves {
        // A round with a private engine does not use the host, so start the cheapest one.
        let server = if is_own { Server::Sail } else { server };
        running.take_if(|(current, _)| *current != server);
        let (_, host) = running.get_or_insert_with(|| (server, Host::start(ACTOR, server)));
        for wave in rounds.chunks(SIDE_BY_SIDE) {
            let started = Instant::now();
            let verdicts = run_wave(host, wave);
            let Round { setting, fault, .. } = wave[0];
            println!(
                "{} rounds of {fault:?} on {setting:?} in {:.0?}",
                wave.len(),
                started.elapsed()
            );
            for (round, verdict) in wave.iter().zip(verdicts) {
                match verdict {
                    Ok(seen) => *tally.entry(seen).or_default() += 1,
                    Err(violation) => {
                        eprintln!("{round:?}: {violation}");
                        violations.push(*round);
                    }
                }
            }
        }
    }
    let run = tally.values().sum::<usize>() + violations.len();
    println!("{run} rounds of seed {seed}: {tally:#?}");
    assert!(run > 0, "no round is like `{only}`");
    assert!(violations.is_empty(), "{} rounds broke the guarantee", violations.len());
}

fn run_wave(host: &mut Host, wave: &[Round]) -> Vec<Result<String, String>> {
    let Round { setting: (server, is_own), fault, .. } = wave[0];
    let (folder, scratch) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let targets: Vec<_> = wave.iter().map(|round| round.target(folder.path())).collect();
    let proxy = block_on(Proxy::start(&host.url));
    let engine = if is_own { format!("{server:?}") } else { proxy.url().to_owned() };
    let mut command = Command::new(ACTOR);
    let mut actor = Actor::start(command.args(["write", &engine]).env("TMPDIR", scratch.path()));
    for (round, Target { kind, place }) in wave.iter().zip(&targets) {
        let twist = match fault {
            Fault::DropFuture => "drop",
            Fault::SecondWriter => "twice",
            _ => "-",
        };
        actor.tell(&format!(
            "{kind} {place} {} {} {twist} {}",
            round.mode,
            round.partitions(),
            round.luck % 100
        ));
    }
    actor.tell("");
    let time =
        Duration::from_millis(actor.hear().expect("the old rows are written").parse().unwrap());
    actor.tell("");

    await_moment(time, wave[0], &targets);
    match fault {
        Fault::CutConnection => drop(proxy),
        Fault::KillProgram => actor.kill(),
        Fault::KillEngine if is_own => kill_engine_in(scratch.path()),
        Fault::KillEngine => host.kill(),
        Fault::DropFuture | Fault::SecondWriter => {}
    }
    let reports: Vec<_> =
        std::iter::from_fn(|| actor.hear()).take_while(|line| line != "end").collect();
    if fault == Fault::KillEngine && !is_own {
        host.restart();
    }
    block_on(async {
        // Only a session on a private engine can repair an interrupted move of local files.
        let session =
            if is_own { colure_tests::session(colure::Engine::Sail) } else { host.session().await };
        let verdicts = wave.iter().zip(&targets).enumerate().map(|(number, (round, target))| {
            let own =
                reports.iter().filter_map(move |line| line.strip_prefix(&format!("{number} ")));
            judge(&session, round, target, own.collect())
        });
        join_all(verdicts).await
    })
}

/// Sleeps until the moment of the fault, which is a random share of the writes' duration. If the
/// targets have journals, it usually waits instead until shortly after one appears, since a fault
/// does the most harm during a commit.
fn await_moment(time: Duration, round: Round, targets: &[Target]) {
    let (share, started) = ((hash(round.luck) % 100) as u32, Instant::now());
    let on_disk = targets.iter().filter(|it| it.place.starts_with('/') && it.kind != "delta");
    let beside = |path: &Path| {
        path.with_file_name(format!(".colure-{}", path.file_name().unwrap().display()))
    };
    let homes = on_disk.map(|it| Path::new(&it.place)).flat_map(|it| [it.to_owned(), beside(it)]);
    let journals: Vec<_> = homes.map(|home| home.join("_colure")).collect();
    // With a private engine the program moves the files itself, so killing the engine cannot
    // interrupt the commit.
    let misses_commit = round.setting.1 && round.fault == Fault::KillEngine;
    if journals.is_empty() || misses_commit || round.luck.is_multiple_of(3) {
        return std::thread::sleep(time * share / 100);
    }
    while started.elapsed() < time * 2 && !journals.iter().any(|it| it.exists()) {
        std::thread::sleep(Duration::from_micros(200));
    }
    let commit = match round.setting {
        (_, true) => Duration::from_millis(8),
        (Server::Sail, false) => started.elapsed() * 2,
        _ => started.elapsed() / 5,
    };
    std::thread::sleep(commit * share / 100);
}

/// Kills the private engine of the program whose temporary folder is `scratch`.
fn kill_engine_in(scratch: &Path) {
    let folders = scratch.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let id = folders.filter_map(|it| std::fs::read_to_string(it.join("pid")).ok()).next().unwrap();
    assert!(
        Command::new("sh").args(["-c", "kill -KILL \"$0\"", id.trim()]).status().unwrap().success()
    );
}

/// Reads the target, writes to it once more, and reads it again. Returns what was seen.
async fn judge(
    session: &Session,
    round: &Round,
    target: &Target,
    reports: Vec<&str>,
) -> Result<String, String> {
    let said = |writer: i32| {
        let report = reports.iter().find_map(|line| line.strip_prefix(&format!("{writer} ")));
        report.map_or("nothing", |it| it.split(' ').next().unwrap())
    };
    let orders: Vec<&[i32]> = match (said(1), round.fault == Fault::SecondWriter, said(2)) {
        ("ok", false, _) | ("ok", true, "failed") => vec![&[1]],
        ("failed", false, _) => vec![&[]],
        (_, false, _) => vec![&[], &[1]],
        ("failed", true, "ok") => vec![&[2]],
        ("ok", true, "ok") => vec![&[1, 2], &[2, 1]],
        _ => return Err(format!("two writers gave {reports:?}")),
    };
    let is_no_conflict = |it: &&str| {
        it.contains(" failed ") && !it.contains("Conflict") && !it.contains("already exists")
    };
    if round.fault == Fault::SecondWriter && reports.iter().any(is_no_conflict) {
        return Err(format!("a second writer caused {reports:?}"));
    }
    let is_unsettled = round.fault != Fault::SecondWriter && orders.len() > 1;

    let seen = match target.contents(session).await {
        Ok(found) => {
            match orders.iter().find(|order| round.contents(order) == found && !found.is_empty()) {
                Some([]) => "the old rows",
                Some(_) => "the new rows",
                None => return Err(format!("after {reports:?} it holds {}", summary(&found))),
            }
        }
        Err(error)
            if error.kind() == ErrorKind::Conflict
                && (is_unsettled || round.mode == 0 && orders[0].is_empty()) =>
        {
            "an unfinished write"
        }
        Err(_) if round.mode == 0 && orders[0].is_empty() => "the old rows",
        // The engine is still running the write, which has deleted a file that this read needs.
        Err(error) if is_unsettled && error.kind() == ErrorKind::Execution => "an unfinished write",
        Err(error) => return Err(format!("after {reports:?} a read fails: {error:?}")),
    };

    let rows = items(session, NEXT, round.partitions()).await.unwrap();
    let mut appended = target.write(&rows, SaveMode::Append).await;
    if is_unsettled
        && appended
            .as_ref()
            .is_err_and(|it| it.is_retryable() || it.to_string().contains("already exists"))
    {
        appended = target.write(&rows, SaveMode::Append).await;
    }

    appended.map_err(|error| format!("after {reports:?} the next write fails: {error:?}"))?;
    let found = target
        .contents(session)
        .await
        .map_err(|error| format!("the last read fails: {error:?}"))?;
    let mut endings: Vec<_> = orders.iter().map(|order| [order, &[NEXT][..]].concat()).collect();
    if seen == "the new rows" {
        endings.retain(|order| order.len() > 1);
    } else if is_unsettled {
        endings.push(vec![NEXT, 1]);
    }
    match endings.iter().any(|order| round.contents(order) == found) {
        true => Ok(format!("{:?}: said {} {}, read {seen}", round.fault, said(1), said(2))),
        false => Err(format!(
            "after {reports:?}, {seen} and the next write, it holds {}",
            summary(&found)
        )),
    }
}

/// The number of each writer's rows.
fn summary(contents: &Contents) -> String {
    let mut counts = BTreeMap::<i32, usize>::new();
    contents.iter().for_each(|((_, writer), ids)| *counts.entry(*writer).or_default() += ids.len());
    format!("{counts:?}")
}
