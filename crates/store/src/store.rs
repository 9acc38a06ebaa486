//! The journal and the index, kept equal.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use benben_platform::private;
use benben_protocol::GameId;
use benben_protocol::entry::Verified;

use crate::audit::{Comparison, Outcome, Rewritten, Schedule, Task, Turn};
use crate::catalog::Catalog;
use crate::error::At;
use crate::identity::{self, FileIdentity, LastRun};
use crate::index::{Index, IndexError};
use crate::journal::{self, Journal, JournalDamage};
use crate::layout::Layout;
use crate::lookup::{self, Contents, Lookup};
use crate::marks::Mark;
use crate::watermark::Watermark;
use crate::{
    Audit, AuditOutput, AuditProgress, AuditStep, Batch, Keyspace, Reader, StoreError, files,
    incoming,
};

/// A store smaller than this is compared in full at every start, since that takes no time.
const ALWAYS_AUDITED_BYTES: u64 = 1024 * 1024;

/// A key in a keyspace, and its value.
pub type Item = (Vec<u8>, Vec<u8>);

/// A daemon's games and settings.
#[derive(Debug)]
pub struct Store {
    layout: Arc<Layout>,
    journal: Journal,
    /// `None` while the disk has no room for it.
    watermark: Option<Watermark>,
    lookup: Lookup,
    schedule: Schedule,
    repairs: Vec<String>,
    /// Why the index was given up, until it has been rebuilt.
    index_damage: Option<String>,
    /// The size of the journal when the index was opened.
    opened_bytes: u64,
    /// A doubt that the disk would not take.
    has_unsaved_doubt: bool,
    was_journal_lost: bool,
}

impl Store {
    /// Opens a store, and repairs it if it must. The caller holds the home's lock.
    ///
    /// It opens on a full disk too, and leaves the repairs for a later audit.
    pub fn open(dir: &Path) -> Result<Self, StoreError> {
        incoming::settle(dir)?;
        private::create_dir_all(dir).at(dir)?;
        let layout = Arc::new(Layout::new(dir));
        layout.refuse_newer()?;
        files::remove(&layout.next_journal)?;

        let last_run = LastRun::inspect(&layout);
        if last_run.has_stale_index {
            files::remove(&layout.index)?;
        }

        let journal = Journal::open_or_create(&layout.journal)?;
        let index = Index::open(&layout.index);
        let is_indexed = matches!(&index, Ok(index) if index.applied().ok() == Some(journal.end()));
        let mut store = Self {
            watermark: None,
            lookup: Lookup::in_index(Index::CLOSED),
            schedule: Schedule::new(journal.end()),
            repairs: Vec::new(),
            index_damage: None,
            opened_bytes: journal.end(),
            has_unsaved_doubt: false,
            was_journal_lost: last_run.is_journal_lost,
            layout,
            journal,
        };
        if last_run.is_copy {
            store.mark_restored();
        }
        let is_untouched = is_indexed && last_run.is_untouched;
        match index {
            Ok(index) if is_untouched && store.journal.end() >= ALWAYS_AUDITED_BYTES => {
                store.lookup = Lookup::in_index(index);
            }
            index => store.recover(index, last_run.durable_bytes)?,
        }
        if last_run.was_indexed && !is_indexed && store.repairs.is_empty() && store.has_index() {
            store.report("The index was missing or cut short, and was rebuilt from the journal.");
        }
        store.watermark = Watermark::reset(dir, store.journal.end()).ok();
        // On a full disk the daemon must still start. The next start is then only more careful.
        let _ = identity::create_marker(&store.layout);
        // An index that could not be deleted must stay marked as stale.
        if store.has_index() || !store.layout.index.exists() {
            let _ = store.save_identity(FileIdentity::in_use);
        }
        Ok(store)
    }

    /// Returns once the changes would survive a power cut. After a failure, none was made.
    pub fn commit(&mut self, batch: Batch) -> Result<(), StoreError> {
        if batch.is_empty() {
            return Ok(());
        }
        let start = self.journal.end();
        self.journal.append(&journal::frame(batch.as_bytes()))?;
        if let Some(watermark) = &mut self.watermark {
            watermark.raise(self.journal.end());
        }
        self.lookup.defer(start, batch);
        Ok(())
    }

    /// Does what commits put off. Reads bring the index up to date too; this spares them the work.
    pub fn catch_up(&mut self) -> Result<(), StoreError> {
        if let Some(watermark) = &mut self.watermark {
            watermark.update_name();
        }
        self.read(|_| Ok(()))
    }

    /// A game's entries, each once, in the order stored.
    pub fn entries(&mut self, game: GameId) -> Result<Vec<Verified>, StoreError> {
        self.read(|contents| lookup::entries(contents, game))
    }

