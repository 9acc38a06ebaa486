//! The long parts of an audit, which need no access to the store and can run on any thread.
//!
//! An audit compares the index with the journal. Then it rewrites the journal, if that is damaged
//! or mostly out of date, and builds a new index, if the old one is wrong or wasteful or its journal
//! has gone. Each step works on the frames that there were when it began. The store takes in the
//! later ones.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use benben_platform::private;

use crate::catalog::{Catalog, Subject};
use crate::error::At;
use crate::index::{Index, IndexError};
use crate::journal::{FIRST_FRAME, Frames, Journal, Sink};
use crate::layout::Layout;
use crate::{StoreError, files};

/// A journal larger than this is rewritten once most of it is out of date.
const COMPACTED_BYTES: u64 = 16 * 1024 * 1024;
/// sled gives no space back, so an index is built again once it is this much over its contents.
const WASTED_INDEX_BYTES: u64 = 16 * 1024 * 1024;
/// After an audit has failed, as on a full disk, the next waits this many times as long as it took.
const REST_FACTOR: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_secs(60);

/// What a comparison of the index with the journal found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The size of the journal.
    pub journal_bytes: u64,
    /// What has been repaired since the store was opened.
    pub repairs: Vec<String>,
}

/// How far an audit has come.
#[derive(Debug)]
pub enum AuditProgress {
    /// There is more long work to run.
    Next(AuditStep),
    /// The journal and the index are sound, and agree.
    Done(Audit),
}

/// Long work for any thread. Dropping it, or its output, ends the audit and harms nothing.
#[derive(Debug)]
#[must_use]
pub struct AuditStep {
    pub(crate) turn: Turn,
    pub(crate) layout: Arc<Layout>,
    pub(crate) frames: Frames,
    pub(crate) task: Task,
}

/// What a step made, for [`Store::continue_audit`](crate::Store::continue_audit).
#[derive(Debug)]
#[must_use]
pub struct AuditOutput {
    pub(crate) turn: Turn,
    /// The journal's length when the step began.
    pub(crate) covered: u64,
    pub(crate) outcome: Result<Outcome, StoreError>,
}

#[derive(Debug)]
pub(crate) enum Task {
    Compare(Option<Index>),
    Compact(Catalog),
    /// Saves what can be read of the journal, and of the index if there is one.
    Repair {
        index: Option<Index>,
        keeps_old: bool,
    },
    /// `old` is only to be closed, which can take long. A damaged one is kept on disk.
    Reindex {
        old: Option<Index>,
        is_damaged: bool,
    },
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Compared(Box<Comparison>),
    JournalDamaged,
    Rewritten(Box<Rewritten>),
    Reindexed { index: Index, old: Option<PathBuf> },
}

#[derive(Debug)]
pub(crate) struct Comparison {
    pub(crate) catalog: Catalog,
    pub(crate) differences: Result<Vec<Subject>, IndexError>,
    pub(crate) should_compact: bool,
    pub(crate) should_reindex: bool,
}

#[derive(Debug)]
pub(crate) struct Rewritten {
    pub(crate) journal: Journal,
    pub(crate) catalog: Catalog,
    /// What to tell the user, unless it was only a compaction.
    pub(crate) repair: Option<String>,
}

impl AuditStep {
    /// Does the work. Commits and reads can go on meanwhile.
    pub fn run(self) -> AuditOutput {
        let Self { turn, layout, frames, task } = self;
        let outcome = match task {
            Task::Compare(index) => compare(&frames, index.as_ref()),
            Task::Compact(catalog) => {
                rewrite(&layout, |write| catalog.dump(&frames, write)).map(Outcome::Rewritten)
            }
            Task::Repair { index, keeps_old } => {
                repair(&layout, &frames, index.as_ref(), keeps_old)
            }
            Task::Reindex { old, is_damaged } => {
                drop(old);
                reindex(&layout, &frames, is_damaged)
            }
        };
        AuditOutput { turn, covered: frames.end(), outcome }
    }
}

impl Comparison {
    pub(crate) fn new(catalog: Catalog, frames: &Frames, index: Option<&Index>) -> Self {
        let contents = catalog.bytes();
        // Even a new index is up to a quarter larger than its contents.
        let is_wasteful = |bytes| bytes > contents + contents / 4 + WASTED_INDEX_BYTES;
        Self {
            differences: index.map_or(Ok(Vec::new()), |index| catalog.differences(index)),
            should_compact: frames.end() > COMPACTED_BYTES.max(3 * contents),
            should_reindex: index.is_some_and(|index| index.bytes().is_ok_and(is_wasteful)),
            catalog,
        }
    }
}

