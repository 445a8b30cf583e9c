//! Writes random chains of dataset methods. Each starts from `rows`, and its steps produce tuples.

use crate::expression::{Place, Scope, Writer};
use crate::leaf;
use crate::types::Ty;

/// `OPEN` and `CLOSE` enclose each expression that the model may replace with an arbitrary value if
/// it panics.
const OPEN: char = '‹';
const CLOSE: char = '›';
/// Marks the start of a second input's chain, which needs its own `query!`.
const INNER: char = '§';

struct Chain<'a> {
    writer: &'a mut Writer,
    code: String,
    /// What can be read from the current row, `r`.
    columns: Vec<Place>,
    is_sorted: bool,
    /// The number of joins so far. It is limited, since each can multiply the number of rows.
    joins: usize,
}

pub fn write(writer: &mut Writer) -> String {
    writer.names = 0;
    let mut chain = Chain::new(writer);
    let mut steps = chain.writer.random.pick([2, 2, 3, 3, 4, 5]);
    if chain.writer.random.percent(15) {
        chain.reuse();
        steps -= 2;
    }
    for _ in 0..steps {
        chain.step();
    }
    let model = chain.code.replace(OPEN, "or_any(|| ").replace(CLOSE, ")").replace(INNER, "");
    let query = chain.code.replace([OPEN, CLOSE], "").replace(INNER, "query!");
    let is_sorted = chain.is_sorted;
    format!("Pipeline::new({query:?}, {is_sorted}, |rows| {model}, |rows| query!({query}))")
}

fn fields(row: &str, types: &[Ty]) -> Vec<Place> {
    let field = |(index, ty): (usize, &Ty)| (ty.read(&format!("{row}.{index}")), ty.clone());
    types.iter().enumerate().map(field).collect()
}

impl<'a> Chain<'a> {
    fn new(writer: &'a mut Writer) -> Self {
        Self {
            writer,
            code: "rows".into(),
            columns: leaf::columns("r"),
            is_sorted: false,
            joins: 0,
        }
    }

    fn choose(&mut self, class: char) -> Ty {
        self.writer.choose(class, &Scope::of(self.columns.clone()))
    }

    fn value(&mut self, ty: &Ty) -> String {
        let depth = self.writer.random.pick([0, 0, 1, 1, 2]);
        self.value_of_depth(ty, depth)
    }

    fn value_of_depth(&mut self, ty: &Ty, depth: usize) -> String {
        let code = self.writer.expression(ty, depth, &Scope::of(self.columns.clone()));
        format!("{OPEN}{code}{CLOSE}")
    }

    fn any(&mut self, class: char) -> (String, Ty) {
        let ty = self.choose(class);
        (self.value(&ty), ty)
    }

    fn test(&mut self) -> String {
        let depth = 1 + self.writer.random.below(2);
        self.value_of_depth(&Ty::Base("bool"), depth)
    }

    /// Adds a step whose rows are tuples of `types`.
    fn push(&mut self, step: &str, types: &[Ty]) {
        self.code += step;
        self.columns = fields("r", types);
    }

    fn map_to(&mut self, types: &[Ty]) {
        let values: Vec<_> = types.iter().map(|ty| self.value(ty)).collect();
        self.push(&format!(".map(|r| ({}))", values.join(", ")), types);
    }

    fn map(&mut self, class: char) -> [Ty; 3] {
        let types = [Ty::Base("i32"), self.choose(class), self.choose(class)];
        self.map_to(&types);
        types
    }

    fn filter(&mut self) {
        let test = self.test();
        self.code += &format!(".filter(|r| {test})");
    }

