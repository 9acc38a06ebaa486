//! What a daemon gets from its hubs: a way in, a view of its own NAT, and the DHT.

use std::time::{Duration, Instant};

use libp2p::core::transport::ListenerId;
use libp2p::kad::{self, GetRecordOk, InboundRequest, QueryResult, Quorum};
use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, PeerId};

use super::Driver;
use crate::lane::Lane;
use crate::{Event, address, directory, workarounds};

const LOOKUP_PAUSE: Duration = Duration::from_secs(3);

impl Driver {
    pub(super) fn add_hub(&mut self, hub: PeerId) {
        if self.hubs.insert(hub) {
            self.dialer.restart_all(Instant::now());
        }
        if let Some(known) = self.connections.best(hub).filter(|best| best.run.is_some()) {
            self.tell(hub, |key| Event::IsHub(key, known.is_hub));
        }
    }

    /// The reservation is left to end with the connection: libp2p panics if one is withdrawn while
    /// the hub's answer is on its way.
    pub(super) fn remove_hub(&mut self, hub: PeerId) {
        if self.hubs.remove(&hub) {
            let behaviour = self.swarm.behaviour_mut();
            behaviour.kad.remove_peer(&hub);
            behaviour.autonat.remove_server(&hub);
            self.review_reach();
        }
    }

    /// A hub has said where it sees this daemon, and may be the way to peers that were out of reach.
    pub(super) fn hub_identified(&mut self, seen: &Multiaddr) {
        self.dialer.restart_all(Instant::now());
        let Some(ip) = address::ip(seen).filter(|_| !address::is_relayed(seen)) else { return };
        if address::is_public(seen) {
            self.drop_external(|own| own.is_ipv4() == ip.is_ipv4() && own != ip);
            // The router may have been given a new address.
            if self.mapped.iter().any(|own| address::ip(own) != Some(ip)) {
                self.refresh_ports();
            }
            self.review_reach();
        }
        // The hub sees one lane. Most NATs keep a port's number, which gives the other.
        let guesses = self.reach.listening.iter().filter_map(|own| {
            let is_same_family = address::ip(own)?.is_ipv4() == ip.is_ipv4();
            own.replace(0, |_| is_same_family.then(|| ip.into()))
        });
        let public = self.reach.listening.iter().filter(|own| address::is_public(own)).cloned();
        for own in guesses.chain(public).chain([seen.clone()]) {
            workarounds::suggest_address(&mut self.swarm.behaviour_mut().dcutr, &own);
        }
    }

    /// Makes a connected hub a way in, a part of the DHT and a judge of this daemon's NAT.
    pub(super) fn reserve(&mut self, hub: PeerId) {
        let (Some(circuit), is_hub) = (self.circuit(hub), self.is_hub()) else { return };
        let Some(wanted) = self.dialer.get_mut(hub) else { return };
        let behaviour = self.swarm.behaviour_mut();
        for way in &wanted.addresses {
            behaviour.kad.add_address(&hub, way.clone());
        }
        if !is_hub && wanted.reservation.is_none() {
            behaviour.autonat.add_server(hub, None);
            wanted.reservation = self.swarm.listen_on(circuit).ok();
        }
    }

    pub(super) fn reservation_ended(&mut self, listener: ListenerId) {
        let holder = self.dialer.all().find(|(_, wanted)| wanted.reservation == Some(listener));
        let Some(hub) = holder.map(|(hub, _)| hub) else { return };
        self.dialer.want(hub, Instant::now()).reservation = None;
        self.dialer.retry(hub, Instant::now());
    }

    /// The way through a hub, while it is connected. A hub may list addresses that only it can use,
    /// so it is named as it was reached.
    pub(super) fn circuit(&self, hub: PeerId) -> Option<Multiaddr> {
        let best = self.connections.best(hub).filter(|_| self.hubs.contains(&hub))?;
        let way = match best {
            _ if !best.is_hub || best.lane() == Lane::Relay => return None,
            _ if best.is_outbound => &best.route.address,
            _ => self.dialer.get(hub)?.addresses.first()?,
        };
        Some(way.clone().with(Protocol::P2p(hub)).with(Protocol::P2pCircuit))
    }

    /// Asks the DHT where a peer has gone.
    pub(super) fn look_up(&mut self, peer: PeerId, now: Instant) {
        let Some(wanted) = self.dialer.get_mut(peer) else { return };
        if wanted.looked_up.is_none_or(|last| last + LOOKUP_PAUSE <= now) {
            wanted.looked_up = Some(now);
            self.swarm.behaviour_mut().kad.get_record(directory::key(peer));
        }
    }

    /// Tells the DHT where this daemon is.
    pub(super) fn publish_addresses(&mut self) {
        let all =
            self.reach.relayed.iter().chain(&self.reach.external).chain(&self.reach.listening);
        let useful = all.filter(|own| !address::is_inward(own));
        let addresses = useful.take(address::PER_PEER).cloned().collect();
        if let Some(record) = directory::write(&self.keys, addresses) {
            // It fails only if the local store is full, and a player's holds one record.
            let _ = self.swarm.behaviour_mut().kad.put_record(record, Quorum::One);
        }
    }

    pub(super) fn handle_dht(&mut self, event: kad::Event) {
        match event {
            kad::Event::InboundRequest {
                request: InboundRequest::PutRecord { record: Some(record), source, .. },
            } => directory::keep(self.swarm.behaviour_mut().kad.store_mut(), record, source),
            kad::Event::OutboundQueryProgressed {
                result: QueryResult::GetRecord(Ok(GetRecordOk::FoundRecord(found))),
                ..
            } => {
                if let Some(record) = directory::read(&found.record) {
                    tracing::debug!(peer = %record.peer_id(), "found in the DHT");
                    self.found(record.peer_id(), record.addresses().to_vec());
                }
            }
            _ => {}
        }
    }
}
