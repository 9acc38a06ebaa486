//! The open connections to each peer, and which of two to keep.
//!
//! libp2p spreads a peer's messages over all its connections, dead or alive, so a peer is kept to
//! one. Both ends apply the same rule, and so close the same connection.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use benben_protocol::PlayerKey;
use libp2p::PeerId;
use libp2p::core::ConnectedPoint;
use libp2p::swarm::ConnectionId;

use crate::lane::Lane;
use crate::throttle::{Pace, Throttle};
use crate::transport::DIAL_TIMEOUT;
use crate::{Route, address};

/// Short enough to keep a NAT's mapping open.
pub(crate) const PING_INTERVAL: Duration = Duration::from_secs(5);
/// A connection that has answered no ping for this long is dead.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct Connection {
    pub(crate) id: ConnectionId,
    pub(crate) route: Route,
    pub(crate) is_outbound: bool,
    pub(crate) opened: Instant,
    pub(crate) heard: Instant,
    /// Names the run of the peer's daemon, once it has identified itself.
    pub(crate) run: Option<String>,
}

impl Connection {
    pub(crate) fn new(id: ConnectionId, endpoint: ConnectedPoint, now: Instant) -> Self {
        let (relayed, is_outbound) = (endpoint.is_relayed(), endpoint.is_dialer());
        let address = address::without_peer(match endpoint {
            ConnectedPoint::Dialer { address, .. } => address,
            ConnectedPoint::Listener { local_addr, .. } if relayed => local_addr,
            ConnectedPoint::Listener { send_back_addr, .. } => send_back_addr,
        });
        let mut route = Route::new(address);
        route.relayed = relayed;
        Self { id, route, is_outbound, opened: now, heard: now, run: None }
    }

    pub(crate) fn lane(&self) -> Lane {
        Lane::of(&self.route.address)
    }

    fn is_from_another_run(&self, fresh: &Self) -> bool {
        self.run.is_some() && self.run != fresh.run
    }

    /// Which to close of this connection and one that has just been identified. When both ends
    /// have dialled, this end's dial stands if it `has_priority`.
    fn loser(&self, fresh: &Self, has_priority: bool) -> Option<ConnectionId> {
        // A peer that dials again after so long has lost the connection, or has a better one.
        let is_forsaken = !fresh.is_outbound && fresh.opened > self.opened + DIAL_TIMEOUT;
        if is_forsaken || self.is_from_another_run(fresh) {
            return Some(self.id);
        }
        self.run.as_ref()?;
        let stands = match (self.lane().cmp(&fresh.lane()), self.is_outbound, fresh.is_outbound) {
            (Ordering::Equal, true, true) => return None,
            (Ordering::Equal, false, false) => self.opened > fresh.opened,
            (Ordering::Equal, is_outbound, _) => is_outbound == has_priority,
            (order, ..) => order.is_lt(),
        };
        Some(if stands { fresh.id } else { self.id })
    }
}

/// What follows when a connection has been identified.
#[derive(Debug)]
pub(crate) struct Review {
    pub(crate) needless: Vec<ConnectionId>,
    pub(crate) has_restarted: bool,
}

#[derive(Debug)]
struct Peer {
    connections: Vec<Connection>,
    throttle: Throttle,
    /// How many of its connections have closed while another stayed open.
    handovers: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Connections {
    peers: HashMap<PeerId, Peer>,
    ids: HashMap<PlayerKey, PeerId>,
}

impl Connections {
    pub(crate) fn add(&mut self, peer: PeerId, connection: Connection) {
        self.ids.extend(address::key_of(peer).map(|key| (key, peer)));
        let throttle = Throttle::new(connection.opened);
        let fresh = Peer { connections: Vec::new(), throttle, handovers: 0 };
        self.peers.entry(peer).or_insert(fresh).connections.push(connection);
    }

    pub(crate) fn remove(&mut self, peer: PeerId, id: ConnectionId) -> Option<Connection> {
        let connections = &mut self.peers.get_mut(&peer)?.connections;
        let removed = connections.remove(connections.iter().position(|open| open.id == id)?);
        if connections.is_empty() {
            self.peers.remove(&peer);
            self.ids.remove(&address::key_of(peer)?);
        }
        Some(removed)
    }

