//! The journal and the index, kept equal.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use benben_protocol::GameId;
use benben_protocol::entry::Verified;

use crate::error::At;
use crate::index::{Fault, Index, Tally};
use crate::journal::{self, FIRST_FRAME, Flaw, Journal};
use crate::stamp::Stamp;
use crate::{Batch, Shelf, StoreError, batch, files};

/// A store smaller than this is compared in full at every start, since that takes no time.
const ALWAYS_AUDITED_BYTES: u64 = 1024 * 1024;
/// A journal larger than this is rewritten once most of it is out of date.
const COMPACTED_BYTES: u64 = 16 * 1024 * 1024;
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
}

/// What a comparison of the index with the journal found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The size of the journal.
    pub journal_bytes: u64,
    /// What has been repaired since the store was opened.
    pub repairs: Vec<String>,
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
        let mut store = Self {
            dir: dir.to_owned(),
            journal: Journal::open(&journal)?,
            index: Index::open(&index).unwrap_or(Index::CLOSED),
            unindexed: Vec::new(),
            repairs: Vec::new(),
            opened_bytes: fs::metadata(&journal).at(&journal)?.len(),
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

    /// Reads all of the journal and the index, and repairs either from the other.
    pub fn audit(&mut self) -> Result<Audit, StoreError> {
        self.unindexed.clear();
        let mut expected = Tally::default();
        let flaw = self.journal.read(FIRST_FRAME, |_, _, payload| {
            expected.add(payload);
            Ok::<_, StoreError>(())
        })?;
        let applied = self.index.applied().unwrap_or_default();
        match flaw {
            _ if !self.journal.has_header() || applied > self.journal.end => {
                return self.mend_journal();
            }
            Some(Flaw::TornTail(at)) if at >= applied => self.journal.truncate(at)?,
            Some(_) => return self.mend_journal(),
            None => {}
        }
        if let Err(fault) = self.compare(&expected) {
            self.rebuild(fault)?;
        }
        if self.journal.end > COMPACTED_BYTES.max(3 * expected.bytes()) {
            self.rewrite(|store, write| {
                store.index.dump(write).map_err(|fault| io::Error::other(StoreError::from(fault)))
            })?;
        }
        Ok(Audit { journal_bytes: self.journal.end, repairs: self.repairs.clone() })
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

    fn compare(&self, expected: &Tally) -> Result<(), Fault> {
        self.replay()?;
        let mut found = Tally::default();
        self.index.dump(|payload| {
            found.add(payload);
            Ok(())
        })?;
        if found == *expected {
            Ok(())
        } else {
            Err(Fault::Damaged("it differs from the journal".to_owned()))
        }
    }

    fn replay(&self) -> Result<(), Fault> {
        self.journal
            .read(self.index.applied()?, |start, end, payload| {
                self.index.apply(start, end, payload)
            })
            .map(drop)
    }

    fn rebuild(&mut self, fault: Fault) -> Result<(), StoreError> {
        let Fault::Damaged(cause) = fault else { return Err(fault.into()) };
        self.index = Index::CLOSED;
        let aside = files::set_aside(&self.dir.join("index"), "damaged")?.unwrap_or_default();
        self.fill_index()?;
        self.report(format!(
            "The index was damaged ({cause}), and was rebuilt from the journal. The old one is {}.",
            aside.display()
        ));
        Ok(())
    }

    /// An index that was only half made is worth nothing, and on a full disk would pile up.
    fn fill_index(&mut self) -> Result<(), StoreError> {
        let path = self.dir.join("index");
        let filled = Index::open(&path).and_then(|index| {
            (self.index, self.opened_bytes) = (index, 0);
            self.replay()
        });
        if filled.is_err() {
            self.index = Index::CLOSED;
            let _ = fs::remove_dir_all(&path);
        }
        Ok(filled?)
    }

    /// Writes a new journal from what can be read of the old one and of the index.
    fn mend_journal(&mut self) -> Result<Audit, StoreError> {
        Self::doubt(&self.dir)?;
        let path = self.dir.join(journal::FILE_NAME);
        let aside = files::spare_name(&path, "damaged");
        fs::copy(&path, &aside).at(&aside)?;
        self.rewrite(|store, write| {
            let copy = |from, write: &mut dyn FnMut(&[u8]) -> io::Result<()>| {
                store
                    .journal
                    .read(from, |_, _, payload| write(payload).at(&path))
                    .map(drop)
                    .map_err(io::Error::other)
            };
            copy(FIRST_FRAME, write)?;
            match store.index.dump(&mut *write).and_then(|()| store.index.applied()) {
                Ok(applied) => copy(applied, write),
                Err(_) => copy(FIRST_FRAME, write),
            }
        })?;
        self.report(format!("The journal was damaged, and was rebuilt. The old one is {}. Peers will supply what is missing.", aside.display()));
        Ok(Audit { journal_bytes: self.journal.end, repairs: self.repairs.clone() })
    }

    /// Replaces the journal. The index goes too, since it counts in the old journal's offsets.
    fn rewrite(
        &mut self,
        fill: impl FnOnce(&Self, &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        let (path, next, index) =
            (self.dir.join(journal::FILE_NAME), self.dir.join("next"), self.dir.join("index"));
        Journal::create(&next, |write| fill(self, write))?;
        self.index = Index::CLOSED;
        if index.exists() {
            fs::remove_dir_all(&index).at(&index)?;
        }
        fs::rename(&next, &path).and_then(|()| fs::File::open(&self.dir)?.sync_all()).at(&path)?;
        self.journal = Journal::open(&path)?;
        self.stamp().in_use().save(&self.dir)?;
        self.fill_index()
    }

    fn report(&mut self, repair: String) {
        tracing::warn!("{repair}");
        self.repairs.push(repair);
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
