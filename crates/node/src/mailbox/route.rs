//! Whether a game's entries need relays, or libp2p has delivered them.

use benben_protocol::Millis;

/// How long a connection gets to bring a receipt, or to be made after a start.
pub(super) const RECEIPT_TIME: Millis = Millis::seconds(1);

/// How far libp2p has got with the reader who is worst off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Coverage {
    /// There is no way to them.
    None,
    /// They, or a hub that they use, are connected and may yet acknowledge.
    Connected,
    /// They, or a hub that they use, hold everything.
    Acknowledged,
}

/// What there is to deliver, and to how many. A change in either calls for a new decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Load {
    pub(super) entries: usize,
    pub(super) readers: usize,
}

#[derive(Debug)]
pub(super) struct Route {
    load: Load,
    /// When the load is posted if nobody acknowledges it. Once it has gone either way there is none.
    deadline: Option<Millis>,
    connecting_until: Millis,
}

impl Route {
    pub(super) fn new(now: Millis) -> Self {
        Self { load: Load::default(), deadline: None, connecting_until: now + RECEIPT_TIME }
    }

    pub(super) fn deadline(&self) -> Option<Millis> {
        self.deadline
    }

    /// Says whether to post now. Each new entry puts the deadline off, since a quick game that goes
    /// on shows that its connections work, though receipts lag behind it.
    pub(super) fn decide(&mut self, now: Millis, load: Load, coverage: Coverage) -> bool {
        if std::mem::replace(&mut self.load, load) != load {
            self.deadline = Some(now + RECEIPT_TIME);
        }
        self.deadline = match coverage {
            Coverage::Acknowledged => None,
            Coverage::Connected => self.deadline,
            Coverage::None => self.deadline.map(|it| it.min(self.connecting_until)),
        };
        self.deadline.take_if(|deadline| *deadline <= now).is_some()
    }

    /// Decides nothing for now, and afresh next time.
    pub(super) fn suspend(&mut self) {
        (self.load, self.deadline) = (Load::default(), None);
    }

    /// Waits for no connection to be made.
    pub(super) fn hurry(&mut self) {
        self.connecting_until = Millis::ZERO;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times at which to post, given the time, the number of entries and the coverage.
    fn posts(steps: &[(u64, usize, Coverage)]) -> Vec<u64> {
        let mut route = Route::new(Millis::ZERO);
        let posts = |&&(time, entries, coverage): &&_| {
            route.decide(Millis(time), Load { entries, readers: 1 }, coverage)
        };
        steps.iter().filter(posts).map(|step| step.0).collect()
    }

    #[test]
    fn with_no_connection_an_entry_is_posted_at_once_except_just_after_a_start() {
        let steps = [(0, 1), (1000, 1), (5000, 2), (5001, 2)];
        assert_eq!(posts(&steps.map(|(time, count)| (time, count, Coverage::None))), [1000, 5000]);
    }

    #[test]
    fn a_connection_gets_a_second_from_the_latest_entry() {
        let steps = [(5000, 1), (5900, 2), (6800, 2), (6900, 2)];
        assert_eq!(posts(&steps.map(|(time, count)| (time, count, Coverage::Connected))), [6900]);
    }

    #[test]
    fn a_friend_who_leaves_with_everything_costs_no_letter() {
        let steps = [(5000, 1, Coverage::Acknowledged), (9000, 1, Coverage::None)];
        assert!(posts(&steps).is_empty());
    }
}
