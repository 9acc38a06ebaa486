//! The copy of the journal's contents in sled and the packs. A panic in sled counts as damage.

use std::collections::BTreeMap;
use std::io;
use std::io::ErrorKind::{self, FileTooLarge, QuotaExceeded, StorageFull};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use benben_platform::file;

use crate::batch::{self, Change};
use crate::journal::{FIRST_FRAME, Frames};
use crate::lookup::Contents;
use crate::packs::{Packs, Pointer};
use crate::{Batch, Item, StoreError};

/// Sorts before every keyspace.
const APPLIED: &[u8] = &[0];
/// Sorts after every keyspace. The game follows it, and then [`LAST_RUN`].
const ENTRIES: u8 = 0xe0;
/// The first release put a frame's offset here, and its entries in the value. Those are still read.
const LAST_RUN: [u8; 8] = [u8::MAX; 8];
const CACHE_BYTES: u64 = 2 * 1024 * 1024;
/// sled syncs for each update, so a replay gathers this much of the journal for one.
const REPLAYED_BYTES: usize = 1024 * 1024;
const NO_ROOM: [ErrorKind; 3] = [StorageFull, QuotaExceeded, FileTooLarge];
/// The file that sled locks.
const SLED_FILE: &str = "db";
/// After a panic, sled may never let go.
const LONGEST_LOCK_WAIT: Duration = Duration::from_secs(5);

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
pub(crate) struct Index(Option<Files>);

#[derive(Clone, Debug)]
struct Files {
    db: sled::Db,
    packs: Packs,
}

impl Files {
    /// The entries that a value under a game stands for, as [`batch::fields`].
    fn unpack(&self, value: &[u8]) -> sled::Result<Vec<u8>> {
        match Pointer::in_value(value) {
            Some(pointer) => Ok(self.packs.read(pointer)?),
            None => Ok(value.to_vec()),
        }
    }

    fn forget(&self, game: &[u8], update: &mut sled::Batch) -> sled::Result<()> {
        for key in self.db.scan_prefix(game_prefix(game)).keys() {
            update.remove(key?);
        }
        Ok(())
    }

    fn add_run(&self, game: &[u8], run: &Run, update: &mut sled::Batch) -> sled::Result<()> {
        let key = [&game_prefix(game)[..], &LAST_RUN].concat();
        let mut before = Pointer::NONE;
        if run.replaces_all {
            self.forget(game, update)?;
        } else if let Some(value) = self.db.get(&key)? {
            before = Pointer::in_value(&value).ok_or_else(|| io::Error::other("a bad pointer"))?;
        }
        if !run.entries.is_empty() {
            update.insert(key, self.packs.append(before, &run.entries)?.to_value());
        }
        Ok(())
    }
}

/// What one update does to one game.
#[derive(Default)]
struct Run {
    entries: Vec<u8>,
    replaces_all: bool,
}

impl Index {
    /// An index whose every use fails.
    pub(crate) const CLOSED: Self = Self(None);

    pub(crate) fn open(path: &Path) -> Result<Self, IndexError> {
        // sled's threads hold its lock for a moment after a close, and sled fails rather than wait.
        file::wait_until_unlocked(&path.join(SLED_FILE), LONGEST_LOCK_WAIT);
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        guarded(|| Ok(Self(Some(Files { db: config.open()?, packs: Packs::open(path)? }))))
    }

    fn with<T>(&self, work: impl FnOnce(&Files) -> sled::Result<T>) -> Result<T, IndexError> {
        let files = self.0.as_ref().ok_or_else(|| Damaged("it is closed".to_owned()))?;
        guarded(|| work(files))
    }

    /// The offset in the journal up to which every frame has been applied.
    pub(crate) fn applied(&self) -> Result<u64, IndexError> {
        let bytes = self.get(APPLIED)?.and_then(|bytes| bytes.try_into().ok());
        Ok(bytes.map_or(FIRST_FRAME, u64::from_le_bytes))
    }

