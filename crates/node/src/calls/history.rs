//! Listing games, putting them away, and moving them in and out as records.

use benben_model::call::{self, Call};
use benben_model::view::Imported;
use benben_model::{Code, Failure};
use benben_protocol::Ledger;
use benben_protocol::record::{self, Chat};
use benben_protocol::table::Table;

use super::reply;
use crate::barrier::Scope;
use crate::game::Game;
use crate::history::History;
use crate::waiting::{Condition, FOR_EVER, Next, Outcome, Step};
use crate::work::{self, Done, Work};
use crate::{Archive, JobId, Node};

/// Why a job did not give the answer of its kind.
pub(super) fn job_failure(done: Option<Done>) -> Failure {
    match done {
        Some(Done::Failed(failure)) => failure,
        _ => {
            Failure::new(Code::TIMEOUT, "the computer has been too busy to get to that; try again")
        }
    }
}

impl<A: Archive> Node<A> {
    /// Whether a call lists the games, or names someone who may be known only from a past one.
    pub(super) fn needs_history(&self, call: &Call) -> bool {
        let is_unknown = |who: &String| self.people().find_directly(who).is_none();
        match call {
            Call::Games(_) => true,
            Call::New(call) => {
                let reserved = call.reserve.iter().map(|(_, who)| who);
                reserved.chain(&call.challenge).chain(&call.witnesses).any(is_unknown)
            }
            Call::SetFriend(call) => is_unknown(&call.who) || (call.name.is_none() && !call.forget),
            Call::Unblock(call) => is_unknown(&call.who),
            Call::SetHub(call) => call.forget && is_unknown(&call.address),
            _ => self.needs_past_tournaments(call),
        }
    }

    pub(super) fn read_history(&mut self, mut history: History, call: Box<Call>) -> Outcome {
        if history.read_on(&self.me, &self.games, &mut self.archive, self.now)? {
            return self.serve(*call, Some(history.into_briefs()));
        }
        Ok(Next::Wait(Condition::NextTurn(self.turn), FOR_EVER, Step::ReadHistory(history, call)))
    }

    pub(super) fn archive_game(&mut self, call: &call::Archive) -> Outcome {
        let (id, now) = (self.find(call.id.as_deref(), &[])?, self.now);
        self.open(id)?.set_archived(!call.undo, now);
        let shown = self.show(id);
        if !call.undo {
            self.games.retire(id, now);
        }
        shown
    }

    pub(super) fn export(&mut self, call: &call::Export) -> Outcome {
        let id = self.find(call.id.as_deref(), &[])?;
        let game = self.open(id)?;
        // Once it is in a file it has left this computer, and can no longer be dropped.
        game.table_mut().release_withheld();
        let chat = if call.no_chat { Chat::Omit } else { Chat::Keep };
        reply(Scope::Game(id), record::write(game.ledger(), chat))
    }

    pub(super) fn start_import(&mut self, call: call::Import) -> Outcome {
        let job = self.jobs.start_for_call(Work::ReadRecord(call.record))?;
        Ok(Next::Wait(Condition::JobDone(job), FOR_EVER, Step::Import(job)))
    }

    pub(super) fn import(&mut self, job: JobId) -> Outcome {
        let ledger = match self.jobs.end_call(job) {
            Some(Done::Read(ledger)) => ledger,
            other => return Err(job_failure(other)),
        };
        let (id, now) = (ledger.id(), self.now);
        self.games.review_home(&mut self.archive, &mut self.out);
        let added = match self.try_open(id)? {
            Some(game) => game.table_mut().import(now, ledger.entries().cloned().collect()),
            None => self.import_new(*ledger)?,
        };
        let game = self.open(id)?;
        let imported = Imported { id, added, status: game.status() };
        // The next export must hold what these entries call for, such as a ready or a seal.
        let may_sign = added > 0 && game.table().takes_part();
        let then =
            if may_sign { Step::AwaitSigning(imported) } else { Step::ReportImport(imported) };
        Ok(Next::AfterWrite(Scope::Game(id), then))
    }

    pub(super) fn report_import(&mut self, imported: Imported) -> Outcome {
        let status = self.open(imported.id)?.status();
        reply(Scope::Game(imported.id), Imported { status, ..imported })
    }

    pub(super) fn start_check(&mut self) -> Outcome {
        let job = self.jobs.start_for_call(Work::Check)?;
        Ok(Next::Wait(Condition::JobDone(job), FOR_EVER, Step::ReportCheck(job)))
    }

    pub(super) fn report_check(&mut self, job: JobId) -> Outcome {
        // A repair may have lost entries.
        self.games.review_home(&mut self.archive, &mut self.out);
        let mut findings = match self.jobs.end_call(job) {
            Some(Done::Checked(findings)) => findings,
            other => return Err(job_failure(other)),
        };
        findings.extend(self.games.unreadable().map(|(id, why)| work::damaged_game(id, why)));
        reply(Scope::Nothing, findings)
    }

    fn import_new(&mut self, ledger: Ledger) -> Result<usize, Failure> {
        let count = ledger.entries().len();
        let table = Table::of_record(self.me.clone(), ledger, self.now);
        self.insert_game(Game::new(table, Default::default()))?;
        Ok(count)
    }
}
