//! How a hub tells time in service from time in which it was down, frozen or cut off.
//!
//! A span counts only once a peer has been heard at both ends of it, and nothing between gave cause
//! for doubt. So an outage that is noticed late is still left out whole.

use benben_model::Failure;
use benben_protocol::{Millis, Now, Uptime};
use serde::{Deserialize, Serialize};

use crate::barrier::Scope;
use crate::outbox::Outbox;
use crate::schema::{self, setting};
use crate::{Archive, Keyspace};

/// A hub that asks, and hears from nobody for this long, takes itself for cut off.
const SILENCE: Millis = Millis::seconds(3);
/// A heartbeat that is this late shows a freeze.
const FREEZE: Millis = Millis(1500);
/// A hub with no peers cannot tell whether it is cut off. Past this, it is likelier that its players
/// are away, as they are for most of a game with a move a day.
const LONG_ALONE: Millis = Millis::seconds(3600);
/// A crash loses at most this much of the count, which is in the movers' favour.
const SAVE_EVERY: Millis = Millis::seconds(600);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Saved {
    uptime: Uptime,
    running_ms: Millis,
    at: Now,
}

#[derive(Debug)]
pub(crate) struct ServiceClock {
    uptime: Uptime,
    /// How long the hub had run in all before this start, and when that was.
    before: (Millis, Millis),
    last_heard: Millis,
    asked: Option<Millis>,
    is_in_gap: bool,
    /// How much of the time since `last_heard` it was frozen.
    frozen: Millis,
    /// How long it was down before `last_heard`.
    down: Millis,
    recovery_left: Millis,
    saved: Uptime,
}

impl ServiceClock {
    pub(crate) fn load(archive: &mut impl Archive, now: Now) -> Result<Self, Failure> {
        let saved: Option<Saved> = schema::get(archive, Keyspace::Settings, setting::SERVICE)?;
        let uptime = saved.map(|saved| saved.uptime).unwrap_or_default();
        let down = match saved {
            Some(Saved { at, .. }) if at.epoch == now.epoch => now.steady - at.steady,
            _ => LONG_ALONE,
        };
        Ok(Self {
            uptime,
            before: (saved.map(|saved| saved.running_ms).unwrap_or_default(), now.steady),
            last_heard: now.steady,
            asked: None,
            is_in_gap: true,
            frozen: Millis::ZERO,
            down,
            recovery_left: Millis::ZERO,
            saved: uptime,
        })
    }

    pub(crate) fn uptime(&self) -> Uptime {
        self.uptime
    }

    /// How long the hub has run in all. No setting of the system clock can change it.
    pub(crate) fn running(&self, now: Millis) -> Millis {
        self.before.0 + (now - self.before.1)
    }

    pub(crate) fn note_heartbeat(&mut self, lateness: Millis) {
        if lateness > FREEZE {
            self.frozen = self.frozen + lateness;
            self.is_in_gap = true;
        }
    }

    pub(crate) fn note_question(&mut self, now: Millis) {
        self.asked.get_or_insert(now);
    }

    pub(crate) fn note_alone(&mut self) {
        self.is_in_gap = true;
    }

    /// Something has come from a peer.
    pub(crate) fn note_heard(&mut self, now: Millis) {
        let span = now - std::mem::replace(&mut self.last_heard, now);
        let was_silent = self.asked.take().is_some_and(|asked| now - asked > SILENCE);
        let uptime = &mut self.uptime;
        if std::mem::take(&mut self.is_in_gap) || was_silent {
            let alone = span - std::mem::take(&mut self.frozen);
            if alone >= LONG_ALONE {
                uptime.alone = uptime.alone + alone;
                uptime.unconfirmed = uptime.unconfirmed + alone;
            }
            uptime.gaps += 1;
            let recovery = Uptime::recovery_after(span + std::mem::take(&mut self.down));
            self.recovery_left = self.recovery_left.max(recovery);
        } else {
            let recovery = span.min(self.recovery_left);
            self.recovery_left = self.recovery_left - recovery;
            uptime.recovery = uptime.recovery + recovery;
            uptime.served = uptime.served + (span - recovery);
        }
        uptime.is_recovering = self.recovery_left > Millis::ZERO;
        if !uptime.is_recovering {
            uptime.unconfirmed = Millis::ZERO;
        }
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.uptime != self.saved
    }

    pub(crate) fn is_save_due(&self) -> bool {
        self.uptime.served - self.saved.served >= SAVE_EVERY
            || self.uptime.unconfirmed != self.saved.unconfirmed
    }

    pub(crate) fn save(&mut self, out: &mut Outbox, now: Now) {
        let saved = Saved { uptime: self.uptime, running_ms: self.running(now.steady), at: now };
        out.put(Scope::Nothing, Keyspace::Settings, setting::SERVICE, &saved);
        self.saved = self.uptime;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fixtures::{at, commit};

    /// A hub that has been in service since its first minute ended, at 100 s.
    fn in_service() -> ServiceClock {
        let mut clock = ServiceClock::load(&mut MemoryArchive::default(), at(0)).unwrap();
        [40, 100].into_iter().for_each(|second| clock.note_heard(Millis::seconds(second)));
        assert_eq!((clock.uptime.served, clock.uptime.is_recovering), (Millis::ZERO, false));
        clock
    }

    #[test]
    fn no_kind_of_gap_counts_and_each_is_followed_by_time_to_reconnect() {
        let gaps: [fn(&mut ServiceClock); 3] = [
            |clock| clock.note_alone(),
            |clock| clock.note_question(Millis::seconds(111)),
            |clock| clock.note_heartbeat(Millis::seconds(19)),
        ];
        for gap in gaps {
            let mut clock = in_service();
            clock.note_heard(Millis::seconds(110));
            gap(&mut clock);
            [130, 164].into_iter().for_each(|second| clock.note_heard(Millis::seconds(second)));
            assert_eq!((clock.uptime.served, clock.uptime.is_recovering), (Millis(10_000), true));
            clock.note_heard(Millis::seconds(170));
            assert_eq!((clock.uptime.served, clock.uptime.is_recovering), (Millis(15_000), false));
        }
    }

    #[test]
    fn hours_alone_count_once_a_minute_in_touch_has_followed() {
        let mut clock = in_service();
        clock.note_alone();
        clock.note_heartbeat(Millis::seconds(1000));
        clock.note_heard(Millis::seconds(8100));
        assert_eq!([clock.uptime.alone, clock.uptime.unconfirmed], [Millis::seconds(7000); 2]);
        clock.note_heard(Millis::seconds(8160));
        assert_eq!(clock.uptime.unconfirmed, Millis::ZERO);
    }

    #[test]
    fn a_restart_keeps_the_counts_and_adds_nothing_for_the_time_down() {
        let (mut clock, mut out, mut archive) =
            (in_service(), Outbox::default(), Default::default());
        clock.note_heard(Millis::seconds(130));
        clock.save(&mut out, at(130));
        commit(&mut out, &mut archive);
        let mut clock = ServiceClock::load(&mut archive, at(90_000)).unwrap();
        clock.note_heard(Millis::seconds(90_001));
        assert_eq!((clock.uptime.served, clock.uptime.alone), (Millis(30_000), Millis::ZERO));
        assert_eq!(clock.running(Millis::seconds(90_001)), Millis::seconds(131));
    }
}
