//! Time, which the caller always supplies.

use std::ops::{Add, Sub};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A length of time, or a reading of a clock, in milliseconds. Its arithmetic saturates.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Millis(pub u64);

impl Millis {
    /// No time.
    pub const ZERO: Self = Self(0);

    /// That many seconds.
    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds.saturating_mul(1000))
    }
}

impl Add for Millis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Millis {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl From<Millis> for Duration {
    fn from(millis: Millis) -> Self {
        Self::from_millis(millis.0)
    }
}

impl From<Duration> for Millis {
    fn from(duration: Duration) -> Self {
        Self(u64::try_from(duration.as_millis()).unwrap_or(u64::MAX))
    }
}

/// A reading of this computer's clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Now {
    /// Names the run of the steady clock, which starts again at each boot.
    pub epoch: u64,
    /// Time since the epoch began, sleep included. Nobody can set it.
    pub steady: Millis,
    /// Time since 1970 by the system clock, which can be wrong and can jump.
    pub wall: Millis,
}

impl Now {
    /// The time that has surely passed since `earlier`.
    pub(crate) fn certain_since(self, earlier: Self) -> Millis {
        if self.epoch == earlier.epoch { self.steady - earlier.steady } else { self.steady }
    }

    /// The best guess at the time since `earlier`. Across a boot it trusts the system clock.
    pub(crate) fn likely_since(self, earlier: Self) -> Millis {
        let certain = self.certain_since(earlier);
        if self.epoch == earlier.epoch { certain } else { certain.max(self.wall - earlier.wall) }
    }
}