    /// A value.
    pub fn get(&mut self, keyspace: Keyspace, key: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        self.read(|contents| contents.get(&keyspace.key(key)))
    }

    /// The keys and values of a keyspace whose keys start with `prefix`, in key order.
    pub fn scan(&mut self, keyspace: Keyspace, prefix: &[u8]) -> Result<Vec<Item>, StoreError> {
        self.read(|contents| lookup::scan(contents, keyspace, prefix))
    }

    /// All that has been committed so far, for another thread to read. It costs nothing to make.
    pub fn reader(&self) -> Reader {
        Reader::new(self.journal.frames().clone())
    }

    /// What has been repaired since the store was opened.
    pub fn repairs(&self) -> &[String] {
        &self.repairs
    }

    /// Whether the journal has been found missing since this was last asked.
    pub fn take_journal_loss(&mut self) -> bool {
        std::mem::take(&mut self.was_journal_lost)
    }

    /// Marks the store in `dir` as one that may lack entries which its key has signed.
    pub fn doubt(dir: &Path) -> Result<(), StoreError> {
        Mark::Restored.set(dir)
    }

    /// Whether the store was restored, copied or damaged since [`Self::clear_doubt`].
    pub fn is_doubtful(&self) -> bool {
        self.has_unsaved_doubt || Mark::Restored.is_set(&self.layout.dir)
    }

    /// Says that the doubt has been recorded with each game.
    pub fn clear_doubt(&mut self) -> Result<(), StoreError> {
        self.has_unsaved_doubt = false;
        Mark::Restored.clear(&self.layout.dir)
    }

    /// Marks the store in `dir`, for good, as one whose key another home may hold.
    pub fn mark_key_shared(dir: &Path) -> Result<(), StoreError> {
        Mark::KeyShared.set(dir)
    }

    /// Whether the key has been handed out, or came from elsewhere.
    pub fn is_key_shared(&self) -> bool {
        Mark::KeyShared.is_set(&self.layout.dir)
    }

    /// Whether the journal has doubled or lost its file, or the index needs rebuilding.
    ///
    /// It is quick to ask. It is false during an audit, and for a while after one has failed.
    pub fn is_audit_due(&self) -> bool {
        let needs_repair = !self.has_index() || !self.journal.is_in_place();
        self.schedule.is_due(self.journal.end(), needs_repair)
    }

    /// Begins to compare the index with the journal, repair either, and drop what is out of date.
    ///
    /// This and [`Self::continue_audit`] are quick. There is one audit at a time.
    pub fn begin_audit(&mut self) -> Result<AuditStep, StoreError> {
        self.catch_up()?;
        let turn = self.schedule.begin()?;
        if self.journal.is_in_place() {
            return Ok(self.step(turn, Task::Compare(self.lookup.index().cloned())));
        }
        // The open file still holds every frame, though no name leads to it.
        self.was_journal_lost = true;
        let task = self.repair_task(true);
        Ok(self.step(turn, task))
    }

    /// Takes in what a step made, and all that was committed while it ran.
    ///
    /// A failure ends the audit, and leaves the store in use.
    pub fn continue_audit(&mut self, output: AuditOutput) -> Result<AuditProgress, StoreError> {
        let AuditOutput { turn, covered, outcome } = output;
        if !self.schedule.gave(&turn) {
            return Err(StoreError::Busy);
        }
        match outcome.and_then(|outcome| self.take_in(outcome, covered)) {
            Ok(Some(task)) => Ok(AuditProgress::Next(self.step(turn, task))),
            Ok(None) => {
                let journal_bytes = self.journal.end();
                self.schedule.succeed(journal_bytes);
                Ok(AuditProgress::Done(Audit { journal_bytes, repairs: self.repairs.clone() }))
            }
            Err(error) => {
                let _ = files::remove(&self.layout.next_journal);
                self.schedule.fail(turn);
                Err(error)
            }
        }
    }

    /// Runs a whole audit on this thread.
    pub fn audit(&mut self) -> Result<Audit, StoreError> {
        let output = self.begin_audit()?.run();
        self.finish_audit(output)
    }

    /// Runs a whole audit on this thread, if [one is due](Self::is_audit_due).
    pub fn tidy(&mut self) -> Result<(), StoreError> {
        if self.is_audit_due() {
            self.audit()?;
        }
        Ok(())
    }

