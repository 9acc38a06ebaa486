//! The journal and the index, kept equal.

mod repair;

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use benben_protocol::GameId;
use benben_protocol::entry::Verified;

pub use self::repair::Audit;
use crate::error::At;
use crate::index::{Fault, Index};
use crate::journal::{self, Journal};
use crate::stamp::Stamp;
use crate::{Batch, Shelf, StoreError, batch, files};

/// A store smaller than this is compared in full at every start, since that takes no time.
const ALWAYS_AUDITED_BYTES: u64 = 1024 * 1024;
const DOUBT_FILE: &str = "restored";

/// A key on a shelf, and its value.
pub type Item = (Vec<u8>, Vec<u8>);

/// A daemon's games and settings.
#[derive(Debug)]
pub struct Store {
    dir: PathBuf,
    journal: Journal,
    index: Index,
    /// Frames that are durable and have yet to reach the index, with where they start and end.
    unindexed: Vec<(u64, u64, Batch)>,
    repairs: Vec<String>,
    /// The size of the journal when the index was opened.
    opened_bytes: u64,
    /// Its size at the start, or at the last audit.
    audited_bytes: u64,
    next_rebuild: Option<Instant>,
}

impl Store {
    /// Opens a store, and repairs it if it must. The caller holds the home's lock.
    pub fn open(dir: &Path) -> Result<Self, StoreError> {
        DirBuilder::new().recursive(true).mode(0o700).create(dir).at(dir)?;
        refuse_newer(dir)?;
        let (journal, index) = (dir.join(journal::FILE_NAME), dir.join("index"));
        let (left, found) = (Stamp::load(dir), Stamp::take(&journal, &index));
        if (journal.exists() || index.exists())
            && !left.as_ref().is_some_and(|left| left.has_journal_of(&found))
        {
            Self::doubt(dir)?;
        }
        let was_indexed = left.as_ref().is_some_and(|left| left.is_at_rest() || !index.exists());
        let journal = Journal::open(&journal)?;
        let mut store = Self {
            dir: dir.to_owned(),
            index: Index::open(&index).unwrap_or(Index::CLOSED),
            unindexed: Vec::new(),
            repairs: Vec::new(),
            opened_bytes: journal.end,
            audited_bytes: journal.end,
            next_rebuild: None,
            journal,
        };
        let is_indexed = store.index.applied().ok() == Some(store.journal.end);
        if left != Some(found) || !is_indexed || store.journal.end < ALWAYS_AUDITED_BYTES {
            store.audit()?;
        }
        if was_indexed && !is_indexed && store.repairs.is_empty() {
            store.report(
                "The index was missing or cut short, and was rebuilt from the journal.".into(),
            );
        }
        // On a full disk the daemon must still start. The next start is then only more careful.
        let _ = Stamp::drop_anchor(dir).and_then(|()| store.stamp().in_use().save(dir));
        Ok(store)
    }

    /// Returns once the changes would survive a power cut. After a failure, none was made.
    pub fn commit(&mut self, batch: Batch) -> Result<(), StoreError> {
        if !batch.is_empty() {
            let start = self.journal.append(&batch.0)?;
            self.unindexed.push((start, self.journal.end, batch));
        }
        Ok(())
    }

    /// Brings the index up to date. Reads do so too; this takes the work off their path.
    pub fn catch_up(&mut self) -> Result<(), StoreError> {
        self.read(|_| Ok(()))
    }

    /// A game's entries, each once, in the order stored.
    pub fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, StoreError> {
        let mut entries: Vec<Verified> = self.read(|index| {
            let entry = |bytes| {
                Verified::from_own_store(bytes).map_err(|error| Fault::Damaged(error.to_string()))
            };
            batch::fields(&index.entries(&game.0)?).map(entry).collect()
        })?;
        // A mended journal holds what was saved from both the old one and the index.
        let mut seen = BTreeSet::new();
        entries.retain(|entry| seen.insert(entry.id()));
        Ok(entries)
    }

    /// A value.
    pub fn get(&mut self, shelf: Shelf, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        self.read(|index| index.get(&shelf.key(key)))
    }

    /// The keys and values of a shelf whose keys start with `prefix`, in key order.
    pub fn scan(&mut self, shelf: Shelf, prefix: &[u8]) -> Result<Vec<Item>, StoreError> {
        let mut items = self.read(|index| index.scan(&shelf.key(prefix)))?;
        items.iter_mut().for_each(|(key, _)| drop(key.drain(..1)));
        Ok(items)
    }

    /// What has been repaired since the store was opened.
    pub fn repairs(&self) -> &[String] {
        &self.repairs
    }

    /// Marks the store in `dir` as one that may lack entries which its key has signed.
    pub fn doubt(dir: &Path) -> Result<(), StoreError> {
        DirBuilder::new().recursive(true).mode(0o700).create(dir).at(dir)?;
        files::write_privately(&dir.join(DOUBT_FILE), b"")
    }

    /// Whether the store was restored, copied or damaged since [`Self::clear_doubt`].
    pub fn is_doubtful(&self) -> bool {
        self.dir.join(DOUBT_FILE).exists()
    }

    /// Says that the doubt has been recorded with each game.
    pub fn clear_doubt(&mut self) -> Result<(), StoreError> {
        fs::remove_file(self.dir.join(DOUBT_FILE)).at(&self.dir)
    }

    /// Closes the store so that the next start can skip the comparison.
    pub fn close(mut self) -> Result<(), StoreError> {
        self.tidy()?;
        self.read(Index::flush)?;
        self.index = Index::CLOSED;
        if self.journal.end > self.opened_bytes + ALWAYS_AUDITED_BYTES {
            // sled replays all that was written since it last opened. Nobody waits for it now.
            drop(Index::open(&self.dir.join("index")));
        }
        self.stamp().save(&self.dir)
    }

    fn stamp(&self) -> Stamp {
        Stamp::take(&self.dir.join(journal::FILE_NAME), &self.dir.join("index"))
    }

    fn read<T>(&mut self, read: impl Fn(&Index) -> Result<T, Fault>) -> Result<T, StoreError> {
        let mut frames = std::mem::take(&mut self.unindexed).into_iter();
        let applied =
            frames.try_for_each(|(start, end, batch)| self.index.apply(start, end, &batch.0));
        applied.and_then(|()| read(&self.index)).or_else(|fault| {
            self.rebuild(fault)?;
            Ok(read(&self.index)?)
        })
    }
}

fn refuse_newer(dir: &Path) -> Result<(), StoreError> {
    for item in fs::read_dir(dir).at(dir)?.flatten() {
        let version = item
            .file_name()
            .to_str()
            .and_then(|name| name.strip_prefix("journal-")?.parse::<u32>().ok());
        if version > Some(1) {
            return Err(StoreError::Newer(item.path()));
        }
    }
    Ok(())
}
