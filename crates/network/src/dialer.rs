//! Who should be connected, and when to try each again.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use libp2p::core::transport::ListenerId;
use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, PeerId};

use crate::address;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// After this many failures in a row, a peer is taken to be away and is tried far less often.
const AWAY_AFTER: u32 = 40;
const AWAY_PAUSE: Duration = Duration::from_secs(60);

#[derive(Debug, Default)]
pub(crate) struct Wanted {
    pub(crate) addresses: Vec<Multiaddr>,
    pub(crate) is_hub: bool,
    /// The reservation through a hub.
    pub(crate) listener: Option<ListenerId>,
    pub(crate) failures: u32,
    due: Option<Instant>,
}

#[derive(Debug, Default)]
pub(crate) struct Dialer(pub(crate) HashMap<PeerId, Wanted>);

impl Dialer {
    pub(crate) fn want(&mut self, peer: PeerId, addresses: Vec<Multiaddr>, is_hub: bool) {
        let is_new = !self.0.contains_key(&peer);
        let wanted = self.0.entry(peer).or_default();
        if address::merge(&mut wanted.addresses, addresses) || is_new || (is_hub && !wanted.is_hub)
        {
            (wanted.due, wanted.failures) = (Some(Instant::now()), 0);
        }
        wanted.is_hub |= is_hub;
    }

    /// Schedules the next attempt. The jitter keeps two peers from dialling each other in step.
    pub(crate) fn retry(&mut self, peer: PeerId) {
        if let Some(wanted) = self.0.get_mut(&peer) {
            let pause = match wanted.failures {
                AWAY_AFTER.. => AWAY_PAUSE,
                failures => LONGEST_PAUSE.min(FIRST_PAUSE * (1 << failures.min(8))),
            };
            let jitter = f64::from(getrandom::u32().unwrap_or_default()) / f64::from(u32::MAX);
            wanted.due = Some(Instant::now() + pause.mul_f64(0.5 + jitter / 2.0));
            wanted.failures += 1;
        }
    }

    /// The network has changed, so earlier failures say nothing.
    pub(crate) fn retry_all(&mut self) {
        for wanted in self.0.values_mut() {
            (wanted.due, wanted.failures) = (Some(Instant::now()), 0);
        }
    }

    pub(crate) fn next_due(&self) -> Option<Instant> {
        self.0.values().filter_map(|wanted| wanted.due).min()
    }

    pub(crate) fn take_due(&mut self, now: Instant) -> Vec<PeerId> {
        let due = self
            .0
            .iter_mut()
            .filter_map(|(&peer, wanted)| wanted.due.take_if(|due| *due <= now).map(|_| peer));
        due.collect()
    }

    pub(crate) fn hubs(&self) -> impl Iterator<Item = (PeerId, &Wanted)> {
        self.0.iter().filter(|(_, wanted)| wanted.is_hub).map(|(&peer, wanted)| (peer, wanted))
    }
}

/// The address of whoever is reached through a hub.
pub(crate) fn circuit(hub: PeerId, address: &Multiaddr) -> Multiaddr {
    address::without_peer(address.clone()).with(Protocol::P2p(hub)).with(Protocol::P2pCircuit)
}
