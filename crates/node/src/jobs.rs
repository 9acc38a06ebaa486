//! The long work that is wanted, and the bounds on how much of it runs at once.

use std::collections::BTreeMap;

use benben_bots::Level;
use benben_model::{Code, Failure, Remedy};
use benben_protocol::entry::Head;
use benben_protocol::{GameId, Millis, Now};

use crate::barrier::Scope;
use crate::game::Game;
use crate::outbox::Outbox;
use crate::work::{Done, Thought, Work};
use crate::{JobId, Output};

/// Under a clock, a bot spends this fraction of the time that it has left.
const CLOCK_DIVISOR: u64 = 10;
const MAX_THINKING: usize = 2;
/// Imports and checks each have one place, so that neither holds up a bot or the other.
const MAX_OTHER: usize = 1;
/// Each may hold a whole record. Bots need no bound, since a game has one job at most.
const MAX_CALLS: usize = 32;
const RETRY_DELAY: Millis = Millis::seconds(10);

/// Who a job is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Bot(GameId, Head),
    Call,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Lane {
    Think,
    Read,
    Check,
}

/// Bots whose time runs out soonest go first, then calls, and then bots with no clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Flag(Millis),
    Call,
    Leisure,
}

#[derive(Debug, Default)]
pub(crate) struct Jobs {
    made: u64,
    queue: BTreeMap<(Lane, Urgency, JobId), (Owner, Work)>,
    running: BTreeMap<JobId, (Lane, Owner)>,
    /// The jobs that calls wait for, and the answers that have come.
    calls: BTreeMap<JobId, Option<Done>>,
    /// The head that each game's bot has been set to think about.
    bots: BTreeMap<GameId, Head>,
    retries: BTreeMap<GameId, Millis>,
}

impl Jobs {
    /// Has a game's bot think, if it is on turn and has not been set to already.
    pub(crate) fn think_for_bot(&mut self, game: &Game, seed: impl FnOnce() -> u64, now: Now) {
        let due = if game.is_live() { game.table().bot_to_move() } else { None };
        let Some((head, level)) = due else {
            return self.forget_bot(game.id());
        };
        if self.bots.get(&game.id()) == Some(&head) {
            return;
        }
        self.forget_bot(game.id());
        self.bots.insert(game.id(), head);
        let (clocks, running) = game.table().clocks(now);
        let left = running.and_then(|seat| clocks.get(seat.index()));
        let level = level.as_str().parse().unwrap_or(Level::Normal);
        let thought = Thought::new(game.ledger(), game.ledger().position().clone(), level, seed());
        let urgency = left.map_or(Urgency::Leisure, |&left| Urgency::Flag(now.steady + left));
        self.push(urgency, Owner::Bot(game.id(), head), Work::Think(thought));
    }

    pub(crate) fn forget_bot(&mut self, id: GameId) {
        if let Some(head) = self.bots.remove(&id) {
            self.queue.retain(|_, (owner, _)| *owner != Owner::Bot(id, head));
        }
    }

    pub(crate) fn retry_bot_later(&mut self, id: GameId, now: Millis) {
        self.retries.insert(id, now + RETRY_DELAY);
    }

    pub(crate) fn start_for_call(&mut self, work: Work) -> Result<JobId, Failure> {
        if self.calls.len() >= MAX_CALLS {
            let message =
                format!("{MAX_CALLS} hints, imports or checks are waiting; try again later");
            return Err(Failure::new(Code::LIMIT, message).with_remedy(Remedy::Retry));
        }
        let id = self.push(Urgency::Call, Owner::Call, work);
        self.calls.insert(id, None);
        Ok(id)
    }

    pub(crate) fn is_done(&self, id: JobId) -> bool {
        self.calls.get(&id).is_none_or(Option::is_some)
    }

    /// A call waits no longer. It gets the answer if there is one.
    pub(crate) fn end_call(&mut self, id: JobId) -> Option<Done> {
        self.queue.retain(|&(.., queued), _| queued != id);
        self.calls.remove(&id)?
    }

