//! Finding other daemons on the local network by mDNS.

use std::time::Duration;

use libp2p::{PeerId, mdns};

use crate::address;
use crate::driver::Driver;
use crate::system::workarounds;

const MDNS_TTL: Duration = Duration::from_secs(60);
const MDNS_INTERVAL: Duration = Duration::from_secs(15);

impl Driver {
    /// Its first query makes every daemon answer, this one too, so it must know its addresses.
    pub(super) fn start_mdns(&mut self) {
        if self.config.discovery {
            self.swarm.behaviour_mut().system.mdns_v4 = self.new_mdns(false).into();
            self.review_mdns();
        }
    }

    /// Adds mDNS over IPv6 once there is an address that a neighbour could dial.
    pub(super) fn review_mdns(&mut self) {
        let mut hosts = self.reach.listening.iter().filter_map(address::ip);
        let has_ipv6 = hosts.any(|ip| ip.is_ipv6() && !ip.is_loopback());
        let behaviour = &self.swarm.behaviour().system;
        if has_ipv6 && behaviour.mdns_v4.is_enabled() && !behaviour.mdns_v6.is_enabled() {
            self.swarm.behaviour_mut().system.mdns_v6 = self.new_mdns(true).into();
        }
    }

    fn new_mdns(&self, enable_ipv6: bool) -> Option<mdns::tokio::Behaviour> {
        let config = mdns::Config { ttl: MDNS_TTL, query_interval: MDNS_INTERVAL, enable_ipv6 };
        let mut mdns = mdns::tokio::Behaviour::new(config, *self.swarm.local_peer_id())
            .inspect_err(|error| tracing::warn!(%error, "cannot look for neighbours"))
            .ok()?;
        let sockets = self.listeners.iter().filter(|(_, own)| !address::is_relayed(own));
        workarounds::replay_listeners(&mut mdns, sockets);
        Some(mdns)
    }

    pub(super) fn handle_mdns(&mut self, event: mdns::Event) {
        match event {
            mdns::Event::Discovered(found) => {
                for (peer, way) in found {
                    if address::is_dialable(&way) && !address::is_relayed(&way) {
                        self.meet_neighbour(peer);
                        self.learn(peer, vec![way]);
                    }
                }
            }
            // Addresses expire one by one, and a neighbour may have moved to another.
            mdns::Event::Expired(gone) => {
                for (peer, _) in gone {
                    if !self.is_announced(peer) {
                        self.forget_neighbour(peer);
                    }
                }
            }
        }
    }

    fn is_announced(&self, peer: PeerId) -> bool {
        let behaviour = &self.swarm.behaviour().system;
        let both = [behaviour.mdns_v4.as_ref(), behaviour.mdns_v6.as_ref()].into_iter().flatten();
        both.flat_map(|mdns| mdns.discovered_nodes()).any(|seen| *seen == peer)
    }
}
