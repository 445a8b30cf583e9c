//! Which names are the closure's own variables, and which blocks an exit can leave.

use syn::ext::IdentExt;
use syn::{Expr, Ident, Lifetime};

use super::Slot;
use super::tap::base;

#[derive(Clone)]
pub struct Local {
    name: Ident,
    pub number: usize,
    pub is_mut: bool,
    /// How many closures enclose its declaration.
    depth: usize,
}

/// A closure or a loop's body that is being translated.
pub struct Enclosure {
    pub kind: Kind,
    /// The label of `return`, or of `break`. That of `continue` is one more.
    pub label: usize,
    /// The variables with lower numbers come from outside.
    first: usize,
    /// Whether each label is used: first that of `return` or `break`, then that of `continue`.
    pub exits: [bool; 2],
    /// Whether it uses a variable from outside.
    pub reads_outer: bool,
    /// The variables from outside that it may change.
    pub changes: Vec<usize>,
    /// The receiver of the method that it is passed to, or the loop's iterator.
    pub repeats_over: Option<Slot>,
    /// The slot for the closure's return type, created when a `?` first needs it.
    pub returns: Option<Slot>,
}

#[derive(PartialEq)]
pub enum Kind {
    Closure,
    Loop(Option<Lifetime>),
    Block(Lifetime),
}

/// Whether two identifiers have the same spelling and the same macro hygiene. Hygiene can only be
/// compared through a span's `Debug` output.
pub fn is_same(a: &Ident, b: &Ident) -> bool {
    a.unraw() == b.unraw()
        && format!("{:?}", a.span().located_at(b.span())) == format!("{:?}", b.span())
}

/// The name, if the expression is only that.
pub fn name_of(expr: &Expr) -> Option<&Ident> {
    let Expr::Path(path) = expr else { return None };
    path.path.get_ident().filter(|_| path.qself.is_none())
}

#[derive(Default)]
pub struct Scopes {
    locals: Vec<Local>,
    count: usize,
    labels: usize,
    enclosures: Vec<Enclosure>,
}

impl Scopes {
    pub fn count(&self) -> usize {
        self.count
    }

    /// A mark for [`Self::forget`].
    pub fn mark(&self) -> usize {
        self.locals.len()
    }

    /// Ends the scope of the variables declared since `mark`.
    pub fn forget(&mut self, mark: usize) {
        self.locals.truncate(mark);
    }

    /// A variable without a name.
    pub fn temporary(&mut self) -> usize {
        self.count += 1;
        self.count - 1
    }

    /// Declares a variable. If another alternative of the pattern that began at `mark` already
    /// binds the name, that variable is reused.
    pub fn declare(&mut self, name: &Ident, is_mut: bool, mark: usize) -> usize {
        if let Some(local) = self.locals[mark..].iter().find(|local| is_same(&local.name, name)) {
            return local.number;
        }
        let number = self.temporary();
        self.locals.push(Local { name: name.clone(), number, is_mut, depth: self.depth() });
        number
    }

    fn depth(&self) -> usize {
        self.enclosures.iter().filter(|enclosure| enclosure.kind == Kind::Closure).count()
    }

    /// The variable that a path names, unless it is captured or a constant.
    pub fn find(&self, expr: &Expr) -> Option<Local> {
        let name = name_of(expr)?;
        self.locals.iter().rev().find(|local| is_same(&local.name, name)).cloned()
    }

    /// Pairs the name in `expr` with each nearer variable that is spelled the same, and differs
    /// from it only by macro hygiene.
    pub fn namesakes<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = (&'a Ident, &'a Ident)> {
        name_of(expr).into_iter().flat_map(|name| {
            let nearer = self.locals.iter().rev().take_while(|local| !is_same(&local.name, name));
            nearer
                .filter(move |local| local.name.unraw() == name.unraw())
                .map(move |local| (name, &local.name))
        })
    }

    /// The variable that a place is part of.
    pub fn root(&self, place: &Expr) -> Option<Local> {
        self.find(base(place))
    }

    /// Whether the variable was declared in the innermost closure.
    pub fn is_own(&self, local: &Local) -> bool {
        local.depth == self.depth()
    }

    fn crossed(&mut self, local: &Local) -> impl Iterator<Item = &mut Enclosure> {
        self.enclosures.iter_mut().filter(|enclosure| local.number < enclosure.first)
    }

    pub fn note_read(&mut self, local: &Local) {
        self.crossed(local).for_each(|enclosure| enclosure.reads_outer = true);
    }

    pub fn note_change(&mut self, local: &Local) {
        for enclosure in
            self.crossed(local).filter(|enclosure| !enclosure.changes.contains(&local.number))
        {
            enclosure.changes.push(local.number);
        }
    }

    /// The slots of the values iterated by the closures and loops between the variable's
    /// declaration and here.
    pub fn repetitions(&mut self, local: &Local) -> Vec<Slot> {
        self.crossed(local).filter_map(|enclosure| enclosure.repeats_over).collect()
    }

    pub fn enter(&mut self, kind: Kind, repeats_over: Option<Slot>) {
        let (label, first) = (self.labels, self.count);
        self.labels += 2;
        self.enclosures.push(Enclosure {
            kind,
            label,
            first,
            exits: [false; 2],
            reads_outer: false,
            changes: Vec::new(),
            repeats_over,
            returns: None,
        });
    }

    /// The slot for the result of the innermost closure.
    pub fn returns(&mut self, declare: impl FnOnce() -> Slot) -> Slot {
        let closure = self.enclosures.iter_mut().rfind(|enclosure| enclosure.kind == Kind::Closure);
        *closure.expect("all code is in a closure").returns.get_or_insert_with(declare)
    }

    pub fn leave(&mut self) -> Enclosure {
        self.enclosures.pop().expect("each `leave` follows an `enter`")
    }

    /// Marks and returns the label of the innermost enclosure that passes `is_target`. `second`
    /// selects its `continue` label.
    pub fn exit(&mut self, second: bool, is_target: impl Fn(&Kind) -> bool) -> usize {
        let target = self.enclosures.iter_mut().rev().find(|enclosure| is_target(&enclosure.kind));
        // A `break` with no loop to leave is rustc's to report, so any label will do here.
        target.map_or(0, |target| {
            target.exits[usize::from(second)] = true;
            target.label + usize::from(second)
        })
    }
}
