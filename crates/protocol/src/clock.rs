//! Time controls.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Millis;

const UNITS: [(&str, u64); 4] = [("d", 86_400), ("h", 3600), ("m", 60), ("s", 1)];
const SHORTEST: Millis = Millis::seconds(1);
const LONGEST: Millis = Millis::seconds(365 * 86_400);

/// How long the players may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Clock {
    /// The same limit for every move.
    PerMove {
        /// The limit.
        limit_ms: Millis,
    },
    /// A store of time for the whole game.
    Bank {
        /// What each seat starts with.
        initial_ms: Millis,
        /// What each move adds.
        increment_ms: Millis,
    },
}

/// Text that is not a [`Clock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a clock is a limit for each move (30s/move, 3d/move) or a bank with an increment (10m+5s), \
     in s, m, h or d, from 1s to 365d"
)]
pub struct ClockError;

impl Clock {
    /// The time that a seat has for its first move.
    pub fn initial(self) -> Millis {
        match self {
            Self::PerMove { limit_ms } => limit_ms,
            Self::Bank { initial_ms, .. } => initial_ms,
        }
    }

    /// The time for a seat's next move, if it had `before` for this one and took `spent`.
    pub(crate) fn after_move(self, before: Millis, spent: Millis) -> Millis {
        match self {
            Self::PerMove { limit_ms } => limit_ms,
            Self::Bank { increment_ms, .. } => before - spent + increment_ms,
        }
    }

    pub(crate) fn is_in_range(self) -> bool {
        (SHORTEST..=LONGEST).contains(&self.initial())
            && self.after_move(Millis::ZERO, Millis::ZERO) <= LONGEST
    }
}

/// Reads `90s` or `1m30s`.
fn parse_span(text: &str) -> Option<Millis> {
    let part = |part: &str| {
        let (unit, seconds) = UNITS.iter().find(|(unit, _)| part.ends_with(unit))?;
        let count: u32 = part.strip_suffix(unit)?.parse().ok()?;
        Some(Millis::seconds(u64::from(count) * seconds))
    };
    match text {
        "" => None,
        "0" => Some(Millis::ZERO),
        _ => text
            .split_inclusive(char::is_alphabetic)
            .try_fold(Millis::ZERO, |sum, text| Some(sum + part(text)?)),
    }
}

fn write_span(span: Millis, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let seconds = span.0 / 1000;
    let unit = UNITS.iter().find(|(_, size)| seconds > 0 && seconds.is_multiple_of(*size));
    let (unit, size) = unit.unwrap_or(&("s", 1));
    write!(f, "{}{unit}", seconds / size)
}

impl FromStr for Clock {
    type Err = ClockError;

    fn from_str(text: &str) -> Result<Self, ClockError> {
        let text = text.split_whitespace().collect::<String>().to_lowercase();
        let span = |text| parse_span(text).ok_or(ClockError);
        let clock = if let Some(limit) = text.strip_suffix("/move") {
            Self::PerMove { limit_ms: span(limit)? }
        } else {
            let (initial, increment) = text.split_once('+').ok_or(ClockError)?;
            Self::Bank { initial_ms: span(initial)?, increment_ms: span(increment)? }
        };
        if clock.is_in_range() { Ok(clock) } else { Err(ClockError) }
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_span(self.initial(), f)?;
        match *self {
            Self::PerMove { .. } => f.write_str("/move"),
            Self::Bank { increment_ms, .. } => {
                f.write_str("+")?;
                write_span(increment_ms, f)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_read_as_typed_and_print_in_one_way() {
        for (typed, printed) in [
            ("30s/move", "30s/move"),
            (" 72H / Move ", "3d/move"),
            ("10m+5s", "10m+5s"),
            ("1h30m + 0", "90m+0s"),
        ] {
            assert_eq!(typed.parse::<Clock>().unwrap().to_string(), printed);
        }
    }

    #[test]
    fn unclear_or_extreme_clocks_are_refused() {
        for text in ["", "10m", "5+3", "0s/move", "366d/move", "1m+400d", "-1s/move", "1é/move"] {
            assert_eq!(text.parse::<Clock>(), Err(ClockError), "{text}");
        }
    }
}
