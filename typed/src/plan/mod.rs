//! A dataset's steps, and their translation into a Spark Connect relation when an action runs.
//!
//! A step is translated anew for each use, with columns of its own, so a dataset can be joined to itself.

mod aggregate;
mod boundary;
mod calls;
mod filter;
mod flatten;
mod frame;
mod join;
mod order;
mod output;
mod table;
mod window;

use std::collections::HashSet;
use std::sync::Arc;

use colure_runtime::Capabilities;
use colure_runtime::lower::LowerError;
use colure_runtime::program::{Context, Program};
use futures::future::BoxFuture;
use futures::{StreamExt, TryStreamExt, stream};

pub(crate) use aggregate::Grouping;
pub(crate) use boundary::Boundary;
pub(crate) use frame::Frame;
pub(crate) use join::JoinKind;
pub(crate) use table::{Table, name_of, relation};

use crate::{Error, ErrorKind, Result};

type Build = dyn Fn(&mut Context, &[Arc<Plan>]) -> Result<Frame> + Send + Sync;

/// Rows that lie outside the plan: files, a table or a cache.
pub(crate) trait Stored: Send + Sync {
    /// Looks at them again, so that the next translation reads them as they are now.
    fn refresh(&self) -> BoxFuture<'_, Result<()>>;

    /// Whether they are read in place of the step's inputs.
    fn replaces_inputs(&self) -> bool {
        false
    }
}

/// One step, and those that it reads.
pub(crate) struct Plan {
    /// The method that made it.
    pub name: &'static str,
    /// Where its closure is, if it has one.
    pub location: Option<String>,
    pub inputs: Vec<Arc<Plan>>,
    length: usize,
    build: Box<Build>,
    stored: Option<Arc<dyn Stored>>,
}

impl Plan {
    /// The longest chain of steps, which is translated by recursion.
    const MAX_LENGTH: usize = 1000;

    pub fn new(
        name: &'static str,
        closure: Option<&Program>,
        inputs: Vec<Arc<Plan>>,
        build: impl Fn(&mut Context, &[Arc<Plan>]) -> Result<Frame> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let length = 1 + inputs.iter().map(|input| input.length).max().unwrap_or(0);
        let location = closure.map(Program::location);
        if length > Self::MAX_LENGTH {
            let build = Box::new(|_: &mut Context, _: &[Arc<Plan>]| {
                let message = format!(
                    "a query has more than {} steps: write a part of it to a file or a table, and read that back",
                    Self::MAX_LENGTH
                );
                Err(Error::new(ErrorKind::Limit, message))
            });
            return Arc::new(Self {
                name,
                location,
                inputs: Vec::new(),
                length,
                build,
                stored: None,
            });
        }
        Arc::new(Self { name, location, inputs, length, build: Box::new(build), stored: None })
    }

    /// A step whose rows [`prepare`](Self::prepare) looks at again.
    pub fn stored(
        name: &'static str,
        stored: Arc<dyn Stored>,
        inputs: Vec<Arc<Plan>>,
        build: impl Fn(&mut Context, &[Arc<Plan>]) -> Result<Frame> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let mut plan = Self::new(name, None, inputs, build);
        if let Some(unshared) = Arc::get_mut(&mut plan) {
            unshared.stored = Some(stored);
        }
        plan
    }

    /// Lets each source list and check its files again. An action awaits this before it translates.
    pub async fn prepare(&self) -> Result<()> {
        let refreshes: Vec<_> = self.sources().into_iter().map(Stored::refresh).collect();
        stream::iter(refreshes).buffered(8).try_collect().await
    }

    /// Each once, however many steps read it.
    fn sources(&self) -> Vec<&dyn Stored> {
        let (mut sources, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![self]);
        while let Some(step) = pending.pop() {
            if seen.insert(std::ptr::from_ref(step)) {
                sources.extend(step.stored.as_deref());
                if !step.stored.as_ref().is_some_and(|stored| stored.replaces_inputs()) {
                    pending.extend(step.inputs.iter().map(Arc::as_ref));
                }
            }
        }
        sources
    }

    /// The frame of a whole query that ends in this step.
    pub fn translate(&self, engine: Capabilities) -> Result<(Frame, Context)> {
        let (frame, context) = Context::translate(engine, |context| self.build(context));
        Ok((frame?, context))
    }

    /// The frame of this step, as the input of another.
    pub fn build(&self, context: &mut Context) -> Result<Frame> {
        (self.build)(context, &self.inputs)
    }
}

impl From<LowerError> for Error {
    fn from(error: LowerError) -> Self {
        let kind =
            if error == LowerError::TooDeep { ErrorKind::Limit } else { ErrorKind::Internal };
        Self::new(kind, error.to_string())
    }
}
