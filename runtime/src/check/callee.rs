//! Works out what a called or passed name is: a marked function, a [`Function`], or something that
//! must be refused.
//!
//! This uses autoref specialisation: method lookup takes the first impl that fits as it adds or
//! removes references, so generated code can choose by type and have a fallback.

use std::any::type_name;
use std::marker::PhantomData;

use super::slot::slot;
use super::{
    Capture, Describe, Described, Function, Lambda, Method, Own, Recorder, Ref, Slot, Token,
    described, methods, name,
};
use crate::program::syntax::{self, Node, Pattern, Source};
use crate::program::{Fact, Operation, Program};
use crate::types::{Datum, Type};
use crate::value::Value;

/// A [`Function`], or a pointer to one.
pub trait IsFunction {
    /// Its parameter, without the reference.
    type Row;
    /// Its result.
    type Output;

    /// The function.
    fn function(&self) -> &Function<Self::Row, Self::Output>;
}

impl<T, R> IsFunction for Function<T, R> {
    type Row = T;
    type Output = R;

    fn function(&self) -> &Self {
        self
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<F: IsFunction> IsFunction for $pointer {
            type Row = F::Row;
            type Output = F::Output;

            fn function(&self) -> &Function<F::Row, F::Output> {
                (**self).function()
            }
        }
    )*};
}
pointers!(&F, Box<F>, std::sync::Arc<F>, std::sync::LazyLock<F>);

/// Implemented by the marker type that `#[colure::function]` declares under the function's name.
pub trait Helper {}

/// The receiver on which the traits below are looked up. `F` is the type of the named value, and
/// `Marker` is the type that shares its name.
#[derive(Debug)]
pub struct Callee<F: ?Sized, Marker>(PhantomData<fn(&F, Marker)>);

/// The `Callee` of a value.
pub fn callee<F: ?Sized, G, Marker>(_: &F, _: Slot<G, Marker>) -> Callee<F, Marker> {
    Callee(PhantomData)
}

/// Stands for a captured [`Function`], whose call the interpreter translates itself.
#[derive(Debug)]
pub struct Captured;

described! { Captured = Type::Transient("name"); }
methods! {
    impl[] Captured {
        "()" => |_| Value::invalid("a call of a function that was not captured");
    }
}

/// Records a call of a [`Function`].
pub trait CallsFunction<F> {
    /// Records the function's program as the fact at position `at`, and returns the callee's slot.
    fn called<Gate>(
        self,
        recorder: &mut Recorder<Gate>,
        at: usize,
        value: &F,
    ) -> Slot<(), Captured>;
}

impl<F: IsFunction, Marker> CallsFunction<F> for Callee<F, Marker> {
    fn called<Gate>(
        self,
        recorder: &mut Recorder<Gate>,
        at: usize,
        value: &F,
    ) -> Slot<(), Captured> {
        let (ty, datum) = (Function::<F::Row, F::Output>::ty, Some(value.function().datum()));
        recorder.0[at] = Fact { ty, lower: None, datum };
        slot()
    }
}

/// Records a call of anything else.
pub trait CallsItem<F: ?Sized, Marker> {
    /// Returns the callee's slot, and records an error if a variable hides the marked function.
    fn called<Gate>(self, recorder: &mut Recorder<Gate>, at: usize, value: &F) -> Slot<(), Marker>;
}

impl<F: ?Sized, Marker> CallsItem<F, Marker> for &Callee<F, Marker> {
    fn called<Gate>(self, recorder: &mut Recorder<Gate>, at: usize, _: &F) -> Slot<(), Marker> {
        recorder.0[at].datum = impostor::<F, Marker>();
        slot()
    }
}

/// An error message if the called value is a variable that hides a marked function of the same
/// name. This compares type names, because a function item's type cannot be written in a bound.
fn impostor<F: ?Sized, Marker>() -> Option<Datum> {
    let (value, marker) = (type_name::<F>(), type_name::<Marker>());
    let is_item =
        value.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with('<'));
    let problem =
        || format!("a variable hides the marked function `{marker}`: rename the variable");
    (!is_item && marker != type_name::<super::TupleStruct>()).then(|| Datum::Text(problem()))
}

/// A one-element parameter list, by value or by reference, that the function `F` accepts.
pub trait Parameter<F, R> {
    /// Its type, without the reference.
    type Row;
}

impl<T, F: Fn(&T) -> R, R> Parameter<F, R> for (Ref<T>,) {
    type Row = T;
}

