//! Clocks: how long the mover has had, and when that is sure enough to vote on.
//!
//! The steady clock cannot be set but starts again at each boot, and the system clock lasts but can
//! jump. So a span across a boot counts only as far as two computers agree on it.

use benben_rules::Seat;
use serde::{Deserialize, Serialize};

use super::{Effect, Refused, Table};
use crate::entry::{Body, Head};
use crate::sync::Timing;
use crate::{Clock, Grade, Invalid, Millis, Now, PlayerKey};

const SHORTEST_GRACE: Millis = Millis::seconds(2);
const LONGEST_GRACE: Millis = Millis::seconds(60);
const SHORTEST_POLL: Millis = Millis(250);

/// The clock of one head.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Timer {
    head: Head,
    seat: Seat,
    /// When this daemon first held the head.
    since: Now,
    /// The head cannot be older than this, whatever a peer says.
    earliest: Now,
    /// The last moment at which the mover or a hub showed that no link had come.
    checked: Now,
    /// The mover or a hub had held the head for this long at that moment.
    reached: Option<(Millis, Now)>,
    /// The mover is known to have taken at least this long.
    proven: Millis,
    warned: bool,
}

impl Timer {
    fn confirmed(&self, now: Now) -> Millis {
        self.reached.map_or(Millis::ZERO, |(held, at)| held + now.certain_since(at))
    }

    /// What the mover's own daemon goes by.
    fn own(&self, now: Now) -> Millis {
        now.certain_since(self.since).max(self.confirmed(now))
    }

    /// What a person is shown.
    fn likely(&self, now: Now) -> Millis {
        now.likely_since(self.since).max(self.confirmed(now))
    }
}

fn grace(allowance: Millis) -> Millis {
    LONGEST_GRACE.min(SHORTEST_GRACE + Millis(allowance.0 / 100))
}

impl Table {
    /// The time that each seat has left, and the seat whose clock runs. It is empty with no clock.
    pub fn clocks(&self, now: Now) -> (Vec<Millis>, Option<Seat>) {
        let mut left = self.allowances();
        let timer = self.notes.timer.as_ref();
        if let Some((timer, left)) =
            timer.and_then(|timer| Some((timer, left.get_mut(timer.seat.index())?)))
        {
            *left = *left - timer.likely(now);
        }
        let is_running = self.ledger.verdict().is_some_and(|verdict| verdict.outcome.is_none());
        (left, timer.filter(|_| is_running || self.contestable().is_some()).map(|timer| timer.seat))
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
        if timer.likely(now) < self.allowance(&timer) {
            return Err(Refused::NotLate);
        }
        judges.into_iter().try_for_each(|key| self.sign(key, Body::Late(timer.head)))?;
        self.advance();
        Ok(())
    }

    /// Where a person at this computer was called late by one side while their own clock has time.
    /// They may still move there.
    pub fn contestable(&self) -> Option<(Head, Seat)> {
        let timer = self.notes.timer.as_ref()?;
        self.ledger.verdict()?.outcome?;
        let is_mine = self.local_people().any(|(seat, _)| seat == timer.seat);
        (is_mine && timer.own(self.now) < self.allowance(timer)).then_some((timer.head, timer.seat))
    }

    /// The time to declare in a link.
    pub(super) fn spent(&self) -> Millis {
        self.notes.timer.map_or(Millis::ZERO, |timer| timer.own(self.now))
    }

    /// Starts the clock of a new head.
    pub(super) fn follow_head(&mut self) {
        let (running, old) = (self.running_clock(), self.notes.timer);
        if running == old.map(|timer| (timer.head, timer.seat)) {
            return;
        }
        if let Some(old) = &old {
            self.charge_undeclared(old);
        }
        let now = self.now;
        let was_mine = old.is_some_and(|old| self.is_local_seat(old.seat));
        self.notes.timer = running.map(|(head, seat)| Timer {
            head,
            seat,
            since: now,
            earliest: old.filter(|_| !was_mine).map_or(now, |old| old.checked),
            checked: now,
            reached: None,
            proven: Millis::ZERO,
            warned: false,
        });
        self.effects.push(Effect::Remember);
        if self.notes.timer.is_some_and(|timer| !self.local_judges(&timer).is_empty()) {
            let sources: Vec<_> =
                self.peers.keys().copied().filter(|&peer| self.can_time(peer)).collect();
            self.ask_soon(|peer| sources.contains(&peer));
        }
    }

    /// This daemon's part of an answer.
    pub(super) fn timing(&self) -> Option<Timing> {
        self.notes.timer.map(|timer| Timing {
            head: timer.head,
            certain: timer.own(self.now),
            likely: timer.likely(self.now),
        })
    }

    /// Takes in a peer's word that no link had come when it answered a question put at `asked`.
    pub(super) fn note_timing(&mut self, peer: PlayerKey, asked: Now, timing: Timing) {
        let (now, can_time, is_hub) = (self.now, self.can_time(peer), self.is_hub());
        let Some(timer) =
            self.notes.timer.as_mut().filter(|timer| can_time && timer.head == timing.head)
        else {
            return;
        };
        let held = match is_hub {
            true => asked.certain_since(timer.since),
            false => Millis::ZERO,
        };
        let held = held
            .max(timing.certain.min(asked.likely_since(timer.earliest)))
            .max(timing.likely.min(asked.likely_since(timer.since)));
        timer.proven = timer.proven.max(held).max(timer.confirmed(asked));
        timer.checked = asked;
        if timer.reached.is_none() || held > timer.confirmed(now) + SHORTEST_GRACE {
            timer.reached = Some((held, now));
            self.effects.extend([Effect::Remember, Effect::Changed]);
        }
    }

