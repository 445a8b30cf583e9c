//! What a session has learned about its sources, beyond any one dataset.

use std::collections::HashMap;

use crate::storage::Named;
use crate::storage::marks::Files;

/// It holds no session, which could then never be dropped.
#[derive(Default)]
pub(crate) struct Memory {
    /// By a table's quoted name, its journal when the engine last forgot the table's files.
    pub journals: HashMap<String, Files>,
    /// By a view's name, the files that the engine would skip if they were gone.
    pub views: HashMap<String, Vec<Named>>,
}