    /// Closes the store so that the next start can skip the comparison.
    pub fn close(mut self) -> Result<(), StoreError> {
        self.catch_up()?;
        self.tidy()?;
        let Some(index) = self.lookup.index() else { return Ok(()) };
        index.flush()?;
        self.lookup = Lookup::in_index(Index::CLOSED);
        if self.journal.end() > self.opened_bytes + ALWAYS_AUDITED_BYTES {
            // sled replays all that was written since it last opened. Nobody waits for it now.
            drop(Index::open(&self.layout.index));
        }
        self.save_identity(|at_rest| at_rest)
    }

    fn has_index(&self) -> bool {
        self.lookup.index().is_some()
    }

    fn read<T>(
        &mut self,
        read: impl Fn(&dyn Contents) -> Result<T, IndexError>,
    ) -> Result<T, StoreError> {
        match self.lookup.read(self.journal.frames(), &read) {
            Err(error) if self.has_index() => {
                let (catalog, damage) = Catalog::of(self.journal.frames())?;
                self.give_up_index(error, catalog, damage.is_some());
                Ok(self.lookup.read(self.journal.frames(), &read)?)
            }
            answer => Ok(answer?),
        }
    }

    /// Reads from the journal until an audit has built a new index.
    fn give_up_index(&mut self, error: IndexError, catalog: Catalog, is_journal_damaged: bool) {
        self.lookup = Lookup::in_catalog(catalog);
        if is_journal_damaged {
            self.mark_restored();
        }
        match error {
            // The journal has all that it held, and moves need the space.
            IndexError::Full if !is_journal_damaged => drop(files::remove(&self.layout.index)),
            IndexError::Damaged(cause) => self.index_damage = Some(cause),
            error => self.index_damage = Some(StoreError::from(error).to_string()),
        }
    }

    /// Reads all of a journal that a crash or another program may have touched, and audits it.
    fn recover(
        &mut self,
        index: Result<Index, IndexError>,
        durable_bytes: Option<u64>,
    ) -> Result<(), StoreError> {
        let (catalog, damage) = Catalog::of(self.journal.frames())?;
        let indexed_bytes = index.as_ref().map_or(0, |index| index.applied().unwrap_or(0));
        let whole_bytes = match damage {
            Some(JournalDamage::CutShort(at) | JournalDamage::ZeroFilled(at)) => at,
            Some(JournalDamage::Corrupt) | None => self.journal.end(),
        };
        let needs_repair = damage == Some(JournalDamage::Corrupt)
            || whole_bytes < indexed_bytes
            || self.was_journal_lost;
        if needs_repair {
            self.journal.skip_to(indexed_bytes);
        } else {
            // A write that was torn was never acknowledged, so nothing in it has been sent.
            self.journal.settle_at(whole_bytes)?;
            // A watermark that lags is at the start of a frame.
            let frames = self.journal.frames();
            if durable_bytes.is_some_and(|end| end != whole_bytes && !frames.has_frame_at(end)) {
                self.mark_restored();
                self.report("The journal had lost its last changes. Peers will supply them.");
            }
        }

        match index.and_then(|index| index.replay(self.journal.frames()).map(|()| index)) {
            Ok(index) => self.lookup = Lookup::in_index(index),
            Err(error) => self.give_up_index(error, catalog.clone(), needs_repair),
        }
        let turn = self.schedule.begin()?;
        let output = if needs_repair {
            let task = self.repair_task(!self.was_journal_lost);
            self.step(turn, task).run()
        } else {
            let comparison = Comparison::new(catalog, self.journal.frames(), self.lookup.index());
            let outcome = Ok(Outcome::Compared(Box::new(comparison)));
            AuditOutput { turn, covered: self.journal.end(), outcome }
        };
        if let Err(error) = self.finish_audit(output) {
            tracing::error!("{error}");
        }
        Ok(())
    }

    fn finish_audit(&mut self, mut output: AuditOutput) -> Result<Audit, StoreError> {
        loop {
            match self.continue_audit(output)? {
                AuditProgress::Next(step) => output = step.run(),
                AuditProgress::Done(audit) => return Ok(audit),
            }
        }
    }

    fn step(&self, turn: Turn, task: Task) -> AuditStep {
        AuditStep { turn, layout: self.layout.clone(), frames: self.journal.frames().clone(), task }
    }

    /// Gives the audit's next task, if there is one.
    fn take_in(&mut self, outcome: Outcome, covered: u64) -> Result<Option<Task>, StoreError> {
        match outcome {
            Outcome::Compared(comparison) => self.judge_index(*comparison, covered),
            Outcome::JournalDamaged => {
                self.catch_up()?;
                Ok(Some(self.repair_task(true)))
            }
            Outcome::Rewritten(rewritten) => self.swap_journal(*rewritten, covered).map(Some),
            Outcome::Reindexed { index, old } => self.adopt_index(index, old).map(|()| None),
        }
    }

