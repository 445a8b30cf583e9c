//! Fills templates with expressions.

use crate::leaf;
use crate::random::Random;
use crate::template::{TEMPLATES, Template};
use crate::types::{Bindings, Ty, class, nests};

/// An expression that reads a column or a variable, and its type.
pub type Place = (String, Ty);

#[derive(Clone)]
pub struct Scope {
    pub columns: Vec<Place>,
    pub variables: Vec<Place>,
    pub returns: Option<Ty>,
}

impl Scope {
    pub fn of(columns: Vec<Place>) -> Self {
        Self { columns, variables: Vec::new(), returns: None }
    }
}

pub struct Writer {
    pub random: Random,
    /// The number of templates filled so far. It is appended to variable names to make them unique.
    pub names: usize,
    /// The template files to prefer.
    pub favoured: Vec<String>,
}

impl Writer {
    /// Picks a type for a template's type variable, preferring the types of the values in scope.
    pub fn choose(&mut self, variable: char, scope: &Scope) -> Ty {
        for (places, chance) in [(&scope.variables, 60), (&scope.columns, 70)] {
            let known: Vec<_> = places.iter().filter(|(_, ty)| ty.is_in(variable)).collect();
            if !known.is_empty() && self.random.percent(chance) {
                return self.random.pick(known).1.clone();
            }
        }
        let base = Ty::Base(self.random.pick(class(variable)));
        match self.random.below(10) {
            0 if nests(variable) => Ty::Option(Box::new(base)),
            1 if nests(variable) => Ty::List(Box::new(base)),
            _ => base,
        }
    }

    /// Writes an expression of type `ty` that nests at most `depth` templates. A method call can be
    /// appended to it without more parentheses.
    pub fn expression(&mut self, ty: &Ty, depth: usize, scope: &Scope) -> String {
        if depth == 0 {
            return leaf::write(&mut self.random, ty, scope);
        }
        let mut fitting: Vec<_> = TEMPLATES
            .iter()
            .filter(|template| template.suits(scope.returns.as_ref()))
            .filter(|template| template.ty.covers(ty, &mut Bindings::new()))
            .collect();
        let is_favoured = |own: &&Template| self.favoured.iter().any(|name| name == own.table);
        if fitting.iter().any(is_favoured) && self.random.percent(70) {
            fitting.retain(is_favoured);
        }
        let (general, particular): (Vec<_>, Vec<_>) =
            fitting.into_iter().partition(|template| template.is_general());
        let is_general = particular.is_empty() || !general.is_empty() && self.random.percent(30);
        let template = self.random.pick(if is_general { general } else { particular });
        let mut bindings = Bindings::from_iter(scope.returns.clone().map(|ty| ('R', ty)));
        template.ty.covers(ty, &mut bindings);
        let returns = scope.returns.clone().filter(|_| !template.forbids_exits());
        let scope = Scope { returns, ..scope.clone() };
        format!("({})", self.fill(template.code, bindings, depth, &scope))
    }

    fn fill(
        &mut self,
        mut code: &'static str,
        mut bindings: Bindings,
        depth: usize,
        scope: &Scope,
    ) -> String {
        self.names += 1;
        let (mut text, number) = (String::new(), self.names);
        // One operand has the full depth and most others are leaves, which keeps closures short.
        let mut until_deepest = self.random.below(code.matches('$').count().max(1)) + 1;
        while let Some(start) = code.find(['$', '@', '#', '`']) {
            text += &code[..start];
            let (mark, rest) = code[start..].split_at(1);
            code = match mark {
                "#" => {
                    text += &format!("{}{number}", &rest[..1]);
                    &rest[1..]
                }
                "`" => {
                    let (words, rest) = rest.split_once('`').expect("a closing backtick");
                    text += self.random.pick(words.split(' '));
                    rest
                }
                "@" => {
                    let (ty, rest) = Ty::parse(rest);
                    text += &self.resolve(&ty, &mut bindings, scope).to_string();
                    rest
                }
                _ => {
                    let (ty, rest) = Ty::parse(rest);
                    let ty = self.resolve(&ty, &mut bindings, scope);
                    let (inner, rest) = self.declare(rest, number, &mut bindings, scope);
                    until_deepest = until_deepest.wrapping_sub(1);
                    let uses_variable = inner.variables.len() > scope.variables.len();
                    let depth = match until_deepest {
                        0 => depth - 1,
                        _ => usize::from(depth > 1 && (uses_variable || self.random.percent(35))),
                    };
                    text += &self.expression(&ty, depth, &inner);
                    rest
                }
            };
        }
        text + code
    }

    /// Parses a list of variables such as `[x:T]` at the start of `code`, if there is one. Returns
    /// the scope with those variables added, and the rest of the code.
    fn declare(
        &mut self,
        code: &'static str,
        number: usize,
        bindings: &mut Bindings,
        scope: &Scope,
    ) -> (Scope, &'static str) {
        let mut inner = scope.clone();
        let Some((list, rest)) = code.strip_prefix('[').and_then(|code| code.split_once(']'))
        else {
            return (inner, code);
        };
        for (name, written) in list.split(',').filter_map(|entry| entry.split_once(':')) {
            let ty = self.resolve(&Ty::parse(written.trim_start_matches('&')).0, bindings, scope);
            let place = match written.starts_with('&') && ty.is_copy() {
                true => format!("(*{name}{number})"),
                false => ty.read(&format!("{name}{number}")),
            };
            inner.variables.push((place, ty));
        }
        (inner, rest)
    }

    fn resolve(&mut self, ty: &Ty, bindings: &mut Bindings, scope: &Scope) -> Ty {
        match ty {
            Ty::Base(_) => ty.clone(),
            Ty::Variable(name) => {
                bindings.entry(*name).or_insert_with(|| self.choose(*name, scope)).clone()
            }
            Ty::Option(inner) => Ty::Option(Box::new(self.resolve(inner, bindings, scope))),
            Ty::List(inner) => Ty::List(Box::new(self.resolve(inner, bindings, scope))),
            Ty::Iterator(inner) => Ty::Iterator(Box::new(self.resolve(inner, bindings, scope))),
        }
    }
}
