//! chrono's types. The engines count days and microseconds from 1970.

use std::fmt::Debug;

use arrow::datatypes::TimeUnit;
use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Utc, Weekday,
};

use super::reader::Cells;
use super::writer::Buffer;
use super::{CodecError, CodecResult, NotOption, Reader, Row, Writer};
use crate::types::{Struct, Type, WEEKDAYS};

/// `num_days_from_ce` of 1970-01-01.
const EPOCH_DAY: i32 = 719_163;

#[diagnostic::do_not_recommend]
impl Row for NaiveDate {
    fn row_type() -> Type {
        Type::Date
    }

    #[inline]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        let Cells::I32(cells) = reader.present(index)? else { return Err(reader.wrong_shape()) };
        let days = cells[index];
        (days.checked_add(EPOCH_DAY).and_then(Self::from_num_days_from_ce_opt))
            .ok_or_else(|| reader.out_of_range(format_args!("day {days} from 1970"), "NaiveDate"))
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        let Buffer::I32(cells) = &mut writer.buffer else { return Err(writer.wrong_shape()) };
        cells.push(self.num_days_from_ce() - EPOCH_DAY);
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl Row for DateTime<Utc> {
    fn row_type() -> Type {
        Type::Timestamp
    }

    #[inline]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        read_time(reader, index, "DateTime<Utc>", Self::from_timestamp)
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        self.naive_utc().write(writer)
    }
}

#[diagnostic::do_not_recommend]
impl Row for NaiveDateTime {
    fn row_type() -> Type {
        Type::NaiveTimestamp
    }

    #[inline]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        Ok(read_time(reader, index, "NaiveDateTime", DateTime::from_timestamp)?.naive_utc())
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        let instant = self.and_utc();
        match instant.timestamp_subsec_nanos() {
            1_000_000_000.. => Err(unstorable(writer, self, "is a leap second")),
            nanos if nanos % 1000 != 0 => Err(unstorable(writer, self, NANOSECONDS)),
            _ => instant.timestamp_micros().write(writer),
        }
    }
}

#[diagnostic::do_not_recommend]
impl Row for NaiveTime {
    fn row_type() -> Type {
        Type::marked(Struct::TIME_OF_DAY, Type::String)
    }

    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        let text = reader.text(index)?;
        text.parse().map_err(|_| reader.invalid(&format_args!("{text:?} is not a time of day")))
    }

    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        match self.nanosecond() {
            1_000_000_000.. => Err(unstorable(writer, self, "is a leap second")),
            nanos if nanos % 1000 != 0 => Err(unstorable(writer, self, NANOSECONDS)),
            _ => writer.text(&self.to_string()),
        }
    }
}

#[diagnostic::do_not_recommend]
impl Row for TimeDelta {
    fn row_type() -> Type {
        Type::TimeDelta
    }

    #[inline]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        read_time(reader, index, "TimeDelta", Self::new)
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        if self.subsec_nanos() % 1000 != 0 {
            return Err(unstorable(writer, self, NANOSECONDS));
        }
        match self.num_microseconds() {
            Some(micros) => micros.write(writer),
            None => Err(unstorable(writer, self, "is more microseconds than an `i64` counts")),
        }
    }
}

#[diagnostic::do_not_recommend]
impl Row for Weekday {
    fn row_type() -> Type {
        Type::names(&WEEKDAYS)
    }

    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        let name = reader.text(index)?;
        let number = WEEKDAYS.iter().position(|known| *known == name);
        (number.and_then(|number| Self::try_from(number as u8).ok()))
            .ok_or_else(|| reader.unknown_variant(name, "Weekday", &WEEKDAYS))
    }

    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        writer.text(WEEKDAYS[self.num_days_from_monday() as usize])
    }
}

#[diagnostic::do_not_recommend]
impl NotOption for Weekday {}
#[diagnostic::do_not_recommend]
impl NotOption for NaiveDate {}
#[diagnostic::do_not_recommend]
impl NotOption for NaiveTime {}
#[diagnostic::do_not_recommend]
impl NotOption for DateTime<Utc> {}
#[diagnostic::do_not_recommend]
impl NotOption for NaiveDateTime {}
#[diagnostic::do_not_recommend]
impl NotOption for TimeDelta {}

const NANOSECONDS: &str = "has a fraction of a microsecond";

#[cold]
fn unstorable(writer: &Writer, value: &dyn Debug, reason: &str) -> Box<CodecError> {
    writer.invalid(&format_args!("{value:?} {reason}, which a column cannot hold"))
}

/// Builds a value from the cell's whole seconds and its nanoseconds past them.
#[inline]
fn read_time<T>(
    reader: &Reader,
    index: usize,
    name: &str,
    build: impl Fn(i64, u32) -> Option<T>,
) -> CodecResult<T> {
    let Cells::Time(cells, unit) = reader.present(index)? else { return Err(reader.wrong_shape()) };
    let ticks = cells[index];
    let (seconds, nanos) = match unit {
        TimeUnit::Second => (ticks, 0),
        TimeUnit::Millisecond => split::<1_000>(ticks),
        TimeUnit::Microsecond => split::<1_000_000>(ticks),
        TimeUnit::Nanosecond => split::<1_000_000_000>(ticks),
    };
    build(seconds, nanos).ok_or_else(|| reader.out_of_range(format_args!("{seconds} s"), name))
}

/// The divisor is a constant so that the division compiles to a multiplication.
#[inline]
fn split<const PER_SECOND: i64>(ticks: i64) -> (i64, u32) {
    let nanos = ticks.rem_euclid(PER_SECOND) * (1_000_000_000 / PER_SECOND);
    (ticks.div_euclid(PER_SECOND), nanos as u32)
}
