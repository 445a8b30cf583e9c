//! `Match` and `Captures`.

use std::rc::Rc;
use std::sync::Arc;

use colure_patterns::Group;

use super::search::Shared;
use crate::check::{Described, ExactClone, describe, described, grant, methods, requirement};
use crate::expr::Expr;
use crate::ops::general::Converts;
use crate::ops::iter::{InOrder, Iter, Lazy, Pass, array};
use crate::types::{Int, SqlType, Type};
use crate::value::Value;

/// Stands for `regex::Match`, which has a lifetime.
#[derive(Debug)]
pub struct Match;

/// Stands for `regex::Captures`. Each field is a list with an element for each group, so a group
/// that the closure names by a constant costs only the parts that it uses.
#[derive(Debug)]
pub struct Captures;

const POSITION: Type = Type::Int(Int::U64);

describe! {
    regex::Match<'_> as Match;
    regex::Captures<'_> as Captures;
    regex::SubCaptureMatches<'_, '_> as Iter<Option<Match>, InOrder>;
}
described! {
    Match = Type::record([("text", Type::String), ("start", POSITION)]);
    Captures = Type::record(
        [("text", Type::String), ("start", POSITION), ("took_part", Type::Bool), ("name", Type::String)]
            .map(|(name, ty)| (name, Type::List(Arc::new(ty)))),
    );
}
grant!(ExactClone: Match);

#[diagnostic::do_not_recommend]
impl Converts<String> for Match {
    const OWN: Option<crate::program::Lower> =
        Some(|_, found| Value::text(part(&found[0], "text")));
}

requirement! {
    /// No type implements this, so `Captures::extract` is always refused.
    Extracted as IsExtracted:
    "Colure cannot check that `extract` asks for as many groups as the pattern has",
    "the length of the array is lost in translation",
    "take each group by its number or its name, as in `&groups[1]`",
}

methods! {
    impl[] Match {
        "as_str" => |_, found| Value::text(part(&found, "text"));
        "is_empty" => |_, found| Value::bool(part(&found, "text").equals(""));
        "len" => |_, found| Value::usize(part(&found, "text").byte_count());
        "start" => |_, found| Value::usize(part(&found, "start"));
        "end" => |_, found| Value::usize(end(&found));
        "range" => |call, found| Value::from_fields(&call.output, [part(&found, "start"), end(&found)].map(Value::usize).into());
    }
    impl[] Captures {
        "len" => |_, groups| Value::usize(part(&groups, "text").count());
        "get" => |_, groups, number| group(&groups, &number.expr());
        "get_match" => |_, groups| group(&groups, &0.into()).option().1;
        "name" => |_, groups, name| group(&groups, &number_of(&groups, &name.expr()));
        "[]" => |call, groups, key| {
            let (number, problem) = match key.ty() {
                Type::String => (number_of(&groups, &key.expr()), "no group named '"),
                _ => (key.expr(), "no group at index '"),
            };
            let (is_present, found) = group(&groups, &number).option();
            let message = Expr::concat([problem.into(), key.expr().cast(SqlType::String), "'".into()]);
            Value::text(part(&found, "text").with_faults(&call.panic_if(&is_present.not(), message)))
        };
        "iter" => |_, groups| {
            let open = move |_: &mut _, _| {
                let mut pass = Pass::over(&part(&groups, "name"), &Type::String);
                let item = group(&groups, &pass.index());
                pass.yielding(item)
            };
            Lazy::new(Option::<Match>::ty(), open).into()
        };
        "extract" where IsExtracted<Self> => |_| Value::Never;
    }
}

/// One match, as far as an engine reports it.
pub(super) struct Found {
    pub pattern: Shared,
    /// The text of one of the engine's groups.
    pub group: Rc<dyn Fn(usize) -> Expr>,
    /// The bytes before the match.
    pub start: Expr,
}

impl Found {
    pub fn whole(&self) -> Value {
        matched((self.group)(0), self.start.clone())
    }

    pub fn captures(&self) -> Value {
        let column = |ty: Type, absent: Expr, each: &dyn Fn(&Group) -> Expr| {
            let groups = self.pattern.groups.iter();
            let items = groups.map(|group| group.as_ref().map_or(absent.clone(), each));
            Value::list(
                ty.clone(),
                Expr::array(items.map(|item| item.cast(ty.stored())), ty.stored()),
            )
        };
        let took_part = |group: &Group| {
            group.witness.map_or(true.into(), |witness| (self.group)(witness).equals("").not())
        };
        let names = self.pattern.regex.capture_names().map(|name| name.unwrap_or(UNNAMED).into());
        let columns = vec![
            column(Type::String, "".into(), &|group| (self.group)(group.text)),
            column(POSITION, 0.into(), &|group| self.start_of(group)),
            column(Type::Bool, false.into(), &took_part),
            Value::list(Type::String, Expr::array(names, SqlType::String)),
        ];
        Value::from_fields(&Captures::ty(), columns)
    }

    fn start_of(&self, group: &Group) -> Expr {
        if group.text == 0 {
            return self.start.clone();
        }
        let later = group.after.iter().chain([&group.text]).map(|later| (self.group)(*later));
        self.start.plus((self.group)(0).byte_count()).minus(Expr::concat(later).byte_count())
    }
}

/// The placeholder name of an unnamed group. It is not a valid group name.
const UNNAMED: &str = "-";

fn matched(text: Expr, start: Expr) -> Value {
    Value::from_fields(&Match::ty(), vec![Value::text(text), Value::usize(start)])
}

pub(super) fn part(value: &Value, name: &str) -> Expr {
    value.field(name).map_or(Expr::invalid("a match without its parts"), Value::expr)
}

fn end(found: &Value) -> Expr {
    part(found, "start").plus(part(found, "text").byte_count())
}

/// The `Option<Match>` of the group `number`, which may be out of range or vary by row.
pub(super) fn group(groups: &Value, number: &Expr) -> Value {
    let pick = |name| {
        let all = part(groups, name);
        let (Some(listed), Some(at)) = (all.arguments_of("array"), number.as_integer()) else {
            return all.at(number);
        };
        let own = usize::try_from(at).ok().and_then(|at| listed.get(at)).cloned();
        let faults = all.faults().union(number.faults());
        own.unwrap_or_else(|| Expr::null(all.ty().element())).replace_faults(faults)
    };
    matched(pick("text"), pick("start")).some_if(pick("took_part").is_true())
}

/// The number of the group with this name, or -1.
pub(super) fn number_of(groups: &Value, name: &Expr) -> Expr {
    let names = part(groups, "name");
    let listed = names.arguments_of("array").zip(name.as_text()).and_then(|(names, name)| {
        let names = names.iter().map(Expr::as_text).collect::<Option<Vec<_>>>()?;
        Some(names.iter().position(|own| *own == name).map_or(-1, |at| at as i32))
    });
    let number = listed.map_or_else(|| array::place(&names, name).minus(1), Expr::from);
    name.equals(UNNAMED).select(-1, number).with_faults(name.faults())
}
