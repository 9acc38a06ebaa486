//! The copy of the journal's contents in sled. A panic in it counts as damage.

use std::collections::BTreeMap;
use std::io::ErrorKind::{self, FileTooLarge, QuotaExceeded, StorageFull};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use crate::batch::{self, Change};
use crate::journal::{FIRST_FRAME, Frames};
use crate::lookup::Contents;
use crate::{Batch, Item, StoreError};

/// Sorts before every keyspace.
const APPLIED: &[u8] = &[0];
/// Sorts after every keyspace. The game and the offset of the frame follow it.
const ENTRIES: u8 = 0xe0;
const CACHE_BYTES: u64 = 2 * 1024 * 1024;
const NO_ROOM: [ErrorKind; 3] = [StorageFull, QuotaExceeded, FileTooLarge];

#[derive(Debug)]
pub(crate) enum IndexError {
    /// sled failed, panicked or lost something.
    Damaged(String),
    /// The disk has no room for it.
    Full,
    Other(StoreError),
}

use IndexError::Damaged;

impl From<StoreError> for IndexError {
    fn from(error: StoreError) -> Self {
        Self::Other(error)
    }
}

impl From<IndexError> for StoreError {
    fn from(error: IndexError) -> Self {
        match error {
            Damaged(cause) => Self::Index(cause),
            IndexError::Full => Self::Index("the disk is full".to_owned()),
            IndexError::Other(error) => error,
        }
    }
}

fn guarded<T>(work: impl FnOnce() -> sled::Result<T>) -> Result<T, IndexError> {
    let outcome =
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| Damaged("sled panicked".to_owned()))?;
    outcome.map_err(|error| match error {
        sled::Error::Io(error) if NO_ROOM.contains(&error.kind()) => IndexError::Full,
        error => Damaged(error.to_string()),
    })
}

fn game_prefix(game: &[u8]) -> Vec<u8> {
    [&[ENTRIES], game].concat()
}

/// A clone is another handle on the same database.
#[derive(Clone, Debug)]
pub(crate) struct Index(Option<sled::Db>);

impl Index {
    /// An index whose every use fails.
    pub(crate) const CLOSED: Self = Self(None);

    pub(crate) fn open(path: &Path) -> Result<Self, IndexError> {
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        guarded(|| config.open()).map(|db| Self(Some(db)))
    }

    fn with<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Result<T, IndexError> {
        let db = self.0.as_ref().ok_or_else(|| Damaged("it is closed".to_owned()))?;
        guarded(|| work(db))
    }

    /// The offset in the journal up to which every frame has been applied.
    pub(crate) fn applied(&self) -> Result<u64, IndexError> {
        let bytes = self.get(APPLIED)?.and_then(|bytes| bytes.try_into().ok());
        Ok(bytes.map_or(FIRST_FRAME, u64::from_le_bytes))
    }

    /// Applies the frame between two offsets, whole or not at all.
    pub(crate) fn apply(&self, start: u64, end: u64, payload: &[u8]) -> Result<(), IndexError> {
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

    /// Applies the frames that it lacks.
    pub(crate) fn replay(&self, frames: &Frames) -> Result<(), IndexError> {
        frames.read(self.applied()?, |start, end, payload| self.apply(start, end, payload))?;
        Ok(())
    }

    /// Gives all the contents to `visit`, as payloads that would make them again.
    pub(crate) fn dump(
        &self,
        mut visit: impl FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<(), IndexError> {
        self.with(|db| {
            for item in db.iter() {
                let (key, value) = item?;
                let mut batch = Batch::default();
                match &key[..] {
                    APPLIED => continue,
                    [ENTRIES, game @ .., _, _, _, _, _, _, _, _] => {
                        for bytes in batch::fields(&value) {
                            batch.push(Change::Entry { game, bytes });
                        }
                    }
                    key => batch.push(Change::Put { key, value: &value }),
                }
                visit(batch.as_bytes())?;
            }
            Ok(())
        })
    }

    pub(crate) fn flush(&self) -> Result<(), IndexError> {
        self.with(|db| db.flush().map(drop))
    }
}

impl Contents for Index {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, IndexError> {
        self.with(|db| Ok(db.get(key)?.map(|value| value.to_vec())))
    }

    fn scan(&self, prefix: &[u8]) -> Result<Vec<Item>, IndexError> {
        self.with(|db| {
            db.scan_prefix(prefix)
                .map(|item| item.map(|(key, value)| (key.to_vec(), value.to_vec())))
                .collect()
        })
    }

    fn entries(&self, game: &[u8]) -> Result<Vec<u8>, IndexError> {
        Ok(self.scan(&game_prefix(game))?.into_iter().flat_map(|(_, chunk)| chunk).collect())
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
