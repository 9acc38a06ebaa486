//! The life of a connection: opened, identified, and closed by either end.

use std::time::{Duration, Instant};

use libp2p::core::ConnectedPoint;
use libp2p::swarm::behaviour::ConnectionEstablished;
use libp2p::swarm::{ConnectionId, FromSwarm, NetworkBehaviour};
use libp2p::{PeerId, identify};

use super::Driver;
use crate::behaviour::FAMILY;
use crate::connections::{Connection, SILENCE};
use crate::{Event, address, dialer};

/// The least time from one connection to the next, lest two copies of a home oust each other flat out.
const REOPEN: Duration = Duration::from_millis(500);
/// Lets a peer that is stopping let go of its port first.
const REDIAL: Duration = Duration::from_millis(20);
/// Each one queues all the topics again, and gossipsub frees that queue only with the last connection.
const MAX_HANDOVERS: u32 = 32;

impl Driver {
    pub(super) fn opened(&mut self, peer: PeerId, connection: Connection) {
        let id = connection.id;
        tracing::debug!(%peer, %id, address = %connection.route.address, "connection opened");
        let dial = self.dialer.get_mut(peer).and_then(|wanted| wanted.dials.remove(&id));
        // AutoNAT's call back to a player has done its work by getting through.
        let is_probe = self.is_hub() && connection.is_outbound && dial.is_none();
        if is_probe || address::key_of(peer).is_none() {
            self.swarm.close_connection(id);
            return;
        }
        self.connections.add(peer, connection);
        if self.connections.best(peer).is_some_and(|best| best.id == id) {
            self.report_route(peer);
        }
    }

    pub(super) fn identified(&mut self, peer: PeerId, id: ConnectionId, info: identify::Info) {
        if !info.protocol_version.starts_with(FAMILY) {
            self.forget_neighbour(peer);
            return self.close(peer, id);
        }
        let has_priority = *self.swarm.local_peer_id() < peer;
        // Not before now: until it is identified, a new connection may still fail at the far end.
        if let Some(review) = self.connections.identify(peer, id, info.agent_version, has_priority)
        {
            if review.has_restarted {
                self.report_gone(peer);
            }
            let is_reported =
                self.connections.best(peer).is_some_and(|best| review.needless.contains(&best.id));
            review.needless.into_iter().for_each(|id| self.close(peer, id));
            if review.has_restarted && !is_reported {
                self.report_route(peer);
            }
            self.dialer.restart(peer, Instant::now());
            if self.hubs.contains(&peer) {
                self.hub_identified(&info.observed_addr);
            }
        }
        self.found(peer, info.listen_addrs);
    }

    pub(super) fn closed(&mut self, peer: PeerId, id: ConnectionId, endpoint: &ConnectedPoint) {
        self.forget(peer, id);
        let Some(handovers) = self.connections.count_handover(peer) else { return };
        if handovers > MAX_HANDOVERS {
            return self.close_where(|other, _| other == peer);
        }
        // Gossipsub names its topics only on a peer's first connection, which may have been dead.
        let behaviour = self.swarm.behaviour_mut();
        behaviour.gossip.on_swarm_event(FromSwarm::ConnectionEstablished(ConnectionEstablished {
            peer_id: peer,
            connection_id: id,
            endpoint,
            failed_addresses: &[],
            other_established: 0,
        }));
        // It does not wake a connection that has yet to send anything, and this does.
        behaviour.identify.push([peer]);
    }

    /// `passed` is the time since the last tick by the wall clock.
    pub(super) fn handle_tick(&mut self, now: Instant, passed: Duration) {
        if passed > SILENCE {
            tracing::info!("reconnecting after a sleep");
            self.dialer.restart_all(now);
        }
        self.retry_upnp(now);
        self.close_where(|_, open| passed.max(now - open.heard) > SILENCE);
        for (peer, _) in Vec::from_iter(self.bans.extract_if(|_, end| *end <= now)) {
            self.unban(peer);
        }
        for (peer, _) in Vec::from_iter(self.partings.extract_if(|_, end| *end <= now)) {
            if self.dialer.get(peer).is_none() {
                self.close_where(|other, open| other == peer && open.is_outbound);
            }
        }
    }

    pub(super) fn close_where(&mut self, is_doomed: impl Fn(PeerId, &Connection) -> bool) {
        let doomed = self.connections.all().filter(|(peer, open)| is_doomed(*peer, open));
        for (peer, id) in Vec::from_iter(doomed.map(|(peer, open)| (peer, open.id))) {
            self.close(peer, id);
        }
    }

    /// Closing a dead connection can take a while, so it is forgotten at once.
    fn close(&mut self, peer: PeerId, id: ConnectionId) {
        tracing::debug!(%peer, %id, "closing a connection");
        self.swarm.close_connection(id);
        self.forget(peer, id);
    }

    fn forget(&mut self, peer: PeerId, id: ConnectionId) {
        let was_best = self.connections.best(peer).is_some_and(|best| best.id == id);
        let Some(gone) = self.connections.remove(peer, id).filter(|_| was_best) else { return };
        self.report_route(peer);
        let now = Instant::now();
        match gone.run {
            Some(_) => {
                let soonest = gone.opened + dialer::jitter(REOPEN);
                self.dialer.restart(peer, soonest.max(now + dialer::jitter(REDIAL)));
            }
            // A peer that is full, or that blocks this daemon, hangs up before it says who it is.
            None => self.dialer.retry(peer, now),
        }
    }

    fn report_route(&mut self, peer: PeerId) {
        match self.connections.best(peer) {
            Some(best) => self.tell(peer, |key| Event::Connected(key, best.route.clone())),
            None => self.report_gone(peer),
        }
    }

    fn report_gone(&mut self, peer: PeerId) {
        self.tell(peer, Event::Disconnected);
        for id in self.requests.abandon(peer) {
            (self.sink)(Event::Response(id, None));
        }
    }
}