fn compare(frames: &Frames, index: Option<&Index>) -> Result<Outcome, StoreError> {
    let (catalog, damage) = Catalog::of(frames)?;
    if damage.is_some() {
        return Ok(Outcome::JournalDamaged);
    }
    Ok(Outcome::Compared(Box::new(Comparison::new(catalog, frames, index))))
}

fn rewrite(
    layout: &Layout,
    fill: impl FnOnce(Sink<'_>) -> Result<(), StoreError>,
) -> Result<Box<Rewritten>, StoreError> {
    let journal = Journal::create(&layout.next_journal, fill)?;
    match Catalog::of(journal.frames())? {
        (catalog, None) => Ok(Box::new(Rewritten { journal, catalog, repair: None })),
        (_, Some(_)) => Err(StoreError::DamagedJournal(layout.next_journal.clone())),
    }
}

fn repair(
    layout: &Layout,
    frames: &Frames,
    index: Option<&Index>,
    keeps_old: bool,
) -> Result<Outcome, StoreError> {
    private::create_dir_all(&layout.dir).at(&layout.dir)?;
    let mut rewritten = rewrite(layout, |write| {
        frames.read(FIRST_FRAME, |_, _, payload| write(payload))?;
        let Some(index) = index else { return Ok(()) };
        if index.dump(|payload| write(payload).map_err(io::Error::other)).is_err() {
            // The index is damaged too, so the journal's values must have the last word.
            frames.read(FIRST_FRAME, |_, _, payload| write(payload))?;
        }
        Ok(())
    })?;
    let old = if keeps_old { files::copy_aside(&layout.journal, "damaged")? } else { None };
    let what = match old {
        Some(old) => format!("damaged, and was rebuilt. The old one is {}.", old.display()),
        None => "missing, and was rebuilt from what was left.".to_owned(),
    };
    rewritten.repair = Some(format!("The journal was {what} Peers will supply what is missing."));
    Ok(Outcome::Rewritten(rewritten))
}

fn reindex(layout: &Layout, frames: &Frames, is_damaged: bool) -> Result<Outcome, StoreError> {
    let old = if is_damaged { files::set_aside(&layout.index, "damaged")? } else { None };
    files::remove(&layout.index)?;
    let built = Index::open(&layout.index).and_then(|index| {
        index.replay(frames)?;
        index.flush()?;
        Ok(index)
    });
    if built.is_err() {
        // Half an index is worth nothing, and a full disk needs the space.
        let _ = files::remove(&layout.index);
    }
    Ok(Outcome::Reindexed { index: built?, old })
}

/// The right to audit a store, which passes from each step to the next. It holds when it began.
#[derive(Debug)]
pub(crate) struct Turn(Arc<Instant>);

/// When a store is audited.
#[derive(Debug)]
pub(crate) struct Schedule {
    turn: Weak<Instant>,
    /// The journal's size at the start, or at the last audit.
    audited_bytes: u64,
    retry_at: Option<Instant>,
}

impl Schedule {
    pub(crate) fn new(journal_bytes: u64) -> Self {
        Self { turn: Weak::new(), audited_bytes: journal_bytes, retry_at: None }
    }

    pub(crate) fn is_due(&self, journal_bytes: u64, needs_repair: bool) -> bool {
        if self.is_busy() {
            return false;
        }
        if let Some(retry_at) = self.retry_at {
            return Instant::now() >= retry_at;
        }
        let has_doubled = journal_bytes.checked_ilog2() > self.audited_bytes.checked_ilog2();
        needs_repair || (journal_bytes > COMPACTED_BYTES && has_doubled)
    }

    pub(crate) fn begin(&mut self) -> Result<Turn, StoreError> {
        if self.is_busy() {
            return Err(StoreError::Busy);
        }
        let began = Arc::new(Instant::now());
        self.turn = Arc::downgrade(&began);
        Ok(Turn(began))
    }

    /// Whether this schedule gave out `turn`, and not that of another store.
    pub(crate) fn gave(&self, turn: &Turn) -> bool {
        self.turn.ptr_eq(&Arc::downgrade(&turn.0))
    }

    pub(crate) fn succeed(&mut self, journal_bytes: u64) {
        *self = Self::new(journal_bytes);
    }

    pub(crate) fn fail(&mut self, Turn(began): Turn) {
        self.retry_at = Some(Instant::now() + SHORTEST_REST.max(began.elapsed() * REST_FACTOR));
    }

    fn is_busy(&self) -> bool {
        self.turn.strong_count() > 0
    }
}
