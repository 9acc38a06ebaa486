//! The open connections to each peer.

use std::collections::HashMap;
use std::time::Instant;

use benben_protocol::PlayerKey;
use libp2p::PeerId;
use libp2p::swarm::ConnectionId;

use crate::throttle::Throttle;
use crate::{Route, address};

#[derive(Debug)]
struct Peer {
    routes: Vec<(ConnectionId, Route)>,
    /// Names the run of the peer's daemon.
    agent: Option<String>,
    throttle: Throttle,
}

#[derive(Debug, Default)]
pub(crate) struct Connections(HashMap<PeerId, Peer>);

impl Connections {
    pub(crate) fn opened(&mut self, peer: PeerId, id: ConnectionId, route: Route) {
        let fresh =
            || Peer { routes: Vec::new(), agent: None, throttle: Throttle::new(Instant::now()) };
        self.0.entry(peer).or_insert_with(fresh).routes.push((id, route));
    }

    pub(crate) fn closed(&mut self, peer: PeerId, id: ConnectionId) {
        if let Some(known) = self.0.get_mut(&peer) {
            known.routes.retain(|(open, _)| *open != id);
            if known.routes.is_empty() {
                self.0.remove(&peer);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The peer id of a key, if it is connected.
    pub(crate) fn peer_of(&self, key: PlayerKey) -> Option<PeerId> {
        address::peer_id(key).filter(|peer| self.0.contains_key(peer))
    }

    /// The best way in which a peer is connected.
    pub(crate) fn route(&self, peer: PeerId) -> Option<&Route> {
        self.0.get(&peer)?.routes.iter().map(|(_, route)| route).min_by_key(|route| route.relayed)
    }

    /// The relayed connections that a direct one has made needless.
    pub(crate) fn superseded(&self, peer: PeerId) -> Vec<ConnectionId> {
        let routes =
            self.0.get(&peer).filter(|_| self.route(peer).is_some_and(|route| !route.relayed));
        let relayed =
            routes.into_iter().flat_map(|known| &known.routes).filter(|(_, route)| route.relayed);
        relayed.map(|(id, _)| *id).collect()
    }

    /// Whether a peer has restarted while a connection to its last run still seems open.
    pub(crate) fn has_restarted(&mut self, peer: PeerId, agent: String) -> bool {
        let Some(known) = self.0.get_mut(&peer) else { return false };
        known.agent.replace(agent.clone()).is_some_and(|before| before != agent)
    }

    pub(crate) fn charge(&mut self, peer: PeerId, bytes: usize) -> bool {
        self.0.get_mut(&peer).is_none_or(|known| known.throttle.charge(Instant::now(), bytes))
    }
}
