//! Nexmark's queries against their streaming SQL.

use crate::report::Section;
use crate::{Options, Result};

pub async fn run(_: &Options) -> Result<Section> {
    Err("not written".into())
}
