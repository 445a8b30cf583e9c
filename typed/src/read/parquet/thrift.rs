//! Thrift's compact protocol, as far as the start of a Parquet footer needs it.

/// Parquet's own structures nest far less.
const MAX_DEPTH: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Thrift {
    /// An integer of any width, or a boolean.
    Number(i64),
    Bytes(Vec<u8>),
    List(Vec<Thrift>),
    /// The fields by their numbers.
    Struct(Vec<(i64, Thrift)>),
}

impl Thrift {
    /// One field of the struct that `bytes` start with. Nothing after that field is read.
    pub fn field_in(mut bytes: &[u8], wanted: i64) -> Option<Self> {
        let mut number = 0;
        loop {
            let value = next_field(&mut bytes, &mut number, 0)??;
            if number == wanted {
                return Some(value);
            }
        }
    }

    pub fn field(&self, wanted: i64) -> Option<&Self> {
        let Self::Struct(fields) = self else { return None };
        fields.iter().find(|(number, _)| *number == wanted).map(|(_, value)| value)
    }

    pub fn number(&self, wanted: i64) -> Option<i64> {
        match self.field(wanted)? {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The number and the value of a union's one field.
    pub fn choice(&self) -> Option<(i64, &Self)> {
        let Self::Struct(fields) = self else { return None };
        fields.first().map(|(number, value)| (*number, value))
    }
}

/// The next field, `Some(None)` at the struct's end, or `None` if the bytes are malformed.
fn next_field(bytes: &mut &[u8], number: &mut i64, depth: usize) -> Option<Option<Thrift>> {
    let header = *bytes.split_off_first()?;
    *number = match header >> 4 {
        _ if header == 0 => return Some(None),
        0 => signed(bytes)?,
        step => number.checked_add(step.into())?,
    };
    Some(Some(match header & 15 {
        boolean @ (1 | 2) => Thrift::Number((boolean == 1).into()),
        kind => value(bytes, kind, depth + 1)?,
    }))
}

fn value(bytes: &mut &[u8], kind: u8, depth: usize) -> Option<Thrift> {
    Some(match kind {
        _ if depth > MAX_DEPTH => return None,
        1..=3 => Thrift::Number((*bytes.split_off_first()?).into()),
        4..=6 => Thrift::Number(signed(bytes)?),
        7 => Thrift::Bytes(bytes.split_off(..8)?.to_vec()),
        8 => {
            let length = unsigned(bytes)?.try_into().ok()?;
            Thrift::Bytes(bytes.split_off(..length)?.to_vec())
        }
        9 | 10 => {
            let header = *bytes.split_off_first()?;
            let count = if header >> 4 == 15 { unsigned(bytes)? } else { (header >> 4).into() };
            let items = (0..count).map(|_| value(bytes, header & 15, depth + 1));
            Thrift::List(items.collect::<Option<_>>()?)
        }
        12 => {
            let (mut fields, mut number) = (Vec::new(), 0);
            while let Some(value) = next_field(bytes, &mut number, depth)? {
                fields.push((number, value));
            }
            Thrift::Struct(fields)
        }
        _ => return None,
    })
}

fn unsigned(bytes: &mut &[u8]) -> Option<u64> {
    prost::encoding::decode_varint(bytes).ok()
}

fn signed(bytes: &mut &[u8]) -> Option<i64> {
    unsigned(bytes).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
}
