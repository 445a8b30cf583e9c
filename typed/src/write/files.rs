//! A path with plain files.

use colure_runtime::schema::find;
use colure_runtime::types::{Field, SqlField, Struct};

use super::columns::{self, Output};
use super::folder::{self, Delivery, Expectations, Survey};
use super::request::Request;
use super::stated::with_stated_times;
use super::{Job, SaveMode, refusal};
use crate::storage::marks::Store;
use crate::storage::{Location, partition};
use crate::text::cells;
use crate::{ErrorKind, Result, ignored};

impl Job {
    pub(super) async fn write_files(&self, format: &str, target: &Location) -> Result<usize> {
        let (keys, mode) = (self.keys()?, self.intent.mode);
        if mode == SaveMode::OverwritePartitions && keys.is_empty() {
            return Err(refusal(
                "`SaveMode::OverwritePartitions` needs `partition_by`, to know which rows to replace",
            ));
        }
        let request = self.file_request(format, &keys)?;
        ignored::refuse_in_write(self.session.engine(), format, &self.options)?;
        target
            .for_writing(self.session.capabilities())
            .map_err(|error| refusal(error.to_string()))?;
        let store = Store::new(&self.session, target, &self.options);
        let (kind, found) = tokio::try_join!(folder::kind(&store), Survey::of(&store, target))?;
        let route = self.route(kind)?;
        found.check(target, mode, &request)?;

        self.plan.prepare().await?;
        let mut fields = self.ty.columns();
        let mut output = self.file_output(format, &fields, &keys)?;
        let optional = fields.iter().filter(|field| field.ty.is_nullable());
        let expected = Expectations {
            request: request.clone(),
            columns: output.columns_without(&keys),
            optional: optional.map(|field| field.column).collect(),
            adds_columns: self.adds_columns,
        };
        if mode != SaveMode::Overwrite {
            let stored = expected.check_append(target, &found.files).await?;
            // Keep the column order of the existing CSV files, since other programs read them by
            // position.
            let place = |field: &Field| {
                stored.iter().position(|it| *it.name == *field.column).unwrap_or(usize::MAX)
            };
            if format == "csv" && !fields.is_sorted_by_key(place) {
                fields.sort_by_key(place);
                output = self.file_output(format, &fields, &keys)?;
            }
        } else if !self.drops_columns {
            expected.check_overwrite(target, &found.files, &output).await?;
        }
        let stored = self.stored_columns();
        let key_types =
            keys.iter().filter_map(|key| Some(find(&stored, key)?.ty.clone())).collect();
        let (target, expected) = (target.clone(), Some(expected));
        let intent = self.intent;
        Delivery { store, target, intent, route, request, key_types, found, expected, table: None }
            .run(output)
            .await
    }

    pub(super) fn stored_columns(&self) -> Vec<SqlField> {
        self.ty.columns().iter().map(|it| SqlField::new(it.column, it.ty.stored())).collect()
    }

    pub(super) fn file_request(&self, format: &str, keys: &[String]) -> Result<Request> {
        let mut request = self.request(format, keys)?;
        if format == "json" && self.ty.contains(&|ty| ty.marker() == Some(Struct::JSON)) {
            return Err(refusal(
                "the engines write a `Json` field to a JSON file as a string, which would read back \
                 as another value: write Parquet or CSV, or make that string with `to_string()`",
            ));
        }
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

    pub(super) fn file_output(
        &self,
        format: &str,
        fields: &[Field],
        keys: &[String],
    ) -> Result<Output> {
        let is_alone = fields.len() == keys.len() + 1;
        let named: Vec<_> = fields.iter().map(|field| (field.column, field)).collect();
        self.output(&named, &mut |field, value| {
            let (value, name) = (columns::stored(value, field), field.column);
            let engine = self.session.capabilities();
            let stated = || with_stated_times(engine, &value, field);
            Ok(match format {
                _ if keys.iter().any(|key| key == name) => partition::name_of(&value, name),
                "csv" => self.csv.write(&stated(), &field.ty, name, is_alone),
                "json" => columns::for_json(&stated(), name, engine),
                _ => value,
            })
        })
    }
}
