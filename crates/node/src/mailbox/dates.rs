//! Dating events so that a relay takes them, though this computer's clock may be wrong.

use benben_protocol::Millis;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// Corrections to try, in seconds. Most relays refuse only the future, so most lead into the past.
const GUESSES: [i64; 7] = [-DAY, DAY, -HOUR, HOUR, -2 * DAY, -14 * DAY, -45 * DAY];
/// Relays allow at least this much, so nearer corrections are not worth telling apart.
const TOLERANCE: u64 = 300;

/// The correction that one relay needs. Nothing but a letter's date depends on it.
#[derive(Debug, Default)]
pub(super) struct Dates {
    correction: i64,
    /// What the relay's own date, or the newest letter there, suggests.
    hint: Option<i64>,
    refused: Vec<i64>,
    /// Whether every correction has been refused, so that the date is hardly the cause.
    is_baffled: bool,
}

fn seconds(time: Millis) -> i64 {
    (time.0 / 1000).cast_signed()
}

impl Dates {
    /// The date for an event.
    pub(super) fn stamp(&self, wall: Millis) -> u64 {
        seconds(wall).saturating_add(self.correction).max(0).cast_unsigned()
    }

    /// Takes the time that the relay gave in its handshake, unless that was refused before.
    pub(super) fn note_relay_time(&mut self, wall: Millis, theirs: Millis) {
        let correction = seconds(theirs) - seconds(wall);
        if !self.was_refused(correction) {
            self.correction = correction;
        }
    }

    /// Notes the date of a letter that the relay has taken.
    pub(super) fn note_letter(&mut self, wall: Millis, created_at: u64) {
        let correction = i64::try_from(created_at).ok().map(|date| date - seconds(wall));
        self.hint = self.hint.max(correction);
    }

    pub(super) fn note_accepted(&mut self) {
        self.refused.clear();
        self.is_baffled = false;
    }

    /// Moves on to another correction. It says whether that is worth trying at once.
    pub(super) fn try_another(&mut self) -> bool {
        self.refused.push(self.correction);
        let mut guesses = [0].into_iter().chain(self.hint).chain(GUESSES);
        let next = guesses.find(|&guess| !self.was_refused(guess));
        self.correction = next.unwrap_or_default();
        if next.is_none() {
            self.refused.clear();
            self.is_baffled = true;
        }
        !self.is_baffled
    }

    fn was_refused(&self, correction: i64) -> bool {
        self.refused.iter().any(|refused| refused.abs_diff(correction) < TOLERANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRUE_TIME: u64 = 1_800_000_000;

    /// How many refusals it takes to come within ten minutes of the true time.
    fn refusals(mut dates: Dates, wall: Millis) -> Option<usize> {
        let mut count = 0;
        while dates.stamp(wall).abs_diff(TRUE_TIME) > 600 {
            count += 1;
            dates.try_another().then_some(())?;
        }
        Some(count)
    }

    #[test]
    fn a_clock_that_is_a_day_wrong_is_mended_in_a_try_or_two() {
        assert_eq!(refusals(Dates::default(), Millis::seconds(TRUE_TIME + 86_400)), Some(1));
        assert_eq!(refusals(Dates::default(), Millis::seconds(TRUE_TIME - 86_400)), Some(2));
    }

    #[test]
    fn a_clock_that_is_years_wrong_needs_a_hint() {
        let wall = Millis::seconds(1000);
        assert_eq!(refusals(Dates::default(), wall), None);
        let (mut told, mut shown) = (Dates::default(), Dates::default());
        told.note_relay_time(wall, Millis::seconds(TRUE_TIME));
        shown.note_letter(wall, TRUE_TIME - 60);
        assert_eq!((refusals(told, wall), refusals(shown, wall)), (Some(0), Some(1)));
    }

    #[test]
    fn a_relay_whose_handshake_lies_is_not_believed_twice() {
        let (mut dates, wall) = (Dates::default(), Millis::seconds(TRUE_TIME));
        dates.note_relay_time(wall, Millis::ZERO);
        assert!(dates.try_another());
        dates.note_relay_time(wall, Millis::ZERO);
        assert_eq!(dates.stamp(wall), TRUE_TIME);
    }
}
