//! Searches a text with the engines' regex functions. Those return only texts, so positions are
//! computed from lengths.

use std::rc::Rc;
use std::sync::Arc;

use colure_patterns::{Forms, Pattern};

use super::found::{Captures, Found, Match};
use crate::check::Described;
use crate::expr::Expr;
use crate::ops::iter::{Lazy, Pass, array};
use crate::types::{SqlType, Type};
use crate::value::Value;
use crate::{Capabilities, sql};

/// A pattern that an iterator can keep.
pub(super) type Shared = Arc<Pattern>;

#[derive(Clone)]
pub(super) struct Search {
    pub pattern: Shared,
    pub text: Expr,
    pub is_java: bool,
}

fn texts() -> SqlType {
    SqlType::array(SqlType::String)
}

impl Search {
    pub fn new(engine: Capabilities, pattern: &Shared, text: Expr) -> Self {
        Self { pattern: pattern.clone(), text, is_java: engine.matches_patterns_as_java() }
    }

    pub fn forms(&self) -> &Forms {
        if self.is_java { &self.pattern.java } else { &self.pattern.rust }
    }

    /// The form that has the engine's group of this number.
    fn form(&self, group: usize) -> &str {
        if group == 0 { &self.forms().plain } else { &self.forms().grouped }
    }

    pub fn is_found(&self) -> Expr {
        self.text.has_match(self.form(0))
    }

    /// The text before the first match.
    pub fn before_first(&self) -> Expr {
        self.text.first_match(&*self.forms().before, 1)
    }

    /// The first match, which is garbage if there is none.
    pub fn first(&self) -> Found {
        let this = self.clone();
        let group = move |group| this.text.first_match(this.form(group), group as i32);
        let start = self.before_first().byte_count();
        Found { pattern: self.pattern.clone(), group: Rc::new(group), start }
    }

    /// The text of one of the engine's groups in each match.
    fn all(&self, group: usize) -> Expr {
        sql!(regexp_extract_all(&self.text, self.form(group), group as i32) -> texts())
    }

    /// The texts before, between and after the matches.
    pub fn gaps(&self) -> Expr {
        let gaps = sql!(split(&self.text, self.form(0), -1) -> texts());
        if !self.is_java || !self.pattern.can_be_empty {
            return gaps;
        }
        // Java leaves out the gap before an empty match at the start.
        let starts_empty = self.is_found().and(self.before_first().equals(""));
        let starts_empty = starts_empty.and(self.text.first_match(self.form(0), 0).equals(""));
        let whole = sql!(concat(Expr::array(["".into()], SqlType::String), &gaps) -> texts());
        starts_empty.select(whole, gaps)
    }

    /// The first `count` gaps and matches, concatenated. They are not in the text's order, so only
    /// the length is meaningful.
    pub fn passed(&self, count: &Expr) -> Expr {
        Expr::concat([self.gaps(), self.all(0)].map(|all| array::take(&all, count).joined_by("")))
    }

    /// At most `limit` gaps, of which the last is all the rest.
    pub fn first_gaps(&self, limit: &Expr) -> Expr {
        let (gaps, cuts) = (self.gaps(), limit.minus(1));
        let rest = self.text.skip_chars(self.passed(&cuts).char_count());
        let cut =
            sql!(concat(array::take(&gaps, cuts), Expr::array([rest], SqlType::String)) -> texts());
        limit.equals(0).or(gaps.count().below(limit)).select(array::take(&gaps, limit), cut)
    }

    /// A pass over the first `count` matches, or over all. Each element holds the gap before its
    /// match if `has_gap`, and the user's groups if `has_groups`. Other groups need another search.
    pub fn pass(&self, count: Option<&Expr>, has_gap: bool, has_groups: bool) -> (Pass, Found) {
        let wanted = self.pattern.groups.iter().flatten().filter(|_| has_groups);
        let mut held: Vec<_> = wanted
            .flat_map(|group| [Some(group.text), group.witness])
            .flatten()
            .chain([0])
            .collect();
        held.sort_unstable();
        held.dedup();
        let gaps = has_gap.then(|| array::take(&self.gaps(), self.all(0).count()));
        let columns: Vec<_> = held.iter().map(|group| self.all(*group)).chain(gaps).collect();
        let (zipped, width) = (array::zipped(&columns), columns.len());
        let zipped = count.map_or(zipped.clone(), |count| array::take(&zipped, count));
        let mut pass = Pass::over(&zipped, &Type::Transient("match"));

        let (element, index, this) = (pass.item.expr(), pass.index(), self.clone());
        let column = move |at: usize| if width == 1 { element.clone() } else { element.field(at) };
        let gap = Value::text(column(width - 1));
        let start = self.passed(&index).byte_count().plus(self.gaps().at(&index).byte_count());
        let group = move |group| match held.binary_search(&group) {
            Ok(at) => column(at),
            Err(_) => this.all(group).at(&index),
        };
        (pass.yielding(gap), Found { pattern: self.pattern.clone(), group: Rc::new(group), start })
    }

    /// The iterator of `find_iter`.
    pub fn matches(self) -> Value {
        self.iterator(Match::ty(), false, Found::whole)
    }

    /// The iterator of `captures_iter`.
    pub fn captures(self) -> Value {
        self.iterator(Captures::ty(), true, Found::captures)
    }

    fn iterator(self, ty: Type, has_groups: bool, item: fn(&Found) -> Value) -> Value {
        let open = move |_: &mut _, _| {
            let (pass, found) = self.pass(None, false, has_groups);
            pass.yielding(item(&found))
        };
        Lazy::new(ty, open).into()
    }
}
