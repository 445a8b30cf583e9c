//! Choosing between values, and giving them one engine type.

use super::{Value, map_entries, map_from_entries};
use crate::Failure;
use crate::expr::{Expr, Fault, Faults};
use crate::program::{Context, Library, Operations};
use crate::types::{Digits, SqlType, Type};

impl Context {
    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn select(&mut self, condition: &Expr, then: Value, otherwise: Value) -> Value {
        self.case(vec![(condition.clone(), then)], otherwise)
    }

    /// The value of the first arm whose condition holds.
    pub fn case(&mut self, mut arms: Vec<(Expr, Value)>, mut otherwise: Value) -> Value {
        arms.retain(|(_, value)| !matches!(value, Value::Never));
        if matches!(otherwise, Value::Never) {
            let Some((condition, last)) = arms.pop() else { return Value::Never };
            otherwise = last.with_faults(condition.faults());
        }
        if arms.is_empty() {
            return otherwise;
        }
        if arms.iter().any(|(_, value)| matches!(value, Value::Iter(..))) {
            return Operations::choose_iterator(arms, otherwise);
        }
        let part = |pick: &dyn Fn(&Value) -> Option<Value>| {
            let pick = |value| pick(value).unwrap_or(Value::Never);
            let arms = arms.iter().map(|(condition, value)| (condition.clone(), pick(value)));
            (arms.collect::<Vec<_>>(), pick(&otherwise))
        };
        match &otherwise {
            Value::Scalar(ty, _) => self.case_of_scalars(ty, &arms, &otherwise),
            Value::Struct(shape, fields) => {
                let fields = (0..fields.len()).map(|index| {
                    let (arms, otherwise) = part(&|value| match value {
                        Value::Struct(_, fields) => fields.get(index).cloned(),
                        _ => None,
                    });
                    self.case(arms, otherwise)
                });
                Value::Struct(shape.clone(), fields.collect())
            }
            Value::Option(_, garbage) => {
                let (presences, presence) = part(&|value| Some(Value::bool(value.option().0)));
                // The content of a `None` is never looked at, so its arm is left out.
                let (contents, content) = part(&|value| {
                    let (present, content) = value.option();
                    (present.as_bool() != Some(false)).then_some(content)
                });
                let present = self.case(presences, presence).expr();
                match self.case(contents, content) {
                    Value::Never => garbage.as_ref().clone().some_if(present),
                    content => content.with_faults(present.faults()).some_if(present),
                }
            }
            Value::Enum(shape, _, payloads) => {
                let (tags, tag) = part(&|value| match value {
                    Value::Enum(_, tag, _) => Some(Value::text(tag)),
                    _ => None,
                });
                let tag = self.case(tags, tag).expr();
                let mut merged = payloads.clone();
                for (variant, fields) in merged.iter_mut().enumerate() {
                    for (index, field) in fields.iter_mut().enumerate() {
                        let (arms, otherwise) = part(&|value| match value {
                            Value::Enum(_, _, payloads) => {
                                payloads.get(variant)?.get(index).cloned()
                            }
                            _ => None,
                        });
                        *field = self.case(arms, otherwise);
                    }
                }
                Value::Enum(shape.clone(), tag, merged)
            }
            Value::Iter(..) => Operations::choose_iterator(arms, otherwise),
            Value::Rows(_) => Operations::choose_rows(self, arms, otherwise),
            Value::Closure(_) | Value::Never => Value::invalid("a choice between closures"),
        }
    }

