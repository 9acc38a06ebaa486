//! How often one relay is posted to.

use benben_protocol::Millis;

/// Six posts a minute, which the strictest relays allow.
const REST: Millis = Millis(10_500);
/// Posts that a rested relay gets in a row, less one.
const BURST: Millis = Millis(2 * REST.0);
const FIRST_SPACING: Millis = Millis(REST.0 / 4);
/// How long a complaint is heeded.
const MEMORY: Millis = Millis::seconds(300);
const FIRST_PENALTY: Millis = Millis::seconds(15);
const LONGEST_PENALTY: Millis = Millis::seconds(3600);

/// A letter that no relay has yet may go as soon as [`Self::open_at`]. A mere copy waits for
/// [`Self::rested_at`], so in a quick game the relays take turns and get the rest in batches.
#[derive(Debug, Default)]
pub(super) struct Pace {
    last_post: Millis,
    tired_until: Millis,
    paused_until: Millis,
    spacing: Millis,
    spaced_until: Millis,
    penalty: Millis,
}

impl Pace {
    pub(super) fn open_at(&self) -> Millis {
        self.paused_until
    }

    pub(super) fn rested_at(&self) -> Millis {
        (self.tired_until - BURST).max(self.paused_until)
    }

    pub(super) fn last_post(&self) -> Millis {
        self.last_post
    }

    pub(super) fn note_post(&mut self, now: Millis) {
        self.last_post = now;
        self.tired_until = self.tired_until.clamp(now, now + BURST) + REST;
        if now >= self.spaced_until {
            self.spacing = Millis::ZERO;
        }
        self.paused_until = now + self.spacing;
    }

    /// The relay says that posts come too fast.
    pub(super) fn slow_down(&mut self, now: Millis) {
        self.spacing = (self.spacing + self.spacing).clamp(FIRST_SPACING, REST);
        (self.paused_until, self.spaced_until) = (now + self.spacing, now + MEMORY);
    }

    /// The relay refused a letter, or did not keep it.
    pub(super) fn back_off(&mut self, now: Millis) {
        self.penalty = (self.penalty + self.penalty).clamp(FIRST_PENALTY, LONGEST_PENALTY);
        self.paused_until = now + self.penalty;
    }

    /// Lifts what [`Self::back_off`] imposed.
    pub(super) fn forgive(&mut self) {
        if std::mem::take(&mut self.penalty) > Millis::ZERO {
            self.paused_until = self.last_post + self.spacing;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Millis = Millis::seconds(1000);

    #[test]
    fn a_relay_tires_after_three_posts_but_stays_open() {
        let mut pace = Pace::default();
        for _ in 0..3 {
            assert!(pace.rested_at() <= NOW);
            pace.note_post(NOW);
        }
        assert_eq!((pace.open_at(), pace.rested_at()), (NOW, NOW + REST));
        (0..100).for_each(|_| pace.note_post(NOW));
        assert_eq!(pace.rested_at(), NOW + REST);
    }

    #[test]
    fn complaints_space_posts_out_for_a_while() {
        let mut pace = Pace::default();
        (0..5).for_each(|_| pace.slow_down(NOW));
        pace.note_post(NOW + REST);
        assert_eq!(pace.open_at(), NOW + REST + REST);
        pace.note_post(NOW + MEMORY);
        assert_eq!(pace.open_at(), NOW + MEMORY);
    }

    #[test]
    fn refusals_are_answered_with_ever_longer_pauses() {
        let mut pace = Pace::default();
        (0..2).for_each(|_| pace.back_off(NOW));
        assert_eq!(pace.open_at(), NOW + Millis::seconds(30));
        (0..20).for_each(|_| pace.back_off(NOW));
        assert_eq!(pace.open_at(), NOW + LONGEST_PENALTY);
        pace.forgive();
        assert!(pace.open_at() <= NOW);
    }
}
