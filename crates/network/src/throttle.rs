//! How much one peer may send.

use std::time::Instant;

/// A message costs one unit, and one more for each of these.
const BYTES_PER_UNIT: usize = 1024;
const BURST_UNITS: f64 = 20_000.0;
const UNITS_PER_SECOND: f64 = 2_000.0;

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

    /// Charges for `bytes` sent or asked for, and says whether the peer could pay.
    pub(crate) fn charge(&mut self, now: Instant, bytes: usize) -> bool {
        let earned = now.duration_since(self.at).as_secs_f64() * UNITS_PER_SECOND;
        self.units = BURST_UNITS.min(self.units + earned) - (1 + bytes / BYTES_PER_UNIT) as f64;
        self.at = now;
        self.units >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_flood_runs_dry_and_a_steady_rate_does_not() {
        let start = Instant::now();
        let mut flood = Throttle::new(start);
        assert_eq!((0..30_000).filter(|_| flood.charge(start, 100)).count(), 20_000);
        let mut steady = Throttle::new(start);
        assert!((0..30_000).all(|tick| steady.charge(start + Duration::from_millis(tick), 100)));
    }
}
