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

/// A spelling in which an operation has a translation of its own. The macros recognise it, and a
/// `methods!` block declares it as in `"/"::Rounded`.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// A division by a constant that leaves no endless fraction, as in `a / dec!(100)`.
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

/// An operator, a method or an associated function of `Self`, with arguments `A`, receiver first,
/// and result `O`. The result's type is not known before the implementation is chosen.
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
    /// The file, the name and the owner with which it is declared. A program's binary holds this
    /// text if the program uses the operation, which is how a test finds one that has no spec.
    const DECLARATION: &'static str = "";

    /// A type that contains those of the helpers that this one calls, so that recursion is an error.
    fn callees() -> impl Sized {}
}

impl Operation {
    /// The method, with the translation that one of its types brings, if any does.
    pub(crate) const fn of<const NAME: u64, Owner: Method<NAME, A, O>, A, O>(
        own: Option<Lower>,
    ) -> Self {
        let lower = if let Some(own) = own { own } else { Owner::LOWER };
        Self { declaration: Owner::DECLARATION, name: NAME, lower }
    }
}

/// A requirement that is met by a call whose arguments are [`Fixed`] or [`Varying`].
pub trait Allowed<Arguments> {
    /// The translation that the type which meets it brings, in place of the operation's.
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

/// Declares a trait with a refusal's text, and a type that is [`Allowed`] if its parameter has it.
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
/// A name may have a [`Form`]. After the names come, all optional: more generics with the argument types, the effect, and the
/// requirement, in which `O` is the result's type. `|call; others|` takes any number of arguments.
macro_rules! methods {
    ($(impl $generics:tt $($owner:ty)|+ $(,)? { $($items:tt)* })*) => {
        $($crate::check::methods!(@owners $generics [$($owner)|+] { $($items)* });)*
    };
    (@owners $generics:tt $owners:tt {
        $($($name:literal $(:: $form:ident)?)|+ $([$($own:tt)*] $arguments:tt)? $(as $effect:ident)? $(where $needs:ty)?
            => |$call:tt $(, $parameter:tt)* $(; $others:ident)?| $body:expr;)*
    }) => {$(
        const _: () = {
            fn lower($call: &mut $crate::program::Call<'_>, arguments: Vec<$crate::value::Value>) -> $crate::value::Value {
                #[allow(unused_mut, unused_variables)]
                let mut arguments = arguments.into_iter();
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

/// Only gives a result.
#[derive(Debug)]
pub struct Pure;
/// Changes its receiver, and says how in [`crate::program::Call::receiver`].
#[derive(Debug)]
pub struct Mutates;
/// Uses up a part of its iterator, and does not say how much.
#[derive(Debug)]
pub struct Advances;
/// Looks at all the rows of a group.
#[derive(Debug)]
pub struct Aggregates;

/// Looks at the rows of a frame until it finds one, and does not say how many are left.
#[derive(Debug)]
pub struct Searches;

/// An effect that may happen where `Rule` holds.
pub trait Obeys<Rule> {}

impl<Effect> Obeys<()> for Effect {}
impl<Effect: Obeys<A> + Obeys<B>, A, B> Obeys<(A, B)> for Effect {}

/// The receiver is a `mut` variable of this closure, or a field of one.
#[derive(Debug)]
pub struct OwnPlace;
/// The receiver belongs to someone else, who would not see a change.
#[derive(Debug)]
pub struct SharedPlace;

requirement! {
    /// An effect that can be followed on a variable.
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

// The rule is the receiver of the call whose closure the operation stands in.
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

/// Makes rustc look into the bodies of a helper's [`Method::callees`], which it cannot do in a circle.
/// Its error then shows this function's name.
pub fn helpers_cannot_be_recursive<Callees: Send>(callees: Callees) -> Callees {
    callees
}
