//! The sources of streams. Their rows arrive after the plan is made, so whatever a dataset's reader
//! finds out from the files in advance must here be computed by expressions in the plan.

mod folder;
mod footers;
mod kafka;
mod parquet;

use std::path::Path;
use std::sync::Arc;

use colure_runtime::expr::Expr;
use colure_runtime::proto::Relation;
use colure_runtime::proto::relation::RelType;
use colure_runtime::sql;
use colure_runtime::types::{SqlType, Type};

pub(super) use folder::Folder;
pub(crate) use footers::{Approved, is_held_back};
pub(crate) use parquet::Inspector;

use super::columns::{self, Column, Form};
use super::{Part, Reader, csv, json, rejects};
use crate::plan::{Plan, Step};
use crate::storage::{Location, Options, scan};
use crate::{Error, ErrorKind, Result, ignored};

/// Where a stream's rows come from.
pub(crate) enum Inlet<'a> {
    /// A format, and the folder.
    Folder(&'static str, &'a Path),
    Delta(&'a Path),
    Kafka {
        servers: &'a str,
        topic: &'a str,
    },
    Rate(u32),
}

/// An open source.
#[derive(Clone)]
pub(crate) struct Arriving {
    /// The name by which a checkpoint identifies the source.
    pub name: String,
    /// The source's plan. If rejects are kept, each row is a pair of a row and an optional reject,
    /// as in [`Records`](crate::Records).
    pub plan: Arc<Plan>,
    pub inspector: Option<Arc<Inspector>>,
}

impl Reader {
    /// Opens a stream's source. `partitions` names partition columns whose folders may not exist
    /// yet.
    pub(crate) async fn arriving(
        mut self,
        inlet: Inlet<'_>,
        ty: &Type,
        partitions: &[String],
        keeps_rejects: bool,
    ) -> Result<Arriving> {
        let engine = self.session.capabilities();
        if engine.ignores_stream_checkpoints() {
            let message = format!(
                "{engine} ignores a stream's trigger and checkpoint, and has no watermarks: run \
                 streams on Spark, such as that of `Session::local_spark()`"
            );
            return Err(Error::new(ErrorKind::Setup, message));
        }
        let format = match inlet {
            Inlet::Folder(format, _) => format,
            Inlet::Delta(_) => "delta",
            Inlet::Kafka { .. } => "kafka",
            Inlet::Rate(_) => "rate",
        };
        ignored::refuse_dialect(format, &self.csv, ErrorKind::Schema)?;
        let of_format = ignored::without_stream_options(&self.options);
        ignored::refuse_in_read(engine.engine(), format, &of_format)?;
        self.keeps_rejects = keeps_rejects;
        let located = |path| Location::new(&self.session, path, ErrorKind::Analysis);
        let mut inspector = None;
        let (name, part) = match inlet {
            Inlet::Folder(format, path) => {
                let folder = Folder::open(&self, located(path)?, partitions).await?;
                let part = match format {
                    "csv" => csv::arriving::part(&folder, ty).await?,
                    "json" => json::arriving(&folder, ty).await?,
                    _ => {
                        let (part, own) = parquet::part(&folder, ty).await?;
                        inspector = Some(Arc::new(own));
                        part
                    }
                };
                (format!("{format} {}", folder.name()), part)
            }
            Inlet::Delta(path) => {
                let table = located(path)?;
                let source = scan("delta", vec![table.for_writing(engine)?], &self.options, &[]);
                let name = format!("delta {}", table.to_string().trim_end_matches('/'));
                (name, self.described(streaming(source), ty).await?)
            }
            Inlet::Kafka { servers, topic } => {
                (format!("kafka {topic}"), kafka::part(&self, servers, topic, ty).await?)
            }
            Inlet::Rate(rows) => {
                let options = self.options.clone().with("rowsPerSecond", rows.to_string());
                ("rate".to_owned(), self.described(without_path("rate", &options), ty).await?)
            }
        };
        let plan = Plan::new("read_stream", Step::Source(Arc::new(part)), Vec::new());
        Ok(Arriving { name, plan, inspector })
    }

    /// Reads a source that has a schema of its own, which is checked against `ty`.
    async fn described(&self, source: Relation, ty: &Type) -> Result<Part> {
        let bound = columns::bind(ty, &self.columns_of(&source, ty).await?, self.is_exact)?;
        Ok(typed_part(source, ty, bound, self.keeps_rejects))
    }
}

/// Reads the rows of a source with typed columns. The text of a reject is its record as JSON.
fn typed_part(source: Relation, ty: &Type, bound: Vec<Column>, keeps_rejects: bool) -> Part {
    let names = bound.iter().filter(|column| column.form != Form::Absent);
    let names = Vec::from_iter(names.map(|column| column.found.name.clone()));
    let ty = ty.clone();
    Box::new(move |context| {
        let (mut frame, raw) = columns::open(context, &source, &ty, &bound)?;
        if keeps_rejects {
            let record = Expr::structure(names.iter().map(|name| &**name).zip(raw));
            rejects::set_apart(&mut frame, &sql!(to_json(record) -> SqlType::String), None);
        }
        Ok(frame)
    })
}

fn without_path(format: &str, options: &Options) -> Relation {
    streaming(scan(format, Vec::new(), options, &[]))
}

fn streaming(mut scan: Relation) -> Relation {
    if let Some(RelType::Read(read)) = &mut scan.rel_type {
        read.is_streaming = true;
    }
    scan
}