    /// Applies the frames up to an offset, whole or not at all, given their payloads as one.
    pub(crate) fn apply(&self, end: u64, payloads: &[u8]) -> Result<(), IndexError> {
        let mut update = sled::Batch::default();
        let mut runs = BTreeMap::<&[u8], Run>::new();
        for change in batch::changes(payloads) {
            match change {
                Change::Entry { game, bytes } => {
                    batch::put_field(&mut runs.entry(game).or_default().entries, bytes);
                }
                Change::Put { key, value } => update.insert(key, value),
                Change::Delete { key } => update.remove(key),
                Change::Forget { game } => {
                    runs.insert(game, Run { replaces_all: true, ..Run::default() });
                }
                Change::Pack { .. } => {}
            }
        }
        self.with(|files| {
            for (game, run) in &runs {
                files.add_run(game, run, &mut update)?;
            }
            update.insert(APPLIED, &end.to_le_bytes());
            files.db.apply_batch(update)
        })
    }

    /// Applies the frames that it lacks.
    pub(crate) fn replay(&self, frames: &Frames) -> Result<(), IndexError> {
        let (mut end, mut payloads) = (self.applied()?, Vec::new());
        frames.read(end, |_, frame_end, payload| {
            if payloads.len() >= REPLAYED_BYTES {
                self.apply(end, &std::mem::take(&mut payloads))?;
            }
            payloads.extend_from_slice(payload);
            end = frame_end;
            Ok::<_, IndexError>(())
        })?;
        if end > self.applied()? {
            self.apply(end, &payloads)?;
        }
        Ok(())
    }

    /// Gives all the contents to `visit`, as payloads that would make them again.
    pub(crate) fn dump(
        &self,
        mut visit: impl FnMut(&[u8]) -> std::io::Result<()>,
    ) -> Result<(), IndexError> {
        self.with(|files| {
            for item in files.db.iter() {
                let (key, value) = item?;
                let mut batch = Batch::default();
                match &key[..] {
                    APPLIED => continue,
                    [ENTRIES, game @ .., _, _, _, _, _, _, _, _] => {
                        for bytes in batch::fields(&files.unpack(&value)?) {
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

    /// Its size on disk.
    pub(crate) fn bytes(&self) -> Result<u64, IndexError> {
        self.with(|files| Ok(files.db.size_on_disk()? + files.packs.bytes()))
    }

    pub(crate) fn flush(&self) -> Result<(), IndexError> {
        self.with(|files| {
            files.packs.sync()?;
            files.db.flush().map(drop)
        })
    }
}

impl Contents for Index {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>, IndexError> {
        self.with(|files| Ok(files.db.get(key)?.map(|value| value.to_vec())))
    }

    fn scan(&self, prefix: &[u8]) -> Result<Vec<Item>, IndexError> {
        self.with(|files| {
            files
                .db
                .scan_prefix(prefix)
                .map(|item| item.map(|(key, value)| (key.to_vec(), value.to_vec())))
                .collect()
        })
    }

    fn entries(&self, game: &[u8]) -> Result<Vec<u8>, IndexError> {
        self.with(|files| {
            let mut entries = Vec::new();
            for value in files.db.scan_prefix(game_prefix(game)).values() {
                entries.extend(files.unpack(&value?)?);
            }
            Ok(entries)
        })
    }
}

impl Drop for Index {
    fn drop(&mut self) {
        let files = self.0.take();
        let _ = guarded(|| {
            drop(files);
            Ok(())
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    #[test]
    fn an_index_opens_straight_after_it_was_closed() {
        let dir = tempfile::tempdir().unwrap();
        for end in FIRST_FRAME..FIRST_FRAME + 100 {
            let index = Index::open(dir.path()).unwrap();
            assert_eq!(index.applied().unwrap(), end);
            index.apply(end + 1, &[]).unwrap();
        }
    }

    #[test]
    fn an_index_that_is_still_closing_is_waited_for() {
        let dir = tempfile::tempdir().unwrap();
        let (closing, (sender, opened)) = (Index::open(dir.path()).unwrap(), mpsc::channel());
        thread::scope(|scope| {
            scope.spawn(|| sender.send(Index::open(dir.path())));
            let early = opened.recv_timeout(LONGEST_LOCK_WAIT / 50);
            assert!(early.is_err(), "{early:?}");
            drop(closing);
            opened.recv().unwrap().unwrap();
        });
    }
}
