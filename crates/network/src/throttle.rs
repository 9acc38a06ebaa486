//! A token bucket.

use web_time::Instant;

/// How many units may be spent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub(crate) burst: f64,
    pub(crate) per_second: f64,
}

/// How fast a peer is sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    Fair,
    /// Past its allowance, as an honest peer with much to fetch can be. It is ignored for now.
    Hasty,
    /// It has gone on sending while it was ignored.
    Flood,
}

#[derive(Debug)]
pub(crate) struct Throttle {
    rate: Rate,
    units: f64,
    at: Instant,
}

impl Throttle {
    pub(crate) fn new(rate: Rate, now: Instant) -> Self {
        Self { rate, units: rate.burst, at: now }
    }

    /// Spends units, even those that are not there.
    pub(crate) fn charge(&mut self, now: Instant, units: u32) -> Pace {
        (self.units, self.at) = (self.balance(now) - f64::from(units), now);
        match self.units {
            0.0.. => Pace::Fair,
            units if units > -self.rate.burst => Pace::Hasty,
            _ => Pace::Flood,
        }
    }

    /// Spends a unit if there is one.
    pub(crate) fn take_one(&mut self, now: Instant) -> bool {
        self.balance(now) >= 1.0 && self.charge(now, 1) == Pace::Fair
    }

    pub(crate) fn is_full(&self, now: Instant) -> bool {
        self.balance(now) >= self.rate.burst
    }

    fn balance(&self, now: Instant) -> f64 {
        let earned = now.duration_since(self.at).as_secs_f64() * self.rate.per_second;
        self.rate.burst.min(self.units + earned)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const RATE: Rate = Rate { burst: 20_000.0, per_second: 2_000.0 };

    #[test]
    fn a_burst_is_slowed_before_it_counts_as_a_flood() {
        let start = Instant::now();
        let mut throttle = Throttle::new(RATE, start);
        let paces: Vec<_> = (0..40_000).map(|_| throttle.charge(start, 1)).collect();
        assert_eq!(paces[19_999..=20_000], [Pace::Fair, Pace::Hasty]);
        assert_eq!(paces[39_998..], [Pace::Hasty, Pace::Flood]);
    }

    #[test]
    fn a_steady_rate_never_runs_dry() {
        let start = Instant::now();
        let mut throttle = Throttle::new(RATE, start);
        let mut ticks = (0..100_000).map(|tick| start + Duration::from_millis(tick));
        assert!(ticks.all(|now| throttle.charge(now, 1) == Pace::Fair));
    }
}
