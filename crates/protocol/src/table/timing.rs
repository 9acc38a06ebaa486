//! Clocks: whose word on time counts, when to ask for it, and when it is sure enough to vote on.

use benben_rules::Seat;

use super::timer::Timer;
use super::{Effect, Refused, Table};
use crate::entry::{Body, Head};
use crate::sync::{Advice, Timing};
use crate::{Clock, EntryId, Grade, Invalid, Millis, Now, PlayerKey, Uptime};

const SHORTEST_GRACE: Millis = Millis::seconds(2);
const LONGEST_GRACE: Millis = Millis::seconds(60);
const SHORTEST_POLL: Millis = Millis(250);
/// How often a bank is checked at first, and how often a hub makes sure that it is not cut off.
const CLOSE_POLL: Millis = Millis::seconds(1);
/// Later, a bank is checked whenever the time taken has grown by this fraction.
const BANK_POLL_DIVISOR: u64 = 20;
/// An outage longer than this breaks connections, so a hub need not poll to notice it.
const UNNOTICED_OUTAGE: Millis = Millis::seconds(20);

fn grace(allowance: Millis) -> Millis {
    LONGEST_GRACE.min(SHORTEST_GRACE + Millis(allowance.0 / 100))
}

/// A warning comes with a fifth of the time left.
fn low_time(allowance: Millis) -> Millis {
    Millis(allowance.0 / 5)
}

impl Table {
    /// The time that each seat has left, and the seat whose clock runs. It is empty with no clock.
    pub fn clocks(&self, now: Now) -> (Vec<Millis>, Option<Seat>) {
        let mut left = self.allowances();
        let Some(timer) = &self.notes.timer else { return (left, None) };
        if let Some(left) = left.get_mut(timer.seat().index()) {
            *left = *left - self.taken(timer, now);
        }
        let is_running = self.ledger.verdict().is_some_and(|verdict| verdict.outcome.is_none());
        (left, (is_running || self.contestable().is_some()).then_some(timer.seat()))
    }

    /// The time left at which the seat whose clock runs is warned.
    #[doc(hidden)]
    pub fn low_time(&self) -> Millis {
        self.notes.timer.map_or(Millis::ZERO, |timer| low_time(self.allowance(&timer)))
    }

    /// Whether some seat's time is running.
    #[doc(hidden)]
    pub fn is_clock_running(&self) -> bool {
        self.notes.timer.is_some()
            && self.ledger.verdict().is_some_and(|verdict| verdict.outcome.is_none())
    }

    /// On a hub, gives the table its counters. That comes before every other input.
    #[doc(hidden)]
    pub fn set_uptime(&mut self, uptime: Uptime) {
        self.uptime = Some(uptime);
    }

    /// Votes that the mover is late on this computer's clock alone, when nobody can be asked.
    pub fn claim(&mut self, now: Now) -> Result<(), Refused> {
        self.now = now;
        let (chain, walk) = self.under_way()?;
        if walk.verdict.outcome.is_some() {
            return Err(Refused::Over);
        }
        let timer = self.notes.timer.ok_or(Invalid::NoClock)?;
        let judges = self.local_judges(&timer);
        if judges.is_empty() {
            let has_voted =
                self.identities().any(|me| chain[walk.end].lates.meets(chain.signer(me.key())));
            return if has_voted { Ok(()) } else { Err(Invalid::NotJudge.into()) };
        }
        if self.taken(&timer, now) < self.allowance(&timer) {
            return Err(Refused::NotLate);
        }
        judges.into_iter().try_for_each(|key| self.sign(key, Body::Late(timer.head())))?;
        self.advance();
        Ok(())
    }

    /// Where a person at this computer was called late by one side while their own clock has time.
    /// They may still move there.
    pub fn contestable(&self) -> Option<(Head, Seat)> {
        let timer = self.notes.timer.as_ref()?;
        self.ledger.verdict()?.outcome?;
        let has_time = timer.held(self.now) < self.declared_allowance(timer);
        (self.is_local_person(timer.seat()) && has_time).then_some((timer.head(), timer.seat()))
    }

    /// The time to declare in a link.
    pub(super) fn spent(&self) -> Millis {
        self.notes.timer.map_or(Millis::ZERO, |timer| timer.held(self.now))
    }

