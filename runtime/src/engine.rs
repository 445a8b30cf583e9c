/// The kind of server behind a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Apache Spark.
    Spark,
    /// Sail.
    Sail,
}
