//! Ten times the work against the work: the time on each engine, and the memory on Sail.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use colure::Engine;
use colure::prelude::*;
use colure_tests::sizes::{Fields40, Fields400, statements20, statements200};
use tpch::data;

use crate::measure::race;
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

const ROWS: i64 = 100_000;
const MOST: f64 = 15.0;

const WORK: [&str; 10] = [
    "3,000 entries",
    "1,000 distinct values",
    "20 statements",
    "30 maps and filters",
    "5 rounds with checkpoints",
    "20 unions",
    "40 fields of CSV",
    "40 fields of JSON",
    "median of 1,600",
    "top three of 1,600",
];

pub async fn run(options: &Options) -> Result<Section> {
    let folder = data::cache("growth")?;
    data::write(&folder, "numbers", || (0..ROWS).map(|n| n * 7919 % ROWS))?;
    let mut figures = Vec::new();
    for &engine in &options.engines {
        let session = session(engine).await?;
        write_wide::<Fields40>(&session, &folder.join("1")).await?;
        write_wide::<Fields400>(&session, &folder.join("10")).await?;
        for (at, work) in WORK.into_iter().enumerate().filter(|(_, work)| options.includes(work)) {
            let (large, small) = (
                async || perform(&session, &folder, at, 10).await,
                async || perform(&session, &folder, at, 1).await,
            );
            let mut figure = Figure::new(
                work,
                Some(engine),
                race(options, large, small, |_, _| Ok(())).await?,
                MOST,
            );
            if engine == Engine::Sail {
                let (small, large) =
                    (peak_memory(&folder, at, 1).await?, peak_memory(&folder, at, 10).await?);
                let verdict =
                    if large as f64 / small as f64 <= MOST { "met" } else { "**missed**" };
                figure.note = format!("memory {large} MiB against {small}: {verdict}");
            }
            eprintln!("{work} on {engine:?}: {:.1}", figure.times.ratio());
            figures.push(figure);
        }
    }
    Ok(Section { title: "Ten times the work, against the work".into(), figures })
}

async fn write_wide<T: Row + Default>(session: &Session, folder: &Path) -> Result<()> {
    if !folder.join("json").exists() {
        let rows = session.from_rows((0..10).map(|_| T::default())).await?;
        std::fs::create_dir_all(folder)?;
        rows.export().overwrite().csv(folder.join("csv")).await?;
        rows.export().json(folder.join("json")).await?;
    }
    Ok(())
}

/// Does the work at this place in [`WORK`], `times` over.
async fn perform(session: &Session, folder: &Path, work: usize, times: i64) -> Result<()> {
    let all = session.read().parquet::<i64>(folder.join("numbers.parquet")).await?;
    let group = query!(all.filter(|n| *n < 1600 * times).map(|n| (n, n as f64)).group_by(|_| 0));
    let results = match work {
        0 => {
            let entries: HashMap<_, _> = (0..3000 * times).map(|n| (n, n * 2)).collect();
            query!(all.filter_map(|n| entries.get(&n).copied()))
        }
        1 => query!(all.map(|n| n % (1000 * times)).window(|_| (), |_| ()).map(|_, w| {
            w.partition().iter().copied().collect::<std::collections::HashSet<_>>().len() as i64
        })),
        2 if times == 1 => query!(all.map(|n| statements20(n))),
        2 => query!(all.map(|n| statements200(n))),
        3 => (0..30 * times).fold(all, |all, step| {
            query!(all.map(|n| n * 3 % 100_003 + step).filter(|n| *n != step))
        }),
        4 => {
            let mut all = all;
            for _ in 0..5 * times {
                let (even, odd) = query!(all.partition(|n| n % 2 == 0));
                all =
                    query!(even.map(|n| n / 2).union(&odd.map(|n| 3 * n + 1))).checkpoint().await?;
            }
            all
        }
        5 => (1..20 * times)
            .fold(all.clone(), |sum, part| query!(sum.union(&all.filter(|n| *n == part)))),
        6 | 7 => {
            let format = ["csv", "json"][work - 6];
            let (reader, file) = (session.read(), folder.join(format!("{times}/{format}")));
            match times {
                1 => drop(reader.format::<Fields40>(format, file).await?.collect().await?),
                _ => drop(reader.format::<Fields400>(format, file).await?.collect().await?),
            }
            return Ok(());
        }
        8 => query!(group.map_groups(|_, rows| {
            let mut values: Vec<f64> = rows.iter().map(|row| row.1).collect();
            values.sort_by(|a, b| a.partial_cmp(b).unwrap());
            values[values.len() / 2] as i64
        })),
        _ => query!(group.map_groups(|_, rows| {
            let mut rows = rows.to_vec();
            rows.sort_by_key(|row| Reverse(row.0));
            rows.iter().take(3).map(|row| row.0).sum::<i64>()
        })),
    };
    query!(results.aggregate(|all| all.iter().copied().max())).collect().await?;
    Ok(())
}

/// In MiB, of a new private Sail that does the work once.
async fn peak_memory(folder: &Path, work: usize, times: i64) -> Result<u64> {
    let earlier = descendants(std::process::id());
    let session = Session::local().await?;
    perform(&session, folder, work, times).await?;
    let own = descendants(std::process::id()).into_iter().filter(|id| !earlier.contains(id));
    let peak = |id: u32| {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    };
    let kilobytes =
        own.filter_map(peak).max().ok_or("the memory of a process is known only on Linux")?;
    session.close().await?;
    Ok(kilobytes / 1024)
}

fn descendants(id: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    let children = Vec::from_iter(lists).join(" ");
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}