    /// A second input.
    fn other(&mut self) -> Chain<'_> {
        let mut other = Chain::new(self.writer);
        if other.writer.random.percent(40) {
            other.filter();
        }
        other
    }

    fn step(&mut self) {
        let kind = self.writer.random.below(22);
        self.is_sorted &= kind < 7;
        match kind {
            0..4 => self.filter(),
            4 => drop(self.map('T')),
            5 | 6 => self.flatten(kind == 5),
            7 | 8 if self.joins < 2 => self.join(),
            7..11 => self.group(),
            11 | 12 => self.combine(),
            13 => {
                self.map('K');
                self.code += ".distinct()";
            }
            14 => self.sort(),
            15 => self.window(),
            20 => self.range_window(),
            21 => self.tagged_union(),
            16 => self.group_by_pair(),
            17 => self.summary(),
            18 => self.beside_summary(),
            _ => self.code += self.writer.random.pick([".repartition(3)", ".coalesce(1)"]),
        }
    }

    /// Adds a step that may pick any of several tied rows, and runs it three times with different
    /// partitioning. The pick must be the same each time. So the even rows of one run and the odd
    /// rows of another, less the rows of the third, must add nothing to the input.
    fn reuse(&mut self) {
        self.map('K');
        let pick = self.writer.random.pick([
            ".distinct_by_key(|r| r.0 % 3)",
            ".take(9)",
            ".sort_by_key(|r| r.0 % 2).take(9)",
            ".sort_by_key(|r| r.0 % 2).skip(9)",
            ".distinct().sample(0.5, 1)",
            ".group_by(|r| r.0 % 3).map_groups(|_, all| all.iter().max_by_key(|r| r.0 % 2).unwrap().clone())",
            ".window(|r| r.0 % 2, |r| r.0 % 3).map(|r, w| (r, w.row_number()))\
             .filter(|r| r.1 < 4).map(|r| r.0)",
        ]);
        let rows = &self.code;
        let [even, odd, whole] =
            [7, 5, 3].map(|count| format!("{rows}.repartition({count}){pick}"));
        self.code = format!(
            "{even}.filter(|r| r.0 % 2 == 0).union(&{INNER}({odd}.filter(|r| r.0 % 2 != 0)))\
             .except(&{INNER}({whole})).union(&{INNER}({rows}))"
        );
    }

    fn flatten(&mut self, is_option: bool) {
        let (item, (kept, ty)) = (self.choose('B'), self.any('T'));
        let step = if is_option {
            let option = self.value(&Ty::Option(Box::new(item.clone())));
            format!(".filter_map(|r| {option}.map(|item| (item, {kept})))")
        } else {
            let list = self.value(&Ty::List(Box::new(item.clone())));
            format!(
                ".flat_map(|r| {list}.into_iter().map(|item| (item, {kept})).collect::<Vec<_>>())"
            )
        };
        self.push(&step, &[item, ty]);
    }

    fn join(&mut self) {
        self.joins += 1;
        let (key, key_type) = self.any('K');
        let kind = self.writer.random.pick(["", "", "left_", "right_", "full_", "semi_", "anti_"]);
        let mut other = self.other();
        let types = [key_type, other.choose('B')];
        other.map_to(&types);
        other.code += other.writer.random.pick(["", "", ".broadcast()"]);
        let (other, other_key) = (other.code, types[0].read("o.0"));
        let inputs = format!("&{INNER}({other}), |r| {key}, |o| {other_key}");
        if self.writer.random.percent(30) {
            let own = self.columns.len();
            self.columns.extend(fields("o", &types));
            let test = self.test();
            self.columns.truncate(own);
            self.code += &format!(".{kind}join_if({inputs}, |r, o| {test})");
        } else {
            self.code += &format!(".{kind}join({inputs})");
        }
        if matches!(kind, "semi_" | "anti_") {
            return;
        }
        let (left, left_type) = self.any('B');
        let side = |name: &str, value: String, ty: Ty, is_optional: bool| match is_optional {
            true => (format!("{name}.map(|{name}| {value})"), Ty::Option(Box::new(ty))),
            false => (value, ty),
        };
        let left = side("r", left, left_type, matches!(kind, "right_" | "full_"));
        let right = side("o", "o.1".into(), types[1].clone(), matches!(kind, "left_" | "full_"));
        self.push(&format!(".map(|(r, o)| ({}, {}))", left.0, right.0), &[left.1, right.1]);
    }

    /// An aggregate of `rows`, a slice or a window's frame.
    fn aggregate(&mut self, rows: &str) -> (String, Ty) {
        let mut items = format!("{rows}.iter()");
        if self.writer.random.percent(30) {
            items += &format!(".filter(|r| {})", self.test());
        }
        let (code, ty) = match self.writer.random.below(11) {
            0 => ("count()".into(), "usize"),
            1 => (
                format!("map(|r| i64::from({})).sum::<i64>()", self.value(&Ty::Base("i32"))),
                "i64",
            ),
            2 => (format!("map(|r| {}).sum::<Decimal>()", self.value(&Ty::Base("dec"))), "dec"),
            3 => (
                format!("{}(|r| {})", self.writer.random.pick(["any", "all"]), self.test()),
                "bool",
            ),
            // Shift the addends so that the sum cannot overflow, since whether a partial sum
            // overflows depends on the order of the rows.
            4 => (format!("map(|r| ({}) >> 16).sum::<i64>()", self.value(&Ty::Base("i64"))), "i64"),
            5 => (format!("map(|r| {}).collect::<HashSet<_>>().len()", self.any('K').0), "usize"),
            6 => {
                let ((value, ty), end) = (self.any('K'), self.writer.random.pick(["min", "max"]));
                let code = format!("{items}.map(|r| {value}).{end}_by_key(|item| item.clone())");
                return (format!("{code}.into_iter().collect::<Vec<_>>()"), Ty::List(Box::new(ty)));
            }
            7 => {
                let (value, ty) = self.any('O');
                let all = format!("{items}.map(|r| {value}).collect::<Vec<_>>()");
                return (
                    format!("{{ let mut every = {all}; every.sort(); every }}"),
                    Ty::List(Box::new(ty)),
                );
            }
            // Use only whole numbers and infinity, whose float sum is the same in any order.
            8 => {
                let (test, value) = (self.test(), self.value(&Ty::Base("i32")));
                let addend = format!("if {test} {{ f64::from({value}) }} else {{ f64::INFINITY }}");
                (format!("map(|r| {addend}).sum::<f64>()"), "f64")
            }
            _ => {
                let ((value, ty), end) = (self.any('D'), self.writer.random.pick(["min", "max"]));
                return (format!("{items}.map(|r| {value}).{end}()"), Ty::Option(Box::new(ty)));
            }
        };
        (format!("{items}.{code}"), Ty::Base(ty))
    }

    fn group(&mut self) {
        let (key, first, second) = (self.any('K'), self.aggregate("all"), self.aggregate("all"));
        let step = format!(
            ".group_by(|r| {}).map_groups(|key, all| (key, {}, {}))",
            key.0, first.0, second.0
        );
        self.push(&step, &[key.1, first.1, second.1]);
    }

    fn group_by_pair(&mut self) {
        let method = self.writer.random.pick(["map_groups", "map_groups", "rollup", "cube"]);
        // Subtotals wrap each part of the key in an `Option`, and a row cannot hold nested
        // `Option`s, so the parts must be plain types.
        let has_subtotals = method != "map_groups";
        let [first, second] = [(); 2].map(|()| self.any(if has_subtotals { 'D' } else { 'K' }));
        let total = self.aggregate("all");
        let step = format!(
            ".group_by(|r| ({}, {})).{method}(|key, all| (key.0, key.1, {}))",
            first.0, second.0, total.0
        );
        let part = |ty| if has_subtotals { Ty::Option(Box::new(ty)) } else { ty };
        self.push(&step, &[part(first.1), part(second.1), total.1]);
    }

    fn summary(&mut self) {
        let (first, second) = (self.aggregate("all"), self.aggregate("all"));
        self.push(&format!(".aggregate(|all| ({}, {}))", first.0, second.0), &[first.1, second.1]);
    }

    /// A scalar subquery.
    fn beside_summary(&mut self) {
        let (own, own_type) = self.any('T');
        let mut other = self.other();
        let (total, ty) = other.aggregate("all");
        let other = format!("{}.aggregate(|all| ({total},))", other.code);
        let step = format!(".cross_join(&{INNER}({other})).map(|(r, o)| ({own}, o.0))");
        self.push(&step, &[own_type, ty]);
    }

    /// A union whose sides each start their rows with a constant, and a filter on that. An
    /// optimiser then drops whole sides.
    fn tagged_union(&mut self) {
        let (value, ty) = self.any('T');
        self.push(&format!(".map(|r| (0i32, {value}))"), &[Ty::Base("i32"), ty.clone()]);
        let last = 1 + self.writer.random.below(3);
        for tag in 1..=last {
            let mut other = self.other();
            let value = other.value(&ty);
            let other = format!("{}.map(|r| ({tag}i32, {value}))", other.code);
            self.code += &format!(".union(&{INNER}({other}))");
        }
        let (operator, tag) =
            (self.writer.random.pick(["==", "!=", ">="]), self.writer.random.below(last + 1));
        self.code += &format!(".filter(|r| r.0 {operator} {tag})");
    }

    fn combine(&mut self) {
        let method = self.writer.random.pick(["union", "union", "except", "intersect"]);
        let types = self.map(if method == "union" { 'T' } else { 'K' });
        let mut other = self.other();
        other.map_to(&types);
        let other = other.code;
        self.code += &format!(".{method}(&{INNER}({other}))");
    }

    /// Adds a sort. Its key ends with the whole row, so that only equal rows tie.
    fn sort(&mut self) {
        self.map('K');
        let (key, direction) = (self.any('K').0, self.writer.random.pick(["", "Reverse"]));
        let limit = self.writer.random.pick(["", ".take(7)", ".skip(3)", ".skip(2).take(9)"]);
        self.code += &format!(".sort_by_key(|r| ({direction}({key}), r.clone())){limit}");
        if self.writer.random.percent(30) {
            let key = self.any('K').0;
            self.code += &format!(".distinct_by_key(|r| {key})");
        }
        self.is_sorted = true;
    }

    fn window(&mut self) {
        let types = self.map('K');
        let (partition, order) = (self.any('K').0, self.any('K').0);
        let frame =
            ["w.rows(..=0)", "w.rows(-1..=1)", "w.rows(1..3)", "w.rows(1..)", "w.partition()"];
        let frame = self.writer.random.pick(frame);
        let total = self.aggregate(frame);
        let (place, place_type) = self.writer.random.pick([
            ("w.row_number()", "usize"),
            ("w.rank()", "usize"),
            ("w.dense_rank()", "usize"),
            ("w.lag(1).map(|r| r.0)", "?i32"),
            ("w.lead(2).map(|r| r.0)", "?i32"),
        ]);
        let step = format!(
            ".window(|r| {partition}, |r| ({order}, r.clone())).map(|r, w| (r.1, {place}, {}))",
            total.0
        );
        self.push(&step, &[types[1].clone(), Ty::parse(place_type).0, total.1]);
    }

    fn range_window(&mut self) {
        let (partition, (own, own_type)) = (self.any('K').0, self.any('T'));
        let order = Ty::Base(self.writer.random.pick(["i32", "i64", "date"]));
        let order = self.value(&order);
        let limits = self.writer.random.pick(["..=0", "-2..=1", "1..4", "0.."]);
        let total = self.aggregate(&format!("w.range({limits})"));
        let step = format!(
            ".window(|r| {partition}, |r| {order}).map(|r, w| ({own}, w.rank(), {}))",
            total.0
        );
        self.push(&step, &[own_type, Ty::Base("usize"), total.1]);
    }
}
