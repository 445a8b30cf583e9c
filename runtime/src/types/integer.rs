use super::SqlType;

/// One of Rust's integer types. `usize` is `U64` and `isize` is `I64`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Int {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
}

impl Int {
    /// The type's width.
    pub fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 => 16,
            Self::I32 | Self::U32 => 32,
            Self::I64 | Self::U64 => 64,
        }
    }

    /// Whether the type has negative values.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Rust's `MIN`.
    pub fn min(self) -> i128 {
        if self.is_signed() { -self.max() - 1 } else { 0 }
    }

    /// Rust's `MAX`.
    pub fn max(self) -> i128 {
        (1 << (self.bits() - u32::from(self.is_signed()))) - 1
    }

    /// The greatest value that a column of this type holds: the engines have nothing above `i64`.
    pub fn stored_max(self) -> i128 {
        self.max().min(i64::MAX.into())
    }

    /// The narrowest engine type that holds the type's values.
    pub fn stored(self) -> SqlType {
        match self {
            Self::I8 => SqlType::Byte,
            Self::I16 | Self::U8 => SqlType::Short,
            Self::I32 | Self::U16 => SqlType::Int,
            Self::I64 | Self::U32 | Self::U64 => SqlType::Long,
        }
    }
}
