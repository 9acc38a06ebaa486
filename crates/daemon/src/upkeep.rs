//! Looking after the store without holding up the node: its index, its audits and `check`.

use benben_api::Failure;
use benben_api::view::Finding;
use benben_node::JobId;
use benben_node::work::{Done, check_games};
use benben_protocol::Millis;
use benben_store::{Audit, AuditOutput, AuditProgress, AuditStep, Reader, Store};

use crate::disk::storage_failure;
use crate::inbox::{Inbox, Message};
use crate::workers;

/// The index follows the journal this much later, off the path of a move.
const INDEX_DELAY: Millis = Millis(250);
const REVIEW_INTERVAL: Millis = Millis::seconds(5);

#[derive(Debug, Default, PartialEq, Eq)]
enum Activity {
    #[default]
    None,
    /// For a check, or with none because one is due.
    Auditing(Option<JobId>),
    /// A check reads the journal, which on Windows cannot be replaced meanwhile.
    Reading(JobId),
}

pub(crate) struct Upkeep {
    inbox: Inbox,
    activity: Activity,
    /// A check that waits for an audit which began before it.
    queued: Option<JobId>,
    review_at: Millis,
}

impl Upkeep {
    pub(crate) fn new(inbox: Inbox) -> Self {
        Self { inbox, activity: Activity::None, queued: None, review_at: Millis::ZERO }
    }

    pub(crate) fn next_wake(&self) -> Millis {
        self.review_at
    }

    pub(crate) fn note_write(&mut self, now: Millis) {
        self.review_at = self.review_at.min(now + INDEX_DELAY);
    }

    pub(crate) fn handle_time(&mut self, store: &mut Store, now: Millis) {
        if self.review_at > now {
            return;
        }
        self.review_at = now + REVIEW_INTERVAL;
        if let Err(error) = store.catch_up() {
            tracing::error!("{error}");
        }
        if self.activity == Activity::None && store.is_audit_due() {
            self.begin_audit(store, None);
        }
    }

    pub(crate) fn check(&mut self, store: &mut Store, job: JobId) {
        if self.activity == Activity::None {
            self.begin_audit(store, Some(job));
        } else {
            self.queued = Some(job);
        }
    }

    pub(crate) fn note_job_done(&mut self, job: JobId) {
        if self.activity == Activity::Reading(job) {
            self.activity = Activity::None;
        }
    }

    pub(crate) fn continue_audit(&mut self, store: &mut Store, output: Option<AuditOutput>) {
        let audit = match output.map(|output| store.continue_audit(output)) {
            Some(Ok(AuditProgress::Next(step))) => return self.run(step),
            Some(Ok(AuditProgress::Done(audit))) => Ok(audit),
            Some(Err(error)) => Err(storage_failure(error)),
            None => Err(Failure::new(benben_api::Code::DAEMON, "the store's audit could not run")),
        };
        self.end_audit(store, audit);
    }

    fn begin_audit(&mut self, store: &mut Store, check: Option<JobId>) {
        self.activity = Activity::Auditing(check);
        match store.begin_audit() {
            Ok(step) => self.run(step),
            Err(error) => self.end_audit(store, Err(storage_failure(error))),
        }
    }

    /// An audit keeps its priority, since it holds locks in sled that a move can need.
    fn run(&self, step: AuditStep) {
        workers::spawn(&self.inbox, || step.run(), |output| Message::Audited(output.ok()));
    }

    fn end_audit(&mut self, store: &mut Store, audit: Result<Audit, Failure>) {
        match (std::mem::take(&mut self.activity), audit) {
            (Activity::Auditing(Some(job)), Ok(audit)) => {
                let (findings, reader) =
                    (findings(audit, store.take_journal_loss()), store.reader());
                self.activity = Activity::Reading(job);
                workers::spawn_background_job(&self.inbox, job, || verify(reader, findings));
            }
            (Activity::Auditing(Some(job)), Err(failure)) => {
                self.inbox.send(Message::JobDone(job, Done::Failed(failure)));
            }
            (_, Err(failure)) => tracing::error!("{failure}"),
            (_, Ok(_)) => {}
        }
        if let Some(job) = self.queued.take() {
            self.check(store, job);
        }
    }
}

fn findings(audit: Audit, was_journal_lost: bool) -> Vec<Finding> {
    let journal = if was_journal_lost {
        let advice = "Find out what removed it. If a game is missing, restore a backup.";
        Finding::bad("journal", "The journal was missing, and has been made again.", advice)
    } else {
        let bytes = audit.journal_bytes;
        Finding::good(
            "journal",
            format!("The index agrees with the journal, which has {bytes} bytes."),
        )
    };
    let repairs = audit.repairs.into_iter().map(|repair| Finding::good("repaired", repair));
    [journal].into_iter().chain(repairs).collect()
}

fn verify(mut reader: Reader, mut findings: Vec<Finding>) -> Done {
    let games = match reader.games() {
        Ok(games) => games,
        Err(error) => return Done::Failed(storage_failure(error)),
    };
    let entries = games.into_iter().map(|id| (id, reader.entries(id).map_err(storage_failure)));
    findings.extend(check_games(entries));
    Done::Checked(findings)
}
