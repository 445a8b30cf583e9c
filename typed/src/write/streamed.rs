//! What a stream sends to its sink: the same columns, checks and options as a write of a dataset.

use colure_runtime::lower::{alias, column, function};
use colure_runtime::proto::Relation;
use colure_runtime::schema::columns_from_proto;

use super::columns::Output;
use super::folder::check_shared;
use super::request::Request;
use super::{Writer, refusal};
use crate::storage::marks::Store;
use crate::storage::{Checks, Location, Options, project, scan};
use crate::{Result, Row, ignored};

pub(crate) struct Streamed {
    pub rows: Relation,
    pub options: Options,
    /// The partition columns.
    pub keys: Vec<String>,
    /// The checks of the datasets that the stream joins.
    pub checks: Checks,
}

impl Streamed {
    fn new(Output { rows, checks, .. }: Output, request: Request) -> Self {
        Self { rows, options: request.options, keys: request.keys, checks }
    }
}

impl<T: Row> Writer<T> {
    pub(crate) fn options(&self) -> &Options {
        &self.job.options
    }

    /// Fails if the folder is on a local disk that the machines of the cluster do not share.
    pub(crate) async fn check_shared(&self, folder: &Location) -> Result<()> {
        check_shared(&Store::new(&self.job.session, folder, &self.job.options), folder).await
    }

    pub(crate) async fn streamed_files(&self, format: &str) -> Result<Streamed> {
        let (job, keys) = (&self.job, self.job.keys()?);
        job.refuse_ignored(format)?;
        let request = job.file_request(format, &keys)?;
        let of_format = ignored::without_stream_options(&job.options);
        ignored::refuse_in_write(job.session.engine(), format, &of_format)?;
        job.plan.prepare().await?;
        Ok(Streamed::new(job.file_output(format, &job.ty.columns(), &keys)?, request))
    }

    /// Each row as a JSON object, with the fields of `partition_by` as its key.
    pub(crate) async fn streamed_messages(&self) -> Result<Streamed> {
        let (job, keys) = (&self.job, self.job.keys()?);
        job.refuse_ignored("kafka")?;
        job.file_request("json", &[])?;
        job.plan.prepare().await?;
        let fields = job.ty.columns();
        let object = |names: Vec<&str>, name| {
            let all = function("struct", names.into_iter().map(column).collect());
            alias(function("to_json", vec![all]), name)
        };
        let mut parts = vec![object(fields.iter().map(|field| field.column).collect(), "value")];
        if !keys.is_empty() {
            parts.push(object(keys.iter().map(String::as_str).collect(), "key"));
        }
        let output = job.file_output("json", &fields, &[])?;
        let output = Output { rows: project(output.rows, parts), ..output };
        Ok(Streamed::new(output, job.request("kafka", &[])?))
    }

    /// Prepares a write to a Delta table. A missing table is created empty, unless the stream
    /// `has_written` to it before, which is an error.
    pub(crate) async fn streamed_delta(
        &mut self,
        target: &Location,
        has_written: bool,
    ) -> Result<Streamed> {
        self.job.refuse_ignored("delta")?;
        let (session, keys) = (self.job.session.clone(), self.job.keys()?);
        let path = target.for_writing(session.capabilities())?;
        let table = scan("delta", vec![path], &self.job.options.of_file_system(), &[]);
        let stored = match session.analyze_schema(table).await {
            Ok(schema) => columns_from_proto(&schema),
            Err(error) if has_written && crate::storage::marks::store::is_final(&error) => {
                return Err(refusal(format!(
                    "the checkpoint has written rows to `{target}`, which is no Delta table now: {error}"
                )));
            }
            Err(_) => {
                let empty = session.from_rows::<T>([]).await?.plan().clone();
                let plan = std::mem::replace(&mut self.job.plan, empty);
                Box::pin(self.job.write_logged_path("delta", target)).await?;
                self.job.plan = plan;
                self.job.stored_columns()
            }
        };
        let job = &self.job;
        let (request, columns) = job.evolve(job.request("delta", &keys)?, target, &stored)?;
        let store = Store::new(&session, target, &job.options);
        let keys = if keys.is_empty() { job.keys_at(&store, target, "delta").await? } else { keys };
        Ok(Streamed::new(job.output_into(&columns, &keys, true).await?, request))
    }
}
