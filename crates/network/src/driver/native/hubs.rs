//! What only a daemon gets from its hubs: a view of its own NAT, and the DHT.

use std::time::{Duration, Instant};

use libp2p::kad::{self, GetRecordOk, InboundRequest, QueryResult, Quorum};
use libp2p::{Multiaddr, PeerId};

use crate::address;
use crate::driver::Driver;
use crate::system::{directory, workarounds};

const LOOKUP_PAUSE: Duration = Duration::from_secs(3);

impl Driver {
    /// A hub has said where it sees this daemon.
    pub(in crate::driver) fn hub_identified(&mut self, seen: &Multiaddr) {
        if address::is_relayed(seen) {
            return;
        }
        let Some(ip) = address::ip(seen) else { return };
        if address::is_public(seen) {
            self.drop_external(|own| own.is_ipv4() == ip.is_ipv4() && own != ip);
            // The router may have been given a new address.
            if self.platform.mapped.iter().any(|own| address::ip(own) != Some(ip)) {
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
            workarounds::suggest_address(&mut self.swarm.behaviour_mut().system.dcutr, &own);
        }
    }

    /// Makes a connected hub a part of the DHT and a judge of this daemon's NAT.
    pub(in crate::driver) fn enlist_hub(&mut self, hub: PeerId) {
        let (Some(wanted), is_hub) = (self.dialer.get(hub), self.is_hub()) else { return };
        let behaviour = &mut self.swarm.behaviour_mut().system;
        for way in wanted.addresses.iter().filter(|way| !address::is_websocket(way)) {
            behaviour.kad.add_address(&hub, way.clone());
        }
        if !is_hub && wanted.reservation.is_none() {
            behaviour.autonat.add_server(hub, None);
        }
    }

    pub(in crate::driver) fn dismiss_hub(&mut self, hub: PeerId) {
        let behaviour = &mut self.swarm.behaviour_mut().system;
        behaviour.kad.remove_peer(&hub);
        behaviour.autonat.remove_server(&hub);
    }

    /// Asks the DHT where a peer has gone.
    pub(in crate::driver) fn look_up(&mut self, peer: PeerId, now: Instant) {
        let Some(wanted) = self.dialer.get_mut(peer) else { return };
        if wanted.looked_up.is_none_or(|last| last + LOOKUP_PAUSE <= now) {
            wanted.looked_up = Some(now);
            self.swarm.behaviour_mut().system.kad.get_record(directory::key(peer));
        }
    }

    /// Tells the DHT where this daemon is.
    pub(super) fn publish_addresses(&mut self) {
        let all =
            self.reach.relayed.iter().chain(&self.reach.external).chain(&self.reach.listening);
        let useful = all.filter(|own| !address::is_inward(own));
        let addresses = useful.take(address::PER_PEER).cloned().collect();
        if let Some(record) = directory::write(&self.platform.keys, addresses) {
            // It fails only if the local store is full, and a player's holds one record.
            let _ = self.swarm.behaviour_mut().system.kad.put_record(record, Quorum::One);
        }
    }

    pub(super) fn handle_dht(&mut self, event: kad::Event) {
        match event {
            kad::Event::InboundRequest {
                request: InboundRequest::PutRecord { record: Some(record), source, .. },
            } => directory::keep(self.swarm.behaviour_mut().system.kad.store_mut(), record, source),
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
