//! Noticing that a server has lost the session, where the protocol does not show it.
//!
//! Spark 4 has an id of its own for each session, and refuses a client that knew an earlier one.
//! Sail only repeats the client's id and Spark 3.5 gives none, so after a restart they would
//! silently go on in a new session with default settings. On those, Colure sets a marker setting
//! and checks that it is still there.

use spark_connect_proto as proto;

use super::Connection;
use crate::{Error, ErrorKind, Result};

impl Connection {
    pub(super) async fn mark_session(&self) -> Result<()> {
        if self.server_session_id.get().is_some_and(|id| *id != self.session_id) {
            return Ok(());
        }
        // Each client has its own key, so that one which joins after a restart cannot hide the loss
        // from another.
        let key = format!("colure.client.{}", uuid::Uuid::new_v4().simple());
        self.set_config(key.clone(), "connected".to_owned()).await?;
        self.marker.get_or_init(|| key);
        Ok(())
    }

    /// Sets Colure's own settings again, after a statement such as `RESET` that may have cleared
    /// them.
    pub async fn restore_settings(&self) -> Result<()> {
        self.improve_defaults().await;
        let Some(key) = self.marker.get() else { return Ok(()) };
        self.set_unchecked(key.clone(), "connected".to_owned()).await
    }

    pub(super) async fn check_session(&self) -> Result<()> {
        match self.marker.get() {
            Some(_) => self.settings(Vec::new()).await.map(drop),
            None => Ok(()),
        }
    }

    /// Fails if the session was marked and the marker is not among `settings`, so the session is
    /// lost.
    pub(super) fn find_marker(&self, settings: &[proto::KeyValue]) -> Result<()> {
        let Some(key) = self.marker.get() else { return Ok(()) };
        if settings.iter().any(|pair| pair.key == *key && pair.value.is_some()) {
            return Ok(());
        }
        let message = format!(
            "{} has lost the session, with its settings and its views, as after a restart; open \
             a new one",
            self.server()
        );
        Err(Error::new(ErrorKind::Connection, message))
    }
}
