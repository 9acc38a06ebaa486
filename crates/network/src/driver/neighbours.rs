//! Finding other daemons on the local network by mDNS.

use std::time::{Duration, Instant};

use libp2p::swarm::{FromSwarm, NetworkBehaviour, NewListenAddr};
use libp2p::{Multiaddr, PeerId, mdns};

use super::Driver;
use crate::{Event, address};

/// The most neighbours that are dialled for having announced themselves.
const MAX_NEIGHBOURS: usize = 256;
const MDNS: mdns::Config = mdns::Config {
    ttl: Duration::from_secs(60),
    query_interval: Duration::from_secs(15),
    enable_ipv6: false,
};

impl Driver {
    /// Its first query makes every daemon answer, this one too, so it must know its addresses.
    pub(super) fn start_mdns(&mut self) {
        if self.config.discovery {
            match mdns::tokio::Behaviour::new(MDNS, *self.swarm.local_peer_id()) {
                Ok(mdns) => self.swarm.behaviour_mut().mdns = Some(self.briefed(mdns)).into(),
                Err(error) => tracing::warn!(%error, "cannot look for neighbours"),
            }
        }
    }

    pub(super) fn briefed<B: NetworkBehaviour>(&self, mut behaviour: B) -> B {
        for (id, addr) in self.listeners.iter().filter(|(_, own)| !address::is_relayed(own)) {
            let listening = NewListenAddr { listener_id: *id, addr };
            behaviour.on_swarm_event(FromSwarm::NewListenAddr(listening));
        }
        behaviour
    }

    pub(super) fn handle_mdns(&mut self, event: mdns::Event) {
        match event {
            mdns::Event::Discovered(found) => {
                for (peer, way) in found.into_iter().filter(|(_, way)| !address::is_relayed(way)) {
                    self.meet_neighbour(peer, way);
                }
            }
            // Addresses expire one by one, and a neighbour may have moved to another.
            mdns::Event::Expired(gone) => {
                for (peer, _) in gone {
                    let mdns = self.swarm.behaviour().mdns.as_ref();
                    if mdns.is_none_or(|mdns| mdns.discovered_nodes().all(|seen| *seen != peer)) {
                        self.forget_neighbour(peer);
                    }
                }
            }
        }
    }

    fn meet_neighbour(&mut self, peer: PeerId, way: Multiaddr) {
        if self.dialer.get(peer).is_none_or(|wanted| !wanted.is_nearby) {
            let neighbours = self.dialer.all().filter(|(_, wanted)| wanted.is_nearby).count();
            if neighbours >= MAX_NEIGHBOURS || address::key_of(peer).is_none() {
                return;
            }
            self.dialer.want(peer, Instant::now()).is_nearby = true;
            self.tell(peer, |key| Event::Nearby(key, true));
        }
        self.learn(peer, vec![way]);
    }

    pub(super) fn forget_neighbour(&mut self, peer: PeerId) {
        if self.dialer.get_mut(peer).is_some_and(|wanted| std::mem::take(&mut wanted.is_nearby)) {
            self.dialer.release(peer);
            self.tell(peer, |key| Event::Nearby(key, false));
        }
    }
}
