//! One writer's turn at a folder.
//!
//! No engine can create a file only if it is absent. So a writer adds its entry to the journal and
//! then looks for others: of two that overlap, at least one sees the other. An entry is a lease,
//! which its writer renews, and one that has run out is an interrupted write.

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

/// Dropping it lets its lease run out.
pub(super) struct Claim {
    lease: Lease,
    renewing: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

#[derive(Clone)]
struct Lease {
    store: Store,
    entry: Entry,
    length: Duration,
    /// Its end in milliseconds since 1970. Once that has passed, it never changes.
    until: Arc<AtomicU64>,
}

impl Claim {
    /// Waits for the live writers, and finishes or undoes the work of the interrupted ones.
    pub async fn take(store: &Store, entry: Entry, record: &Record, route: Route) -> Result<Self> {
        // Moving files is safe even if a lease ends too early. Copying is not, so there the lease
        // outlasts a request whose client is gone.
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

    /// Returns false if it must step back for an older writer, which may be waiting for it.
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

    /// Adds a record to the entry.
    pub async fn note(&self, record: &Record) -> Result<()> {
        self.check()?;
        self.lease.renew(record).await
    }

    /// Fails if the lease has ever run out, so that another writer may have taken over.
    pub fn check(&self) -> Result<()> {
        if self.lease.holds() { Ok(()) } else { Err(conflict(&self.entry().dataset)) }
    }

    pub async fn release(mut self) -> Result<()> {
        // The renewing task ends first, or it could write the claim again after its removal.
        if let Some((stop, task)) = self.renewing.take() {
            drop(stop);
            task.await.ok();
        }
        erase(self.store(), self.entry()).await
    }
}

impl Lease {
    /// Returns the end of the lease that it has noted.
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
