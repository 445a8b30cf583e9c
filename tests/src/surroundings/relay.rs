//! The streams that the specs kill. Each outputs every event, and two of them pass it through a
//! step with state.

use std::path::Path;

use colure::prelude::*;
use colure::{RunningStream, Trigger};

use super::given;

/// The number of events that share each second.
pub const PER_SECOND: i64 = 50;

/// A row of the folder `in`.
#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// Unique to the event.
    pub id: i64,
    /// A key with only three values, for groups and partitions.
    pub part: i64,
    /// The event's time, which grows with its id.
    pub at: DateTime<Utc>,
}

impl Event {
    /// The event with this id.
    pub fn of(id: i64) -> Self {
        let at = DateTime::from_timestamp(1_700_000_000 + id / PER_SECOND, 0).unwrap();
        Self { id, part: id % 3, at }
    }
}

/// Starts three streams that read the folder `in` under `home`. They write to the folder `files`,
/// the Delta table `delta`, and a Kafka topic named after `home`.
pub async fn start(
    session: &Session,
    home: &Path,
    trigger: Trigger,
) -> colure::Result<[RunningStream; 3]> {
    let events = session.read_stream().parquet::<Event>(home.join("in")).await?;
    let timed = query!(events.watermark(|e| e.at, TimeDelta::seconds(2)));
    let once = query!(timed.distinct_within_watermark(|e| e.id));
    let windowed = query!(
        timed
            .group_by(|e| e.part)
            .tumbling(TimeDelta::seconds(5))
            .map_groups(|_, _, rows| rows.to_vec())
            .flat_map(|rows| rows)
    );
    let checkpoint = |name: &str| home.join("checkpoints").join(name);
    let files = query!(once.write(checkpoint("files")).trigger(trigger).partition_by(|e| e.part));
    let (broker, topic) = (given("COLURE_TEST_KAFKA"), topic(home));
    let (files, delta, kafka) = tokio::try_join!(
        files.parquet(home.join("files")),
        windowed.write(checkpoint("delta")).trigger(trigger).delta(home.join("delta")),
        events.write(checkpoint("kafka")).trigger(trigger).kafka(&broker, &topic),
    )?;
    Ok([files, delta, kafka])
}

/// The topic of the streams in `home`.
pub fn topic(home: &Path) -> String {
    home.file_name().unwrap().display().to_string()
}
