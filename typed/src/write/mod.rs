//! Sinks.

use std::path::Path;

use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::{self, write_operation};

use crate::{Result, Row, TypedDataset};

/// What a write does when its target exists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SaveMode {
    /// Fails, and touches nothing.
    #[default]
    ErrorIfExists,
    /// Adds the rows.
    Append,
    /// Replaces all the rows.
    Overwrite,
}

/// Writes a dataset to files or to a table, from [`TypedDataset::write`].
#[derive(Debug)]
#[must_use]
pub struct Writer<T> {
    rows: TypedDataset<T>,
    mode: SaveMode,
}

impl<T: Row> TypedDataset<T> {
    /// A writer of these rows.
    pub fn write(&self) -> Writer<T> {
        Writer { rows: self.clone(), mode: SaveMode::default() }
    }
}

impl<T: Row> Writer<T> {
    /// Sets what happens when the target exists.
    pub fn mode(self, mode: SaveMode) -> Self {
        Self { mode, ..self }
    }

    /// Writes a folder of Parquet files.
    pub async fn parquet(self, path: impl AsRef<Path>) -> Result<()> {
        let input =
            self.rows.translate(|context, frame| frame.into_stored(context, &T::row_type()))?;
        let mode = match self.mode {
            SaveMode::ErrorIfExists => write_operation::SaveMode::ErrorIfExists,
            SaveMode::Append => write_operation::SaveMode::Append,
            SaveMode::Overwrite => write_operation::SaveMode::Overwrite,
        };
        let path = path.as_ref().to_string_lossy().into_owned();
        let write = proto::WriteOperation {
            input: Some(input),
            source: Some("parquet".into()),
            mode: mode.into(),
            save_type: Some(write_operation::SaveType::Path(path)),
            ..Default::default()
        };
        let command_type = Some(CommandType::WriteOperation(write));
        self.rows.session().command(proto::Command { command_type }).await
    }
}
