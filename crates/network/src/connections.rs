//! The open connections to each peer, and which of two to keep.
//!
//! libp2p spreads a peer's messages over all its connections, dead or alive, so a peer is kept to
//! one. Both ends apply the same rule, and so close the same connection.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::net::IpAddr;

use benben_protocol::PlayerKey;
use libp2p::PeerId;
use libp2p::core::ConnectedPoint;
use libp2p::swarm::ConnectionId;
use web_time::Instant;

use crate::lane::Lane;
use crate::liveness::Liveness;
use crate::transport::DIAL_TIMEOUT;
use crate::{Route, address, system};

#[derive(Debug)]
pub(crate) struct Connection {
    pub(crate) id: ConnectionId,
    pub(crate) route: Route,
    pub(crate) is_outbound: bool,
    pub(crate) opened: Instant,
    /// The address of this computer that it goes out from, as far as can be told.
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser sees no interfaces"))]
    pub(crate) source: Option<IpAddr>,
    pub(crate) liveness: Liveness,
    /// Names the run of the peer's daemon, once it has identified itself.
    pub(crate) run: Option<String>,
    /// Whether the peer has identified itself as a hub.
    pub(crate) is_hub: bool,
    /// When the peer seemed to say that it does not speak identify.
    pub(crate) mute_since: Option<Instant>,
}

impl Connection {
    pub(crate) fn new(
        id: ConnectionId,
        endpoint: ConnectedPoint,
        liveness: Liveness,
        now: Instant,
    ) -> Self {
        let (relayed, is_outbound) = (endpoint.is_relayed(), endpoint.is_dialer());
        let address = address::without_peer(match endpoint {
            ConnectedPoint::Dialer { address, .. } => address,
            ConnectedPoint::Listener { local_addr, .. } if relayed => local_addr,
            ConnectedPoint::Listener { send_back_addr, .. } => send_back_addr,
        });
        let source = address::ip(&address).and_then(system::source_for);
        let mut route = Route::new(address);
        route.relayed = relayed;
        Self {
            id,
            route,
            is_outbound,
            opened: now,
            source,
            liveness,
            run: None,
            is_hub: false,
            mute_since: None,
        }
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

#[derive(Debug, Default)]
pub(crate) struct Connections {
    peers: HashMap<PeerId, Vec<Connection>>,
    ids: HashMap<PlayerKey, PeerId>,
}

impl Connections {
    pub(crate) fn add(&mut self, peer: PeerId, connection: Connection) {
        self.ids.extend(address::key_of(peer).map(|key| (key, peer)));
        self.peers.entry(peer).or_default().push(connection);
    }

    pub(crate) fn remove(&mut self, peer: PeerId, id: ConnectionId) -> Option<Connection> {
        let connections = self.peers.get_mut(&peer)?;
        let removed = connections.remove(connections.iter().position(|open| open.id == id)?);
        if connections.is_empty() {
            self.peers.remove(&peer);
            self.ids.remove(&address::key_of(peer)?);
        }
        Some(removed)
    }

    pub(crate) fn get_mut(&mut self, peer: PeerId, id: ConnectionId) -> Option<&mut Connection> {
        self.peers.get_mut(&peer)?.iter_mut().find(|open| open.id == id)
    }

    /// The peer id of a key, if it is connected.
    pub(crate) fn peer_of(&self, key: PlayerKey) -> Option<PeerId> {
        self.ids.get(&key).copied()
    }

    pub(crate) fn best(&self, peer: PeerId) -> Option<&Connection> {
        self.peers.get(&peer)?.iter().min_by_key(|open| open.lane())
    }

    pub(crate) fn has_other_than(&self, peer: PeerId, id: ConnectionId) -> bool {
        self.peers.get(&peer).is_some_and(|known| known.iter().any(|open| open.id != id))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (PeerId, &Connection)> {
        self.peers.iter().flat_map(|(&peer, known)| known.iter().map(move |open| (peer, open)))
    }

    /// Notes which run answers on a connection, unless that was known.
    pub(crate) fn identify(
        &mut self,
        peer: PeerId,
        id: ConnectionId,
        run: String,
        is_hub: bool,
        has_priority: bool,
    ) -> Option<Review> {
        let fresh = self.get_mut(peer, id).filter(|fresh| fresh.run.is_none())?;
        (fresh.run, fresh.is_hub) = (Some(run), is_hub);
        let connections = self.peers.get(&peer)?;
        let fresh = connections.iter().find(|open| open.id == id)?;
        let mut others = connections.iter().filter(|open| open.id != id);
        Some(Review {
            needless: others.clone().filter_map(|open| open.loser(fresh, has_priority)).collect(),
            has_restarted: others.any(|open| open.is_from_another_run(fresh)),
        })
    }

    pub(crate) fn handle_tick(&mut self, now: Instant) {
        self.peers.values_mut().flatten().for_each(|open| open.liveness.handle_tick(now));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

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
            source: None,
            liveness: Liveness::new(Arc::default(), Duration::ZERO, opened),
            is_hub: false,
            mute_since: None,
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
