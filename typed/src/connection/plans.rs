//! Prepares a plan for sending: records its secrets so that errors can mask them, makes its
//! relative paths absolute where needed, and fits it to the engine.

use spark_connect_proto as proto;
use spark_connect_proto::plan::OpType;
use spark_connect_proto::read::ReadType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::write_stream_operation_start::SinkDestination;

use super::{Connection, divisions, older, walk};
use crate::Result;

impl Connection {
    pub(super) fn plan(&self, mut relation: proto::Relation) -> Result<proto::Plan> {
        self.prepare(&mut relation)?;
        Ok(proto::Plan { op_type: Some(OpType::Root(relation)) })
    }

    pub(super) fn command_plan(&self, mut command: proto::Command) -> Result<proto::Plan> {
        use proto::command::CommandType::*;

        let input = match (&mut command.command_type, self.capabilities.get()) {
            (Some(WriteOperation(write)), _) => {
                self.secrets.add_options(&write.options);
                if let Some(proto::write_operation::SaveType::Path(path)) = &mut write.save_type {
                    self.prepare_path(path);
                }
                write.input.as_mut()
            }
            (Some(WriteOperationV2(write)), Some(engine)) => {
                self.secrets.add_options(write.options.iter().chain(&write.table_properties));
                older::fit_expressions(*engine, write.overwrite_condition.iter_mut().collect())?;
                write.input.as_mut()
            }
            (Some(WriteStreamOperationStart(start)), _) => {
                self.secrets.add_options(&start.options);
                start.options.get("checkpointLocation").inspect(|url| self.secrets.add_url(url));
                if let Some(SinkDestination::Path(path)) = &mut start.sink_destination {
                    self.prepare_path(path);
                }
                start.input.as_mut()
            }
            (Some(SqlCommand(statement)), Some(engine)) => {
                older::fit_sql_command(*engine, statement)?;
                statement.input.as_mut()
            }
            (Some(CreateDataframeView(view)), _) => view.input.as_mut(),
            (Some(CheckpointCommand(checkpoint)), _) => checkpoint.relation.as_mut(),
            (Some(MergeIntoTableCommand(merge)), Some(engine)) => {
                divisions::guard(*engine, clauses_of(merge));
                older::fit_expressions(*engine, clauses_of(merge))?;
                self.secrets.add_url(&merge.target_table_name);
                merge.source_table_plan.as_mut()
            }
            _ => None,
        };
        if let Some(input) = input {
            self.prepare(input)?;
        }
        Ok(proto::Plan { op_type: Some(OpType::Command(command)) })
    }

    fn prepare(&self, root: &mut proto::Relation) -> Result<()> {
        let (engine, mut pending) = (self.capabilities.get(), vec![&mut *root]);
        while let Some(relation) = pending.pop() {
            match &mut relation.rel_type {
                Some(RelType::Read(read)) => match &mut read.read_type {
                    Some(ReadType::NamedTable(table)) => self.secrets.add_options(&table.options),
                    Some(ReadType::DataSource(files)) => {
                        self.secrets.add_options(&files.options);
                        files.paths.iter_mut().for_each(|path| self.prepare_path(path));
                    }
                    None => {}
                },
                Some(step) => {
                    let (inputs, expressions) = walk::parts(step).unwrap_or_default();
                    pending.extend(inputs);
                    if let Some(engine) = engine {
                        divisions::guard(*engine, expressions);
                    }
                }
                None => {}
            }
        }
        engine.map_or(Ok(()), |engine| older::fit(*engine, root))
    }

    fn prepare_path(&self, path: &mut String) {
        self.secrets.add_url(path);
        if let Some(anchored) = self.local_engine().and_then(|engine| engine.anchored(path)) {
            *path = anchored;
        }
    }
}

fn clauses_of(merge: &mut proto::MergeIntoTableCommand) -> Vec<&mut proto::Expression> {
    let actions = [
        &mut merge.match_actions,
        &mut merge.not_matched_actions,
        &mut merge.not_matched_by_source_actions,
    ];
    actions.into_iter().flatten().chain(&mut merge.merge_condition).collect()
}
