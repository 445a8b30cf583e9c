//! The syntax tree that the macros emit as constant data. References and dereferences are left out.

/// The position of a [`super::Fact`] in its program.
pub type FactId = usize;
/// Each binding in a program has its own number, so shadowing needs no scopes.
pub type Variable = usize;
/// Names the block that an [`Node::Exit`] leaves.
pub type Label = usize;

/// A whole closure or helper function.
#[derive(Debug)]
pub struct Source {
    /// The source file.
    pub file: &'static str,
    /// The first line.
    pub line: u32,
    /// How many [`Variable`]s there are.
    pub variables: usize,
    /// The closure.
    pub definition: Definition,
    /// The type of its result.
    pub result: FactId,
}

/// A closure's parameters and body.
#[derive(Debug)]
pub struct Definition(pub &'static [Pattern], pub Node);

/// An expression or a statement.
#[derive(Debug)]
pub enum Node {
    /// A `bool` literal.
    Bool(bool),
    /// An integer literal and its type.
    Integer(i128, FactId),
    /// A float literal's digits, which round by its type.
    Float(&'static str, FactId),
    /// An integer literal in a pattern, which has the type of what it is matched against.
    Number(i128),
    /// A float literal in a pattern, which has the type of what it is matched against.
    Digits(&'static str),
    /// A string literal.
    Text(&'static str),
    /// A `char` literal.
    Char(char),
    /// A captured variable or a constant.
    Constant(FactId),
    /// A local variable.
    Variable(Variable),
    /// A field of a struct or a tuple.
    Field(&'static Node, &'static str),
    /// An operator, a method or a function, its arguments, receiver first, and its line.
    Call(FactId, &'static [Node], u32),
    /// A `Call` of a bare name. If the name is a variable, the fact holds the captured `Function`,
    /// or an error message.
    Named(FactId, &'static Node),
    /// A `Call` whose receiver is a place that it may change.
    Update(&'static Node),
    /// A chain of `&&`.
    And(&'static [Node]),
    /// A chain of `||`.
    Or(&'static [Node]),
    /// Binds the pattern, and gives whether it matched.
    Let(&'static Pattern, &'static Node),
    /// Conditions with their branches, and the last `else`.
    If(&'static [(Node, Node)], &'static Node),
    /// A `match`.
    Match(&'static Node, &'static [Arm]),
    /// Statements, the last of which gives the value.
    Block(&'static [Node]),
    /// Stores a value in a variable or in a field of one.
    Assign(&'static Node, &'static Node),
    /// A block that an `Exit` can leave.
    Labelled(Label, &'static Node),
    /// `return`, `break` or `continue`, with the block's value.
    Exit(Label, &'static Node),
    /// The `?` operator, and the block that it leaves.
    Try(Label, &'static Node),
    /// A `for` loop.
    For(&'static Loop),
    /// A closure.
    Closure(&'static Definition),
    /// A call of a local closure.
    Apply(&'static Node, &'static [Node]),
    /// A tuple.
    Tuple(&'static [Node]),
    /// An array or `vec![…]`, and its type.
    List(FactId, &'static [Node]),
    /// The type, the variant's name, the fields, and the `..base` of a struct or an enum.
    Construct(FactId, &'static str, &'static [(&'static str, Node)], Option<&'static Node>),
    /// Texts joined.
    Concat(&'static [Node]),
    /// A panic's message and line.
    Panic(&'static Node, u32),
}

/// An arm of a `match`: the pattern, the guard and the body.
#[derive(Debug)]
pub struct Arm(pub Pattern, pub Option<Node>, pub Node);

/// A `for` loop. `continue` leaves a `Labelled` block inside the body.
#[derive(Debug)]
pub struct Loop {
    /// The label that `break` names. The loop stands inside a `Labelled` block with it.
    pub label: Label,
    /// The loop variable.
    pub pattern: Pattern,
    /// The iterator.
    pub items: Node,
    /// The body.
    pub body: Node,
    /// The variables from outside that the body may change.
    pub changes: &'static [Variable],
    /// The line of `for`.
    pub line: u32,
}

/// A pattern.
#[derive(Debug)]
pub enum Pattern {
    /// `_`.
    Any,
    /// `name` or `name @ pattern`.
    Bind(Variable, &'static Pattern),
    /// A literal or a constant.
    Equal(Node),
    /// A range's start and end, and whether the end is included.
    Range(Option<Node>, Option<Node>, bool),
    /// Alternatives.
    Or(&'static [Pattern]),
    /// A tuple, a struct or a variant: the variant's name and patterns by field name.
    Named(&'static str, &'static [(&'static str, Pattern)]),
    /// The same by position: patterns for the first fields and, after a `..`, for the last.
    Positional(&'static str, &'static [Pattern], &'static [Pattern]),
    /// A slice: the first elements, the `..` if there is one, and the last elements.
    Slice(&'static [Pattern], Option<&'static Pattern>, &'static [Pattern]),
}
