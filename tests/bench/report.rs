//! The results, as Markdown.

use std::fmt;

use colure::Engine;

use crate::measure::Times;

pub struct Section {
    pub title: String,
    pub figures: Vec<Figure>,
}

/// One comparison.
pub struct Figure {
    pub work: String,
    /// None where only the client works.
    pub engine: Option<Engine>,
    pub times: Times,
    /// The greatest ratio that meets the target.
    pub limit: Option<f64>,
    pub note: String,
}

impl Figure {
    pub fn new(work: impl Into<String>, engine: Option<Engine>, times: Times, limit: f64) -> Self {
        Self { work: work.into(), engine, times, limit: Some(limit), note: String::new() }
    }

    pub fn untargeted(work: impl Into<String>, engine: Option<Engine>, times: Times) -> Self {
        Self { limit: None, ..Self::new(work, engine, times, 0.0) }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "## {}\n", self.title)?;
        writeln!(out, "| Work | Engine | Colure | Other | Ratio | Target |")?;
        writeln!(out, "|---|---|--:|--:|--:|---|")?;
        for Figure { work, engine, times, limit, note } in &self.figures {
            let engine = engine.map_or("none".to_owned(), |engine| format!("{engine:?}"));
            let (Times { ours, theirs }, ratio) = (times, times.ratio());
            let target = match limit {
                Some(limit) if ratio <= *limit => format!("at most {limit:.2}: met"),
                Some(limit) => format!("at most {limit:.2}: **missed**"),
                None => "none".to_owned(),
            };
            let note = if note.is_empty() { String::new() } else { format!("; {note}") };
            let times = format!("{ours:.1?} | {theirs:.1?} | {ratio:.3}");
            writeln!(out, "| {work} | {engine} | {times} | {target}{note} |")?;
        }
        Ok(())
    }
}