    /// Starts the clock of a new head.
    pub(super) fn follow_head(&mut self) {
        let (running, old) = (self.running_clock(), self.notes.timer);
        let is_new = running != old.map(|timer| (timer.head(), timer.seat()));
        if is_new {
            if let Some(old) = &old {
                self.charge_undeclared(old);
            }
            self.notes.timer =
                running.map(|(head, seat)| Timer::start(head, seat, self.now, old.as_ref()));
            self.effects.push(Effect::Remember);
        }
        let Some(mut timer) = self.notes.timer else { return };
        let has_others = self.ledger.seated().any(|(_, player)| !self.is_local(player.key));
        timer.set_needs_contact(has_others && !self.notes.hubs.is_empty());
        let is_mine = self.is_local_seat(timer.seat());
        if is_mine {
            timer.hold_here();
        }
        if is_new {
            if is_mine && self.has_connected_member() {
                timer.note_contact(self.now);
            }
            let uptime = self.uptime();
            let mover = self.mover_daemon(&timer).and_then(|mover| self.peers.get(&mover));
            timer.serve_from(uptime, mover.is_some_and(|it| it.has_answered_since(uptime.gaps)));
        }
        self.notes.timer = Some(timer);
        if is_new {
            let sources: Vec<_> = self.peers().filter(|&peer| self.asks_time_of(peer)).collect();
            self.ask_soon(|peer| sources.contains(&peer));
        }
    }

    /// This daemon's part of an answer.
    pub(super) fn timing(&self, asker: PlayerKey) -> Option<Timing> {
        let timer = self.notes.timer.as_ref()?;
        let (certain, likely) = if self.is_local_seat(timer.seat()) {
            let held = timer.held(self.now);
            (held, if self.notes.hubs.is_empty() { timer.shown(self.now) } else { held })
        } else if self.is_hub() {
            // A judge of release 1 votes on any count at all, by adding its own time to it.
            if timer.awaits_mover(self.uptime()) && self.mover_daemon(timer) != Some(asker) {
                return None;
            }
            let served = timer.served(self.uptime());
            (served, served)
        } else {
            // A hub of release 1 would add anything certain to its own count.
            (Millis::ZERO, timer.held(self.now))
        };
        Some(Timing { head: timer.head(), certain, likely })
    }

    /// Takes in what a peer's question shows: that it is in touch, and which head it is at.
    pub(super) fn time_question(&mut self, peer: PlayerKey, head: Option<Head>) {
        let Some(mut timer) = self.notes.timer else { return };
        if !self.members().contains(&peer) {
            return;
        }
        if self.is_local_seat(timer.seat()) {
            timer.note_contact(self.now);
        } else if let Some(head) = head
            && self.is_hub()
        {
            if head == timer.head() {
                timer.prove_served(self.uptime());
            }
            self.confirm_charge(peer, head);
            let charges = self.notes.charges.to_tell();
            if !charges.is_empty() {
                self.advise(peer, Advice::Charges(charges));
            }
        }
        self.notes.timer = Some(timer);
    }

    /// Takes in a peer's whole answer to a question put at `asked`. Since the head is still the
    /// same, that peer had no link.
    pub(super) fn time_answer(&mut self, peer: PlayerKey, asked: Now, timing: Option<Timing>) {
        let Some(mut timer) = self.notes.timer else { return };
        if !self.members().contains(&peer) {
            return;
        }
        let (now, before) = (self.now, timer);
        let is_from_hub = self.notes.hubs.contains(&peer);
        let is_from_mover = self.mover_daemon(&timer) == Some(peer);
        let timing = timing.filter(|timing| timing.head == timer.head());
        let mut is_news = false;
        if self.is_local_seat(timer.seat()) {
            timer.note_contact(now);
            match timing {
                Some(timing) if is_from_hub => timer.follow_hub(asked, now, timing),
                Some(timing) => timer.follow_judge(asked, now, timing),
                None => {}
            }
        } else if self.is_hub() {
            is_news = is_from_mover && timer.welcome_mover(self.uptime());
            timer.prove_served(self.uptime());
        } else if let Some(timing) = timing {
            if is_from_mover {
                timer.hear_mover(asked, now, timing);
                is_news = !before.has_reached_mover();
            } else if is_from_hub {
                timer.hear_hub(asked, now, timing);
            }
        }
        let (was, is) = (self.taken(&before, now), self.taken(&timer, now));
        if is_news || (was - is).max(is - was) > CLOSE_POLL {
            self.effects.extend([Effect::Remember, Effect::Changed]);
        }
        self.notes.timer = Some(timer);
    }

    /// Follows the loss of a peer, which is no longer among [`Self::peers`].
    pub(super) fn time_disconnection(&mut self, peer: PlayerKey) {
        let Some(mut timer) = self.notes.timer else { return };
        let is_alone = self.is_local_seat(timer.seat()) && !self.has_connected_member();
        if is_alone || self.mover_daemon(&timer) == Some(peer) {
            timer.lose_touch();
        }
        if self.notes.hubs.contains(&peer) {
            timer.lose_hub(self.now);
        }
        self.notes.timer = Some(timer);
    }

