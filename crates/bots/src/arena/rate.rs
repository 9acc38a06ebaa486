//! A measured proportion.

use std::fmt;

use serde::Serialize;

/// The normal quantile that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_964;

/// A proportion, from 0 to 1, with its 95% Wilson score interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// What was measured.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Rate {
    /// `successes` may hold fractions, for draws. That makes the interval a little too wide.
    pub(super) fn new(successes: f64, trials: usize) -> Self {
        if trials == 0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        let trials = trials as f64;
        let value = successes / trials;
        let pull = Z_95 * Z_95 / trials;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let margin = Z_95 * ((value * (1.0 - value) + pull / 4.0) / trials).sqrt() / (1.0 + pull);
        Self {
            value,
            low: (centre - margin).clamp(0.0, value),
            high: (centre + margin).clamp(value, 1.0),
        }
    }
}

/// As percentages: `81.0% (72-87)`.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(|share| share * 100.0);
        f.pad(&format!("{value:.1}% ({low:.0}-{high:.0})"))
    }
}

#[cfg(test)]
mod tests {
    use super::Rate;

    #[test]
    fn intervals_match_known_values() {
        for (successes, trials, low, high) in [
            (81.0, 263, 0.2553, 0.3662),
            (15.0, 148, 0.0624, 0.1605),
            (0.0, 20, 0.0, 0.1611),
            (1.0, 29, 0.0061, 0.1718),
        ] {
            let rate = Rate::new(successes, trials);
            assert!((rate.low - low).abs() < 1e-4 && (rate.high - high).abs() < 1e-4, "{rate:?}");
        }
    }

    #[test]
    fn no_games_say_nothing() {
        assert_eq!(Rate::new(0.0, 0).to_string(), "0.0% (0-100)");
    }
}
