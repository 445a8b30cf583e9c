//! A run of `src/bin/actor.rs`, the program that a spec can kill.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Dropping it kills the program, and with it any private engine.
pub struct Actor {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Actor {
    /// Starts the command with its standard input and output piped.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends the program a line.
    pub fn tell(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// The program's next line of output, or `None` if it has ended.
    pub fn hear(&mut self) -> Option<String> {
        (&mut self.output).lines().next().map(Result::unwrap)
    }

    /// Kills the program with `SIGKILL`, and waits for it to end.
    pub fn kill(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Drop for Actor {
    fn drop(&mut self) {
        self.kill();
    }
}