    /// Takes in a hub's charges. The mover needs them too, to see the clock that it is judged by.
    pub(super) fn take_charges(&mut self, charges: Vec<(EntryId, Millis)>) {
        for (link, charge) in charges {
            if self.ledger.holds(link) && self.notes.charges.raise(link, charge) {
                self.effects.extend([Effect::Remember, Effect::Changed]);
            }
        }
    }

    /// How soon a peer should be asked again for the sake of the clock.
    pub(super) fn poll_interval(&self, peer: PlayerKey) -> Option<Millis> {
        let timer = self.notes.timer.as_ref()?;
        if !self.asks_time_of(peer) || self.is_local_seat(timer.seat()) {
            return None;
        }
        let (allowance, taken) = (self.allowance(timer), self.taken(timer, self.now));
        let limit = allowance + grace(allowance);
        if taken >= limit {
            // Whatever holds the vote up may last, so the questions grow rarer.
            return Some(SHORTEST_POLL.max(Millis((taken - limit).0 / 4)));
        }
        let mut interval = limit - taken;
        if self.is_hub() {
            interval = CLOSE_POLL.max(interval - UNNOTICED_OUTAGE);
        } else if self.mover_daemon(timer) == Some(peer) && !timer.has_reached_mover() {
            interval = timer.age(self.now);
        }
        if matches!(self.ledger.offer().clock, Some(Clock::Bank { .. })) {
            // A bank is checked along the way, to catch a mover who declares too little.
            interval = interval.min(CLOSE_POLL.max(Millis(taken.0 / BANK_POLL_DIVISOR)));
        }
        Some(interval.max(SHORTEST_POLL))
    }

    /// With the mover at this computer there is nobody to ask. A bot is never late to its own daemon.
    pub(super) fn watch_local_clock(&mut self) {
        let Some(mut timer) = self.notes.timer else { return };
        if !self.is_local_person(timer.seat()) {
            return;
        }
        let (allowance, declared) = (self.allowance(&timer), self.declared_allowance(&timer));
        let could_contest = timer.proven() < declared;
        timer.prove_here(self.now);
        if timer.take_warning(self.now, allowance - low_time(allowance)) {
            self.effects.push(Effect::TimeLow(timer.seat()));
        }
        if could_contest && timer.proven() >= declared {
            self.effects.push(Effect::Changed);
        }
        self.notes.timer = Some(timer);
    }

    pub(super) fn next_alarm(&self) -> Option<Millis> {
        let timer = self.notes.timer.filter(|timer| self.is_local_person(timer.seat()))?;
        let (allowance, held) = (self.allowance(&timer), timer.held(self.now));
        let mut waits = vec![allowance - low_time(allowance) - timer.shown(self.now)];
        if timer.is_running() {
            waits.push(self.declared_allowance(&timer) - held);
            waits.push(allowance + grace(allowance) - held);
        }
        let wait = waits.into_iter().filter(|&wait| wait > Millis::ZERO).min()?;
        Some(self.now.steady + wait)
    }

    pub(super) fn late_vote_due(&self) -> Option<(PlayerKey, Body)> {
        let timer = self.notes.timer.as_ref()?;
        if timer.proven() == Millis::ZERO {
            return None;
        }
        let allowance = self.allowance(timer);
        let judge = *self.local_judges(timer).first()?;
        let is_late = timer.proven() >= allowance + grace(allowance);
        is_late.then_some((judge, Body::Late(timer.head())))
    }

    /// The head whose clock counts: the verdict's, or that of a timeout which may yet be contested.
    fn running_clock(&self) -> Option<(Head, Seat)> {
        self.ledger.offer().clock?;
        let verdict =
            self.ledger.verdict().filter(|verdict| !verdict.contested && !verdict.paused)?;
        match verdict.outcome {
            None => Some((verdict.head, verdict.to_move?)),
            Some(outcome) if outcome.grade == Grade::Claimed => {
                verdict.departures.iter().find_map(|departure| {
                    let timeout =
                        departure.timeout.filter(|timeout| timeout.grade() == Grade::Claimed)?;
                    Some((timeout.head, departure.seat))
                })
            }
            Some(_) => None,
        }
    }

    /// The keys at this computer that could vote Late now, and have not.
    fn local_judges(&self, timer: &Timer) -> Vec<PlayerKey> {
        let Some((chain, walk)) = self.ledger.play() else { return Vec::new() };
        if walk.verdict.outcome.is_some() || walk.verdict.head != timer.head() {
            return Vec::new();
        }
        let free = chain.judges(walk.end)
            - chain[walk.end].lates
            - walk.bound
            - walk.verdict.resigning.into();
        self.identities().map(|me| me.key()).filter(|&key| free.meets(chain.signer(key))).collect()
    }

