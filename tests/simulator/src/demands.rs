//! What must hold once the faults have ended.

use std::collections::{BTreeMap, BTreeSet};

use benben_model::call;
use benben_protocol::entry::{Body, Verified};
use benben_protocol::record::{self, Chat, Signatures};
use benben_protocol::table::Table;
use benben_protocol::{Clock, EntryId, Grade, Ledger, Millis, Verdict};

use crate::audit::Sealed;
use crate::{Violation, World};

/// The waits between looks. Their sum is well past the longest pause between two questions.
const WAITS: [u64; 10] = [100, 400, 1000, 2000, 4000, 8000, 15_000, 31_000, 61_000, 61_000];

fn boxed(ledger: &Ledger) -> Option<Box<Verdict>> {
    ledger.verdict().cloned().map(Box::new)
}

impl World {
    /// The ledgers of the honest daemons that are running.
    pub(crate) fn honest_ledgers(&self) -> impl Iterator<Item = (usize, &Ledger)> {
        let honest = (0..self.computers.len()).filter(|&who| self.computers[who].is_honest);
        honest.filter_map(|who| Some((who, self.ledger(who)?)))
    }

    /// Waits until the honest daemons agree and hold all that any of them has signed.
    pub(crate) fn demand_agreement(&mut self) -> Result<(), Violation> {
        self.await_agreement()?;
        if self.check_agreement().is_err() && self.release_for_watchers() {
            self.await_agreement()?;
        }
        self.check_agreement()?;
        for (_, ledger) in self.honest_ledgers() {
            self.check_moves_stand(ledger)?;
            let mut sealed =
                self.audit.sealed.iter().filter(|sealed| sealed.start == ledger.start());
            sealed.try_for_each(|sealed| check_result_stands(sealed, ledger))?;
        }
        self.check_votes()
    }

    fn await_agreement(&mut self) -> Result<(), Violation> {
        for wait in WAITS {
            self.wait(Millis(wait));
            self.check()?;
            if self.computers.iter().any(|computer| !computer.is_honest) {
                self.bypass_cheats();
            }
            if self.check_agreement().is_ok() && self.is_at_rest() {
                break;
            }
        }
        Ok(())
    }

    /// A watcher's answer releases no withheld move. So a player whose game has no other member
    /// left runs `trust`, as the manual says. It is false if there is no such player.
    fn release_for_watchers(&mut self) -> bool {
        let is_cheat = |key| self.find(key).is_some_and(|who| !self.computers[who].is_honest);
        let is_alone =
            |table: &Table| table.is_withholding() && table.members().into_iter().all(is_cheat);
        let alone = (0..self.computers.len()).find(|&who| self.table(who).is_some_and(is_alone));
        alone.is_some_and(|who| self.call(who, call::Trust { id: self.id() }).is_ok())
    }

    /// Those who knew of each other only through a cheat, whose daemon has stopped, meet otherwise.
    fn bypass_cheats(&mut self) {
        self.network.is_lan = true;
        self.reconnect();
        self.wait(Millis::ZERO);
        for who in 0..self.computers.len() {
            let others = self.honest_ledgers().filter(|&(peer, _)| peer != who).count();
            if self.table(who).is_some_and(|table| table.peers().count() < others) {
                self.introduce(who);
            }
        }
    }

    /// The verdict that a daemon reached step by step is the one that its entries give afresh.
    pub(crate) fn demand_purity(&mut self, who: usize, by_record: bool) -> Result<(), Violation> {
        let mut entries: Vec<_> =
            self.ledger(who).into_iter().flat_map(Ledger::entries).cloned().collect();
        self.dice.shuffle(&mut entries);
        let Some(ledger) = self.ledger(who) else { return Ok(()) };
        let is_same =
            |other: Ledger| other.verdict() == ledger.verdict() && other.moves() == ledger.moves();
        if !Ledger::from_entries(entries, Some(self.key(who))).is_ok_and(is_same) {
            return Err(Violation::Impure(who, "in another order"));
        }
        let read = || record::read(&record::write(ledger, Chat::Keep), Signatures::Covering);
        if by_record && !read().is_ok_and(is_same) {
            return Err(Violation::Impure(who, "from its record"));
        }
        Ok(())
    }

    /// Whether no honest daemon has a write under way, or a game that a failed one has put aside.
    fn is_at_rest(&self) -> bool {
        (0..self.computers.len()).filter(|&who| self.computers[who].is_honest).all(|who| {
            let is_writing =
                self.computers[who].daemon.as_ref().is_some_and(|it| it.write.is_some());
            let table = self.table(who);
            !is_writing && table.map_or(self.stored(who).is_empty(), |it| !it.is_withholding())
        })
    }

