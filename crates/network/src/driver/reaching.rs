//! Reaching others and being reachable: dialling, hubs, and the DHT.

use libp2p::core::transport::ListenerId;
use libp2p::kad::store::RecordStore;
use libp2p::kad::{self, GetRecordOk, InboundRequest, QueryResult, Quorum};
use libp2p::swarm::DialError;
use libp2p::swarm::dial_opts::{DialOpts, PeerCondition};
use libp2p::{Multiaddr, PeerId};

use super::Driver;
use crate::address::{self, key_of};
use crate::{Event, Reach, dialer, directory};

impl Driver {
    /// Dials a wanted peer at its own addresses and through every connected hub.
    pub(super) fn reach_out(&mut self, peer: PeerId) {
        if self.connections.route(peer).is_some() {
            return self.use_hub(peer);
        }
        let Some(wanted) = self.dialer.0.get(&peer) else { return };
        let mut addresses = wanted.addresses.clone();
        if !wanted.is_hub && !self.is_hub {
            let circuits: Vec<_> =
                self.dialer.hubs().filter_map(|(hub, _)| self.circuit(hub)).collect();
            addresses.retain(|known| !circuits.iter().any(|circuit| same_hub(circuit, known)));
            addresses.splice(..0, circuits);
        }
        let options = DialOpts::peer_id(peer)
            .condition(PeerCondition::DisconnectedAndNotDialing)
            .addresses(addresses);
        match self.swarm.dial(options.build()) {
            Ok(()) => {}
            Err(DialError::DialPeerConditionFalse(_)) => self.dialer.retry(peer),
            Err(error) => self.dial_failed(peer, &error),
        }
    }

    pub(super) fn dial_failed(&mut self, peer: PeerId, error: &DialError) {
        tracing::debug!(%peer, %error, "dial failed");
        let (Some(wanted), Some(key), None) =
            (self.dialer.0.get(&peer), key_of(peer), self.connections.route(peer))
        else {
            return;
        };
        if !wanted.is_hub
            && !self.is_hub
            && self.dialer.hubs().any(|(hub, _)| self.circuit(hub).is_some())
        {
            self.swarm.behaviour_mut().kad.get_record(directory::key(peer));
        }
        (self.sink)(Event::Unreachable(key, explain(error).to_owned()));
        self.dialer.retry(peer);
    }

    /// Makes a connected hub a way in, a part of the DHT and a judge of this daemon's NAT.
    pub(super) fn use_hub(&mut self, hub: PeerId) {
        let (Some(circuit), Some(wanted)) = (self.circuit(hub), self.dialer.0.get_mut(&hub)) else {
            return;
        };
        if !wanted.is_hub || wanted.listener.is_some() {
            return;
        }
        let behaviour = self.swarm.behaviour_mut();
        if let Some(address) = wanted.addresses.first() {
            behaviour.kad.add_address(&hub, address.clone());
        }
        if !self.is_hub {
            behaviour.autonat.add_server(hub, None);
            wanted.listener = self.swarm.listen_on(circuit).ok();
        }
    }

    pub(super) fn listener_closed(&mut self, listener: ListenerId) {
        let hub =
            self.dialer.0.iter_mut().find_map(|(&hub, wanted)| {
                wanted.listener.take_if(|id| *id == listener).map(|_| hub)
            });
        hub.into_iter().for_each(|hub| self.dialer.retry(hub));
        self.review_reach();
    }

    /// Notes where a peer says it is. A hub keeps to the addresses that it was given.
    pub(super) fn found(&mut self, peer: PeerId, addresses: Vec<Multiaddr>) {
        let wanted = self.dialer.0.get(&peer);
        if wanted.is_some_and(|wanted| wanted.is_hub) {
            return;
        }
        if wanted.is_some() && !self.is_hub {
            self.dialer.want(peer, addresses.clone(), false);
        }
        key_of(peer)
            .into_iter()
            .for_each(|key| (self.sink)(Event::Addresses(key, addresses.clone())));
    }

