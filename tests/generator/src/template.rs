//! The tables in `templates/`. A line is a type, a colon, and Rust code of that type in which
//!
//! - `$T` is an expression of type `T`, and `$T[x:U,y:&U]` one that may use those variables,
//! - `@T` is the type's name, `#x` a variable, and `` `a b c` `` any one of those words,
//! - `R` is the type that `return` takes.

use std::sync::LazyLock;

use crate::types::Ty;

pub struct Template {
    pub table: &'static str,
    pub ty: Ty,
    pub code: &'static str,
}

/// Each named file of `templates/`, with its text.
macro_rules! tables {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../templates/", $name, ".txt")))),*] };
}

pub static TEMPLATES: LazyLock<Vec<Template>> = LazyLock::new(|| {
    let tables =
        tables!("control" "numbers" "text" "time" "collections" "library" "changes" "regex" "json");
    let lines =
        tables.into_iter().flat_map(|(table, text)| text.lines().map(move |line| (table, line)));
    let template = |(table, line)| {
        let (ty, rest) = Ty::parse(line);
        Template { table, ty, code: rest.strip_prefix(": ").expect("a colon after the type") }
    };
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("//")).map(template).collect()
});

impl Template {
    /// Whether the template can produce nearly every type, as `if` can.
    pub fn is_general(&self) -> bool {
        matches!(self.ty, Ty::Variable('T' | 'O'))
    }

    /// Whether the template can be used where `return` takes the type `returns`. With `None`,
    /// neither `return` nor `?` is allowed.
    pub fn suits(&self, returns: Option<&Ty>) -> bool {
        let asks = self.code.ends_with('?');
        (returns.is_some() || !self.code.contains("$R"))
            && (matches!(returns, Some(Ty::Option(_))) || !asks)
    }

    /// Whether the template's operands must not use `return` or `?`. Inside a closure they would
    /// leave only that closure, and Colure refuses them in a loop over `&mut`.
    pub fn forbids_exits(&self) -> bool {
        ["|#", "|(", "|&", "|_|", "(|| ", "iter_mut", "in &mut"]
            .iter()
            .any(|start| self.code.contains(start))
    }
}
