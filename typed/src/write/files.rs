//! Folders of files.

use std::collections::{BTreeMap, BTreeSet};

use colure_runtime::Engine;
use colure_runtime::proto::write_operation::SaveMode as EngineMode;
use colure_runtime::schema::columns_from_proto;
use colure_runtime::types::{SqlField, SqlType};

use super::columns::{self, Output};
use super::request::Request;
use super::staging::{self, Staging};
use super::{Job, SaveMode, exists, refusal};
use crate::storage::{DataFile, Listing, Location, cells, partition, scan};
use crate::{ErrorKind, Result};

/// A write of files whose target has passed every check.
pub(super) struct Delivery {
    pub request: Request,
    pub mode: SaveMode,
    pub existing: Listing,
    pub key_types: Vec<SqlType>,
}

impl Job {
    pub(super) async fn write_files(&self, format: &str, target: &Location) -> Result<()> {
        let keys = self.keys()?;
        if self.mode == SaveMode::OverwritePartitions && keys.is_empty() {
            return Err(refusal(
                "`SaveMode::OverwritePartitions` needs `partition_by`, to know which rows to replace",
            ));
        }
        let request = self.file_request(format, &keys)?;
        let output = self.file_output(format, &keys)?;
        target
            .for_writing(self.session.capabilities())
            .map_err(|error| refusal(error.to_string()))?;
        let existing = Listing::of(&self.session, target, &self.options.of_file_system()).await?;
        self.check_target(&existing, &keys).await?;
        if format == "parquet" && self.mode != SaveMode::Overwrite {
            self.check_columns(&existing, &output, &keys).await?;
        }
        let may_be_empty = existing.files.is_empty() || self.mode == SaveMode::Overwrite;
        let fields = self.ty.columns();
        let key_fields =
            keys.iter().flat_map(|key| fields.iter().find(|field| field.column == key));
        let key_types = key_fields.map(|field| field.ty.stored()).collect();
        self.deliver(Delivery { request, mode: self.mode, existing, key_types }, output).await?;
        if may_be_empty {
            staging::mark_if_empty(&self.session, target, &self.options).await?;
        }
        Ok(())
    }

    fn file_request(&self, format: &str, keys: &[String]) -> Result<Request> {
        let mut request = self.request(format, keys)?;
        if format == "csv" {
            cells::check(&self.ty, &self.options, ErrorKind::Write)?;
            let delimiter = char::from(self.csv.delimiter()?.unwrap_or(b','));
            request.options = request.options.with("sep", delimiter).with_all([
                ("header", "true"),
                ("escape", "\""),
                ("ignoreLeadingWhiteSpace", "false"),
                ("ignoreTrailingWhiteSpace", "false"),
            ]);
        }
        Ok(request)
    }

    fn file_output(&self, format: &str, keys: &[String]) -> Result<Output> {
        let is_alone = self.ty.columns().len() == keys.len() + 1;
        self.output(&mut |field, value| {
            let (value, name) = (columns::stored(value, field), field.column);
            Ok(match format {
                _ if keys.iter().any(|key| key == name) => partition::name_of(&value, name),
                "csv" => self.csv.write(&value, &field.ty, name, is_alone),
                "json" => columns::for_json(&value, name, self.session.capabilities()),
                _ => value,
            })
        })
    }

    async fn check_target(&self, existing: &Listing, keys: &[String]) -> Result<()> {
        let target = &existing.location;
        if self.mode == SaveMode::ErrorIfExists
            && existing.exists(&self.session, &self.options).await?
        {
            return Err(exists(target));
        }
        if existing.files.iter().any(|file| file.folders.is_none()) {
            return Err(refusal(format!(
                "`{target}` is a file, and a write makes a folder of files"
            )));
        }
        let is_misplaced = |file: &&DataFile| {
            file.partition_names() != keys
                || !keys.is_empty() && folder_of(file).split('/').count() != keys.len()
        };
        match existing.files.iter().find(is_misplaced).filter(|_| self.mode != SaveMode::Overwrite)
        {
            Some(file) => Err(refusal(format!(
                "`{}` is partitioned by {:?}, and this write by {keys:?}: make `partition_by` match, or overwrite it all",
                file.location,
                file.partition_names()
            ))),
            None => Ok(()),
        }
    }

