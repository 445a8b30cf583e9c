//! Rows that the engine holds for a cache or a checkpoint.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use colure_runtime::program::Context;
use colure_runtime::types::Type;

use super::{Boundary, Frame};
use crate::Result;

pub(crate) struct Held {
    pub rows: Boundary,
    /// Owns the resources that keep the rows in the engine. It is only there to be dropped.
    pub _keeper: Box<dyn Any + Send + Sync>,
}

/// Owns the held rows until they are released.
pub(crate) struct Holder {
    held: Mutex<Option<Held>>,
    ty: Type,
    /// Whether computing the rows may have made a negative decimal zero, whose sign the held rows
    /// have lost.
    has_negative_zeros: bool,
}

impl Holder {
    pub fn new(held: Held, ty: Type, has_negative_zeros: bool) -> Self {
        Self { held: Mutex::new(Some(held)), ty, has_negative_zeros }
    }

    pub fn is_holding(&self) -> bool {
        self.held().is_some()
    }

    pub fn release(&self) -> Option<Held> {
        self.held().take()
    }

    /// A frame that reads the held rows. It is `None` if they must be computed again, because they
    /// were released or the query needs the signs of their zeros.
    pub fn open(&self, context: &mut Context) -> Option<Result<Frame>> {
        let needs_signs = self.has_negative_zeros && context.negative_zeros.are_faults;
        let frame = self.held().as_ref().filter(|_| !needs_signs)?.rows.open(&self.ty);
        context.negative_zeros.are_made |= self.has_negative_zeros;
        Some(frame)
    }

    fn held(&self) -> MutexGuard<'_, Option<Held>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