    /// How soon a peer should be asked again for the sake of the clock.
    pub(super) fn poll_interval(&self, peer: PlayerKey) -> Option<Millis> {
        let timer = self
            .notes
            .timer
            .filter(|timer| self.can_time(peer) && !self.local_judges(timer).is_empty())?;
        let allowance = self.allowance(&timer);
        let interval = match (timer.reached, self.ledger.offer().clock) {
            (None, _) => self.now.certain_since(timer.since),
            // A bank is checked along the way, to catch a mover who declares too little.
            (_, Some(Clock::Bank { .. })) => {
                let left = allowance + grace(allowance) - timer.confirmed(self.now);
                left.min(SHORTEST_GRACE.max(Millis(timer.confirmed(self.now).0 / 4)))
            }
            _ => allowance + grace(allowance) - timer.confirmed(self.now),
        };
        Some(interval.max(SHORTEST_POLL))
    }

    /// With the mover at this computer there is nobody to ask. A bot is never late to its own daemon.
    pub(super) fn watch_local_clock(&mut self) {
        let Some(mut timer) = self.notes.timer.filter(|timer| self.is_local_person(timer.seat))
        else {
            return;
        };
        let allowance = self.allowance(&timer);
        let could_contest = timer.proven < allowance;
        timer.proven = timer.own(self.now);
        if !timer.warned && timer.likely(self.now) >= warning_time(allowance) {
            timer.warned = true;
            self.effects.push(Effect::TimeLow(timer.seat));
        }
        if could_contest && timer.proven >= allowance {
            self.effects.push(Effect::Changed);
        }
        self.notes.timer = Some(timer);
    }

    pub(super) fn next_alarm(&self) -> Option<Millis> {
        let timer = self.notes.timer.filter(|timer| self.is_local_person(timer.seat))?;
        let allowance = self.allowance(&timer);
        let (own, likely) = (timer.own(self.now), timer.likely(self.now));
        let waits =
            [warning_time(allowance) - likely, allowance - own, allowance + grace(allowance) - own];
        waits.into_iter().find(|&wait| wait > Millis::ZERO).map(|wait| self.now.steady + wait)
    }

    pub(super) fn late_duty(&self) -> Option<(PlayerKey, Body)> {
        let timer = self.notes.timer.as_ref()?;
        if timer.proven == Millis::ZERO {
            return None;
        }
        let allowance = self.allowance(timer);
        let judge = *self.local_judges(timer).first()?;
        (timer.proven >= allowance + grace(allowance)).then_some((judge, Body::Late(timer.head)))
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
        let is_current = |(_, walk): &(_, &crate::ledger::walk::Walk)| {
            walk.verdict.outcome.is_none() && walk.verdict.head == timer.head
        };
        let Some((chain, walk)) = self.ledger.play().filter(is_current) else { return Vec::new() };
        let free = chain.judges(walk.end)
            - chain[walk.end].lates
            - walk.bound
            - walk.verdict.resigning.into();
        self.identities().map(|me| me.key()).filter(|&key| free.meets(chain.signer(key))).collect()
    }

    /// Whether a peer's word shows that no link came. A hub holds the head itself, so it needs only
    /// proof that it is not cut off.
    fn can_time(&self, peer: PlayerKey) -> bool {
        let mover = self.notes.timer.and_then(|timer| self.ledger.player(timer.seat));
        self.notes.hubs.contains(&peer)
            || mover.is_some_and(|mover| mover.daemon == peer)
            || (self.is_hub() && self.members().contains(&peer))
    }

    fn charge_undeclared(&mut self, timer: &Timer) {
        let (Some(Clock::Bank { .. }), Some((chain, walk))) =
            (self.ledger.offer().clock, self.ledger.play())
        else {
            return;
        };
        let next =
            chain.find(timer.head).and_then(|at| walk.path.get(chain[at].depth as usize + 1));
        let undeclared =
            next.map_or(Millis::ZERO, |&next| timer.proven - SHORTEST_GRACE - chain[next].spent);
        if undeclared > Millis::ZERO {
            let total = self.notes.undeclared.entry(timer.seat).or_default();
            *total = *total + undeclared;
        }
    }

    fn allowances(&self) -> Vec<Millis> {
        let banks = self.ledger.banks().into_iter().zip(self.ledger.setup().seats().iter());
        banks
            .map(|(bank, seat)| {
                bank - self.notes.undeclared.get(&seat).copied().unwrap_or_default()
            })
            .collect()
    }

    fn allowance(&self, timer: &Timer) -> Millis {
        self.allowances().get(timer.seat.index()).copied().unwrap_or_default()
    }

    fn is_hub(&self) -> bool {
        self.notes.hubs.contains(&self.me.key())
    }

    fn is_local_seat(&self, seat: Seat) -> bool {
        self.local_seats().any(|(local, _)| local == seat)
    }

    fn is_local_person(&self, seat: Seat) -> bool {
        self.local_people().any(|(local, _)| local == seat)
    }
}

/// A warning comes with a fifth of the time left.
fn warning_time(allowance: Millis) -> Millis {
    allowance - Millis(allowance.0 / 5)
}
