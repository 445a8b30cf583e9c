//! Follows what a local engine and its supervisor print.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, PipeReader, Write};

use tokio::sync::watch;

const KEPT_LINES: usize = 20;
const KEPT_CHARACTERS: usize = 400;
const LISTENING: &str = "Spark Connect server started at: ";

pub(super) enum State {
    Installing,
    Launching,
    Listening(u16),
    /// The reason that the engine ended, and its last lines of output.
    Ended(String),
}

/// Reads the engine's output to its end, since the engine would block on a full pipe, and updates
/// `state` on the way. Returns why the engine ended.
pub(super) fn drain(output: PipeReader, state: &watch::Sender<State>) -> String {
    let mut reason = "its supervisor ended".to_owned();
    let mut last_lines = VecDeque::new();
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let launching = matches!(*state.borrow(), State::Launching);
        if let Some(note) = line.strip_prefix("colure:note ") {
            writeln!(std::io::stderr(), "colure: {note}").ok();
        } else if let Some(end) = line.strip_prefix("colure:end ") {
            end.clone_into(&mut reason);
        } else if line == "colure:launch" {
            last_lines.clear();
            state.send_replace(State::Launching);
        } else if let Some(port) = announced_port(&line).filter(|_| launching) {
            state.send_replace(State::Listening(port));
        } else if !line.trim().is_empty() && !line.starts_with("\tat ") {
            if last_lines.len() == KEPT_LINES {
                last_lines.pop_front();
            }
            last_lines.push_back(line.into_owned());
        }
    }
    if !last_lines.is_empty() {
        reason += ". Its last lines:";
    }
    for line in last_lines {
        // Shorten a long line only at a space. A secret that was cut in half could not be masked.
        let cut = line.match_indices(' ').map(|(at, _)| at).find(|at| *at > KEPT_CHARACTERS);
        reason.extend(["\n  ", &line[..cut.unwrap_or(line.len())]]);
    }
    reason
}

fn announced_port(line: &str) -> Option<u16> {
    line.split_once(LISTENING)?.1.rsplit(':').next()?.trim().parse().ok()
}
