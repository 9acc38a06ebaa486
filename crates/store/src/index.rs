//! The copy of the journal's contents in sled. A panic in it counts as damage.

use std::collections::BTreeMap;
use std::io::ErrorKind::{self, FileTooLarge, QuotaExceeded, StorageFull};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::batch::{self, Change};
use crate::journal::FIRST_FRAME;
use crate::{Batch, Item, StoreError};

/// Sorts before every shelf.
const APPLIED: &[u8] = &[0];
/// Sorts after every shelf. The game and the offset of the frame follow it.
const ENTRIES: u8 = 0xe0;
const CACHE_BYTES: u64 = 2 * 1024 * 1024;
const NO_ROOM: [ErrorKind; 3] = [StorageFull, QuotaExceeded, FileTooLarge];

#[derive(Debug)]
pub(crate) enum Fault {
    /// sled failed, panicked or lost something.
    Damaged(String),
    /// The disk has no room for it.
    Full,
    Other(StoreError),
}

use Fault::Damaged;

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        Self::Other(error)
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> Self {
        match fault {
            Damaged(cause) => Self::Index(cause),
            Fault::Full => Self::Index("the disk is full".to_owned()),
            Fault::Other(error) => error,
        }
    }
}

fn guarded<T>(work: impl FnOnce() -> sled::Result<T>) -> Result<T, Fault> {
    let outcome =
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| Damaged("sled panicked".to_owned()))?;
    outcome.map_err(|error| match error {
        sled::Error::Io(error) if NO_ROOM.contains(&error.kind()) => Fault::Full,
        error => Damaged(error.to_string()),
    })
}

fn game_prefix(game: &[u8]) -> Vec<u8> {
    [&[ENTRIES], game].concat()
}

#[derive(Debug)]
pub(crate) struct Index(Option<sled::Db>);

impl Index {
    /// An index whose every use fails.
    pub(crate) const CLOSED: Self = Self(None);

    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        guarded(|| config.open()).map(|db| Self(Some(db)))
    }

    fn with<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Result<T, Fault> {
        let db = self.0.as_ref().ok_or_else(|| Damaged("it is closed".to_owned()))?;
        guarded(|| work(db))
    }

    /// The offset in the journal up to which every frame has been applied.
    pub(crate) fn applied(&self) -> Result<u64, Fault> {
        let bytes = self.get(APPLIED)?.and_then(|bytes| bytes.try_into().ok());
        Ok(bytes.map_or(FIRST_FRAME, u64::from_le_bytes))
    }

    /// Applies the frame between two offsets, whole or not at all.
    pub(crate) fn apply(&self, start: u64, end: u64, payload: &[u8]) -> Result<(), Fault> {
        self.with(|db| {
            let mut update = sled::Batch::default();
            let mut chunks = BTreeMap::<&[u8], Vec<u8>>::new();
            let mut emptied = Vec::new();
            for change in batch::changes(payload) {
                match change {
                    Change::Entry { game, bytes } => {
                        batch::put_field(chunks.entry(game).or_default(), bytes)
                    }
                    Change::Put { key, value } => update.insert(key, value),
                    Change::Delete { key } => update.remove(key),
                    Change::Forget { game } | Change::Pack { game } => {
                        let mut whole = Vec::new();
                        for item in db
                            .scan_prefix(game_prefix(game))
                            .take_while(|_| !emptied.contains(&game))
                        {
                            let (key, chunk) = item?;
                            whole.extend_from_slice(&chunk);
                            update.remove(key);
                        }
                        emptied.push(game);
                        whole.extend(chunks.remove(game).unwrap_or_default());
                        if matches!(change, Change::Pack { .. }) && !whole.is_empty() {
                            chunks.insert(game, whole);
                        }
                    }
                }
            }
            for (game, chunk) in chunks {
                update.insert([&game_prefix(game)[..], &start.to_be_bytes()].concat(), chunk);
            }
            update.insert(APPLIED, &end.to_le_bytes());
            db.apply_batch(update)
        })
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
        self.with(|db| Ok(db.get(key)?.map(|value| value.to_vec())))
    }

    pub(crate) fn scan(&self, prefix: &[u8]) -> Result<Vec<Item>, Fault> {
        self.with(|db| {
            db.scan_prefix(prefix)
                .map(|item| item.map(|(key, value)| (key.to_vec(), value.to_vec())))
                .collect()
        })
    }

    pub(crate) fn entries(&self, game: &[u8]) -> Result<Vec<u8>, Fault> {
        Ok(self.scan(&game_prefix(game))?.into_iter().flat_map(|(_, chunk)| chunk).collect())
    }

    /// Gives all the contents to `visit`, as payloads that would make them again.
    pub(crate) fn dump(
        &self,
        mut visit: impl FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<(), Fault> {
        self.with(|db| {
            for item in db.iter() {
                let ((key, value), mut batch) = (item?, Batch::default());
                match &key[..] {
                    APPLIED => continue,
                    [ENTRIES, game @ .., _, _, _, _, _, _, _, _] => {
                        batch::fields(&value)
                            .for_each(|bytes| batch.push(Change::Entry { game, bytes }));
                    }
                    key => batch.push(Change::Put { key, value: &value }),
                }
                visit(&batch.0)?;
            }
            Ok(())
        })
    }

    pub(crate) fn flush(&self) -> Result<(), Fault> {
        self.with(|db| db.flush().map(drop))
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        let db = self.0.take();
        let _ = guarded(|| {
            drop(db);
            Ok(())
        });
    }
}

/// A checksum of each value and each game, for comparing the index with the journal.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally(BTreeMap<Vec<u8>, u64>);

impl Tally {
    pub(crate) fn add(&mut self, payload: &[u8]) {
        let sum = |bytes: &[u8]| u64::from(crc32fast::hash(bytes)) + ((bytes.len() as u64) << 32);
        for change in batch::changes(payload) {
            match change {
                Change::Entry { game, bytes } => {
                    let total = self.0.entry(game_prefix(game)).or_default();
                    *total = total.wrapping_add(sum(bytes));
                }
                Change::Put { key, value } => drop(self.0.insert(key.to_vec(), sum(value))),
                Change::Delete { key } => drop(self.0.remove(key)),
                Change::Forget { game } => drop(self.0.remove(&game_prefix(game))),
                Change::Pack { .. } => {}
            }
        }
    }

    /// Roughly how many bytes the contents take.
    pub(crate) fn bytes(&self) -> u64 {
        self.0.values().map(|sum| sum >> 32).sum()
    }
}
