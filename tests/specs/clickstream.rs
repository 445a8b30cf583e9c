//! The clickstream example.

#[path = "../../examples/clickstream/job.rs"]
mod job;
#[path = "../../examples/clickstream/library.rs"]
mod library;

use colure::chrono_tz::America::New_York;
use colure::prelude::*;
use colure_tests::on_both;
use job::Day;

#[test]
fn sessions_are_counted_by_local_day() {
    let day = |day, sessions, clicks, with_order| Day {
        day: NaiveDate::from_ymd_opt(2024, 3, day).unwrap(),
        sessions,
        clicks,
        with_order,
    };
    // User 1 starts before midnight, and pauses for 30 minutes and then for a second more. User 2
    // clicks on across the change of the clocks, after which the day ends at 04:00 UTC.
    let expected = [day(9, 1, 3, 1), day(10, 3, 4, 1), day(11, 1, 1, 0)];
    on_both(async |session| {
        let lines = session.from_rows(job::LOG.lines().map(String::from)).await.unwrap();
        assert_eq!(job::days(&lines, New_York).collect().await.unwrap(), expected);
    });
}
