//! Waiting for an operation in a program that has no async runtime.

use tokio::runtime::Handle;

use crate::connection::background;
use crate::{Error, ErrorKind, Result};

/// Gives each of Colure's `async` operations a blocking form, for a program without a runtime.
pub trait Wait<T>: Future<Output = Result<T>> + Sized {
    /// Blocks the thread until the operation ends. Write it in the place of `.await`.
    ///
    /// It fails as the operation does. Inside a Tokio runtime, whose other tasks it could hold up,
    /// it is an [`ErrorKind::Setup`].
    ///
    /// ```no_run
    /// use colure::prelude::*;
    ///
    /// fn main() -> colure::Result<()> {
    ///     let session = Session::local().wait()?;
    ///     let numbers = session.from_rows([1, 2, 3]).wait()?;
    ///     assert_eq!(query!(numbers.filter(|n| n % 2 == 1)).count().wait()?, 2);
    ///     session.close().wait()
    /// }
    /// ```
    fn wait(self) -> Result<T> {
        if Handle::try_current().is_ok() {
            let message = "`wait()` is for a program without a Tokio runtime: write `.await` here";
            return Err(Error::new(ErrorKind::Setup, message));
        }
        background::runtime()?.block_on(self)
    }
}

impl<T, F: Future<Output = Result<T>>> Wait<T> for F {}
