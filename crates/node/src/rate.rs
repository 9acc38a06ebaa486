//! A limit on how often something may happen.

use benben_protocol::Millis;

/// So many at once, and then one in each interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub(crate) burst: u64,
    pub(crate) interval: Millis,
}

/// How much of a [`Rate`] has been used: the time by which all of it will be free again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance(Millis);

impl Allowance {
    pub(crate) fn has_room(self, rate: Rate, now: Millis) -> bool {
        self.next_room(rate) <= now
    }

    pub(crate) fn next_room(self, rate: Rate) -> Millis {
        self.0 - Millis(rate.interval.0 * (rate.burst - 1))
    }

    pub(crate) fn is_unused(self, now: Millis) -> bool {
        self.0 <= now
    }

    /// Uses one, if there is room.
    pub(crate) fn take(&mut self, rate: Rate, now: Millis) -> bool {
        let has_room = self.has_room(rate, now);
        if has_room {
            self.0 = self.0.max(now) + rate.interval;
        }
        has_room
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_one_in_each_interval() {
        let (rate, mut used) = (Rate { burst: 3, interval: Millis(10) }, Allowance::default());
        let taken = [0, 0, 0, 0, 9, 10, 10, 100, 100].map(|now| used.take(rate, Millis(now)));
        assert_eq!(taken, [true, true, true, false, false, true, false, true, true]);
    }
}
