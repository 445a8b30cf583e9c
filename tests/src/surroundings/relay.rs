//! The streams that the specs kill. Each passes every event on once, through a step with state.

use std::path::Path;

use colure::prelude::*;
use colure::{RunningStream, Trigger};

use super::given;

/// How many events have each second.
pub const PER_SECOND: i64 = 50;

/// A row of the folder `in`.
#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// Each event's own.
    pub id: i64,
    /// Of few values.
    pub part: i64,
    /// In the order of the ids.
    pub at: DateTime<Utc>,
}

impl Event {
    /// The one with this id.
    pub fn of(id: i64) -> Self {
        let at = DateTime::from_timestamp(1_700_000_000 + id / PER_SECOND, 0).unwrap();
        Self { id, part: id % 3, at }
    }
}

/// Starts them, from `in` to the folder `files`, the table `delta` and the topic that `home` is named as.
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