    /// The mover asks the hubs for their count, and a judge asks the mover too. A hub has its own,
    /// and asks only to learn that no link has come and that it is not cut off.
    fn asks_time_of(&self, peer: PlayerKey) -> bool {
        let Some(timer) = &self.notes.timer else { return false };
        if !self.is_clock_running() {
            return false;
        }
        let is_hub = self.notes.hubs.contains(&peer);
        if self.is_local_seat(timer.seat()) {
            is_hub
        } else if self.is_hub() {
            self.members().contains(&peer)
        } else {
            (is_hub || self.mover_daemon(timer) == Some(peer))
                && !self.local_judges(timer).is_empty()
        }
    }

    fn charge_undeclared(&mut self, timer: &Timer) {
        self.notes.charges.clear_suspicion();
        let (Some(Clock::Bank { .. }), Some((chain, walk))) =
            (self.ledger.offer().clock, self.ledger.play())
        else {
            return;
        };
        let Some(at) = chain.find(timer.head()).filter(|&at| walk.passes(chain, at)) else {
            return;
        };
        let Some(&next) = walk.path.get(chain[at].depth as usize + 1) else { return };
        if !chain[at].links.contains(&next) || self.is_local_seat(timer.seat()) {
            return;
        }
        let (link, declared) = (chain[next].head.entry, chain[next].spent);
        let undeclared = |taken: Millis| taken - grace(taken) - declared;
        let on_arrival = undeclared(timer.served(self.uptime()));
        if self.is_hub() && next == walk.end && on_arrival > Millis::ZERO {
            self.notes.charges.suspect(link, timer.head(), on_arrival);
        }
        self.notes.charges.raise(link, undeclared(timer.proven()));
    }

    /// A hub's suspicion is confirmed by another player who still lacks the link.
    fn confirm_charge(&mut self, peer: PlayerKey, head: Head) {
        let Some((chain, _)) = self.ledger.play() else { return };
        let is_behind = |before: Head| {
            let (Some(before), Some(theirs)) = (chain.find(before), chain.find(head)) else {
                return false;
            };
            let mover = chain[before].to_move.and_then(|seat| self.ledger.player(seat));
            let plays = self.ledger.seated().any(|(_, player)| player.daemon == peer);
            plays && mover.is_some_and(|it| it.daemon != peer) && chain.follows(before, theirs)
        };
        if self.notes.charges.confirm(is_behind) {
            self.effects.extend([Effect::Remember, Effect::Changed]);
        }
    }

    /// The time that this daemon shows the mover to have taken.
    fn taken(&self, timer: &Timer, now: Now) -> Millis {
        if self.is_hub() && !self.is_local_seat(timer.seat()) {
            timer.served(self.uptime())
        } else {
            timer.shown(now)
        }
    }

    fn allowances(&self) -> Vec<Millis> {
        let mut banks = self.ledger.charged_banks(|link| self.notes.charges.of(link));
        for (seat, &undeclared) in &self.notes.undeclared {
            if let Some(bank) = banks.get_mut(seat.index()) {
                *bank = *bank - undeclared;
            }
        }
        banks
    }

    fn allowance(&self, timer: &Timer) -> Millis {
        self.allowances().get(timer.seat().index()).copied().unwrap_or_default()
    }

    /// What a mover goes by in accepting a timeout. No hub's charge can make it seal one.
    fn declared_allowance(&self, timer: &Timer) -> Millis {
        self.ledger.banks().get(timer.seat().index()).copied().unwrap_or_default()
    }

    /// A driver that keeps no counters is taken to have served since its computer booted.
    pub(super) fn uptime(&self) -> Uptime {
        self.uptime.unwrap_or(Uptime { served: self.now.steady, ..Uptime::default() })
    }

    pub(super) fn is_hub(&self) -> bool {
        self.notes.hubs.contains(&self.me.key())
    }

    fn has_connected_member(&self) -> bool {
        self.members().iter().any(|member| self.peers.contains_key(member))
    }

    fn mover_daemon(&self, timer: &Timer) -> Option<PlayerKey> {
        self.ledger.player(timer.seat()).map(|mover| mover.daemon)
    }

    fn is_local_seat(&self, seat: Seat) -> bool {
        self.local_seats().any(|(local, _)| local == seat)
    }

    fn is_local_person(&self, seat: Seat) -> bool {
        self.local_people().any(|(local, _)| local == seat)
    }
}
