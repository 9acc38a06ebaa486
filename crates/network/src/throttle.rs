//! How much one peer may send.

use std::time::Instant;

/// A message costs one unit, and one more for each of these.
const BYTES_PER_UNIT: usize = 1024;
const BURST_UNITS: f64 = 20_000.0;
const UNITS_PER_SECOND: f64 = 2_000.0;

/// How fast a peer is sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    Fair,
    /// Past its allowance, as an honest peer with much to fetch can be. It is ignored for now.
    Hasty,
    /// It has gone on sending while it was ignored.
    Flood,
}

/// A token bucket.
#[derive(Debug)]
pub(crate) struct Throttle {
    units: f64,
    at: Instant,
}

impl Throttle {
    pub(crate) fn new(now: Instant) -> Self {
        Self { units: BURST_UNITS, at: now }
    }

    /// Charges for `bytes` sent or asked for.
    pub(crate) fn charge(&mut self, now: Instant, bytes: usize) -> Pace {
        let earned = now.duration_since(self.at).as_secs_f64() * UNITS_PER_SECOND;
        self.units = BURST_UNITS.min(self.units + earned) - (1 + bytes / BYTES_PER_UNIT) as f64;
        self.at = now;
        match self.units {
            0.0.. => Pace::Fair,
            units if units > -BURST_UNITS => Pace::Hasty,
            _ => Pace::Flood,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_burst_is_slowed_before_it_counts_as_a_flood() {
        let start = Instant::now();
        let mut throttle = Throttle::new(start);
        let paces: Vec<_> = (0..40_000).map(|_| throttle.charge(start, 100)).collect();
        assert_eq!(paces[19_999..=20_000], [Pace::Fair, Pace::Hasty]);
        assert_eq!(paces[39_998..], [Pace::Hasty, Pace::Flood]);
    }

    #[test]
    fn a_steady_rate_never_runs_dry() {
        let start = Instant::now();
        let mut throttle = Throttle::new(start);
        let mut ticks = (0..100_000).map(|tick| start + Duration::from_millis(tick));
        assert!(ticks.all(|now| throttle.charge(now, 100) == Pace::Fair));
    }
}
