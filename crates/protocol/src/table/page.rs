//! How much goes into one answer. A page that cannot arrive in time is thrown away whole, so its
//! size follows how soon the peer comes back for the next.

use crate::ledger::OrderKey;
use crate::{Millis, limits};

/// A second at 64 kbit/s.
const SMALLEST: usize = 8 * 1024;
/// Release 1 gives up on an answer after 10 s.
const TARGET: Millis = Millis::seconds(4);
const MOST_GROWTH: u64 = 8;

#[derive(Debug)]
pub(super) struct PageSize {
    bytes: usize,
    /// Where the last page ended, if it was full, and when it was sent.
    last: Option<(OrderKey, Millis)>,
}

impl Default for PageSize {
    fn default() -> Self {
        Self { bytes: SMALLEST, last: None }
    }
}

impl PageSize {
    /// The size of the page that begins past `after`.
    pub(super) fn next(&mut self, after: Option<OrderKey>, now: Millis) -> usize {
        match self.last.take() {
            Some((end, sent)) if Some(end) == after => {
                let took = (now - sent).0.max(TARGET.0 / MOST_GROWTH);
                let fitting = (self.bytes as u64).saturating_mul(TARGET.0) / took;
                self.bytes = (fitting as usize).clamp(SMALLEST, limits::PAGE_BYTES);
            }
            // The last page never arrived.
            Some(_) => self.bytes = SMALLEST,
            None => {}
        }
        self.bytes
    }

    pub(super) fn note_sent(&mut self, more: Option<OrderKey>, now: Millis) {
        self.last = more.map(|end| (end, now));
    }
}