    /// The index must be up to date, since what it holds will override the journal.
    fn repair_task(&mut self, keeps_old: bool) -> Task {
        self.mark_restored();
        Task::Repair { index: self.lookup.index().cloned(), keeps_old }
    }

    fn judge_index(&mut self, found: Comparison, covered: u64) -> Result<Option<Task>, StoreError> {
        let Comparison { mut catalog, differences, should_compact, should_reindex } = found;
        if catalog.replay(self.journal.frames(), covered)?.is_some() {
            return self.take_in(Outcome::JournalDamaged, covered);
        }
        if self.has_index() {
            // A commit during the comparison makes a difference too, but one that is gone by now.
            let verdict = self.lookup.read(self.journal.frames(), |index| {
                for subject in differences? {
                    if !catalog.agrees_on(&subject, index)? {
                        return Err(IndexError::Damaged("it differs from the journal".to_owned()));
                    }
                }
                Ok(())
            });
            if let Err(error) = verdict {
                self.give_up_index(error, catalog, false);
                return Ok(Some(self.reindex_task(None)));
            }
        } else if self.layout.index.exists() {
            // It must go before the journal is rewritten, or it could be taken for the new one's.
            return Ok(Some(self.reindex_task(None)));
        }
        if should_compact {
            return Ok(Some(Task::Compact(catalog)));
        }
        Ok((should_reindex || !self.has_index()).then(|| self.retire_index(catalog)))
    }

    /// Reads from the journal, of which `catalog` must hold all, while a new index is built.
    fn retire_index(&mut self, catalog: Catalog) -> Task {
        let old = self.lookup.index().cloned();
        self.lookup = Lookup::in_catalog(catalog);
        self.reindex_task(old)
    }

    fn reindex_task(&self, old: Option<Index>) -> Task {
        Task::Reindex { old, is_damaged: self.index_damage.is_some() }
    }

    /// A crash at any point leaves one whole journal, which the saved identity accepts.
    fn swap_journal(&mut self, rewritten: Rewritten, covered: u64) -> Result<Task, StoreError> {
        let Rewritten { journal: mut next, mut catalog, repair } = rewritten;
        let mut later = Vec::new();
        let damage = self.journal.frames().read(covered, |_, _, payload| {
            catalog.apply(next.end() + later.len() as u64, payload);
            later.extend(journal::frame(payload));
            Ok::<_, StoreError>(())
        })?;
        if damage.is_some() && repair.is_none() {
            return Err(StoreError::DamagedJournal(self.layout.journal.clone()));
        }
        next.append(&later)?;

        // The watermark must be true of both journals for a moment.
        self.watermark = Some(Watermark::reset(&self.layout.dir, journal::FIRST_FRAME)?);
        identity::create_marker(&self.layout)?;
        let swapped = self
            .save_identity(|identity| identity.before_swap(&self.layout))
            .and_then(|()| self.journal.swap_for(next));
        if let Some(watermark) = &mut self.watermark
            && self.journal.is_in_place()
        {
            watermark.raise(self.journal.end());
        }
        swapped?;

        if let Some(repair) = repair {
            self.report(repair);
        }
        // The index counts in the old journal's offsets.
        Ok(self.retire_index(catalog))
    }

    fn adopt_index(&mut self, index: Index, old: Option<PathBuf>) -> Result<(), StoreError> {
        index.replay(self.journal.frames())?;
        self.lookup = Lookup::in_index(index);
        self.opened_bytes = 0;
        if let Some(cause) = self.index_damage.take() {
            let kept = old.map(|old| format!(" The old one is {}.", old.display()));
            self.report(format!(
                "The index was damaged ({cause}), and was rebuilt from the journal.{}",
                kept.unwrap_or_default()
            ));
        }
        // If this fails, the next start only builds the index again.
        let _ = self.save_identity(FileIdentity::in_use);
        Ok(())
    }

    fn mark_restored(&mut self) {
        if Self::doubt(&self.layout.dir).is_err() {
            // Deleting needs no room, and a store with no identity is doubted at its next start.
            self.has_unsaved_doubt = true;
            let _ = files::remove(&self.layout.stamp);
        }
    }

    fn save_identity(
        &self,
        state: impl FnOnce(FileIdentity) -> FileIdentity,
    ) -> Result<(), StoreError> {
        if self.has_unsaved_doubt {
            Self::doubt(&self.layout.dir)?;
        }
        state(FileIdentity::take(&self.layout)).save(&self.layout)
    }

    fn report(&mut self, repair: impl Into<String>) {
        let repair = repair.into();
        tracing::warn!("{repair}");
        self.repairs.push(repair);
    }
}
