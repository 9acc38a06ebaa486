//! The store, as the node's archive.

use benben_api::{Code, Failure, Remedy};
use benben_driver::stored;
use benben_node::{Archive, Change, Item, Keyspace};
use benben_protocol::GameId;
use benben_protocol::entry::Verified;
use benben_store::{Batch, Store, StoreError};

pub(crate) fn storage_failure(error: StoreError) -> Failure {
    Failure::new(Code::STORAGE, error)
}

pub(crate) struct Disk(pub(crate) Store);

impl Disk {
    /// Returns once the changes would survive a power cut. After a failure, none was made.
    pub(crate) fn write(&mut self, changes: &[Change]) -> Result<(), Failure> {
        let mut batch = Batch::default();
        for change in changes {
            match change {
                Change::AddEntry(entry) => batch.add_entry(entry),
                Change::Put(keyspace, key, value) => batch.put(stored(*keyspace), key, value),
                Change::Delete(keyspace, key) => batch.delete(stored(*keyspace), key),
                Change::Forget(game) => batch.forget(*game),
            }
        }
        self.0.commit(batch).map_err(|error| {
            let advice = "nothing was done or sent; free some space on that disk and try again";
            Failure::new(Code::STORAGE, format!("{error}; {advice}")).with_remedy(Remedy::FreeSpace)
        })
    }
}

impl Archive for Disk {
    fn get(&mut self, keyspace: Keyspace, key: &[u8]) -> Result<Option<Vec<u8>>, Failure> {
        self.0.get(stored(keyspace), key).map_err(storage_failure)
    }

    fn scan(&mut self, keyspace: Keyspace, prefix: &[u8]) -> Result<Vec<Item>, Failure> {
        self.0.scan(stored(keyspace), prefix).map_err(storage_failure)
    }

    fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, Failure> {
        self.0.entries(game).map_err(storage_failure)
    }

    fn is_restored(&self) -> bool {
        self.0.is_doubtful()
    }

    fn is_key_shared(&self) -> bool {
        self.0.is_key_shared()
    }
}