impl<T, F: Fn(T) -> R, R> Parameter<F, R> for (Own<T>,) {
    type Row = T;
}

/// A one-element parameter list that can lend a `&T`: it holds a `T` or a reference to one.
pub trait Lends<T> {}

impl<T> Lends<T> for (Ref<T>,) {}
impl<T> Lends<T> for (Own<T>,) {}

/// The kinds of value that can be passed in place of a dataset's closure, in order of preference.
pub mod passed {
    use super::*;

    /// A [`Function`].
    #[derive(Debug)]
    pub struct AsFunction;
    /// A closure that `expr!` has already translated.
    #[derive(Debug)]
    pub struct AsItIs;
    /// A marked function.
    #[derive(Debug)]
    pub struct AsHelper<Marker>(PhantomData<Marker>);
    /// Anything else.
    #[derive(Debug)]
    pub struct Refused;

    macro_rules! ways {
        ($($name:ident[$($own:ident),*] $receiver:ty where [$($bounds:tt)*] => $way:ty = $value:expr;)*) => {$(
            #[allow(missing_docs)]
            pub trait $name<Marker, $($own),*> {
                fn way(&self) -> $way {
                    $value
                }
            }

            impl<F, Marker, $($own),*> $name<Marker, $($own),*> for $receiver where $($bounds)* {}
        )*};
    }

    ways! {
        First[] &&&Callee<F, Marker> where [F: IsFunction] => AsFunction = AsFunction;
        Second[P, R] &&Callee<F, Marker> where [F: FnOnce(Token<P>) -> Lambda<R>] => (AsItIs, PhantomData<(P, R)>) = (AsItIs, PhantomData);
        Third[] &Callee<F, Marker> where [Marker: Helper] => AsHelper<Marker> = AsHelper(PhantomData);
        Last[] Callee<F, Marker> where [] => Refused = Refused;
    }

    impl AsFunction {
        /// The value as a dataset's closure.
        pub fn pass<F: IsFunction, P: Lends<F::Row>>(
            self,
            value: F,
            _: &'static Source,
        ) -> impl FnOnce(Token<P>) -> Lambda<F::Output> {
            move |_| Lambda::of(value.function().program())
        }
    }

    /// Passes a translated closure on.
    pub trait Pass<P, R>: Sized {
        /// The value itself.
        fn pass<F: FnOnce(Token<P>) -> Lambda<R>>(self, value: F, _: &'static Source) -> F {
            value
        }
    }

    impl<P, R> Pass<P, R> for (AsItIs, PhantomData<(P, R)>) {}

    impl<Marker> AsHelper<Marker> {
        /// The value as a dataset's closure.
        pub fn pass<F, P, R>(
            self,
            _: F,
            source: &'static Source,
        ) -> impl FnOnce(Token<P>) -> Lambda<R>
        where
            P: Parameter<F, R, Row: Describe>,
            R: Describe<As: Described>,
            Marker: Method<{ name("()") }, (<P::Row as Describe>::As,), R::As>,
        {
            let callee = Fact { ty: <()>::ty, lower: None, datum: impostor::<F, Marker>() };
            let call = Fact {
                ty: <R::As>::ty,
                lower: Some(Operation::of::<{ name("()") }, Marker, _, _>(None)),
                datum: None,
            };
            move |_| Lambda::of(Program { source, facts: [callee, call].into() })
        }
    }

    /// No type implements this, so requiring it reports the error below.
    #[diagnostic::on_unimplemented(
        message = "Colure cannot see the body of this function",
        label = "the engine has no Rust code to call",
        note = "mark the function with `#[colure::function]`",
        note = "a closure in a variable must be made by `colure::closure!`, and a parameter that \
                takes one has the type `colure::Function<Row, Result>`"
    )]
    pub trait Visible {}

    impl Refused {
        /// Any call fails to compile, which is how the value is refused.
        pub fn pass<F: Visible, P, R>(self, _: F, _: &'static Source) -> fn(Token<P>) -> Lambda<R> {
            |_| unreachable!("nothing is `Visible`")
        }
    }

    /// The syntax tree of `|row| function(row)`, as if written at `file` and `line`.
    pub const fn source(file: &'static str, line: u32) -> Source {
        const CALL: Node = Node::Named(0, &Node::Call(1, &[Node::Variable(0)], 0));
        let definition = syntax::Definition(&[Pattern::Bind(0, &Pattern::Any)], CALL);
        Source { file, line, variables: 1, definition, result: 1 }
    }
}
