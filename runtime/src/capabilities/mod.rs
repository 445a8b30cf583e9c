//! What an engine can do, and what it gets wrong.
//!
//! Each difference between engines is a named flag, declared with its reason in a file of this
//! folder. A flag of Sail's has no upper version, so a Sail newer than the tested ones keeps every
//! workaround.

/// Declares flags: `name: Sail;`, `name: Spark;` or `name: Spark before (4, 1);`.
macro_rules! flags {
    ($($(#[$reason:meta])+ $name:ident: $engine:ident $(before $fixed:expr)?;)*) => {
        impl $crate::Capabilities {$(
            $(#[$reason])+
            pub fn $name(self) -> bool {
                self.engine == $crate::Engine::$engine $(&& self.version < $fixed)?
            }
        )*}
    };
}

mod expressions;
mod protocol;
mod reading;
mod streams;
mod writing;

/// The kind of server behind a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Apache Spark.
    Spark,
    /// Sail.
    Sail,
}

/// The flags of one engine in one version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Capabilities {
    engine: Engine,
    version: (u32, u32),
}

impl Capabilities {
    /// `version` is the engine's own major and minor version, not one that it imitates.
    pub const fn new(engine: Engine, version: (u32, u32)) -> Self {
        Self { engine, version }
    }

    /// The engine, for a message, or to choose a parser of its output. A workaround asks a flag.
    pub fn engine(self) -> Engine {
        self.engine
    }
}

impl std::fmt::Display for Capabilities {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?} {}.{}", self.engine, self.version.0, self.version.1)
    }
}
