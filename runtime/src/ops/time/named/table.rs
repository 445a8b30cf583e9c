//! A zone's clock changes, taken from chrono-tz. The engines' own tables may be of another release.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use chrono::{DateTime, NaiveDateTime, Offset, TimeZone};
use chrono_tz::{Tz, TzOffset};

use super::steps::{Steps, listed};
use crate::Capabilities;
use crate::expr::Expr;

const DAY: i64 = 86_400;
/// The years 1800 to 2101, outside which no zone of chrono-tz changes.
const SPAN: (i64, i64) = (-62_091 * DAY, 48_212 * DAY);
/// Greater than any offset. Adding it makes offsets positive, so that two can be packed in one
/// number.
const BIAS: i64 = 1 << 17;

/// A captured zone.
pub(super) struct Zone {
    pub tz: Tz,
    table: OnceLock<Transitions>,
}

pub(super) struct Transitions {
    offsets: Steps,
    /// The index into `abbreviations` at each second.
    names: Steps,
    abbreviations: Vec<String>,
    /// Indexed by local time: the earlier and the later offset packed in one number, or 0 for a
    /// time that the clocks skip.
    clocks: Steps,
}

impl Zone {
    /// The one value for this zone, so that equal zones are one handle and share their table.
    pub fn of(tz: Tz) -> Arc<Self> {
        static ZONES: LazyLock<Mutex<HashMap<Tz, Arc<Zone>>>> = LazyLock::new(Mutex::default);
        let mut zones = ZONES.lock().unwrap_or_else(PoisonError::into_inner);
        zones.entry(tz).or_insert_with(|| Arc::new(Self { tz, table: OnceLock::new() })).clone()
    }

    pub fn table(&self) -> &Transitions {
        self.table.get_or_init(|| Transitions::of(self.tz))
    }
}

impl Transitions {
    fn of(tz: Tz) -> Self {
        let at = |second| tz.offset_from_utc_datetime(&time(second));
        let changes = changes(at);
        let mut abbreviations = Vec::new();
        let names = Steps::new(changes.clone(), |second| {
            let name = at(second).to_string();
            let place =
                abbreviations.iter().position(|known| *known == name).unwrap_or_else(|| {
                    abbreviations.push(name);
                    abbreviations.len() - 1
                });
            place as i64
        });
        // A change ends the old clock at one local time, and starts the new one at another.
        let on_clocks = |change: &i64| [change - 1, *change].map(|it| change + seconds(at(it)));
        let clocks = Steps::new(changes.iter().flat_map(on_clocks).collect(), |second| {
            let offsets = tz.offset_from_local_datetime(&time(second)).map(|it| seconds(it) + BIAS);
            offsets.earliest().zip(offsets.latest()).map_or(0, |(a, b)| a * 2 * BIAS + b)
        });
        Self { offsets: Steps::new(changes, |it| seconds(at(it))), names, abbreviations, clocks }
    }

    /// The seconds east of UTC at this second since 1970.
    pub fn offset(&self, engine: Capabilities, second: &Expr) -> Expr {
        self.offsets.at(engine, second)
    }

    /// The abbreviation at this second since 1970.
    pub fn abbreviation(&self, engine: Capabilities, second: &Expr) -> Expr {
        listed(&self.abbreviations).at(self.names.at(engine, second))
    }

    /// Whether this local second exists in the zone, and the offsets of its earliest and latest
    /// instant.
    pub fn offsets_on_clock(&self, engine: Capabilities, second: &Expr) -> (Expr, [Expr; 2]) {
        let both = self.clocks.at(engine, second);
        let offsets = [both.quotient(2 * BIAS), both.remainder(2 * BIAS)];
        (both.above(0), offsets.map(|offset| offset.minus(BIAS)))
    }
}

/// The seconds at which the offset or its name changes. chrono-tz keeps its table private, so this
/// samples each day and then bisects. No change has ever been undone within a day.
fn changes(at: impl Fn(i64) -> TzOffset) -> Vec<i64> {
    let (mut changes, mut known, mut current) = (Vec::new(), SPAN.0, at(SPAN.0));
    while known < SPAN.1 {
        let mut next = known + DAY;
        if at(next) != current {
            while next - known > 1 {
                let middle = known.midpoint(next);
                if at(middle) == current { known = middle } else { next = middle }
            }
            changes.push(next);
            current = at(next);
        }
        known = next;
    }
    changes
}

fn time(second: i64) -> NaiveDateTime {
    DateTime::from_timestamp(second, 0).unwrap_or_default().naive_utc()
}

fn seconds(offset: TzOffset) -> i64 {
    offset.fix().local_minus_utc().into()
}

#[test]
fn no_zone_changes_outside_the_span() {
    for tz in chrono_tz::TZ_VARIANTS {
        let at = |second| tz.offset_from_utc_datetime(&time(second));
        for days in (0..200_000).step_by(997) {
            assert!(at(SPAN.0 - days * DAY) == at(SPAN.0), "{tz}");
            assert!(at(SPAN.1 + days * DAY) == at(SPAN.1), "{tz}");
        }
    }
}
