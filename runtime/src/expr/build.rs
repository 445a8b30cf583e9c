//! Columns, calls, casts, structs, arrays and lambdas.

use super::{Expr, Faults, Kind, Literal, fresh_number};
use crate::types::{SqlField, SqlType};

/// Calls an engine function: `sql!(substring(text, 1, length) -> SqlType::String)`.
#[macro_export]
#[doc(hidden)]
macro_rules! sql {
    ($name:ident($($argument:expr),* $(,)?) -> $ty:expr) => {
        $crate::expr::Expr::call(
            stringify!($name),
            [$($crate::expr::Expr::from($argument)),*],
            $ty,
        )
    };
}

impl Expr {
    /// The input's column of this name.
    pub fn column(name: &str, ty: SqlType) -> Self {
        Self::new(Kind::Column(name.into()), Vec::new(), ty)
    }

    /// A column that no relation has yet.
    pub fn fresh_column(ty: SqlType) -> Self {
        Self::column(&format!("_c{}", fresh_number()), ty)
    }

    /// A call that must not raise on any input, and whose result the engines give the type `ty`.
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Expr>, ty: SqlType) -> Self {
        Self::new(Kind::Call(name.into()), arguments.into_iter().collect(), ty)
    }

    /// Stands where the translator met something that rustc should have refused.
    pub fn invalid(reason: &'static str) -> Self {
        Self::new(Kind::Invalid(reason), Vec::new(), SqlType::Null)
    }

    /// A cast that no value of this type can fail.
    pub fn cast(&self, ty: SqlType) -> Self {
        self.convert(Kind::Cast, ty)
    }

    /// A cast that gives NULL for a value that does not fit. It rounds away a decimal's excess
    /// scale.
    pub fn try_cast(&self, ty: SqlType) -> Self {
        let (least, greatest) = self.range();
        let fits = match (self.ty().integer_range(), ty.integer_range()) {
            (Some(_), Some((low, high))) => low <= least && greatest <= high,
            _ => ty.holds(self.ty()),
        };
        self.convert(if fits { Kind::Cast } else { Kind::TryCast }, ty)
    }

    /// Casts the value to its own type, so that the engine treats every nested part as nullable.
    pub fn nullable(&self) -> Self {
        Self::new(Kind::Cast, vec![self.clone()], self.ty().clone())
    }

    /// Wraps the value in a `try_cast` to its own type, so that the engine treats it as nullable.
    pub fn maybe_null(&self) -> Self {
        let (least, greatest) = self.range();
        Self::new(Kind::TryCast, vec![self.clone()], self.ty().clone()).within(least, greatest)
    }

    fn convert(&self, kind: Kind, ty: SqlType) -> Self {
        if *self.ty() == ty {
            return self.clone();
        }
        if let Some(literal) = self.converted_literal(&ty) {
            return Self::literal(literal, ty).with_faults(self.faults());
        }
        if self.ty().integer_range().is_none() || ty.integer_range().is_none() {
            return Self::new(kind, vec![self.clone()], ty);
        }
        let (least, greatest) = self.range();
        // An inner cast between integers is lossless, so convert its operand directly.
        let operand = match (self.kind(), self.children()) {
            (Kind::Cast, [inner]) if inner.ty().integer_range().is_some() => inner,
            _ => self,
        };
        let converted = match *operand.ty() == ty {
            true => operand.clone(),
            false => Self::new(kind, vec![operand.clone()], ty),
        };
        converted.replace_faults(self.faults().clone()).within(least, greatest)
    }

    fn converted_literal(&self, ty: &SqlType) -> Option<Literal> {
        match (self.as_literal()?, ty) {
            (Literal::Null, _) => Some(Literal::Null),
            (Literal::Float(bits), SqlType::Double) => Some(Literal::Float(*bits)),
            (Literal::Integer(value), SqlType::Decimal(to)) => {
                let shift = to.scale.checked_sub(self.ty().digits()?.scale)?;
                let mantissa = value.checked_mul(10i128.checked_pow(shift.into())?)?;
                (mantissa.abs() <= to.greatest_mantissa()).then_some(Literal::Integer(mantissa))
            }
            (Literal::Integer(value), _) => {
                self.ty().integer_range()?;
                let (least, greatest) = ty.integer_range()?;
                let fits = (least..=greatest).contains(value);
                Some(if fits { Literal::Integer(*value) } else { Literal::Null })
            }
            _ => None,
        }
    }

    /// A struct of the named fields.
    pub fn structure<'a>(fields: impl IntoIterator<Item = (&'a str, Expr)>) -> Self {
        let fields: Vec<_> = fields.into_iter().collect();
        let types = fields.iter().map(|(name, expr)| SqlField::new(name, expr.ty().clone()));
        let ty = SqlType::structure(types);
        let arguments = fields.into_iter().flat_map(|(name, expr)| [name.into(), expr]);
        Self::call("named_struct", arguments, ty)
    }

    /// A struct's field, by position.
    pub fn field(&self, index: usize) -> Self {
        let Some(field) = self.ty().fields().get(index) else {
            return Self::invalid("a field of something that is no struct");
        };
        if let Some(built) = self.arguments_of("named_struct").and_then(|a| a.get(2 * index + 1)) {
            return built.replace_faults(self.faults().clone());
        }
        if self.as_literal().is_some() {
            return Self::null(field.ty.clone()).with_faults(self.faults());
        }
        Self::new(Kind::Field(field.name.as_ref().into()), vec![self.clone()], field.ty.clone())
    }

    /// An array of `elements`, which have the type `element`.
    pub fn array(elements: impl IntoIterator<Item = Expr>, element: SqlType) -> Self {
        Self::call("array", elements, SqlType::array(element))
    }

    /// The value as `explode(array(value))`, a generator that yields one row per input row. It must
    /// be a whole column of a projection, not part of a larger expression.
    pub fn generated(&self) -> Self {
        sql!(explode(Self::array([self.clone()], self.ty().clone())) -> self.ty().clone())
    }

    /// The texts joined.
    pub fn concat(parts: impl IntoIterator<Item = Expr>) -> Self {
        let parts: Vec<_> = parts.into_iter().collect();
        let mut merged: Vec<Expr> = Vec::new();
        let flat = parts.iter().flat_map(|part| {
            part.arguments_of("concat")
                .filter(|inner| inner.len() < 16)
                .unwrap_or(std::slice::from_ref(part))
        });
        for part in flat.filter(|part| part.as_text() != Some("")) {
            match (merged.last_mut(), part.as_text()) {
                (Some(last), Some(text)) if last.as_text().is_some() => {
                    *last = [last.as_text().unwrap_or_default(), text].concat().as_str().into();
                }
                _ => merged.push(part.clone()),
            }
        }
        let joined = match &merged[..] {
            [] => "".into(),
            [only] => only.clone(),
            _ => Self::call("concat", merged, SqlType::String),
        };
        joined.replace_faults(Faults::of(&parts))
    }

    /// A new lambda variable.
    pub fn variable(ty: SqlType) -> Self {
        Self::new(Kind::Variable(fresh_number()), Vec::new(), ty)
    }

    /// A lambda. It drops the faults created after its parameters, since those may describe a
    /// single element. The caller must account for them.
    pub fn lambda(parameters: &[&Expr], body: Expr) -> Self {
        let bound = parameters.iter().flat_map(|parameter| parameter.variables()).copied();
        let ty = body.ty().clone();
        Self::new(Kind::Lambda(bound.collect()), vec![body], ty)
    }

    /// The array with `change` applied to each element.
    pub fn transform(&self, change: impl FnOnce(&Expr) -> Expr) -> Self {
        let element = Self::variable(self.ty().element());
        let body = change(&element);
        if body.id() == element.id() {
            return self.clone();
        }
        let ty = SqlType::array(body.ty().clone());
        sql!(transform(self, Self::lambda(&[&element], body)) -> ty)
    }

    /// An array of the results of applying a one-parameter lambda to each of `values`.
    pub fn mapped(values: &[Expr], lambda: &Expr) -> Self {
        let ty = |expr: Option<&Expr>| expr.map_or(SqlType::String, |expr| expr.ty().clone());
        let array = Self::array(values.iter().cloned(), ty(values.first()));
        sql!(transform(array, lambda) -> SqlType::array(ty(lambda.children().first())))
    }

    /// If this expression is [`Self::mapped`] of a single value, indexed at 0, returns that value
    /// and the lambda.
    pub fn application(&self) -> Option<(&Expr, &Expr)> {
        let [results, position] = self.arguments_of("get")? else { return None };
        let [array, lambda] = results.arguments_of("transform")? else { return None };
        let [value] = array.arguments_of("array")? else { return None };
        (position.as_integer() == Some(0)).then_some((value, lambda))
    }

    /// Binds the value to a lambda variable for `body`, like a `let`. It is then computed once,
    /// even if `body` uses it inside another lambda.
    pub fn bound(&self, body: impl FnOnce(&Expr) -> Expr) -> Self {
        Self::array([self.clone()], self.ty().clone()).transform(body).at(0)
    }

    /// The array's elements that pass `test`.
    pub fn keep(&self, test: impl FnOnce(&Expr) -> Expr) -> Self {
        let element = Self::variable(self.ty().element());
        let body = test(&element);
        sql!(filter(self, Self::lambda(&[&element], body)) -> self.ty().clone())
    }

    /// Whether an element of the array passes `test`.
    pub fn exists(&self, test: impl FnOnce(&Expr) -> Expr) -> Self {
        let element = Self::variable(self.ty().element());
        let body = test(&element);
        self.exists_as(&element, body)
    }

    /// Whether `test` holds with the variable `element` bound to some element of the array.
    pub fn exists_as(&self, element: &Expr, test: Expr) -> Self {
        let lambda = Self::lambda(&[element], test.clone());
        match test.as_bool() {
            Some(false) => Expr::from(false).with_faults(&Faults::of([self, &lambda])),
            _ => sql!(exists(self, lambda) -> SqlType::Boolean),
        }
    }

    /// The number of elements in an array or a map.
    pub fn count(&self) -> Self {
        if let Some(text) = self.text_of_chars() {
            return text.char_count();
        }
        match self.arguments_of("array").and_then(|elements| i32::try_from(elements.len()).ok()) {
            Some(count) => Expr::from(count).with_faults(self.faults()),
            // Without ANSI mode, Spark gives NULL the size -1.
            None => sql!(size(self) -> SqlType::Int).within(-1, i32::MAX.into()),
        }
    }

    /// The array's element at a position counted from 0, or NULL outside the array.
    pub fn at(&self, position: impl Into<Expr>) -> Self {
        let position = position.into().try_cast(SqlType::Int);
        if let Some(text) = self.text_of_chars().filter(|_| position.range().0 >= 0) {
            let character = text.skip_chars(position).first_chars(1);
            return character.only_if(&character.equals("").not());
        }
        // Sail adds 1 to the position, and raises an error if that overflows.
        let position = match position.range().1 < i32::MAX.into() {
            true => position,
            false => sql!(least(position, i32::MAX - 1) -> SqlType::Int),
        };
        sql!(get(self, position) -> self.ty().element())
    }

    /// The element of `values` at the first place where `keys` has this key, or NULL. Both arrays
    /// are constant.
    pub fn look_up(&self, keys: &Expr, values: &Expr) -> Self {
        Self::new(
            Kind::Lookup,
            vec![keys.clone(), values.clone(), self.clone()],
            values.ty().element(),
        )
    }

    /// The value, or `fallback` in place of NULL.
    pub fn or_else(&self, fallback: impl Into<Expr>) -> Self {
        let [value, fallback] = Self::unified([self.clone(), fallback.into()]);
        if let Some(known) = value.as_literal() {
            let faults = Faults::of([&value, &fallback]);
            return if *known == Literal::Null { fallback } else { value }.with_faults(&faults);
        }
        let ((low, high), (least, greatest)) = (value.range(), fallback.range());
        sql!(coalesce(&value, fallback) -> value.ty().clone())
            .within(low.min(least), high.max(greatest))
    }

    /// The expressions, cast to the narrowest type that holds them all.
    pub fn unified<const N: usize>(exprs: [Expr; N]) -> [Expr; N] {
        let ty = SqlType::common(exprs.iter().map(Expr::ty));
        exprs.map(|expr| expr.try_cast(ty.clone()))
    }
}
