//! Being a guest: a peer that can dial only its server, and hubs that take browsers.

use std::collections::BTreeSet;

use libp2p::{Multiaddr, PeerId};
use web_time::Instant;

use super::Driver;
use crate::introductions::Note;
use crate::{Config, Event, Reach, Server, address, workarounds};

const MAX_CONNECTIONS: u32 = 256;
/// A guest names its server by TCP and by QUIC. More would make its tickets too long to scan.
const OWN_ADDRESSES: usize = 2;

pub(super) fn config() -> Config {
    Config { max_connections: MAX_CONNECTIONS, ..Config::default() }
}

#[derive(Default)]
pub(super) struct Guest {
    server: Option<(PeerId, Multiaddr)>,
    /// Where daemons can dial this guest, through its server.
    circuits: Vec<Multiaddr>,
    /// The serial of the roster that stands.
    roster: Option<u64>,
}

impl Driver {
    pub(super) fn become_guest(&mut self, server: Option<Server>) {
        let server =
            server.and_then(|server| Some((address::peer_id(server.key)?, server.address)));
        if let Some((peer, _)) = server {
            self.dialer.want(peer, Instant::now()).is_server = true;
        }
        self.guest = Some(Guest { server, ..Guest::default() });
    }

    pub(super) fn server(&self) -> Option<PeerId> {
        Some(self.guest.as_ref()?.server.as_ref()?.0)
    }

    pub(super) fn guest_ways_to(&self, peer: PeerId, known: &[Multiaddr]) -> Vec<Multiaddr> {
        match self.guest.as_ref().and_then(|guest| guest.server.as_ref()) {
            Some((server, address)) if *server == peer => vec![address.clone()],
            _ if self.hubs.contains(&peer) => {
                known.iter().filter(|way| address::is_public_websocket(way)).cloned().collect()
            }
            _ => {
                let relays = BTreeSet::from_iter(self.hubs.iter().copied().chain(self.server()));
                relays.into_iter().filter_map(|relay| self.circuit(relay)).collect()
            }
        }
    }

    /// The server has said where it listens, and may be the way to peers that were out of reach.
    pub(super) fn server_identified(&mut self, server: PeerId, listening: &[Multiaddr]) {
        let Some(best) = self.connections.best(server) else { return };
        let (reached, is_hub) = (address::ip(&best.route.address), best.is_hub);
        let mut ways = listening.to_vec();
        ways.retain(|way| !address::is_relayed(way) && !address::is_websocket(way));
        address::sort(&mut ways);
        // Those who share a guest's network reach the server where the guest does.
        if reached.is_some_and(|ip| !ip.is_loopback()) {
            ways.sort_by_key(|way| address::ip(way) != reached);
        }
        if let Some(guest) = &mut self.guest {
            let best_ways = ways.iter().take(OWN_ADDRESSES);
            guest.circuits = best_ways.map(|way| address::through(server, way)).collect();
        }
        if !is_hub {
            self.meet_neighbour(server);
        }
        self.review_reach();
    }

    pub(super) fn server_gone(&mut self) {
        if let Some(guest) = &mut self.guest {
            guest.roster = None;
        }
        self.keep_neighbours(|_| false);
    }

    pub(super) fn take_roster(&mut self, from: PeerId, serial: u64, guests: &[PeerId]) {
        let is_from_server = self.server() == Some(from);
        let Some(guest) = &mut self.guest else { return };
        if !is_from_server || guest.roster > Some(serial) {
            return;
        }
        guest.roster = Some(serial);
        self.keep_neighbours(|peer| peer == from || guests.contains(&peer));
        for &peer in guests {
            let is_new = self.dialer.get(peer).is_none_or(|wanted| !wanted.is_nearby);
            if is_new && peer != *self.swarm.local_peer_id() {
                self.meet_neighbour(peer);
                self.dialer.restart(peer, Instant::now());
            }
        }
    }

    fn keep_neighbours(&mut self, is_kept: impl Fn(PeerId) -> bool) {
        let gone = self.dialer.all().map(|(peer, _)| peer).filter(|&peer| !is_kept(peer));
        for peer in Vec::from_iter(gone) {
            self.forget_neighbour(peer);
        }
    }

    /// Asks the server to have a daemon call this guest. A hub dials nobody, and calls nobody.
    pub(super) fn ask_server_for(&mut self, peer: PeerId) {
        if let Some(server) = self.server()
            && self.connections.best(server).is_some_and(|best| best.run.is_some() && !best.is_hub)
            && let Some(wanted) = self.dialer.get(peer)
            && !wanted.is_nearby
            && !self.hubs.contains(&peer)
        {
            let direct = wanted.addresses.iter().filter(|way| !address::is_relayed(way));
            self.send_note(server, &Note::Seek(peer, direct.cloned().collect()));
        }
    }

    /// The circuits stand for interfaces, since those are what a ticket names.
    pub(super) fn review_guest_reach(&mut self) {
        let Some(guest) = &self.guest else { return };
        let mut reach = Reach::default();
        (reach.listening, reach.relayed) = (guest.circuits.clone(), self.relayed());
        if reach != self.reach {
            let peers = Vec::from_iter(self.swarm.connected_peers().copied());
            let identify = &mut self.swarm.behaviour_mut().identify;
            workarounds::replace_external(
                identify,
                self.reach.listening.iter(),
                reach.listening.iter(),
            );
            identify.push(peers);
            self.reach = reach.clone();
            (self.sink)(Event::Reach(reach));
        }
    }
}
