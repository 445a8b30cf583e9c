//! The runtime that keeps connections alive. A session may outlive the runtime that opened it, as
//! one in a `static` does between two `#[tokio::test]`s.

use std::sync::LazyLock;

use hyper::rt::Executor;
use tokio::runtime::{Builder, Handle, Runtime};

use crate::{Error, ErrorKind, Result};

/// Two threads are enough, since they only move bytes and finish clean-ups.
const THREADS: usize = 2;

/// Starts the runtime on first use.
pub(crate) fn runtime() -> Result<Handle> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        let mut builder = Builder::new_multi_thread();
        builder.worker_threads(THREADS).thread_name("colure-connection").enable_all().build()
    });
    RUNTIME.as_ref().map(|runtime| runtime.handle().clone()).map_err(|error| {
        Error::new(ErrorKind::Setup, format!("cannot start a thread for the connection: {error}"))
    })
}

/// Runs a channel's tasks on a runtime.
#[derive(Clone)]
pub(super) struct Spawner(pub Handle);

impl<F: Future<Output: Send> + Send + 'static> Executor<F> for Spawner {
    fn execute(&self, task: F) {
        self.0.spawn(task);
    }
}