    fn check_agreement(&self) -> Result<(), Violation> {
        for (who, ledger) in self.honest_ledgers() {
            // A host who signs two starts makes two games, and each player is bound to one.
            let is_same_game =
                |other: &Ledger| ledger.starts() < 2 || other.start() == ledger.start();
            let mut others = self.honest_ledgers().filter(|(_, other)| is_same_game(other));
            if let Some((peer, other)) =
                others.find(|(_, other)| other.verdict() != ledger.verdict())
            {
                return Err(Violation::Disagreement(who, peer, boxed(ledger), boxed(other)));
            }
            if let Some((_, lost)) =
                self.audit.signed.iter().find(|(_, entry)| !ledger.holds(entry.id()))
            {
                return Err(Violation::Lost(who, lost.body.kind()));
            }
        }
        Ok(())
    }

    /// Only a timeout or a dispute can take an honest player's move off the walk.
    fn check_moves_stand(&self, ledger: &Ledger) -> Result<(), Violation> {
        let Some(verdict) = ledger.verdict().filter(|_| ledger.starts() == 1) else {
            return Ok(());
        };
        if verdict.contested || is_disputed(verdict) || timeouts(verdict) > 0 {
            return Ok(());
        }
        let is_link = |entry: &&Verified| matches!(entry.body, Body::Link(_));
        let parents: BTreeMap<_, _> =
            ledger.entries().filter(is_link).map(|link| (link.id(), link.body.head())).collect();
        let parent = |id: &EntryId| Some((*parents.get(id)?)?.entry);
        let walk: BTreeSet<_> = std::iter::successors(Some(verdict.head.entry), parent).collect();
        // Someone who sealed a timeout and then played on has endorsed both, and so backs neither.
        let has_voted = |key| {
            ledger.entries().any(|entry| entry.author == key && matches!(entry.body, Body::Late(_)))
        };
        let mut signed = self.audit.signed.iter();
        match signed.find(|(_, entry)| {
            is_link(&entry) && !walk.contains(&entry.id()) && !has_voted(entry.author)
        }) {
            Some(&(who, _)) => Err(Violation::Undone(who, Box::new(verdict.clone()))),
            None => Ok(()),
        }
    }

    /// No daemon votes by itself until the limit has truly passed since the head reached the mover
    /// or a hub, whatever its clocks did.
    fn check_votes(&self) -> Result<(), Violation> {
        let Some((_, ledger)) = self.honest_ledgers().next() else { return Ok(()) };
        let Some(Clock::PerMove { limit_ms }) = ledger.offer().clock else { return Ok(()) };
        for (who, entry) in &self.audit.signed {
            let Body::Late(head) = entry.body else { continue };
            let mover =
                self.audit.moments.iter().find(|it| it.head == head).and_then(|it| it.mover);
            let mover = mover
                .and_then(|key| self.find(ledger.applicants().find(|it| it.key == key)?.daemon));
            let may_count = |&other: &usize| {
                self.computers[other].is_hub() || mover.is_none_or(|it| it == other)
            };
            let arrivals = (0..self.computers.len()).filter(may_count);
            let reached =
                arrivals.filter_map(|other| self.audit.arrived.get(&(head.entry, other))).min();
            let voted = self.audit.arrived.get(&(entry.id(), *who));
            let waited =
                voted.zip(reached).map_or(Millis::ZERO, |(&voted, &reached)| voted - reached);
            if waited < limit_ms && !self.audit.claims.contains(&entry.id()) {
                return Err(Violation::Hasty(*who, waited));
            }
        }
        Ok(())
    }
}

fn is_disputed(verdict: &Verdict) -> bool {
    verdict.outcome.is_some_and(|outcome| outcome.grade == Grade::Disputed)
}

fn timeouts(verdict: &Verdict) -> usize {
    verdict.departures.iter().filter(|departure| departure.timeout.is_some()).count()
}

/// Until a result is final, two things can replace it, and no protocol can stop either: a fork
/// that a third seat backs, and a timeout by judges who never accepted the move.
fn check_result_stands(sealed: &Sealed, ledger: &Ledger) -> Result<(), Violation> {
    let result = |verdict: &Verdict| verdict.outcome.map(|outcome| outcome.winners);
    let stands = ledger.verdict().is_some_and(|verdict| {
        let is_split = is_disputed(verdict) && !verdict.signed_twice.is_empty();
        let mut timeouts =
            verdict.departures.iter().filter(|departure| departure.timeout.is_some());
        let is_judged = timeouts.any(|timeout| !sealed.verdict.departures.contains(timeout));
        let is_excused = (is_split && ledger.seated().count() > 2) || is_judged;
        (result(verdict) == result(&sealed.verdict) && !is_disputed(verdict))
            || (is_excused && !sealed.is_final)
    });
    if stands {
        Ok(())
    } else {
        Err(Violation::Overturned(Box::new(sealed.verdict.clone()), boxed(ledger)))
    }
}
