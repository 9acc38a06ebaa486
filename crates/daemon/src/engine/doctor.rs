//! Saying who can be reached, why the others cannot, and what to do about it.

use std::net::IpAddr;

use benben_api::view::{self, Finding};
use benben_network::{Multiaddr, Trouble, address};
use benben_protocol::{Millis, PlayerKey};

use super::Engine;
use super::peers::{Peer, Role};
use super::waiting::{Outcome, wait};

/// Long enough for a dial that nothing answers to fail.
const DIAL_PATIENCE: Millis = Millis::seconds(7);

pub(super) const NO_HUB_ADVICE: &str = "Check that it is running. If you are both behind NATs, \
    you need a hub (`benben hub add`) or a forwarded port";
const ISOLATION_ADVICE: &str = "It is on your network, so either it has just been switched off, or \
    its firewall blocks Benben, or the Wi-Fi keeps its clients apart (client isolation). Use \
    another network, such as a phone's hotspot, or a hub";
const LIKELY_ISOLATION_ADVICE: &str = "Check that it is running. If it is on your network, its \
    firewall blocks Benben or the Wi-Fi keeps its clients apart (client isolation): use a phone's \
    hotspot or a hub. If it is elsewhere, you need a hub (`benben hub add`) or a forwarded port";
const HOSTING_ADVICE: &str = "You can still join a host who can be reached. To host, use `benben \
    hub add`, or forward a port and name it under `announce` in the config file.";

impl Engine {
    pub(super) fn list_peers(&self) -> Vec<view::Peer> {
        self.peers.connected().map(|key| self.describe_peer(key)).collect()
    }

    pub(super) fn describe_peer(&self, key: PlayerKey) -> view::Peer {
        let route = self.peers.get(key).and_then(|peer| peer.route.as_ref());
        let known = || self.peers.addresses(key).into_iter().next();
        let address = route.map(|route| route.address.clone()).or_else(known);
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

    /// Whether a daemon elsewhere on the internet could dial this one with no hub. An IPv6 address
    /// does not count: most routers close it, and many guests have no IPv6.
    pub(super) fn has_public_address(&self) -> bool {
        let reach = &self.peers.reach;
        let is_ipv4 = |own: &&Multiaddr| address::ip(own).is_some_and(|ip| ip.is_ipv4());
        reach.listening.iter().filter(is_ipv4).any(address::is_public)
            || !reach.external.iter().all(address::is_private)
    }

    pub(super) fn doctor(&mut self) -> Outcome<Vec<Finding>> {
        self.redial();
        wait(DIAL_PATIENCE, Self::has_tried_everyone, |engine| {
            let peers =
                engine.peers.iter().filter_map(|(key, peer)| engine.peer_finding(key, peer));
            Ok(engine.own_findings().into_iter().chain(peers).collect::<Vec<_>>())
        })
    }

    fn has_tried_everyone(&self) -> bool {
        let has_way_in = self.kept.is_some() || !self.peers.reach.relayed.is_empty();
        self.peers.iter().all(|(_, peer)| match peer.route {
            Some(_) => has_way_in || peer.wanted != Some(Role::Hub),
            None => peer.trouble.is_some() || (peer.wanted.is_none() && !peer.is_nearby),
        })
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
        let internet = match (
            self.has_public_address(),
            reach.relayed.iter().all(address::is_private),
        ) {
            (true, _) => Finding::good("internet", "This computer has a public address."),
            (false, false) => {
                Finding::good("internet", "Players on the internet can reach you through a hub.")
            }
            (false, true) if reach.listening.iter().any(address::is_public) => Finding::bad(
                "internet",
                "Beyond your local network you can be reached only by IPv6, if your router allows.",
                HOSTING_ADVICE,
            ),
            (false, true) => Finding::bad(
                "internet",
                "Nobody beyond your local network can reach you.",
                HOSTING_ADVICE,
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
        let trouble = peer.trouble.unwrap_or(Trouble::Silent);
        let message = format!("{who} cannot be reached: {trouble}.");
        if let Some(advice) = self.isolation_advice(peer).filter(|_| is_needed || peer.is_nearby) {
            return Some(Finding::bad("isolation", message, &format!("{advice}.")));
        }
        let advice = match trouble {
            _ if self.friends.is_blocked(key) => {
                "You have blocked this key; `benben friends remove` takes that back"
            }
            Trouble::Denied => "It is let in again after a while",
            Trouble::Stranger if is_hub => "Ask its operator for the address that it prints now",
            _ if is_hub => "Check that it is running, and that its port is open for UDP and TCP",
            Trouble::Refused => "Ask them to start Benben. The game then goes on by itself",
            _ if self.peers.reach.relayed.is_empty() => NO_HUB_ADVICE,
            _ => {
                "They are not at your hub, so they seem to be offline. It holds your moves for them"
            }
        };
        is_needed.then(|| Finding::bad(code, message, &format!("{advice}.")))
    }

    /// What to do if a peer seems to be on this local network, and yet nothing gets through to it.
    pub(super) fn isolation_advice(&self, peer: &Peer) -> Option<&'static str> {
        let reach = &self.peers.reach;
        let ours: Vec<_> = reach.listening.iter().filter_map(subnet).collect();
        // Many homes use the same numbers, and a hub would have got round the isolation.
        let looks_near = reach.relayed.is_empty()
            && peer.addresses.iter().filter_map(subnet).any(|theirs| ours.contains(&theirs));
        match peer.trouble.unwrap_or(Trouble::Silent) {
            Trouble::Silent if peer.is_nearby => Some(ISOLATION_ADVICE),
            Trouble::Silent if looks_near => Some(LIKELY_ISOLATION_ADVICE),
            _ => None,
        }
    }
}

/// The first three numbers of a private IPv4 address, which the computers of most homes share.
fn subnet(address: &Multiaddr) -> Option<[u8; 3]> {
    match address::ip(address)? {
        IpAddr::V4(ip) if ip.is_private() && !address::is_relayed(address) => {
            ip.octets().first_chunk().copied()
        }
        _ => None,
    }
}
