//! The node's time, from a browser's two clocks.
//!
//! A browser's steady clock starts again with each page, and may stand still while the device
//! sleeps. Only the system clock spans those gaps, and it can be set. So each gap ends an epoch, as
//! a reboot does for a daemon: a player is shown the time that has likely passed, and nobody is
//! called late on more of it than two computers agree on.

use benben_protocol::{Millis, Now};

/// The clocks may differ by this much between two readings, as when the time is corrected.
const SLACK: Millis = Millis::seconds(2);

/// What the browser's clocks say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) steady: Millis,
    pub(crate) wall: Millis,
}

/// One run of the steady clock, in which it has missed nothing.
#[derive(Debug)]
pub(crate) struct Epoch {
    number: u64,
    origin: Millis,
    last: Reading,
}

impl Epoch {
    pub(crate) fn begin(number: u64, reading: Reading) -> Self {
        Self { number, origin: reading.steady, last: reading }
    }

    /// The time at the last reading.
    pub(crate) fn now(&self) -> Now {
        Now { epoch: self.number, steady: self.last.steady - self.origin, wall: self.last.wall }
    }

    /// The time, or `None` if the device may have slept, so that this epoch is over.
    pub(crate) fn advance(&mut self, reading: Reading) -> Option<Now> {
        if reading.wall - self.last.wall > reading.steady - self.last.steady + SLACK {
            return None;
        }
        self.last = reading;
        Some(self.now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steady_after(steady: u64, wall: u64) -> Option<Millis> {
        let read = |steady, wall| Reading { steady: Millis(steady), wall: Millis(wall) };
        let mut epoch = Epoch::begin(1, read(500, 1_000_000));
        epoch.advance(read(steady, wall)).map(|now| now.steady)
    }

    #[test]
    fn a_freeze_that_both_clocks_saw_counts() {
        assert_eq!(steady_after(60_500, 1_060_300), Some(Millis(60_000)));
    }

    #[test]
    fn a_sleep_or_a_clock_set_forward_ends_the_epoch() {
        assert_eq!(steady_after(600, 1_060_000), None);
    }

    #[test]
    fn a_clock_set_back_changes_nothing() {
        assert_eq!(steady_after(600, 5), Some(Millis(100)));
    }
}
