//! Lists files including hidden ones. Sail has no call for that, but it embeds Python, so
//! `hidden.py` runs there as a UDF. The folder is passed as an argument, and never pasted into the
//! code.

use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::common_inline_user_defined_function::Function;
use colure_runtime::proto::expression::ExprType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self};

use colure_runtime::types::SqlType;

use super::{Files, Store};
use crate::Result;
use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::{Location, project};

/// PySpark's code for a function that is called for each row.
const FOR_EACH_ROW: i32 = 100;

impl Store {
    /// Every file below a folder.
    pub async fn files_with_hidden(&self, folder: &Location) -> Result<Files> {
        let function = proto::PythonUdf {
            output_type: Some(SqlType::array(SqlType::String).to_proto()),
            eval_type: FOR_EACH_ROW,
            command: pickled(include_str!("hidden.py")).into(),
            // Sail only checks that its Python version starts with this. The pickle has no
            // bytecode, so any Python 3 can load it.
            python_ver: "3".into(),
            ..Default::default()
        };
        let call = proto::CommonInlineUserDefinedFunction {
            function_name: "colure_files".into(),
            arguments: vec![Lowerer::standalone(&folder.to_string().as_str().into())?],
            function: Some(Function::PythonUdf(function)),
            ..Default::default()
        };
        let expr_type = Some(ExprType::CommonInlineUserDefinedFunction(call));
        let files = lower::alias(proto::Expression { expr_type, common: None }, "value");
        let one = relation(RelType::Range(proto::Range { end: 1, step: 1, ..Default::default() }));
        let lists = collect::<Vec<String>>(&self.session, project(one, vec![files])).await?;
        Ok(lists.into_iter().flatten().collect())
    }
}

/// A pickle whose value is the module's `UDF`: `eval(RUN, {"source": module})`.
fn pickled(module: &str) -> Vec<u8> {
    const RUN: &str = "(lambda scope: exec(source, scope) or scope['UDF'])({})";
    let text = |it: &str| [b"X", &(it.len() as u32).to_le_bytes()[..], it.as_bytes()].concat();
    let start = b"\x80\x02cbuiltins\neval\n".to_vec();
    [start, text(RUN), b"}".into(), text("source"), text(module), b"s\x86R.".into()].concat()
}
