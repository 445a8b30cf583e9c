//! The steps that only a stream has.

use colure_runtime::program::Context;

use super::Frame;
use crate::Result;

pub(crate) enum StreamStep {}

impl StreamStep {
    pub(super) fn apply(&self, _: &mut Context, _: Vec<Frame>) -> Result<Frame> {
        match *self {}
    }
}
