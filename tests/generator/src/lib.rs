//! Writes well-typed closures and pipelines from a seed. `colure_tests::generated` runs them.

mod expression;
mod leaf;
pub mod pattern;
mod pipeline;
mod random;
mod template;
mod types;

use expression::{Scope, Writer};
use random::Random;
use types::Ty;

/// The number of cases in each generated function. It is small because compile time grows faster
/// than a function's length.
const PER_FUNCTION: usize = 5;

/// Rust source that defines `cases()` and `pipelines()`. Each closure and pipeline is on its own
/// line, which starts with a space, so that it can be removed without breaking the rest.
pub fn module(seed: u64, closures: usize, pipelines: usize) -> String {
    module_favouring(&[], seed, closures, pipelines)
}

/// Like [`module`], but prefers the named files of `templates/`.
pub fn module_favouring(tables: &[String], seed: u64, closures: usize, pipelines: usize) -> String {
    let new_writer =
        |seed| Writer { random: Random::new(seed), names: 0, favoured: tables.to_vec() };
    let mut writer = new_writer(seed);
    let cases: Vec<_> = (0..closures).map(|_| case(&mut writer)).collect();
    let mut writer = new_writer(!seed);
    let pipelines: Vec<_> =
        (0..pipelines).map(|_| format!("[{}]", pipeline::write(&mut writer))).collect();
    format!(
        "use colure_tests::generated::prelude::*;\n{}{}",
        list("cases", "Case<Wide>", &cases),
        list("pipelines", "Pipeline", &pipelines)
    )
}

fn case(writer: &mut Writer) -> String {
    writer.names = 0;
    let depth = 2 + writer.random.below(3);
    let mut scope = Scope::of(leaf::columns("r"));
    if writer.random.percent(20) {
        return comparison(writer, &scope);
    }
    if writer.random.percent(2) {
        let body = writer.expression(&Ty::Base("near"), depth, &scope);
        return format!("[case!(|r: &Wide| {body}).within_ulps(2)]");
    }
    let ty = match writer.random.percent(15) {
        true => Ty::Base("bool"),
        false => writer.choose('T', &scope),
    };
    scope.returns = Some(ty.clone());
    format!("[case!(|r: &Wide| {})]", writer.expression(&ty, depth, &scope))
}

/// Writes a closure that compares an expression with the value that it has on one of the rows.
/// Optimisers rewrite comparisons with constants, and a random constant would seldom hit the
/// boundary where a wrong rewrite shows.
fn comparison(writer: &mut Writer, scope: &Scope) -> String {
    let (ty, depth) = (writer.choose('P', scope), writer.random.pick([1, 1, 2]));
    let body = writer.expression(&ty, depth, scope);
    let (constant, value) = match ty {
        Ty::Base("str") => (format!("&*{body}.leak()"), format!("{body}.as_str()")),
        _ => (body.clone(), body),
    };
    let (row, operator) =
        (writer.random.below(40), writer.random.pick(["==", "==", "<", ">", "<=", ">="]));
    format!(
        "Wide::result({row}, |r| {constant}).map(|own| case!(move |r: &Wide| {value} {operator} own))"
    )
}

fn list(name: &str, ty: &str, items: &[String]) -> String {
    let (mut source, mut parts) = (String::new(), String::new());
    for (index, chunk) in items.chunks(PER_FUNCTION).enumerate() {
        let lines: String = chunk.iter().map(|item| format!(" all.extend({item});\n")).collect();
        source += &format!("fn {name}_{index}(all: &mut Vec<{ty}>) {{\n{lines}}}\n");
        parts += &format!("{name}_{index}(&mut all); ");
    }
    source + &format!("pub fn {name}() -> Vec<{ty}> {{ let mut all = Vec::new(); {parts}all }}\n")
}

#[test]
fn the_seed_alone_decides_the_source() {
    assert_eq!(module(7, 500, 50), module(7, 500, 50));
    assert_ne!(module(7, 5, 0), module(8, 5, 0));
}