    /// Keeps a call's answer, and gives back a bot's.
    pub(crate) fn finish(&mut self, id: JobId, done: Done) -> Option<(GameId, Head, Done)> {
        match self.running.remove(&id)? {
            (_, Owner::Bot(game, head)) => return Some((game, head, done)),
            (_, Owner::Call) => *self.calls.get_mut(&id)? = Some(done),
        }
        None
    }

    /// Starts what there is room for.
    pub(crate) fn dispatch(&mut self, out: &mut Outbox, now: Millis) {
        for (lane, room) in
            [(Lane::Think, MAX_THINKING), (Lane::Read, MAX_OTHER), (Lane::Check, MAX_OTHER)]
        {
            let running = self.running.values().filter(|(other, _)| *other == lane).count();
            let first = (lane, Urgency::Flag(Millis::ZERO), JobId(0));
            let waiting = self
                .queue
                .extract_if(first..=(lane, Urgency::Leisure, JobId(u64::MAX)), |_, _| true);
            for ((_, urgency, id), (owner, mut work)) in waiting.take(room - running) {
                if let (Urgency::Flag(flag), Work::Think(thought)) = (urgency, &mut work) {
                    thought.budget = thought.budget.min(Millis((flag - now).0 / CLOCK_DIVISOR));
                }
                self.running.insert(id, (lane, owner));
                out.emit(Scope::Nothing, Output::StartJob(id, work));
            }
        }
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.retries.values().copied().min()
    }

    /// The games whose bots should try again now.
    pub(crate) fn take_retries(&mut self, now: Millis) -> Vec<GameId> {
        let due: Vec<_> =
            self.retries.extract_if(.., |_, time| *time <= now).map(|(id, _)| id).collect();
        due.iter().for_each(|&id| self.forget_bot(id));
        due
    }

    fn push(&mut self, urgency: Urgency, owner: Owner, work: Work) -> JobId {
        let lane = match work {
            Work::Think(_) => Lane::Think,
            Work::ReadRecord(_) => Lane::Read,
            Work::Check => Lane::Check,
        };
        self.made += 1;
        self.queue.insert((lane, urgency, JobId(self.made)), (owner, work));
        JobId(self.made)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{commit, offered_game};

    fn think() -> Work {
        let game = offered_game();
        Work::Think(Thought::new(game.ledger(), game.ledger().position().clone(), Level::Easy, 0))
    }

    fn started(jobs: &mut Jobs) -> Vec<(u64, Work)> {
        let mut out = Outbox::default();
        jobs.dispatch(&mut out, Millis::ZERO);
        let job = |output| match output {
            Output::StartJob(id, work) => (id.0, work),
            other => panic!("{other:?}"),
        };
        commit(&mut out, &mut Default::default()).into_iter().map(job).collect()
    }

    #[test]
    fn a_bot_that_is_short_of_time_goes_first_and_a_check_holds_up_none() {
        let mut jobs = Jobs::default();
        jobs.start_for_call(Work::Check).unwrap();
        jobs.start_for_call(Work::Check).unwrap();
        for urgency in [Urgency::Leisure, Urgency::Call, Urgency::Flag(Millis(3000))] {
            jobs.push(urgency, Owner::Call, think());
        }
        let first = started(&mut jobs);
        assert_eq!(Vec::from_iter(first.iter().map(|job| job.0)), [5, 4, 1]);
        assert!(matches!(&first[0].1, Work::Think(thought) if thought.budget == Millis(300)));
        assert!(started(&mut jobs).is_empty());
        jobs.finish(JobId(4), Done::Decided(None));
        assert_eq!(started(&mut jobs)[0].0, 3);
    }

    #[test]
    fn calls_are_bounded_and_one_that_is_given_up_never_starts() {
        let mut jobs = Jobs::default();
        let ids: Vec<_> = (0..40).flat_map(|_| jobs.start_for_call(Work::Check)).collect();
        assert_eq!(ids.len(), MAX_CALLS);
        assert!(ids.into_iter().all(|id| jobs.end_call(id).is_none()));
        assert!(started(&mut jobs).is_empty());
    }
}
