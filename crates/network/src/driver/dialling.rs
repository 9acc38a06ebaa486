//! Reaching a wanted peer by the best lane that works.

use libp2p::swarm::dial_opts::{DialOpts, PeerCondition};
use libp2p::swarm::{ConnectionId, DialError};
use libp2p::{Multiaddr, PeerId};
use web_time::Instant;

use super::Driver;
use crate::dialer::Wanted;
use crate::lane::Lane;
use crate::{Event, address, trouble};

impl Driver {
    /// One round: dials each lane that would be better than the peer's connection, if it has one.
    pub(super) fn reach_out(&mut self, peer: PeerId, now: Instant) {
        // Only a change of some kind, which starts the effort afresh, is worth another try.
        if self.dialer.get(peer).is_some_and(Wanted::is_foreign) {
            return;
        }
        let current = match self.connections.best(peer) {
            // Another round follows when it is identified or closed.
            Some(best) if best.run.is_none() => return,
            best => best.map(|best| best.lane()),
        };
        let addresses = self.ways_to(peer);
        for lane in Lane::ALL.into_iter().take_while(|&lane| Some(lane) != current) {
            self.dial(peer, lane, &addresses, now);
            if self.dialer.get(peer).is_some_and(|wanted| wanted.has_head_start(lane, now)) {
                return self.dialer.retry(peer, now);
            }
        }
        match current {
            Some(Lane::Tcp | Lane::Quic) => self.reserve(peer),
            Some(Lane::Relay) => self.dialer.retry(peer, now),
            None => {
                self.ask_server_for(peer);
                let is_reported = self.report_unreachable(peer, now);
                // A hub wants thousands that it cannot dial. A new way starts the effort afresh.
                if !(is_reported && addresses.is_empty()) {
                    self.dialer.retry(peer, now);
                }
            }
        }
    }

    /// A peer's own addresses, and the way through each hub that is in use.
    fn ways_to(&self, peer: PeerId) -> Vec<Multiaddr> {
        let known = self.dialer.get(peer).map_or(&[][..], |wanted| &wanted.addresses);
        if self.guest.is_some() {
            return self.guest_ways_to(peer, known);
        }
        // A guest of this daemon names the way through it.
        let me = Some(*self.swarm.local_peer_id());
        let is_usable = |way: &&_| !address::is_websocket(way) && address::hub_of(way) != me;
        let known = known.iter().filter(is_usable).cloned();
        if self.hubs.contains(&peer) {
            known.filter(|way| !address::is_relayed(way)).collect()
        } else if self.is_hub() {
            // Hosting companies take a dial to a private address for a scan.
            known.filter(|way| address::is_public(way) && !address::is_relayed(way)).collect()
        } else {
            let is_ours =
                |way: &_| address::hub_of(way).is_some_and(|hub| self.hubs.contains(&hub));
            let circuits = self.hubs.iter().filter_map(|&hub| self.circuit(hub));
            circuits.chain(known.filter(|way| !is_ours(way))).collect()
        }
    }

    fn dial(&mut self, peer: PeerId, lane: Lane, addresses: &[Multiaddr], now: Instant) {
        // A hub should see the port that a hole punch will use. Between equals, two TCP dials that
        // cross from listening ports become one connection on which both ends speak first.
        let shares_port = lane != Lane::Tcp || (self.hubs.contains(&peer) && !self.is_hub());
        let is_connected = self.connections.best(peer).is_some_and(|best| !best.route.relayed);
        let Some(wanted) = self.dialer.get_mut(peer) else { return };
        let fresh =
            addresses.iter().filter(|way| Lane::of(way) == lane && !wanted.is_dialling(way));
        let fresh: Vec<_> = fresh.cloned().collect();
        let is_given_up = is_connected && wanted.failures.contains_key(&lane);
        if fresh.is_empty() || is_given_up || wanted.is_resting(lane, now) {
            return;
        }
        // Windows refuses the port while an earlier connection from it lingers, and Wine always.
        let may_be_refused = cfg!(windows) && lane == Lane::Tcp;
        let shares_port = shares_port && !(may_be_refused && wanted.failures.contains_key(&lane));
        let options =
            DialOpts::peer_id(peer).condition(PeerCondition::Always).addresses(fresh.clone());
        let options = if shares_port { options } else { options.allocate_new_port() }.build();
        let id = options.connection_id();
        wanted.dials.insert(id, (lane, fresh));
        if let Err(error) = self.swarm.dial(options) {
            self.dial_failed(peer, id, &error);
        }
    }

    pub(super) fn dial_failed(&mut self, peer: PeerId, id: ConnectionId, error: &DialError) {
        tracing::debug!(%peer, %error, "dial failed");
        if let Some(wanted) = self.dialer.get_mut(peer) {
            wanted.dial_failed(id, trouble::of(error), Instant::now());
        }
    }

    /// Says whether the reason is known yet.
    fn report_unreachable(&mut self, peer: PeerId, now: Instant) -> bool {
        let Some(wanted) = self.dialer.get(peer) else { return false };
        let verdict = wanted.verdict(now);
        if wanted.failures.contains_key(&Lane::Relay) && self.guest.is_none() {
            self.look_up(peer, now);
        }
        if let Some(trouble) = verdict {
            self.tell(peer, |key| Event::Unreachable(key, trouble));
        }
        verdict.is_some()
    }

    /// Notes where a peer says it is.
    pub(super) fn found(&mut self, peer: PeerId, mut addresses: Vec<Multiaddr>) {
        let route = self.connections.best(peer).map(|best| &best.route);
        let reached = route.filter(|route| !route.relayed).map(|route| &route.address);
        let is_here = reached.is_some_and(address::is_loopback);
        addresses.retain(|way| address::is_dialable(way) && (is_here || !address::is_inward(way)));
        // Tickets pass a hub's WebSocket on to browsers, and have room for few addresses.
        let mut websockets =
            Vec::from_iter(addresses.extract_if(.., |way| address::is_websocket(way)));
        websockets.retain(|way| !address::is_relayed(way));
        address::sort(&mut addresses);
        if self.hubs.contains(&peer) && self.guest.is_none() {
            // A hub keeps to the host that it was given, but may be reached there by another lane.
            let host = reached.and_then(|reached| reached.iter().next());
            let is_other_lane =
                |way: &&_| reached.is_some_and(|used| Lane::of(used) != Lane::of(way));
            let ways = addresses.iter().filter(is_other_lane);
            addresses = ways.filter_map(|way| way.replace(0, |_| host.clone())).collect();
        }
        let mut tidy = Vec::new();
        if address::merge(&mut tidy, websockets.into_iter().take(1).chain(addresses))
            && let Some(news) = self.allowances.admit_news(peer, tidy, Instant::now())
        {
            self.report_addresses(peer, news);
        }
    }

    pub(super) fn report_addresses(&mut self, peer: PeerId, addresses: Vec<Multiaddr>) {
        self.learn(peer, addresses.clone());
        self.tell(peer, |key| Event::Addresses(key, addresses));
    }

    /// Adds to a wanted peer's addresses, and tries any new one now.
    pub(super) fn learn(&mut self, peer: PeerId, addresses: Vec<Multiaddr>) {
        let wanted = self.dialer.get_mut(peer);
        if wanted.is_some_and(|wanted| address::merge(&mut wanted.addresses, addresses)) {
            self.dialer.restart(peer, Instant::now());
        }
    }
}
