//! A lock that lets one writer at a time commit to a folder.
//!
//! No engine can create a file only if it is absent, so a lock file would not work. Instead a
//! writer adds its entry to the journal and then looks for other entries: of two writers that
//! overlap, at least one sees the other. An entry is a lease that its writer keeps renewing, so an
//! expired one shows an interrupted write.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::staging::tidy;
use super::{Staging, copy, moving};
use crate::Result;
use crate::storage::marks::journal::{JOURNAL, Waiting, now};
use crate::storage::marks::store::is_final;
use crate::storage::marks::{Entry, Files, Marks, Record, Store};
use crate::write::conflict;
use crate::write::route::Route;

const RENEWAL: Duration = Duration::from_secs(3);

/// The held lock. Dropping it without [`Self::release`] stops the renewals, and the lease expires.
pub(super) struct Claim {
    lease: Lease,
    renewing: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

#[derive(Clone)]
struct Lease {
    store: Store,
    entry: Entry,
    length: Duration,
    /// When the lease ends, in milliseconds since 1970. An expired lease is never extended.
    until: Arc<AtomicU64>,
}

impl Claim {
    /// Takes the lock. It waits for live writers, and finishes or undoes the work of interrupted
    /// ones.
    pub async fn take(store: &Store, entry: Entry, record: &Record, route: Route) -> Result<Self> {
        // Moving files is safe even if a lease ends too early, but copying is not. So a copy's
        // lease must outlast a request that the engine keeps running after its client has died.
        let length = Duration::from_secs(match route {
            Route::Move => 10,
            _ if store.session.capabilities().finishes_abandoned_writes() => 900,
            _ => 20,
        });
        let waiting = Waiting::start();
        loop {
            let lease =
                Lease { store: store.clone(), entry: entry.clone(), length, until: Arc::default() };
            let claim = Self::announce(lease, record).await?;
            match claim.await_turn(&waiting).await {
                Ok(true) => return Ok(claim),
                Ok(false) => claim.release().await?,
                Err(error) => {
                    if is_final(&error) {
                        claim.release().await.ok();
                    }
                    return Err(error);
                }
            }
            while let Some(other) = others(store, &entry).await?.into_iter().find(Entry::is_alive) {
                waiting.for_writer(&other).await?;
            }
        }
    }

    async fn announce(lease: Lease, record: &Record) -> Result<Self> {
        lease.until.store(lease.write(record).await?, SeqCst);
        let (stop, mut stopped) = oneshot::channel();
        let renewed = lease.clone();
        let task = lease.store.session.connection().runtime().spawn(async move {
            while tokio::time::timeout(RENEWAL, &mut stopped).await.is_err() {
                renewed.renew(&Record::Nothing).await.ok();
            }
        });
        Ok(Self { lease, renewing: Some((stop, task)) })
    }

    /// Waits until no other writer is live. Returns false if an older one is: that one may be
    /// waiting for this claim, which must then be released to avoid a deadlock.
    async fn await_turn(&self, waiting: &Waiting) -> Result<bool> {
        loop {
            let others = others(self.store(), self.entry()).await?;
            match others.iter().find(|other| other.is_alive()) {
                Some(oldest) if oldest.id < self.entry().id => return Ok(false),
                Some(younger) => waiting.for_writer(younger).await?,
                None => {
                    for interrupted in &others {
                        self.mend(interrupted).await?;
                    }
                    return Ok(true);
                }
            }
        }
    }

    async fn mend(&self, entry: &Entry) -> Result<()> {
        let mut staging = Staging::of_another(self.store(), &entry.home, &entry.id);
        match entry.record(self.store()).await? {
            Record::Nothing => {}
            Record::Move { new, old } => {
                moving::settle(entry, &staging, &new, &old).await?;
            }
            Record::Copy(copying) => copy::resume(self, entry, &staging, &copying).await?,
        }
        erase(self.store(), entry).await?;
        staging.remove(false).await;
        Ok(())
    }

    pub fn store(&self) -> &Store {
        &self.lease.store
    }

    pub fn entry(&self) -> &Entry {
        &self.lease.entry
    }

    /// Adds a record to this writer's journal entry, which also renews the lease.
    pub async fn note(&self, record: &Record) -> Result<()> {
        self.check()?;
        self.lease.renew(record).await
    }

    /// Fails if the lease has expired at any point, since another writer may then have taken over.
    pub fn check(&self) -> Result<()> {
        if self.lease.holds() { Ok(()) } else { Err(conflict(&self.entry().dataset)) }
    }

    pub async fn release(mut self) -> Result<()> {
        // Stop the renewing task first, or it could recreate the entry after its removal.
        if let Some((stop, task)) = self.renewing.take() {
            drop(stop);
            task.await.ok();
        }
        erase(self.store(), self.entry()).await
    }
}

impl Lease {
    /// Writes `record` to the journal with a fresh expiry time, and returns that time.
    async fn write(&self, record: &Record) -> Result<u64> {
        let until = (now() + self.length).as_millis() as u64;
        self.store.put(&self.entry.folder().join(&until.to_string()), record.text()).await?;
        Ok(until)
    }

    async fn renew(&self, record: &Record) -> Result<()> {
        let until = self.write(record).await?;
        if self.holds() {
            self.until.fetch_max(until, SeqCst);
        }
        Ok(())
    }

    fn holds(&self) -> bool {
        now() < Duration::from_millis(self.until.load(SeqCst))
    }
}

async fn erase(store: &Store, entry: &Entry) -> Result<()> {
    store.remove(&entry.folder()).await?;
    tidy(&[entry.folder()], &[entry.home.join(JOURNAL), entry.home.clone()]);
    Ok(())
}

/// The other entries for the same dataset, oldest first.
async fn others(store: &Store, own: &Entry) -> Result<Vec<Entry>> {
    let mut entries = Marks::of(store, &own.dataset, &Files::new(), &[]).await?.entries();
    entries.retain(|entry| entry.id != own.id);
    Ok(entries)
}