    fn case_of_scalars(&mut self, ty: &Type, arms: &[(Expr, Value)], otherwise: &Value) -> Value {
        // A list of bytes may be held as binary or as an array. Packing gives all arms the same
        // form.
        let column = |value: &Value| match ty {
            Type::List(_) => value.pack(),
            _ => value.expr(),
        };
        let mut arms: Vec<_> =
            arms.iter().map(|(when, then)| (when.clone(), column(then))).collect();
        let mut otherwise = column(otherwise);
        if *ty == Type::Bool {
            return Value::bool(Expr::choose(arms, otherwise));
        }
        // A constant that no column holds, as in `unwrap_or(u64::MAX)`, fails only where it is
        // chosen.
        if otherwise.is_above() {
            let chosen = Expr::any(arms.iter().map(|(when, _)| when.clone())).not();
            otherwise = otherwise.replace_faults(otherwise.faults().under(&chosen));
        }
        for (when, then) in arms.iter_mut().filter(|(_, then)| then.is_above()) {
            *then = then.replace_faults(then.faults().under(when));
        }
        let common =
            SqlType::common(arms.iter().map(|(_, then)| then.ty()).chain([otherwise.ty()]));
        if arms.iter().map(|(_, then)| then).chain([&otherwise]).all(|e| common.holds(e.ty())) {
            return Value::Scalar(ty.clone(), Expr::case(arms, otherwise));
        }
        let mut misfits = Vec::new();
        let narrow = |result: &mut Expr| {
            let (narrowed, misfit) = fit(result, &common);
            *result = narrowed;
            misfit
        };
        for (when, then) in &mut arms {
            misfits.push((when.clone(), narrow(then)));
        }
        let misfit = Expr::case(misfits, narrow(&mut otherwise));
        let faults = self.too_many_digits(&misfit, &common);
        Value::Scalar(ty.clone(), Expr::case(arms, otherwise).with_faults(&faults))
    }

    /// Casts the packed `column` to `ty`, which may differ from its type only in the precision and
    /// scale of decimals. A value that does not fit is a fault.
    pub fn conform(&mut self, column: &Expr, ty: &SqlType) -> Expr {
        let (fitted, misfit) = fit(column, ty);
        fitted.with_faults(&self.too_many_digits(&misfit, ty))
    }

    fn too_many_digits(&mut self, misfit: &Expr, ty: &SqlType) -> Faults {
        self.unheld(misfit, &format!("a decimal has more digits than {ty} holds"))
    }
}

impl Expr {
    /// As [`Context::conform`], for the column `name` of a dataset.
    pub fn stored_as(&self, ty: &SqlType, name: &str) -> Expr {
        let (fitted, misfit) = fit(self, ty);
        let text = format!("a value of column `{name}` has more digits than {ty} holds");
        let message = Fault::message(Failure::Value, [text.as_str().into()]);
        fitted.with_faults(&Fault::new(&[], &misfit, &message).into())
    }
}

/// Casts the column to `ty`. Also returns the condition that the cast overflowed or rounded.
fn fit(column: &Expr, ty: &SqlType) -> (Expr, Expr) {
    if ty.holds(column.ty()) {
        return (column.cast(ty.clone()), false.into());
    }
    match (column.ty(), ty) {
        (SqlType::Array(_), SqlType::Array(element)) => (
            column.transform(|item| fit(item, element).0),
            column.exists(|item| fit(item, element).1),
        ),
        (SqlType::Map(..), SqlType::Map(..)) => {
            let (entries, misfit) = fit(&map_entries(column), &ty.entries());
            (map_from_entries(&entries.only_if(&misfit.is_true().not())), misfit)
        }
        (SqlType::Struct(_), SqlType::Struct(fields)) => {
            let fitted = fields.iter().enumerate().map(|(index, field)| {
                let (fitted, misfit) = fit(&column.field(index), &field.ty);
                ((field.name.as_ref(), fitted), misfit)
            });
            let (fields, misfits): (Vec<_>, Vec<_>) = fitted.unzip();
            (Expr::structure(fields).only_if(&column.is_not_null()), Expr::any(misfits))
        }
        (from, to) => {
            let fitted = column.try_cast(to.clone());
            let scale = |ty: &SqlType| ty.digits().map_or(0, |digits: Digits| digits.scale);
            let rounded = match scale(from) > scale(to) {
                true => fitted.equals(column).not(),
                false => false.into(),
            };
            let misfit = column.is_not_null().and(fitted.is_null().or(rounded));
            (fitted, misfit)
        }
    }
}
