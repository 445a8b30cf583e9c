//! What a team would share between jobs. It knows nothing of any one row type.

use colure::Columns;
use colure::prelude::*;

/// Something that a user did at some time.
#[colure::function]
pub trait Activity {
    fn user(&self) -> i64;
    fn time(&self) -> DateTime<Utc>;
}

/// An event with one more column.
#[derive(Row)]
pub struct InSession<T> {
    #[row(flatten)]
    pub event: T,
    /// Counts each user's sessions from 1.
    pub session: usize,
}

/// Starts a new session wherever a user has done nothing for longer than `pause`.
pub fn sessions<T: Activity + Columns>(
    events: &TypedDataset<T>,
    pause: TimeDelta,
) -> TypedDataset<InSession<T>> {
    let starts = query!(events.window(|e| e.user(), |e| e.time()).map(|event, window| {
        let is_first = window.lag(1).is_none_or(|before| event.time() - before.time() > pause);
        (event, is_first)
    }));
    // A range includes the events of the same instant, so those are always in one session.
    query!(starts.window(|(e, _)| e.user(), |(e, _)| e.time()).map(|(event, _), window| {
        let session = window.range(..=0).iter().filter(|(_, is_first)| *is_first).count();
        InSession { event, session }
    }))
}