    /// Files with other columns would make the folder unreadable.
    async fn check_columns(
        &self,
        existing: &Listing,
        output: &Output,
        keys: &[String],
    ) -> Result<()> {
        let Some(file) = existing.files.first() else { return Ok(()) };
        let path = file.location.for_reading(self.session.capabilities())?;
        let source = scan("parquet", vec![path], &self.options.of_file_system(), &[]);
        let theirs = columns_from_proto(&self.session.analyze_schema(source).await?);
        let is_data = |column: &&SqlField| !keys.iter().any(|key| **key == *column.name);
        let [own, theirs] = [&output.columns, &theirs]
            .map(|all| SqlType::structure(all.iter().filter(is_data).cloned()));
        columns::refuse_mismatches(&file.location, &columns::mismatches(&own, &theirs, "", false))
    }

    pub(super) async fn deliver(&self, delivery: Delivery, output: Output) -> Result<()> {
        let Delivery { request, mode, existing, .. } = &delivery;
        let target = &existing.location;
        if let Some(path) = target.on_disk().filter(|_| self.session.local_url().is_some()) {
            return self.deliver_locally(&delivery, output, path).await;
        }
        let adding = match (mode, existing.is_absent) {
            (SaveMode::ErrorIfExists, true) => EngineMode::ErrorIfExists,
            _ => EngineMode::Append,
        };
        match (self.session.engine(), mode) {
            // Spark commits these as a whole.
            (Engine::Spark, SaveMode::ErrorIfExists | SaveMode::Append) => {
                request.to_folder(output.rows, adding, target).await
            }
            (Engine::Spark, SaveMode::OverwritePartitions) if delivery.is_plainly_named() => {
                request.to_partitions(output.rows, target).await
            }
            (_, SaveMode::OverwritePartitions) => {
                let staging = self.stage_beside(target, output, &request.keys).await?;
                let outcome = self.copy_partitions(&delivery, &staging).await;
                staging.finish(outcome).await
            }
            _ => {
                let staging = self.stage_beside(target, output, &[]).await?;
                let mode =
                    if *mode == SaveMode::Overwrite { EngineMode::Overwrite } else { adding };
                let outcome = request.to_folder(staging.rows()?, mode, target).await;
                staging.finish(outcome).await
            }
        }
    }

    /// Overwrites each partition's own folder, which cannot reach another.
    async fn copy_partitions(&self, delivery: &Delivery, staging: &Staging) -> Result<()> {
        let (target, request) = (&delivery.existing.location, delivery.request.partitioned(&[]));
        for (folder, replaced) in delivery.replacements(&staging.listing().await?) {
            let rows = staging.rows_in(&staging.folder.join(&folder))?;
            request.to_folder(rows, EngineMode::Overwrite, &target.join(&folder)).await?;
            for other in replaced.iter().filter(|other| **other != folder) {
                staging::clear(&self.session, &target.join(other), &self.options.of_file_system())
                    .await?;
            }
        }
        Ok(())
    }
}

impl Delivery {
    /// Each staged partition's folder, and the target's folders for the same values. Programs
    /// differ in how they name one: `é` or `%C3%A9`, `1` or `01`.
    pub fn replacements(&self, staged: &Listing) -> BTreeMap<String, BTreeSet<String>> {
        let mut existing = BTreeMap::<_, BTreeSet<_>>::new();
        for file in &self.existing.files {
            existing.entry(self.identity(file)).or_default().insert(folder_of(file));
        }
        let replaced = |file| existing.get(&self.identity(file)).cloned().unwrap_or_default();
        staged.files.iter().map(|file| (folder_of(file), replaced(file))).collect()
    }

    fn identity(&self, file: &DataFile) -> Vec<String> {
        let values = file.partitions().zip(&self.key_types);
        values.map(|((_, value), ty)| partition::identity(value, ty)).collect()
    }

    /// Whether each existing folder has the name that Spark would give it.
    fn is_plainly_named(&self) -> bool {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ".contains(c);
        self.existing.files.iter().all(|file| {
            let mut values = file.partitions().zip(self.identity(file));
            values.all(|((_, value), identity)| value == identity && value.chars().all(is_plain))
        }) && !self.key_types.iter().any(|ty| matches!(ty, SqlType::Decimal(_)))
    }
}

fn folder_of(file: &DataFile) -> String {
    file.folders.as_deref().unwrap_or_default().join("/")
}
