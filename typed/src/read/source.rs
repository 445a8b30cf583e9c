//! Files or a table, which are looked at again before each action.

use std::sync::{Arc, Mutex, PoisonError};

use colure_runtime::program::Context;
use colure_runtime::types::Type;
use futures::future::BoxFuture;

use super::{Part, Reader};
use crate::plan::{Frame, Plan, Refresh};
use crate::storage::{self, Location, marks};
use crate::{Error, ErrorKind, Result};

pub(super) enum Origin {
    Paths { format: String, locations: Vec<Location> },
    Table(String),
}

pub(super) struct Source {
    reader: Reader,
    origin: Origin,
    ty: Type,
    /// What the last look found.
    parts: Mutex<Arc<[Part]>>,
}

impl Source {
    /// Boxed, so that it is compiled once and not for each row type.
    pub fn open(
        reader: Reader,
        step: &'static str,
        origin: Origin,
        ty: Type,
        empty: Arc<Plan>,
    ) -> BoxFuture<'static, Result<Arc<Plan>>> {
        Box::pin(async move {
            let source = Arc::new(Self { reader, origin, ty, parts: Mutex::default() });
            source.refresh().await?;
            Ok(Plan::stored(step, source.clone(), move |context| {
                let parts = source.parts.lock().unwrap_or_else(PoisonError::into_inner).clone();
                match parts.is_empty() {
                    true => empty.build(context),
                    false => union(context, &parts, &source.ty),
                }
            }))
        })
    }

    async fn look(&self) -> Result<Vec<Part>> {
        let Reader { session, options, .. } = &self.reader;
        match &self.origin {
            Origin::Paths { format, locations } => {
                self.reader.files(format, locations, &self.ty).await
            }
            Origin::Table(name) => {
                marks::check_table(session, name, options).await?;
                Ok(vec![self.reader.typed(storage::named_table(name, options), &self.ty).await?])
            }
        }
    }
}

impl Refresh for Source {
    fn refresh(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            let parts = self.look().await?.into();
            *self.parts.lock().unwrap_or_else(PoisonError::into_inner) = parts;
            Ok(())
        })
    }
}

/// Balanced, to keep the plan shallow.
pub(super) fn union(context: &mut Context, parts: &[Part], ty: &Type) -> Result<Frame> {
    match parts {
        [] => Err(Error::new(ErrorKind::Internal, "a source without parts")),
        [only] => only(context),
        _ => {
            let (left, right) = parts.split_at(parts.len() / 2);
            let (left, right) = (union(context, left, ty)?, union(context, right, ty)?);
            left.union(context, right, ty)
        }
    }
}
