//! Bearer tokens that come from a callback, and so can be replaced when they expire.

use std::sync::Arc;

use futures::future::BoxFuture;
use tokio::sync::Mutex;
use tonic::metadata::AsciiMetadataValue;
use tonic::{Code, Status};

use super::secrets::Secrets;

/// How the message starts if the callback gave no token.
pub(super) const CALLBACK_FAILURE: &str = "the token callback";

pub(crate) type TokenCallback =
    Arc<dyn Fn() -> BoxFuture<'static, Result<String, String>> + Send + Sync>;

pub(super) struct Tokens {
    callback: TokenCallback,
    secrets: Arc<Secrets>,
    /// The current header. It stays locked while the callback runs, so that calls which are refused
    /// at the same time share one new token.
    current: Mutex<Option<AsciiMetadataValue>>,
}

impl Tokens {
    pub fn new(callback: TokenCallback, secrets: Arc<Secrets>) -> Self {
        Self { callback, secrets, current: Mutex::default() }
    }

    /// The `authorization` header. The callback runs if there is none yet, or only the `refused`
    /// one.
    pub async fn header(
        &self,
        refused: Option<&AsciiMetadataValue>,
    ) -> tonic::Result<AsciiMetadataValue> {
        let mut current = self.current.lock().await;
        if let Some(header) = current.as_ref().filter(|header| Some(*header) != refused) {
            return Ok(header.clone());
        }
        let failed = |why: &str| Status::unauthenticated(format!("{CALLBACK_FAILURE} {why}"));
        let token = (self.callback)().await.map_err(|why| failed(&format!("failed: {why}")))?;
        // Trim it, since a token that was read from a file usually ends in a line break.
        let token = token.trim();
        self.secrets.add(token);
        let mut header = AsciiMetadataValue::try_from(format!("Bearer {token}"))
            .map_err(|_| failed("gave a control character"))?;
        header.set_sensitive(true);
        Ok(current.insert(header).clone())
    }
}

/// Whether a gateway refused the token before the engine saw the request. A `PermissionDenied` from
/// the engine itself is told apart by having details.
pub(super) fn is_refused_token(status: &Status) -> bool {
    match status.code() {
        Code::Unauthenticated => true,
        Code::PermissionDenied => status.details().is_empty(),
        _ => false,
    }
}
