//! Readies a plan for sending: notes its secrets, and anchors its relative paths.

use spark_connect_proto as proto;
use spark_connect_proto::plan::OpType;
use spark_connect_proto::read::ReadType;

use super::Connection;

impl Connection {
    pub(super) fn plan(&self, mut relation: proto::Relation) -> proto::Plan {
        self.prepare_sources(&mut relation);
        proto::Plan { op_type: Some(OpType::Root(relation)) }
    }

    pub(super) fn command_plan(&self, mut command: proto::Command) -> proto::Plan {
        use proto::command::CommandType::{CreateDataframeView, WriteOperation, WriteOperationV2};

        let input = match &mut command.command_type {
            Some(WriteOperation(write)) => {
                self.secrets.add_options(&write.options);
                if let Some(proto::write_operation::SaveType::Path(path)) = &mut write.save_type {
                    self.prepare_path(path);
                }
                write.input.as_mut()
            }
            Some(WriteOperationV2(write)) => {
                self.secrets.add_options(write.options.iter().chain(&write.table_properties));
                write.input.as_mut()
            }
            Some(CreateDataframeView(view)) => view.input.as_mut(),
            _ => None,
        };
        if let Some(input) = input {
            self.prepare_sources(input);
        }
        proto::Plan { op_type: Some(OpType::Command(command)) }
    }

    fn prepare_sources(&self, root: &mut proto::Relation) {
        for source in sources(root) {
            match source {
                ReadType::NamedTable(table) => self.secrets.add_options(&table.options),
                ReadType::DataSource(files) => {
                    self.secrets.add_options(&files.options);
                    files.paths.iter_mut().for_each(|path| self.prepare_path(path));
                }
            }
        }
    }

    fn prepare_path(&self, path: &mut String) {
        self.secrets.add_url(path);
        if let Some(anchored) = self.local_engine().and_then(|engine| engine.anchored(path)) {
            *path = anchored;
        }
    }
}

/// Walks without recursion, since plans nest deeply.
fn sources(root: &mut proto::Relation) -> Vec<&mut ReadType> {
    use proto::relation::RelType::*;

    let (mut pending, mut sources) = (vec![root], Vec::new());
    while let Some(relation) = pending.pop() {
        macro_rules! descend {
            ($($unary:ident)*) => {
                match &mut relation.rel_type {
                    $(Some($unary(step)) => pending.extend(step.input.as_deref_mut()),)*
                    Some(Join(join)) => {
                        pending.extend(join.left.as_deref_mut());
                        pending.extend(join.right.as_deref_mut());
                    }
                    Some(SetOp(set)) => {
                        pending.extend(set.left_input.as_deref_mut());
                        pending.extend(set.right_input.as_deref_mut());
                    }
                    Some(WithRelations(with)) => {
                        pending.extend(with.root.as_deref_mut());
                        pending.extend(&mut with.references);
                    }
                    Some(Read(read)) => sources.extend(&mut read.read_type),
                    _ => {}
                }
            };
        }
        descend!(
            Project Filter Sort Limit Offset Tail Aggregate Sample Deduplicate SubqueryAlias
            Repartition RepartitionByExpression ToDf ToSchema WithColumns WithColumnsRenamed
            Drop Hint ShowString CollectMetrics Unpivot Parse
        );
    }
    sources
}
