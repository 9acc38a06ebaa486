//! The clock of one head, as one daemon measures it.
//!
//! Two kinds of time count against a mover, and the greater decides. One is the time for which a
//! hub has served the head. The other is the time for which the mover has held it, which in a game
//! with hubs runs only while the mover is in touch, since the hub may be what has failed.
//!
//! The steady clock cannot be set but starts again at each boot, and the system clock lasts but can
//! jump. So a span across a boot counts only as far as two computers agree on it.

use benben_rules::Seat;
use serde::{Deserialize, Serialize};

use crate::entry::Head;
use crate::sync::Timing;
use crate::{Millis, Now, Uptime};

/// A length of time, and the moment at which it was that long.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Reading(Millis, Now);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Timer {
    head: Head,
    seat: Seat,
    /// When this daemon first held the head.
    since: Now,
    /// No peer's word makes the head older than this.
    earliest: Now,
    /// The mover is known to have taken at least this long.
    proven: Millis,
    warned: bool,
    /// How long the mover has held the head. A judge has none until the mover has shown it.
    #[serde(default)]
    held: Option<Reading>,
    /// What a hub has said. The mover goes by the most, since a judge may have heard that.
    #[serde(default)]
    by_hub: Millis,
    /// What a person is shown runs on from here, since they must assume that a hub is counting.
    #[serde(default)]
    shown: Option<Reading>,
    /// On a hub, its own count, and its counters at that moment.
    #[serde(default)]
    served: (Millis, Uptime),
    /// On a hub, the gap after which the mover has been back.
    #[serde(skip)]
    back_after: Option<u64>,
    /// Whether `held` stops when the mover is out of touch.
    #[serde(skip)]
    needs_contact: bool,
    /// Whether the mover has been in touch ever since `held` was read.
    #[serde(skip)]
    is_in_touch: bool,
    #[serde(skip)]
    hub_gap: HubGap,
}

/// A hub of release 1 counts its own outages, so a judge allows for those that it has seen.
#[derive(Clone, Copy, Debug, Default)]
enum HubGap {
    #[default]
    None,
    Since(Millis),
    RecoveringUntil(Millis),
}

impl Timer {
    /// The clock of a head that has just come, after the one that `before` timed.
    pub(super) fn start(head: Head, seat: Seat, now: Now, before: Option<&Self>) -> Self {
        Self {
            head,
            seat,
            since: now,
            earliest: before.map_or(now, |before| before.since),
            proven: Millis::ZERO,
            warned: false,
            held: None,
            by_hub: Millis::ZERO,
            shown: None,
            served: Default::default(),
            back_after: None,
            needs_contact: false,
            is_in_touch: false,
            hub_gap: HubGap::None,
        }
    }

    pub(super) fn head(&self) -> Head {
        self.head
    }

    pub(super) fn seat(&self) -> Seat {
        self.seat
    }

    pub(super) fn proven(&self) -> Millis {
        self.proven
    }

    pub(super) fn age(&self, now: Now) -> Millis {
        now.certain_since(self.since)
    }