    pub(crate) fn get_mut(&mut self, peer: PeerId, id: ConnectionId) -> Option<&mut Connection> {
        self.peers.get_mut(&peer)?.connections.iter_mut().find(|open| open.id == id)
    }

    /// The peer id of a key, if it is connected.
    pub(crate) fn peer_of(&self, key: PlayerKey) -> Option<PeerId> {
        self.ids.get(&key).copied()
    }

    pub(crate) fn best(&self, peer: PeerId) -> Option<&Connection> {
        self.peers.get(&peer)?.connections.iter().min_by_key(|open| open.lane())
    }

    pub(crate) fn has_other_than(&self, peer: PeerId, id: ConnectionId) -> bool {
        self.peers
            .get(&peer)
            .is_some_and(|known| known.connections.iter().any(|open| open.id != id))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (PeerId, &Connection)> {
        self.peers
            .iter()
            .flat_map(|(&peer, known)| known.connections.iter().map(move |open| (peer, open)))
    }

    /// Notes which run answers on a connection, unless that was known.
    pub(crate) fn identify(
        &mut self,
        peer: PeerId,
        id: ConnectionId,
        run: String,
        has_priority: bool,
    ) -> Option<Review> {
        self.get_mut(peer, id).filter(|fresh| fresh.run.is_none())?.run = Some(run);
        let connections = &self.peers.get(&peer)?.connections;
        let fresh = connections.iter().find(|open| open.id == id)?;
        let mut others = connections.iter().filter(|open| open.id != id);
        Some(Review {
            needless: others.clone().filter_map(|open| open.loser(fresh, has_priority)).collect(),
            has_restarted: others.any(|open| open.is_from_another_run(fresh)),
        })
    }

    /// Counts a closed connection of a peer that has another, and gives the count so far.
    pub(crate) fn count_handover(&mut self, peer: PeerId) -> Option<u32> {
        let known = self.peers.get_mut(&peer)?;
        known.handovers += 1;
        Some(known.handovers)
    }

    pub(crate) fn charge(&mut self, peer: PeerId, bytes: usize) -> Pace {
        let known = self.peers.get_mut(&peer);
        known.map_or(Pace::Hasty, |known| known.throttle.charge(Instant::now(), bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TCP: &str = "/ip4/127.0.0.1/tcp/1";
    const QUIC: &str = "/ip4/127.0.0.1/udp/1/quic-v1";
    const RELAY: &str = "/ip4/127.0.0.1/tcp/1/p2p-circuit";

    fn open(id: usize, address: &str, is_outbound: bool, opened: Instant) -> Connection {
        Connection {
            id: ConnectionId::new_unchecked(id),
            route: Route::new(address.parse().unwrap()),
            is_outbound,
            opened,
            heard: opened,
            run: Some("one".to_owned()),
        }
    }

    #[test]
    fn two_ends_close_one_and_the_same_connection_in_any_order() {
        let kinds = [TCP, QUIC, RELAY].map(|address| [(address, true), (address, false)]).concat();
        let start = Instant::now();
        for (first, second) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            let mut closed = Vec::new();
            for is_near in [true, false] {
                let one = open(1, first.0, first.1 == is_near, start);
                let two = open(2, second.0, second.1 == is_near, start + DIAL_TIMEOUT / 2);
                closed.extend(one.loser(&two, is_near));
                closed.extend(two.loser(&one, is_near));
            }
            closed.dedup();
            assert_eq!(closed.len(), 1, "{first:?} and {second:?}");
        }
    }

    #[test]
    fn a_worse_connection_replaces_one_that_the_peer_has_lost() {
        let start = Instant::now();
        let old = open(1, TCP, true, start);
        let later = open(2, RELAY, false, start + 2 * DIAL_TIMEOUT);
        let restarted = Connection { run: Some("two".to_owned()), ..open(3, RELAY, false, start) };
        assert_eq!(old.loser(&later, true), Some(old.id));
        assert_eq!(old.loser(&restarted, true), Some(old.id));
    }
}
