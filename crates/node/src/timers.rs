//! What the node does because time has passed, apart from games and waiting calls.

use std::collections::BTreeMap;

use benben_protocol::Millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timer {
    /// Drops what has been kept for too long.
    Expire,
    /// Comes often while anything is going on, so that its lateness shows a freeze or a sleep.
    Heartbeat,
    /// Reads again what a failed write has put in doubt.
    Reload,
}

#[derive(Debug, Default)]
pub(crate) struct Timers(BTreeMap<Timer, Millis>);

impl Timers {
    pub(crate) fn set_no_later_than(&mut self, timer: Timer, time: Millis) {
        self.0.entry(timer).and_modify(|due| *due = time.min(*due)).or_insert(time);
    }

    /// Stops a timer that is due, and says how late it is.
    pub(crate) fn take_due(&mut self, timer: Timer, now: Millis) -> Option<Millis> {
        let due = *self.0.get(&timer).filter(|&&due| due <= now)?;
        self.0.remove(&timer);
        Some(now - due)
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.0.values().copied().min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_wish_stands_and_comes_once() {
        let mut timers = Timers::default();
        for time in [30, 10, 20] {
            timers.set_no_later_than(Timer::Reload, Millis(time));
        }
        assert_eq!(timers.take_due(Timer::Reload, Millis(9)), None);
        assert_eq!(timers.take_due(Timer::Reload, Millis(14)), Some(Millis(4)));
        assert_eq!(timers.next_wake(), None);
    }
}
