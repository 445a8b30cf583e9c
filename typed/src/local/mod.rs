//! A private engine on this machine.

use colure_runtime::Engine;

use crate::{Error, ErrorKind, Result};

pub(crate) struct LocalEngine {}

impl LocalEngine {
    pub async fn start(engine: Engine) -> Result<Self> {
        Err(Error::new(ErrorKind::Setup, format!("cannot start a local {engine:?} yet")))
    }

    pub fn url(&self) -> String {
        String::new()
    }

    pub fn death(&self) -> Option<String> {
        None
    }
}
