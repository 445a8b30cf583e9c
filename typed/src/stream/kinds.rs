//! What the type of a stream and of its writer says, and the rules that follow from it.

/// A [`TypedStream`](super::TypedStream) whose rows have no time yet.
#[derive(Debug, Clone, Copy)]
pub struct NoWatermark;

/// A [`TypedStream`](super::TypedStream) whose rows each have a time, and a limit on how late they
/// may be.
#[derive(Debug, Clone, Copy)]
pub struct Watermarked;

/// A [`TypedStream`](super::TypedStream) of groups without a window, whose rows keep changing.
#[derive(Debug, Clone, Copy)]
pub struct Totals;

/// A [`StreamWriter`](super::StreamWriter) that writes each row once, when it is final.
#[derive(Debug, Clone, Copy)]
pub struct Append;

/// A [`StreamWriter`](super::StreamWriter) that writes a total each time that its group grows.
#[derive(Debug, Clone, Copy)]
pub struct Updates;

/// A [`StreamWriter`](super::StreamWriter) that replaces all the totals after each batch.
#[derive(Debug, Clone, Copy)]
pub struct Complete;

/// A kind of stream whose rows are final: the bound for code that is generic over [`NoWatermark`]
/// and [`Watermarked`].
#[diagnostic::on_unimplemented(
    message = "totals without a window keep changing, so this step cannot follow them",
    label = "it would take each new total for a further row",
    note = "do this before `group_by`, or close the groups with `.watermark(…)` and `.tumbling(…)`"
)]
pub trait Appends: ToFiles<Append> + ToDelta<Append> + ToKafka<Append> {}

#[diagnostic::do_not_recommend]
impl Appends for NoWatermark {}
#[diagnostic::do_not_recommend]
impl Appends for Watermarked {}

/// Declares a marker trait, the compile error for types that lack it, and the types that have it.
macro_rules! rules {
    ($($(#[doc = $doc:literal])* $name:ident $(<$other:ident>)? for [$($ty:ty $(: $with:ty)?),*]:
        $message:literal, $label:literal $(, $note:literal)*;)*) => {$(
        $(#[doc = $doc])*
        #[diagnostic::on_unimplemented(message = $message, label = $label $(, note = $note)*)]
        pub trait $name $(<$other>)? {}
        $(#[diagnostic::do_not_recommend] impl $name $(<$with>)? for $ty {})*
    )*};
}
pub(super) use rules;

rules! {
    HasWatermark for [Watermarked]:
    "this needs a stream with a watermark",
    "without one the engine would keep every row until its memory runs out",
    "call `.watermark(|row| row.time, TimeDelta::minutes(10))` on the source first, which says how late a row may be";

    TakesWatermark for [NoWatermark]:
    "a stream takes one watermark, before it is grouped",
    "this one has a watermark already, or is made of totals",
    "a row keeps its time through later steps, and a window's result has that window's: remove this call";

    TakesTotals for [NoWatermark]:
    "this stream's groups need a window",
    "its rows have a watermark, or are totals already",
    "write `.tumbling(size)`, `.sliding(size, step)` or `.sessions(gap)` before `map_groups`",
    "for totals that never close, group a stream that has no watermark";

    /// The impls for `()` give rustc a second candidate. With only one, it would infer `Other` and
    /// report a plain type mismatch in place of this message.
    Alike<Other> for [NoWatermark: NoWatermark, Watermarked: Watermarked, NoWatermark: (), Watermarked: ()]:
    "a union needs two streams that both have a watermark, or both have none, and are no totals",
    "these are `{Self}` and `{Other}`",
    "call `watermark` on each of them, or once after `union`; group after `union`";

    Changes for [Totals]:
    "only totals without a window can be written in this mode",
    "this stream's rows are final, and each is written once",
    "remove this call; for totals that keep changing, `group_by` and `map_groups` a stream that has no watermark";

    ToFiles<Mode> for [NoWatermark: Append, Watermarked: Append]:
    "a folder of files cannot hold totals that keep changing",
    "a row in a file is never replaced",
    "write `.complete().delta(path)` or `.updates().kafka(servers, topic)`, or close the groups with `.watermark(…)` and `.tumbling(…)`";

    ToDelta<Mode> for [NoWatermark: Append, Watermarked: Append, Totals: Complete]:
    "totals that keep changing can go to a Delta table only as a whole",
    "Spark cannot update the table's rows one by one without a UDF",
    "write `.complete().delta(path)`, or close the groups with `.watermark(…)` and `.tumbling(…)`";

    ToKafka<Mode> for [NoWatermark: Append, Watermarked: Append, Totals: Updates, Totals: Complete]:
    "totals without a window are never final, so they cannot be appended",
    "the engine would never have a row to write",
    "write `.updates().kafka(servers, topic)`, or close the groups with `.watermark(…)` and `.tumbling(…)`";
}
