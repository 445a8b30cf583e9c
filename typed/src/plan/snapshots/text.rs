//! A relation as indented text, without the names and lines that change from run to run.

use colure_runtime::proto::expression::cast::CastToType;
use colure_runtime::proto::expression::literal::LiteralType;
use colure_runtime::proto::expression::{ExprType, Literal};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{Expression, Relation};
use colure_runtime::types::SqlType;

use crate::connection::walk;

#[derive(Default)]
struct Printer {
    /// The generated names, in the order of their first use.
    names: Vec<String>,
    text: String,
}

pub fn of(mut relation: Relation) -> String {
    let mut printer = Printer::default();
    printer.relation(&mut relation, 0);
    printer.text
}

impl Printer {
    /// A step's inputs come before it, as they run.
    fn relation(&mut self, relation: &mut Relation, indent: usize) {
        let step = relation.rel_type.as_mut().unwrap();
        let kind = match step {
            RelType::Join(join) => format!("Join {:?}", join.join_type()),
            ref other => format!("{other:?}").split('(').next().unwrap().to_owned(),
        };
        let (inputs, expressions) = walk::parts(step).unwrap();
        let inner = indent + 2 * usize::from(inputs.len() > 1);
        inputs.into_iter().for_each(|input| self.relation(input, inner));
        let line = format!("{:indent$}{kind} {}", "", self.list(expressions));
        self.text += &format!("{}\n", line.trim_end());
    }

    fn list(&mut self, expressions: Vec<&mut Expression>) -> String {
        Vec::from_iter(expressions.into_iter().map(|it| self.expression(it))).join(", ")
    }

    fn expression(&mut self, expression: &mut Expression) -> String {
        let kind = expression.expr_type.as_mut().unwrap();
        let operands = self.list(walk::operands(kind).unwrap());
        match kind {
            ExprType::UnresolvedFunction(call) => format!("{}({operands})", call.function_name),
            ExprType::UnresolvedAttribute(column) => {
                self.name(column.unparsed_identifier.trim_matches('`'))
            }
            ExprType::UnresolvedStar(_) => "*".into(),
            ExprType::Alias(alias) => format!("{operands} AS {}", self.name(&alias.name[0])),
            ExprType::Cast(cast) => match &cast.cast_to_type {
                Some(CastToType::Type(ty)) => {
                    format!("cast({operands} AS {})", SqlType::from_proto(ty))
                }
                other => format!("cast({operands} AS {other:?})"),
            },
            ExprType::Literal(Literal { literal_type: Some(literal), .. }) => match literal {
                LiteralType::Null(_) => "NULL".into(),
                LiteralType::String(text) => {
                    format!("{:?}", text.split(" at typed/").next().unwrap())
                }
                other => format!("{other:?}"),
            },
            other => format!("{}({operands})", format!("{other:?}").split('(').next().unwrap()),
        }
    }

    fn name(&mut self, name: &str) -> String {
        if !name.starts_with("_c") {
            return name.to_owned();
        }
        if self.names.iter().all(|known| known != name) {
            self.names.push(name.to_owned());
        }
        format!("c{}", self.names.iter().position(|known| known == name).unwrap())
    }
}
