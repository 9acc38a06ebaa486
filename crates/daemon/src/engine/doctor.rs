//! Saying who can be reached, why the others cannot, and what to do about it.

use benben_api::view::{self, Finding};
use benben_network::{Multiaddr, address};
use benben_protocol::{Millis, PlayerKey};

use super::Engine;
use super::peers::{Peer, Role};
use super::waiting::{Outcome, wait};

/// Long enough for a dial that nothing answers to fail.
const DIAL_PATIENCE: Millis = Millis::seconds(7);

pub(super) const ISOLATION_ADVICE: &str = "It is on your network, so either it is switched off, or its \
    firewall blocks Benben, or the Wi-Fi keeps its clients apart (client isolation). Use another \
    network, such as a phone's hotspot, or a hub";

impl Engine {
    pub(super) fn list_peers(&self) -> Vec<view::Peer> {
        self.peers.connected().map(|key| self.describe_peer(key)).collect()
    }

    pub(super) fn describe_peer(&self, key: PlayerKey) -> view::Peer {
        let route = self.peers.get(key).and_then(|peer| peer.route.as_ref());
        let address = route.map(|route| route.address.clone()).or(self
            .peers
            .addresses(key)
            .into_iter()
            .next());
        view::Peer {
            key,
            peer_id: address::peer_id(key).map(|id| id.to_string()).unwrap_or_default(),
            name: self.name_of(key),
            connected: route.is_some(),
            relayed: route.is_some_and(|route| route.relayed),
            address: address.map(|address| address.to_string()),
            nearby: self.peers.is_nearby(key),
            hub: self.is_hub(key),
        }
    }

    /// Whether a daemon elsewhere on the internet could dial this one with no hub.
    pub(super) fn has_public_address(&self) -> bool {
        let reach = &self.peers.reach;
        reach.listening.iter().any(address::is_public)
            || !reach.external.iter().all(address::is_private)
    }

    pub(super) fn doctor(&mut self) -> Outcome<Vec<Finding>> {
        self.outbox.command(benben_network::Command::Redial);
        let is_untried = |peer: &Peer| {
            peer.route.is_none()
                && peer.trouble.is_none()
                && (peer.wanted.is_some() || peer.is_nearby)
        };
        wait(
            DIAL_PATIENCE,
            move |engine| !engine.peers.iter().any(|(_, peer)| is_untried(peer)),
            |engine| {
                let mut findings = engine.own_findings();
                findings.extend(
                    engine.peers.iter().filter_map(|(key, peer)| engine.peer_finding(key, peer)),
                );
                Ok(findings)
            },
        )
    }

    fn own_findings(&self) -> Vec<Finding> {
        let reach = &self.peers.reach;
        let listening = match self.own_addresses().first() {
            None => Finding::bad(
                "listening",
                "The daemon has no address.",
                "Connect this computer to a network.",
            ),
            Some(own) if address::is_loopback(own) => {
                Finding::good("listening", "The daemon listens on this computer only.")
            }
            Some(own) => Finding::good("listening", format!("The daemon listens on {own}.")),
        };
        let neighbours = self.peers.iter().filter(|(_, peer)| peer.is_nearby).count();
        let discovery = match neighbours {
            _ if self.config.discovery != Some(true) => {
                "Discovery is off, so neighbours need a ticket.".to_owned()
            }
            0 => "No neighbour is in sight. If one is running, this network blocks multicast or \
                  keeps its clients apart; try a ticket."
                .to_owned(),
            count => format!("Neighbours in sight: {count}."),
        };
        let internet = match (self.has_public_address(), reach.relayed.is_empty()) {
            (true, _) => Finding::good("internet", "This computer has a public address."),
            (false, false) => {
                Finding::good("internet", "Players on the internet can reach you through a hub.")
            }
            (false, true) => Finding::bad(
                "internet",
                "Nobody beyond your local network can reach you.",
                "You can still join a host who can be reached. To host, use `benben hub add`, or \
                 forward a port and name it under `announce` in the config file.",
            ),
        };
        let mut findings = vec![listening, Finding::good("discovery", discovery), internet];
        let full_disk = |failure| {
            Finding::bad(
                "storage",
                format!("The last write failed: {failure}."),
                "Free some space.",
            )
        };
        findings.extend(self.write_failure.as_ref().map(full_disk));
        findings
    }

    fn peer_finding(&self, key: PlayerKey, peer: &Peer) -> Option<Finding> {
        let is_hub = peer.wanted == Some(Role::Hub);
        let is_needed = is_hub || (peer.wanted.is_some() && !peer.games.is_empty());
        let (code, who) = match is_hub {
            true => ("hub", format!("Hub #{}", key.fingerprint())),
            false => ("peer", self.label(key)),
        };
        if let Some(route) = &peer.route {
            let how = if route.relayed {
                "through a hub".to_owned()
            } else {
                format!("directly, at {}", route.address)
            };
            return is_needed.then(|| Finding::good(code, format!("{who} is connected {how}.")));
        }
        let why = peer.trouble.as_deref().unwrap_or(SILENT);
        let message = format!("{who} cannot be reached: {why}.");
        let (code, advice) = match () {
            () if !is_needed && !peer.is_nearby => return None,
            () if self.friends.is_blocked(key) => {
                (code, "You have blocked this key; `benben friends remove` takes that back")
            }
            () if self.seems_isolated(peer) => ("isolation", ISOLATION_ADVICE),
            () if is_hub => {
                (code, "Check that it is running, and that its port is open for UDP and TCP")
            }
            () if why != SILENT => {
                (code, "Ask them to start Benben. The game then goes on by itself")
            }
            () if self.peers.reach.relayed.is_empty() => (
                code,
                "They may be offline. If you are both behind NATs, you need a hub (`benben hub add`) or a forwarded port",
            ),
            () => (
                code,
                "They are not at your hub, so they seem to be offline. It holds your moves for them",
            ),
        };
        Some(Finding::bad(code, message, &format!("{advice}.")))
    }

    /// Whether a peer is on this local network, and yet nothing gets through to it.
    pub(super) fn seems_isolated(&self, peer: &Peer) -> bool {
        let ours: Vec<_> = self.peers.reach.listening.iter().filter_map(subnet).collect();
        let is_neighbour = peer.is_nearby
            || peer.addresses.iter().filter_map(subnet).any(|theirs| ours.contains(&theirs));
        is_neighbour && peer.trouble.as_deref().is_none_or(|why| why == SILENT)
    }
}

/// The network's words for a dial that was neither answered nor refused.
const SILENT: &str = "nothing answers at its addresses";

/// The first three numbers of a private IPv4 address, which most home networks share.
fn subnet(address: &Multiaddr) -> Option<String> {
    let is_local = address::is_private(address)
        && !address::is_loopback(address)
        && !address::is_relayed(address);
    let text = is_local.then(|| address.to_string())?;
    Some(text.strip_prefix("/ip4/")?.rsplit_once('.')?.0.to_owned())
}
