//! Snapshots of the plans of some queries, for each engine. These tests need no running engine, and
//! show a reviewer how a change affects what is sent. `COLURE_UPDATE_SNAPSHOTS=1` rewrites the
//! files in `snapshots/`.

mod text;

use std::collections::HashMap;
use std::sync::Arc;

use colure_runtime::check::{Own, Ref, Token};
use colure_runtime::program::Context;
use colure_runtime::types::SqlField;
use colure_runtime::{Capabilities, Engine, value};

use super::{Frame, Grouping, JoinKind, Keys, Plan, Step};
use crate::prelude::*;
use crate::storage::{Options, named_table};
use crate::{Group, Translated};

#[derive(Row, Clone)]
struct Sale {
    shop: String,
    quantity: i32,
    day: Option<String>,
}

fn sales() -> Arc<Plan> {
    let open = |context: &mut Context| {
        let ty = Sale::row_type();
        let fields =
            Vec::from_iter(ty.columns().iter().map(|it| SqlField::new(it.column, it.ty.stored())));
        let (table, columns) = Frame::rename(named_table("sales", &Options::default()), &fields)?;
        let row =
            value::read_row(context.engine, &ty, &Vec::from_iter(fields.into_iter().zip(columns)));
        Ok(Frame::new(table, row, Default::default()))
    };
    Plan::source("table", Arc::new(open))
}

fn then(input: Arc<Plan>, step: Step) -> Arc<Plan> {
    Plan::new("step", step, vec![input])
}

fn filter(input: Arc<Plan>, predicate: impl Translated<(Ref<Sale>,), bool>) -> Arc<Plan> {
    then(input, Step::Filter { predicate: Token::redeem(predicate), wanted: true })
}

fn assert_map<U: Row>(name: &str, input: Arc<Plan>, change: impl Translated<(Own<Sale>,), U>) {
    assert_plan::<U>(name, &then(input, Step::Map(Token::redeem(change))));
}

fn assert_plan<T: Row>(name: &str, plan: &Plan) {
    let engines =
        [Capabilities::new(Engine::Sail, (0, 7)), Capabilities::new(Engine::Spark, (4, 2))];
    let lowered = engines.map(|engine| {
        let (frame, context) = plan.translate(engine).unwrap();
        format!("== {engine}\n{}", text::of(frame.into_rows(&context, &T::row_type()).unwrap()))
    });
    let path = format!("{}/src/plan/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("COLURE_UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, lowered.concat()).unwrap();
    }
    let known = std::fs::read_to_string(&path).unwrap();
    assert!(
        lowered.concat() == known,
        "the plan is no longer that in {path}:\n{}",
        lowered.concat()
    );
}

#[test]
fn maps_and_filters_fuse() {
    let kept = filter(filter(sales(), expr!(|s| s.quantity > 2)), expr!(|s| s.shop != "a"));
    assert_map("fused", kept, expr!(|s| 100 / s.quantity));
}

#[test]
fn a_group_is_the_engines_aggregate() {
    let key = Token::redeem(expr!(|s: &Sale| s.shop.clone()));
    let summary =
        expr!(|shop: String, rows: &Group<Sale>| (shop, rows.iter().map(|s| s.quantity).max()));
    let step = Step::Group { key, grouping: Grouping::Plain, summary: Token::redeem(summary) };
    assert_plan::<(String, Option<i32>)>("group", &then(sales(), step));
}

#[test]
fn a_join_matches_none_with_none() {
    let keys = [(); 2].map(|()| Token::redeem(expr!(|s: &Sale| s.day.clone())));
    let step = Step::Join { kind: JoinKind::LeftSemi, keys: Keys::Closures(keys), condition: None };
    assert_plan::<Sale>("join", &Plan::new("semi_join", step, vec![sales(), sales()]));
}

#[test]
fn a_chain_of_unions_is_balanced() {
    let unite = |all, _| Plan::new("union", Step::Union(i32::row_type()), vec![all, ones()]);
    let all = (0..3).fold(ones(), unite);
    assert_plan::<i32>("unions", &all);
}

fn ones() -> Arc<Plan> {
    then(sales(), Step::Map(Token::redeem(expr!(|_s: Sale| 1))))
}

#[test]
fn a_large_captured_map_is_a_join() {
    let codes: HashMap<i32, i64> = (0..100).map(|code| (code, 7)).collect();
    assert_map("captured_map", sales(), expr!(|s| codes.get(&s.quantity).copied()));
}

#[test]
fn one_piece_of_a_split_is_cut_out_alone() {
    assert_map("piece", sales(), expr!(|s| s.shop.split('/').nth(2).map(String::from)));
}
