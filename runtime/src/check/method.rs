//! Operations, and the reasons for which one is refused.

use super::Slot;
use crate::program::{Lower, Operation};

/// An operation's name, as a type.
#[derive(Debug)]
pub struct Name<const HASH: u64>;

/// The FNV-1a hash of an operation's name. The macros compute the same.
pub const fn name(name: &str) -> u64 {
    let (bytes, mut hash, mut index) = (name.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
        index += 1;
    }
    hash
}

/// A surrounding pattern of code that gives an operation a different translation. The macros
/// recognise the pattern, and `methods!` declares the translation as in `"/"::Rounded`.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// A division by a constant that always gives a terminating decimal, as in `a / dec!(100)`.
    Exact = 1,
    /// A division that is rounded at once, as in `(a / b).round_dp(2)`, or `to_f64` of a rounding.
    Rounded,
    /// A rounding that is converted at once, as in `a.round_dp(2).to_f64()`.
    Converted,
    /// A `clone` that runs for each item of an iterator.
    Repeated,
    /// The `take_while` that gives `iter_days` an end.
    Limited,
    /// The comparison inside that `take_while`.
    Limit,
}

impl Form {
    /// The name of the operation in this form.
    pub const fn of(self, operation: u64) -> u64 {
        operation.wrapping_add(self as u64)
    }
}

/// An operator, a method or an associated function of `Self`, with the argument types `A` (receiver
/// first) and the result type `O`. `O` may still be unknown when rustc chooses the implementation.
#[diagnostic::on_unimplemented(
    message = "Colure has no exact translation for this operation on `{Self}`",
    label = "the engine has nothing that is known to give Rust's answer",
    note = "if it does not depend on the row, bind its result with `let` outside the closure",
    note = "if it is your own, mark its `impl` block with `#[colure::function]`; for `max`, `min` or `cmp` of your own type, write `Ord::max(a, b)`",
    note = "otherwise see \"What translates\" in the manual, or call an engine function with `colure::engine_function!`"
)]
pub trait Method<const NAME: u64, A, O> {
    /// What it does besides giving a result.
    type Effect;
    /// What it requires of its types.
    type Needs;
    /// The translation.
    const LOWER: Lower;
    /// The file, name and owner of the declaration. This text ends up in a binary only if the
    /// operation is used, so a test can find the operations that no spec covers.
    const DECLARATION: &'static str = "";

    /// Returns an opaque type built from the `callees` of every helper that this one calls.
    /// Recursive helpers make that type cyclic, which rustc rejects.
    fn callees() -> impl Sized {}
}

impl Operation {
    /// The operation for this method. `own`, if given, replaces the method's default translation.
    pub(crate) const fn of<const NAME: u64, Owner: Method<NAME, A, O>, A, O>(
        own: Option<Lower>,
    ) -> Self {
        let lower = if let Some(own) = own { own } else { Owner::LOWER };
        Self { declaration: Owner::DECLARATION, name: NAME, lower }
    }
}

/// A requirement of an operation that is met. `Arguments` is [`Fixed`] or [`Varying`], so that a
/// requirement can demand constant arguments.
pub trait Allowed<Arguments> {
    /// A translation supplied by the type that meets the requirement, such as a marked `Display`
    /// impl. It replaces the operation's default one.
    const OWN: Option<Lower> = None;
}

impl<Arguments> Allowed<Arguments> for () {}
impl<A: Allowed<Arguments>, B: Allowed<Arguments>, Arguments> Allowed<Arguments> for (A, B) {}

/// All arguments after the receiver are literals or captured, or ranges or arrays of such.
#[derive(Debug)]
pub struct Fixed;
/// An argument may depend on the row.
#[derive(Debug)]
pub struct Varying;

/// Arguments that are [`Fixed`].
#[diagnostic::on_unimplemented(
    message = "the arguments of this method must be the same for every row",
    label = "the engine needs them when it plans the query",
    note = "pass a literal, a constant, or a variable from outside the closure"
)]
pub trait Constant {}

#[diagnostic::do_not_recommend]
impl Constant for Fixed {}

/// Requires [`Fixed`] arguments, which reach the lowering as literals.
#[derive(Debug)]
pub struct ArgumentsAreFixed;

impl<Arguments: Constant> Allowed<Arguments> for ArgumentsAreFixed {}

