//! A beat that comes often while anything is going on, so that its lateness shows a freeze or a sleep.

use benben_protocol::Millis;

/// A beat that is this late shows that the computer has slept.
const OVERSLEPT: Millis = Millis::seconds(10);

/// How much is going on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activity {
    /// Whether it is a hub that times a game, and so must notice even a short freeze.
    pub(crate) is_timing: bool,
    /// Whether a peer, a client or a relay is there.
    pub(crate) is_in_company: bool,
}

impl Activity {
    fn interval(self) -> Millis {
        Millis::seconds(match (self.is_timing, self.is_in_company) {
            (true, true) => 1,
            (false, true) => 5,
            (true, false) => 60,
            (false, false) => 6 * 3600,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Beat {
    pub(crate) lateness: Millis,
}

impl Beat {
    pub(crate) fn follows_sleep(self) -> bool {
        self.lateness > OVERSLEPT
    }
}

#[derive(Debug)]
pub(crate) struct Heartbeat {
    due: Option<Millis>,
    awake_since: Millis,
}

impl Heartbeat {
    pub(crate) fn new(now: Millis) -> Self {
        Self { due: None, awake_since: now }
    }

    /// How long ago the node started, or last woke from a sleep.
    pub(crate) fn awake_for(&self, now: Millis) -> Millis {
        now - self.awake_since
    }

    /// Sets the next beat. One that is set already is never put off.
    pub(crate) fn schedule(&mut self, activity: Activity, now: Millis) {
        let time = now + activity.interval();
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    pub(crate) fn take_due(&mut self, now: Millis) -> Option<Beat> {
        let beat = Beat { lateness: now - self.due.take_if(|due| *due <= now)? };
        if beat.follows_sleep() {
            self.awake_since = now;
        }
        Some(beat)
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDLE: Activity = Activity { is_timing: false, is_in_company: false };
    const IN_COMPANY: Activity = Activity { is_in_company: true, ..IDLE };

    #[test]
    fn the_earliest_beat_stands_and_comes_once() {
        let mut heartbeat = Heartbeat::new(Millis::ZERO);
        for activity in [IDLE, IN_COMPANY, IDLE] {
            heartbeat.schedule(activity, Millis::ZERO);
        }
        assert_eq!(heartbeat.take_due(Millis(4999)), None);
        assert_eq!(heartbeat.take_due(Millis(5004)), Some(Beat { lateness: Millis(4) }));
        assert_eq!(heartbeat.next_wake(), None);
    }

    #[test]
    fn only_a_very_late_beat_is_a_waking() {
        for (second, awake_for) in [(15, 15), (16, 0)] {
            let (mut heartbeat, now) = (Heartbeat::new(Millis::ZERO), Millis::seconds(second));
            heartbeat.schedule(IN_COMPANY, Millis::ZERO);
            heartbeat.take_due(now);
            assert_eq!(heartbeat.awake_for(now), Millis::seconds(awake_for));
        }
    }
}
