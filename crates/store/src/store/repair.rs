//! Comparing the index with the journal, and rebuilding either from the other.

use std::time::Instant;
use std::{fs, io};

use super::{ALWAYS_AUDITED_BYTES, Store};
use crate::error::At;
use crate::index::{Fault, Index, Tally};
use crate::journal::{self, FIRST_FRAME, Flaw, Journal};
use crate::{StoreError, files};

/// A journal larger than this is rewritten once most of it is out of date.
const COMPACTED_BYTES: u64 = 16 * 1024 * 1024;
/// After a large rebuild has failed, as on a full disk, the next waits this many times as long.
const REST_FACTOR: u32 = 20;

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
        self.audited_bytes = self.journal.end;
        Ok(Audit { journal_bytes: self.journal.end, repairs: self.repairs.clone() })
    }

    /// Audits a journal that has doubled, which frees the space of what has been deleted.
    pub fn tidy(&mut self) -> Result<(), StoreError> {
        let size = self.journal.end;
        if size > COMPACTED_BYTES && size.checked_ilog2() > self.audited_bytes.checked_ilog2() {
            self.audit()?;
        }
        Ok(())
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

    pub(super) fn rebuild(&mut self, fault: Fault) -> Result<(), StoreError> {
        let is_resting = self.next_rebuild.is_some_and(|time| Instant::now() < time);
        let cause = match fault {
            Fault::Damaged(cause) if !is_resting => cause,
            // Nothing is wrong with it that is worth keeping, and its space is needed.
            Fault::Full => {
                self.discard_index();
                return self.fill_index();
            }
            _ => return Err(fault.into()),
        };
        self.index = Index::CLOSED;
        if !self.dir.join("index").exists() {
            return self.fill_index();
        }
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
        let began = Instant::now();
        let filled = Index::open(&self.dir.join("index")).and_then(|index| {
            (self.index, self.opened_bytes) = (index, 0);
            self.replay()
        });
        if filled.is_err() {
            self.discard_index();
            let is_slow = self.journal.end > ALWAYS_AUDITED_BYTES;
            self.next_rebuild = is_slow.then(|| began + began.elapsed() * REST_FACTOR);
        }
        Ok(filled?)
    }

    fn discard_index(&mut self) {
        self.index = Index::CLOSED;
        let _ = fs::remove_dir_all(self.dir.join("index"));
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
        self.report(format!(
            "The journal was damaged, and was rebuilt. The old one is {}. Peers will supply what \
             is missing.",
            aside.display()
        ));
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

    pub(super) fn report(&mut self, repair: String) {
        tracing::warn!("{repair}");
        self.repairs.push(repair);
    }
}
