//! Telling a dead connection from a slow one.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use crate::traffic::Traffic;

/// Short enough to keep a NAT's mapping open.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(5);
/// A quick link that has brought no byte for this long is dead.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);
/// So is any link after this long.
pub(crate) const LONGEST_SILENCE: Duration = Duration::from_secs(40);
/// TCP doubles its wait at each loss, so four losses in a row cost about so many round trips.
const ROUND_TRIPS: u32 = 16;
/// A slow round trip is forgotten over about so many pings.
const MEMORY: u32 = 16;
/// The time that a byte takes on the slowest link that is waited for, 16 kbit/s.
const BYTE_TIME: Duration = Duration::from_micros(500);

#[derive(Debug)]
pub(crate) struct Liveness {
    traffic: Arc<Traffic>,
    received: usize,
    heard: Instant,
    /// The slowest round trip of late.
    round_trip: Duration,
    /// The bytes that had been sent at the last answer to a ping.
    sent_at_answer: usize,
    /// Those that are known to have arrived.
    delivered: usize,
}

impl Liveness {
    /// A handshake takes a few round trips, and so gives a first idea of one.
    pub(crate) fn new(traffic: Arc<Traffic>, handshake: Duration, now: Instant) -> Self {
        let (received, sent) = (traffic.received.get(), traffic.sent.get());
        let round_trip = handshake / 3;
        Self { traffic, received, heard: now, round_trip, sent_at_answer: sent, delivered: sent }
    }

    pub(crate) fn handle_pong(&mut self, round_trip: Duration, now: Instant) {
        self.heard = now;
        self.round_trip = round_trip.max(self.round_trip - self.round_trip / MEMORY);
        // This ping went out after the last answer, and so behind all that had been sent by then.
        self.delivered = std::mem::replace(&mut self.sent_at_answer, self.traffic.sent.get());
    }

    pub(crate) fn handle_tick(&mut self, now: Instant) {
        let received = self.traffic.received.get();
        if received != self.received {
            (self.received, self.heard) = (received, now);
        }
    }

    pub(crate) fn is_dead(&self, now: Instant) -> bool {
        // A peer has little to say while its pings wait behind what it is being sent.
        let in_flight = self.traffic.sent.get().wrapping_sub(self.delivered);
        let draining = BYTE_TIME.saturating_mul(in_flight.try_into().unwrap_or(u32::MAX));
        let patience = SILENCE + self.round_trip * ROUND_TRIPS + draining;
        now - self.heard > patience.min(LONGEST_SILENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn quick_link() -> (Liveness, Arc<Traffic>, Instant) {
        let (traffic, start) = (Arc::<Traffic>::default(), Instant::now());
        (Liveness::new(Arc::clone(&traffic), Duration::ZERO, start), traffic, start)
    }

    #[test]
    fn any_byte_is_a_sign_of_life() {
        let (mut link, traffic, start) = quick_link();
        assert!(link.is_dead(start + SILENCE + SECOND));
        traffic.received.add(1);
        link.handle_tick(start + SILENCE);
        assert!(!link.is_dead(start + SILENCE + SECOND));
        link.handle_tick(start + 2 * SILENCE);
        assert!(link.is_dead(start + 2 * SILENCE + SECOND));
    }

    #[test]
    fn a_link_is_given_longer_for_as_long_as_it_is_slow() {
        let (mut link, _, start) = quick_link();
        link.handle_pong(5 * SECOND, start);
        assert!(!link.is_dead(start + LONGEST_SILENCE));
        assert!(link.is_dead(start + LONGEST_SILENCE + SECOND));
        (0..100).for_each(|_| link.handle_pong(Duration::ZERO, start));
        assert!(link.is_dead(start + SILENCE + SECOND));
    }

    #[test]
    fn a_peer_is_given_time_to_take_in_what_it_was_sent() {
        let (mut link, traffic, start) = quick_link();
        traffic.sent.add(160 * 1024);
        link.handle_pong(Duration::ZERO, start);
        assert!(!link.is_dead(start + LONGEST_SILENCE));
        link.handle_pong(Duration::ZERO, start);
        assert!(link.is_dead(start + SILENCE + SECOND));
    }
}