/// Declares a trait whose absence reports the given error, and a wrapper type for `Method::Needs`
/// that is [`Allowed`] only if its parameter implements that trait.
macro_rules! requirement {
    ($(#[$attribute:meta])* $name:ident as $need:ident: $message:literal, $label:literal $(, $note:literal)* $(,)?) => {
        $(#[$attribute])*
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $name {
            #[doc(hidden)]
            const OWN: Option<$crate::program::Lower> = None;
        }

        #[doc = concat!("Requires [`", stringify!($name), "`].")]
        #[derive(Debug)]
        pub struct $need<T>(std::marker::PhantomData<T>);

        impl<T: $name, Arguments> $crate::check::Allowed<Arguments> for $need<T> {
            const OWN: Option<$crate::program::Lower> = <T as $name>::OWN;
        }
    };
    // A requirement on two types, whose message can name each of them.
    ($(#[$attribute:meta])* $name:ident<$other:ident> as $need:ident: $message:literal, $label:literal $(, $note:literal)* $(,)?) => {
        $(#[$attribute])*
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $name<$other> {
            #[doc(hidden)]
            const OWN: Option<$crate::program::Lower> = None;
        }

        #[doc = concat!("Requires [`", stringify!($name), "`] of a pair.")]
        #[derive(Debug)]
        pub struct $need<Pair>(std::marker::PhantomData<Pair>);

        impl<A: $name<B>, B, Arguments> $crate::check::Allowed<Arguments> for $need<(A, B)> {
            const OWN: Option<$crate::program::Lower> = <A as $name<B>>::OWN;
        }
    };
}
pub(crate) use requirement;

/// Implements a trait without items, and keeps the implementations out of rustc's messages.
macro_rules! grant {
    ($name:ident<_>: $($(@[$($generics:tt)*])? ($ty:ty, $other:ty)),* $(,)?) => {
        $(#[diagnostic::do_not_recommend] impl$(<$($generics)*>)? $name<$other> for $ty {})*
    };
    ($name:path: $($(@[$($generics:tt)*])? $ty:ty),* $(,)?) => {
        $(#[diagnostic::do_not_recommend] impl$(<$($generics)*>)? $name for $ty {})*
    };
}
pub(crate) use grant;

/// Declares operations.
///
/// ```text
/// methods! {
///     impl[T] Option<T> {
///         "is_some" => |_, option| Value::bool(option.option().0);
///         "take" as Mutates => |call, option| …;
///         "zip" | "other name" [U](Self, U) where AreAlike<(T, U)> => |call, option, other| …;
///     }
/// }
/// ```
///
/// A name may have a [`Form`]. After the names come, all optional: more generics with the argument
/// types, the effect, and the requirement, in which `O` is the result's type. `|call; others|`
/// takes any number of arguments. A first line `arguments = function;` passes the arguments of every
/// method through that function.
macro_rules! methods {
    (arguments = $prepare:expr; $(impl $generics:tt $($owner:ty)|+ $(,)? { $($items:tt)* })*) => {
        $($crate::check::methods!(@owners $prepare, $generics [$($owner)|+] { $($items)* });)*
    };
    (impl $($rest:tt)*) => {
        $crate::check::methods!(arguments = $crate::check::as_they_are; impl $($rest)*);
    };
    (@owners $prepare:expr, $generics:tt $owners:tt {
        $($($name:literal $(:: $form:ident)?)|+ $([$($own:tt)*] $arguments:tt)? $(as $effect:ident)? $(where $needs:ty)?
            => |$call:tt $(, $parameter:tt)* $(; $others:ident)?| $body:expr;)*
    }) => {$(
        const _: () = {
            fn lower(call: &mut $crate::program::Call<'_>, arguments: Vec<$crate::value::Value>) -> $crate::value::Value {
                #[allow(unused_mut, unused_variables)]
                let mut arguments = $prepare(call, arguments).into_iter();
                let $call = call;
                $(let $parameter = arguments.next().unwrap_or($crate::value::Value::Never);)*
                $(let $others = arguments;)?
                $body
            }
            $crate::check::methods!(@names [$([$name $($form)?])+] $owners {
                $generics [$([$($own)*] $arguments)? [A] A] [$($effect)? Pure] [$($needs,)? (),]
            });
        };
    )*};
    (@names [$($name:tt)+] $owners:tt $rest:tt) => {
        $($crate::check::methods!(@each $name $owners $rest);)+
    };
    (@each $name:tt [$($owner:ty)|+] $rest:tt) => {
        $($crate::check::methods!(@one $name $owner, $rest);)+
    };
    (@one [$name:literal $($form:ident)?] $owner:ty, {
        [$($outer:ident $(: $outer_bound:path)?),*]
        [[$($own:ident $(: $own_bound:path)?),*] $arguments:tt $($_default:tt)*]
        [$effect:ident $($_pure:ident)?]
        [$needs:ty, $($_nothing:ty,)?]
    }) => {
        #[diagnostic::do_not_recommend]
        #[allow(unused_parens)]
        impl<$($outer $(: $outer_bound)?,)* $($own $(: $own_bound)?,)* O>
            $crate::check::Method<{ $($crate::check::Form::$form.of)?($crate::check::name($name)) }, $arguments, O> for $owner
        {
            type Effect = $crate::check::$effect;
            type Needs = $needs;
            const LOWER: $crate::program::Lower = lower;
            const DECLARATION: &'static str =
                concat!("[[", file!(), ";", $name, $("::", stringify!($form),)? ";", stringify!($owner), "]]");
        }
    };
}
pub(crate) use methods;

pub(crate) fn as_they_are(
    _: &crate::program::Context,
    arguments: Vec<crate::value::Value>,
) -> Vec<crate::value::Value> {
    arguments
}

/// The effect of an operation that only returns a result.
#[derive(Debug)]
pub struct Pure;
/// The effect of an operation that changes its receiver. The translation puts the new value in
/// [`crate::program::Call::receiver`].
#[derive(Debug)]
pub struct Mutates;
/// The effect of an operation that consumes part of an iterator, without tracking what is left.
#[derive(Debug)]
pub struct Advances;
/// The effect of an operation that reads all the rows of a group.
#[derive(Debug)]
pub struct Aggregates;

/// The effect of an operation that reads a frame's rows up to a match, without tracking what is
/// left.
#[derive(Debug)]
pub struct Searches;

/// Implemented by each effect that is allowed in a context described by `Rule`.
pub trait Obeys<Rule> {}

impl<Effect> Obeys<()> for Effect {}
impl<Effect: Obeys<A> + Obeys<B>, A, B> Obeys<(A, B)> for Effect {}

/// The receiver is a `mut` variable of this closure, or a field of one.
#[derive(Debug)]
pub struct OwnPlace;
/// The receiver lives outside this closure, so a change to it would be lost.
#[derive(Debug)]
pub struct SharedPlace;

requirement! {
    /// An effect after which the interpreter still knows the variable's value.
    Trackable as IsTrackable:
    "Colure cannot tell how much of this iterator is left afterwards",
    "uses up a part of a variable",
    "call it on the iterator chain itself, or collect into a `Vec` first and iterate that twice",
}
grant!(Trackable: Pure, Mutates, Aggregates);
impl<Effect: Trackable> Obeys<OwnPlace> for Effect {}

requirement! {
    /// An effect that leaves its receiver alone.
    SideEffectFree as IsSideEffectFree:
    "this changes a value outside its closure, which is a side effect",
    "the engine computes values, and keeps nothing from one call to the next",
    "return the value from the closure, or use `fold` or a `for` loop over a local `let mut`",
}
grant!(SideEffectFree: Pure, Aggregates);
impl<Effect: SideEffectFree> Obeys<SharedPlace> for Effect {}

requirement! {
    /// A type whose methods call their closure at most once.
    CallsOnce as IsCalledOnce:
    "a group cannot be aggregated again for each element of `{Self}`",
    "the engine passes over a group's rows once",
    "bind the aggregate with `let` before the iteration",
    "`map` over a written-out range or array, such as `(1..=12)`, gives one aggregate for each element",
}
grant!(CallsOnce: bool, @[T] Option<T>);

// For an operation inside a nested closure or a loop, the rule is the slot of the value that is
// iterated over. Aggregating is allowed only if the closure runs at most once.
impl<Gate, S: CallsOnce> Obeys<Slot<Gate, S>> for Aggregates {}
impl<Gate, S: CallsOnce> Obeys<Slot<Gate, S>> for Searches {}
impl<Gate, S> Obeys<Slot<Gate, S>> for Pure {}
impl<Gate, S> Obeys<Slot<Gate, S>> for Mutates {}
impl<Gate, S> Obeys<Slot<Gate, S>> for Advances {}

/// The [`Method::callees`] of an operation.
pub fn callees<const NAME: u64, Q, Owner, A: super::Arguments, Effect, O>(
    _name: Name<NAME>,
    _owner: Slot<Q, Owner>,
    _arguments: A,
    _result: Slot<Effect, O>,
) -> impl Sized + use<NAME, Q, Owner, A, Effect, O>
where
    Owner: Method<NAME, A::Types, O>,
{
    Owner::callees()
}

/// Proving `Send` makes rustc resolve the opaque types of [`Method::callees`], which fails if
/// helpers call each other in a cycle. The error then shows this function's name.
pub fn helpers_cannot_be_recursive<Callees: Send>(callees: Callees) -> Callees {
    callees
}
