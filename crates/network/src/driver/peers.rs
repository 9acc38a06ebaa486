//! The life of a connection: opened, identified, and closed by either end.

use std::time::Duration;

use libp2p::swarm::ConnectionId;
use libp2p::{PeerId, identify};
use web_time::Instant;

use super::Driver;
use crate::behaviour::{DHT_PROTOCOL, FAMILY};
use crate::connections::Connection;
use crate::liveness::SILENCE;
use crate::{Event, Route, Trouble, address, dialer};

/// The least time between connections, lest two copies of a home oust each other flat out.
const REOPEN: Duration = Duration::from_millis(500);
/// Lets a peer that is stopping let go of its port first.
const REDIAL: Duration = Duration::from_millis(20);
/// A connection that is closing seems to refuse every protocol, and is gone after this long.
const MUTE_WAIT: Duration = Duration::from_secs(1);
/// What a peer is charged, as if in bytes, for a new connection and for saying who it is.
const CONNECTION_COST: usize = 64 * 1024;
const IDENTIFY_COST: usize = 4 * 1024;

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
        let Route { address: far_end, relayed, .. } = &connection.route;
        if !connection.is_outbound && !relayed && address::is_websocket(far_end) {
            self.guest_arrived(peer);
        }
        self.connections.add(peer, connection);
        if self.connections.best(peer).is_some_and(|best| best.id == id) {
            self.report_route(peer);
        }
        self.charge(peer, CONNECTION_COST);
    }

    pub(super) fn identified(&mut self, peer: PeerId, id: ConnectionId, info: identify::Info) {
        if !info.protocol_version.starts_with(FAMILY) {
            return self.close_foreign(peer, id);
        }
        self.charge(peer, IDENTIFY_COST);
        let is_hub = info.protocols.contains(&DHT_PROTOCOL);
        let has_priority = *self.swarm.local_peer_id() < peer;
        // Not before now: until it is identified, a new connection may still fail at the far end.
        let run = info.agent_version;
        if let Some(review) = self.connections.identify(peer, id, run, is_hub, has_priority) {
            if is_hub {
                self.swarm.behaviour_mut().gossip.tell_all(id);
            }
            if review.has_restarted {
                self.report_run_ended(peer);
            }
            let is_reported =
                self.connections.best(peer).is_some_and(|best| review.needless.contains(&best.id));
            review.needless.into_iter().for_each(|id| self.close(peer, id));
            if review.has_restarted && !is_reported {
                self.report_route(peer);
            }
            self.dialer.restart(peer, Instant::now());
            if self.hubs.contains(&peer) {
                self.tell(peer, |key| Event::IsHub(key, is_hub));
                self.hub_identified(&info.observed_addr);
            }
            // It may be the way to peers that were out of reach.
            if self.hubs.contains(&peer) || self.server() == Some(peer) {
                self.dialer.restart_all(Instant::now());
            }
        }
        if self.server() == Some(peer) {
            self.server_identified(peer, &info.listen_addrs);
        }
        self.found(peer, info.listen_addrs);
    }

    pub(super) fn not_identified(&mut self, peer: PeerId, id: ConnectionId, is_refused: bool) {
        match self.connections.get_mut(peer, id) {
            Some(open) if open.run.is_some() => {}
            Some(open) if is_refused => open.mute_since = Some(Instant::now()),
            // libp2p would ask again only after minutes, and a new connection asks at once.
            Some(_) => self.close(peer, id),
            None => {}
        }
    }

    /// A player's program need not say what it is, but a hub must.
    fn close_mute_hubs(&mut self, now: Instant) {
        let is_mute = |(peer, open): &(PeerId, &Connection)| {
            let has_lasted = open.mute_since.is_some_and(|since| since + MUTE_WAIT <= now);
            has_lasted && open.run.is_none() && self.hubs.contains(peer)
        };
        let mute = self.connections.all().filter(is_mute).map(|(peer, open)| (peer, open.id));
        for (peer, id) in Vec::from_iter(mute) {
            self.close_foreign(peer, id);
        }
    }

    /// Hangs up on a program that is not Benben, and stops dialling it.
    fn close_foreign(&mut self, peer: PeerId, id: ConnectionId) {
        let Some(lane) = self.connections.get_mut(peer, id).map(|open| open.lane()) else { return };
        self.forget_neighbour(peer);
        self.close(peer, id);
        if let Some(wanted) = self.dialer.get_mut(peer) {
            wanted.failures.insert(lane, Trouble::Foreign);
            self.tell(peer, |key| Event::Unreachable(key, Trouble::Foreign));
        }
    }

    /// `passed` is the time since the last tick by the wall clock.
    pub(super) fn handle_tick(&mut self, now: Instant, passed: Duration) {
        if passed > SILENCE {
            tracing::info!("reconnecting after a sleep");
            self.refresh_ports();
            self.dialer.restart_all(now);
        }
        self.connections.handle_tick(now);
        self.close_where(|_, open| passed > SILENCE || open.liveness.is_dead(now));
        self.close_mute_hubs(now);
        self.meters.forget_closed();
        self.swarm.behaviour_mut().gossip.handle_tick(now);
        for (peer, addresses) in self.allowances.handle_tick(now) {
            self.report_addresses(peer, addresses);
        }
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

    pub(super) fn forget(&mut self, peer: PeerId, id: ConnectionId) {
        let was_best = self.connections.best(peer).is_some_and(|best| best.id == id);
        let Some(gone) = self.connections.remove(peer, id) else { return };
        if !was_best {
            return;
        }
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
        self.report_run_ended(peer);
        self.guest_left(peer);
    }

    /// Ends what depended on a run of the peer's daemon.
    fn report_run_ended(&mut self, peer: PeerId) {
        if self.server() == Some(peer) {
            self.server_gone();
        }
        self.tell(peer, Event::Disconnected);
        for id in self.requests.abandon(peer) {
            (self.sink)(Event::Response(id, None));
        }
    }
}
