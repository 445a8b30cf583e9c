//! The uuid crate's type, as a field and in closures.

use uuid::Uuid;
use uuid::fmt::{Hyphenated, Simple};

use super::{canonical, is_spelled};
use crate::check::{ExactClone, capture, grant, methods, plain, requirement, totally_ordered};
use crate::codec::{CodecResult, NotOption, Reader, Row, Writer};
use crate::ops::result::{OPAQUE_ERROR, result};
use crate::ops::text::display::Displayed;
use crate::ops::text::parse::Parses;
use crate::program::{Call, Lower};
use crate::sql;
use crate::types::{Datum, SqlType, Struct, Type};
use crate::value::Value;

plain! {
    Uuid = Uuid::row_type();
    Hyphenated = Uuid::row_type();
    Simple = Uuid::row_type();
    uuid::Error = Type::marked(OPAQUE_ERROR, Type::String);
}
capture! { Uuid = |id| Datum::Many(vec![Datum::Text(id.to_string())]); }
totally_ordered!(Uuid);
grant!(ExactClone: uuid::Error);
grant!(Displayed: Uuid, Hyphenated, Simple);
grant!(NotOption: Uuid);

#[diagnostic::do_not_recommend]
impl Row for Uuid {
    fn row_type() -> Type {
        Type::marked(Struct::UUID, Type::String)
    }

    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        let text = reader.text(index)?;
        text.parse().map_err(|_| reader.invalid(&format_args!("{text:?} is not a UUID")))
    }

    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        writer.text(self.hyphenated().encode_lower(&mut Self::encode_buffer()))
    }
}

#[diagnostic::do_not_recommend]
impl Parses for Uuid {
    const OWN: Option<Lower> = Some(|call, text| parse(call, &text[0]));
}

requirement! {
    /// No type implements this, so generating a `Uuid` inside a closure is always refused.
    Fresh as IsFresh:
    "a new `Uuid` would differ each time that the engine computes the row",
    "a task may run twice, and a value may be computed once for each use",
    "bind one with `let` outside the closure, or make an id from the row with a hash in `colure::engine_function!`",
}

methods! {
    impl[] Uuid {
        "parse_str" | "try_parse" | "from_str" => |call, text| parse(call, &text);
        "nil" => |call| Value::unpack(&call.output, &Uuid::nil().to_string().as_str().into());
        "hyphenated" => |_, id| id;
        "simple" => |call, id| Value::unpack(&call.output, &sql!(replace(id.pack(), "-", "") -> SqlType::String));
        "is_nil" => |_, id| Value::bool(id.pack().equals(&*Uuid::nil().to_string()));
        "get_version_num" => |_, id| {
            let digit = sql!(substring(id.pack(), 15, 1) -> SqlType::String);
            Value::usize(sql!(instr("123456789abcdef", digit) -> SqlType::Int).within(0, 15))
        };
        "new_v4" | "now_v7" where IsFresh<Self> => |_| Value::Never;
    }
}

fn parse(call: &mut Call<'_>, text: &Value) -> Value {
    let id = Value::unpack(&Uuid::row_type(), &canonical(&text.expr()));
    result(call, &is_spelled(&text.expr()), id, "Error({…}".into())
}