    pub(super) fn has_reached_mover(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn is_running(&self) -> bool {
        self.is_in_touch || !self.needs_contact
    }

    pub(super) fn set_needs_contact(&mut self, needs_contact: bool) {
        self.needs_contact = needs_contact;
    }

    /// The mover is at this computer, and so has held the head since it came.
    pub(super) fn hold_here(&mut self) {
        self.held.get_or_insert(Reading(Millis::ZERO, self.since));
    }

    /// The time for which the mover has surely held the head.
    pub(super) fn held(&self, now: Now) -> Millis {
        match self.held {
            Some(Reading(held, at)) if self.is_running() => held + now.certain_since(at),
            Some(Reading(held, _)) => held,
            None => Millis::ZERO,
        }
    }

    /// The most that may have been counted, which is what a person is shown.
    pub(super) fn shown(&self, now: Now) -> Millis {
        let Reading(shown, at) = self.shown.unwrap_or(Reading(Millis::ZERO, self.since));
        (shown + now.likely_since(at)).max(self.held(now))
    }

    /// At the mover's computer: a judge or a hub has just been heard.
    pub(super) fn note_contact(&mut self, now: Now) {
        if self.needs_contact {
            self.held = Some(Reading(self.held(now), now));
        }
        self.is_in_touch = true;
    }

    /// Nobody knows when the connection really broke, so time since the last word is given back.
    pub(super) fn lose_touch(&mut self) {
        self.is_in_touch = false;
    }

    pub(super) fn lose_hub(&mut self, now: Now) {
        if !matches!(self.hub_gap, HubGap::Since(_)) {
            self.hub_gap = HubGap::Since(now.steady);
        }
    }

    /// At the mover's computer: takes in a hub's count.
    pub(super) fn follow_hub(&mut self, asked: Now, now: Now, timing: Timing) {
        let held = self.held(now).max(self.believe(asked, timing));
        self.held = Some(Reading(held, now));
        self.by_hub = self.by_hub.max(timing.certain);
        self.shown = Some(Reading(held.max(self.by_hub), now));
    }

    /// At the mover's computer: takes in a judge's count, which can only confirm what a boot or a
    /// lost connection made uncertain.
    pub(super) fn follow_judge(&mut self, asked: Now, now: Now, timing: Timing) {
        let agreed = timing.likely.min(asked.likely_since(self.since));
        self.held = Some(Reading(self.held(now).max(agreed), now));
        if !self.needs_contact {
            self.shown = self.held;
        }
    }

    /// At the mover's computer: nobody need be asked whether a link has come.
    pub(super) fn prove_here(&mut self, now: Now) {
        self.proven = self.held(now);
    }

    /// Elsewhere: the mover showed that it had no link when it answered a question put at `asked`.
    pub(super) fn hear_mover(&mut self, asked: Now, now: Now, timing: Timing) {
        let (measured, said) = (self.held(asked), self.believe(asked, timing));
        let is_unbroken = self.held.is_some() && self.is_running();
        self.held = Some(if is_unbroken && measured >= said {
            Reading(measured, asked)
        } else {
            Reading(measured.max(said), now)
        });
        self.is_in_touch = true;
        self.proven = self.proven.max(measured).max(said);
        self.shown = Some(Reading(self.held(now).max(self.by_hub), now));
    }

    /// Elsewhere: a hub showed the same.
    pub(super) fn hear_hub(&mut self, asked: Now, now: Now, timing: Timing) {
        if let HubGap::Since(lost) = self.hub_gap {
            let recovery = Uptime::recovery_after(now.steady - lost);
            self.hub_gap = HubGap::RecoveringUntil(now.steady + recovery);
        }
        let said = self.believe(asked, timing);
        self.by_hub = said;
        self.shown = Some(Reading(self.held(now).max(self.by_hub), now));
        if !matches!(self.hub_gap, HubGap::RecoveringUntil(end) if asked.steady < end) {
            self.proven = self.proven.max(said);
        }
    }

    /// As much of a peer's count as this computer's own clocks leave room for.
    fn believe(&self, asked: Now, timing: Timing) -> Millis {
        let certain = timing.certain.min(asked.likely_since(self.earliest));
        certain.max(timing.likely.min(asked.likely_since(self.since)))
    }

    /// On a hub: starts its own count.
    pub(super) fn serve_from(&mut self, uptime: Uptime, is_mover_back: bool) {
        self.served = (Millis::ZERO, uptime);
        self.back_after = is_mover_back.then_some(uptime.gaps);
    }

    /// On a hub: its own count.
    pub(super) fn served(&self, uptime: Uptime) -> Millis {
        let (counted, then) = self.served;
        let alone = uptime.alone - uptime.unconfirmed - then.alone;
        let mut served = counted + (uptime.served - then.served) + alone;
        if self.back_after == Some(uptime.gaps) {
            served = served + (uptime.recovery - then.recovery);
        }
        served
    }

    /// On a hub: whether the mover may still be dialling after a gap.
    pub(super) fn awaits_mover(&self, uptime: Uptime) -> bool {
        uptime.is_recovering && self.back_after != Some(uptime.gaps)
    }

    /// On a hub: the mover has given all that it holds, so its time runs again. Coming back so
    /// soon after a lonely spell suggests that the spell was an outage, so that never counts.
    /// Says whether there was such a spell.
    pub(super) fn welcome_mover(&mut self, uptime: Uptime) -> bool {
        let is_forgiven = uptime.unconfirmed > Millis::ZERO && self.served.1.alone < uptime.alone;
        self.served = (self.served(uptime), uptime);
        self.back_after = Some(uptime.gaps);
        is_forgiven
    }

    /// On a hub: a player or a witness has shown that it holds no link.
    pub(super) fn prove_served(&mut self, uptime: Uptime) {
        // The count is taken afresh, since the next gap would hide the recovery that is in it.
        let alone = self.served.1.alone.max(uptime.alone - uptime.unconfirmed);
        self.served = (self.served(uptime), Uptime { alone, ..uptime });
        self.proven = self.proven.max(self.served.0);
    }

    /// Says whether the warning is due now. Time that is given back makes it due again.
    pub(super) fn take_warning(&mut self, now: Now, warning_time: Millis) -> bool {
        let was_warned = self.warned;
        self.warned = self.shown(now) >= warning_time;
        self.warned && !was_warned
    }
}
