//! What a failed write has left to do: what to read again, when, and what to tell people meanwhile.

use benben_model::Failure;
use benben_protocol::Millis;

const RELOAD_DELAY: Millis = Millis::seconds(2);

#[derive(Debug, Default)]
pub(crate) struct Recovery {
    failure: Option<Failure>,
    are_settings_ahead: bool,
    reload_at: Option<Millis>,
}

impl Recovery {
    /// Why the last write failed, until one succeeds.
    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// Says whether the write before had succeeded, so that a full disk is announced once.
    pub(crate) fn note_failure(&mut self, failure: Failure) -> bool {
        self.failure.replace(failure).is_none()
    }

    pub(crate) fn note_success(&mut self) {
        self.failure = None;
    }

    /// Whether the settings in memory may be ahead of the archive.
    pub(crate) fn are_settings_ahead(&self) -> bool {
        self.are_settings_ahead
    }

    pub(crate) fn note_settings_dropped(&mut self) {
        self.are_settings_ahead = true;
    }

    pub(crate) fn note_settings_loaded(&mut self) {
        self.are_settings_ahead = false;
    }

    pub(crate) fn reload_soon(&mut self, now: Millis) {
        self.reload_at.get_or_insert(now + RELOAD_DELAY);
    }

    /// Says whether it is time to read again.
    pub(crate) fn take_due(&mut self, now: Millis) -> bool {
        self.reload_at.take_if(|time| *time <= now).is_some()
    }

    pub(crate) fn next_wake(&self) -> Option<Millis> {
        self.reload_at
    }
}

#[cfg(test)]
mod tests {
    use benben_model::Code;

    use super::*;

    #[test]
    fn failures_in_a_row_are_announced_once_and_put_off_no_reload() {
        let (mut recovery, full) = (Recovery::default(), Failure::new(Code::STORAGE, "full"));
        let announced = [0, 1].map(|second| {
            recovery.reload_soon(Millis::seconds(second));
            recovery.note_failure(full.clone())
        });
        assert_eq!(announced, [true, false]);
        assert_eq!(
            [1, 2, 3].map(|it| recovery.take_due(Millis::seconds(it))),
            [false, true, false]
        );
        recovery.note_success();
        assert!(recovery.note_failure(full));
    }
}