    pub(super) fn review_reach(&mut self) {
        let listeners = self.swarm.listeners().filter(|found| address::is_dialable(found)).cloned();
        let (mut relayed, mut listening): (Vec<_>, Vec<_>) =
            listeners.map(address::without_peer).partition(address::is_relayed);
        if self.is_hub {
            // A relay gives out only its external addresses, and with none it refuses everyone.
            listening
                .iter()
                .filter(|own| !self.reach.listening.contains(own))
                .for_each(|own| self.swarm.add_external_address(own.clone()));
        }
        // A hub may list addresses that only it can use, so each is named as it was reached.
        let circuits = self.dialer.hubs().filter_map(|(hub, _)| self.circuit(hub));
        relayed = circuits
            .filter(|circuit| relayed.iter().any(|reserved| same_hub(reserved, circuit)))
            .collect();
        let external = self.swarm.external_addresses().cloned().map(address::without_peer);
        let external = external
            .filter(|found| !address::is_relayed(found) && !listening.contains(found))
            .collect();
        listening.sort();
        relayed.sort();
        let reach = Reach { listening, external, relayed };
        if reach == self.reach {
            return;
        }
        self.dialer.retry_all();
        let all = reach.relayed.iter().chain(&reach.external).chain(&reach.listening);
        let addresses = all
            .filter(|own| !address::is_loopback(own) || address::is_relayed(own))
            .take(address::PER_PEER)
            .cloned()
            .collect();
        if let Some(record) =
            directory::write(&self.keys, addresses).filter(|_| !reach.relayed.is_empty())
        {
            let _ = self.swarm.behaviour_mut().kad.put_record(record, Quorum::One);
        }
        self.reach = reach.clone();
        (self.sink)(Event::Reach(reach));
    }

    pub(super) fn handle_dht(&mut self, event: kad::Event) {
        match event {
            kad::Event::InboundRequest {
                request: InboundRequest::PutRecord { record: Some(record), .. },
            } => {
                let store = self.swarm.behaviour_mut().kad.store_mut();
                let sequence =
                    |record: &kad::Record| directory::read(record).map(|read| read.seq());
                let held = store.get(&record.key).and_then(|held| sequence(&held));
                if sequence(&record).is_some_and(|fresh| Some(fresh) >= held) {
                    let _ = store.put(record);
                }
            }
            kad::Event::OutboundQueryProgressed {
                result: QueryResult::GetRecord(Ok(GetRecordOk::FoundRecord(found))),
                ..
            } => {
                if let Some(record) = directory::read(&found.record) {
                    self.found(record.peer_id(), record.addresses().to_vec());
                }
            }
            _ => {}
        }
    }

    /// The way through a hub, while it is connected directly.
    fn circuit(&self, hub: PeerId) -> Option<Multiaddr> {
        let route = self.connections.route(hub).filter(|route| !route.relayed)?;
        Some(dialer::circuit(hub, &route.address))
    }
}

fn same_hub(a: &Multiaddr, b: &Multiaddr) -> bool {
    let hub = |address: &Multiaddr| {
        address.iter().find_map(|part| {
            if let libp2p::multiaddr::Protocol::P2p(hub) = part { Some(hub) } else { None }
        })
    };
    hub(a).is_some() && hub(a) == hub(b)
}

fn explain(error: &DialError) -> &'static str {
    match error {
        DialError::NoAddresses => "no address is known for it",
        DialError::WrongPeerId { .. } => "another daemon answers at its last address",
        DialError::Denied { .. } => "it is blocked, or was dropped for sending bad messages",
        DialError::Transport(attempts) if format!("{attempts:?}").contains("ConnectionRefused") => {
            "its computer answers, but no daemon listens there"
        }
        _ => "nothing answers at its addresses",
    }
}
