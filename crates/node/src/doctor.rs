//! Saying who can be reached, why the others cannot, and what to do about it.

use std::collections::BTreeMap;
use std::net::IpAddr;

use benben_model::view::{self, Finding};
use benben_model::{Code, Failure, Remedy};
use benben_protocol::address::{self, DialFailure, Multiaddr};
use benben_protocol::{Millis, Name, PlayerKey};

use crate::contacts::Contacts;
use crate::fetches::Fetch;
use crate::game::Game;
use crate::lookup::label;
use crate::own_addresses::OwnAddresses;
use crate::peers::{Peer, Peers, Role};

pub(crate) const NOT_A_HUB: &str = "it is a player's daemon, and is not running as a hub";
pub(crate) const FLAPPING_ADVICE: &str = "That is what happens when one key is in use on two \
    computers at once, since each connection replaces the other. If so, stop Benben on one of them";
const NO_HUB_ADVICE: &str = "Check that it is running. If you are both behind NATs, you need a hub \
    (`benben hub add`) or a forwarded port";
const ISOLATION_ADVICE: &str = "It is on your network, so either it has just been switched off, or \
    its firewall blocks Benben, or the Wi-Fi keeps its clients apart (client isolation). Use \
    another network, such as a phone's hotspot, or a hub";
const LIKELY_ISOLATION_ADVICE: &str = "Check that it is running. If it is on your network, its \
    firewall blocks Benben or the Wi-Fi keeps its clients apart (client isolation): use a phone's \
    hotspot or a hub. If it is elsewhere, you need a hub (`benben hub add`) or a forwarded port";
const HOSTING_ADVICE: &str = "You can still join a host who can be reached. To host, use `benben \
    hub add`, or forward a port and name it under `announce` in the config file.";

/// The state that the findings are drawn from.
#[derive(Clone, Copy)]
pub(crate) struct Doctor<'a> {
    pub(crate) own: &'a OwnAddresses,
    pub(crate) peers: &'a Peers,
    pub(crate) contacts: &'a Contacts,
    pub(crate) has_discovery: bool,
    pub(crate) is_hub: bool,
    pub(crate) now: Millis,
}

impl Doctor<'_> {
    pub(crate) fn has_tried_everyone(self) -> bool {
        let has_way_in = self.is_hub || !self.own.reach().relayed.is_empty();
        self.peers.iter().all(|(_, peer)| match peer.route() {
            Some(_) => {
                has_way_in || peer.wanted() != Some(Role::Hub) || peer.is_hub() == Some(false)
            }
            None => peer.dial_failure().is_some() || (peer.wanted().is_none() && !peer.is_nearby()),
        })
    }

    pub(crate) fn findings(self, names: &BTreeMap<PlayerKey, &Name>) -> Vec<Finding> {
        let mut findings = vec![self.listening(), self.discovery(), self.internet()];
        for (key, peer) in self.peers.iter() {
            findings.extend(self.peer_finding(key, peer, names.get(&key).copied()));
        }
        findings
    }

    pub(crate) fn describe(self, key: PlayerKey, name: Option<&Name>) -> view::Peer {
        let peer = self.peers.get(key);
        let route = peer.and_then(Peer::route);
        let address = match route {
            Some(route) => Some(route.address.clone()),
            None => self.peers.addresses(key).into_iter().next(),
        };
        view::Peer {
            key,
            peer_id: address::peer_id(key).map(|id| id.to_string()).unwrap_or_default(),
            name: name.cloned(),
            connected: route.is_some(),
            relayed: route.is_some_and(|route| route.relayed),
            address: address.map(|address| address.to_string()),
            nearby: self.peers.is_nearby(key),
            hub: self.peers.is_used_as_hub(key) && peer.and_then(Peer::is_hub) != Some(false),
        }
    }

    /// What a host should know of who can use a ticket.
    pub(crate) fn ticket_warning(self, game: &Game) -> Option<&'static str> {
        let hubs = &game.table().notes().hubs;
        let routes: Vec<_> = hubs.iter().filter_map(|&hub| self.peers.get(hub)?.route()).collect();
        if game.is_all_local() || routes.iter().any(|route| !address::is_private(&route.address)) {
            None
        } else if !hubs.is_empty() && routes.is_empty() {
            Some(
                "No hub can be reached now. Until one is back, this ticket may work only on your \
                 local network.",
            )
        } else if self.own.is_public() {
            None
        } else {
            Some(
                "This ticket may work only on your local network. To play over the internet, use \
                 a public hub (`benben hub add ADDRESS`) or forward a port.",
            )
        }
    }

    /// Why a fetch has found nothing. It names only what is known.
    pub(crate) fn explain(self, fetch: &Fetch) -> Failure {
        let ticket = fetch.ticket();
        let issuer = self.peers.get(ticket.issuer.key);
        let failure = |why: &str, advice: &str| {
            let message = format!(
                "cannot get the game from the daemon that wrote the ticket: {why}. {advice}"
            );
            Failure::new(Code::UNREACHABLE, message)
        };
        if fetch.was_refused_by(ticket.issuer.key) {
            return failure("it answers, but no longer offers this game", "Ask for a new ticket")
                .with_remedy(Remedy::NewTicket);
        }
        if self.peers.is_connected(ticket.issuer.key) {
            return failure("it is connected, but no answer has arrived", "Try again")
                .with_remedy(Remedy::Retry);
        }
        let advice = if ticket.hubs.is_empty() {
            NO_HUB_ADVICE
        } else if ticket.hubs.iter().all(|hub| fetch.was_refused_by(hub.key)) {
            "No hub in the ticket holds the game. Try again when that daemon is back"
        } else {
            "No hub in the ticket gave the game either. Try again when one is back"
        };
        let trouble = issuer.and_then(Peer::dial_failure).unwrap_or(DialFailure::Silent);
        failure(
            &trouble.to_string(),
            issuer.and_then(|it| self.isolation_advice(it)).unwrap_or(advice),
        )
    }

    fn listening(self) -> Finding {
        match self.own.direct(1).first() {
            None => {
                let advice = "Connect this computer to a network.";
                Finding::bad("listening", "The daemon has no address.", advice)
            }
            Some(own) if address::is_loopback(own) => {
                Finding::good("listening", "The daemon listens on this computer only.")
            }
            Some(own) => Finding::good("listening", format!("The daemon listens on {own}.")),
        }
    }

    fn discovery(self) -> Finding {
        let message = match self.peers.iter().filter(|(_, peer)| peer.is_nearby()).count() {
            _ if !self.has_discovery => "Discovery is off, so neighbours need a ticket.".to_owned(),
            0 => "No neighbour is in sight. If one is running, this network blocks multicast or \
                  keeps its clients apart; try a ticket."
                .to_owned(),
            count => format!("Neighbours in sight: {count}."),
        };
        Finding::good("discovery", message)
    }

    fn internet(self) -> Finding {
        let reach = self.own.reach();
        if self.own.is_public() {
            Finding::good("internet", "This computer has a public address.")
        } else if !reach.relayed.iter().all(address::is_private) {
            Finding::good("internet", "Players on the internet can reach you through a hub.")
        } else if reach.listening.iter().any(address::is_public) {
            let message =
                "Beyond your local network you can be reached only by IPv6, if your router allows.";
            Finding::bad("internet", message, HOSTING_ADVICE)
        } else {
            Finding::bad(
                "internet",
                "Nobody beyond your local network can reach you.",
                HOSTING_ADVICE,
            )
        }
    }

    fn peer_finding(self, key: PlayerKey, peer: &Peer, name: Option<&Name>) -> Option<Finding> {
        let is_hub = peer.wanted() == Some(Role::Hub);
        let is_needed = is_hub || (peer.wanted().is_some() && peer.games().next().is_some());
        let (code, who) = if is_hub {
            ("hub", format!("Hub #{}", key.fingerprint()))
        } else {
            ("peer", label(key, name))
        };
        if peer.is_flapping(self.now) {
            let message = format!("The connection to {who} keeps breaking and coming back.");
            return Some(Finding::bad("flapping", message, &format!("{FLAPPING_ADVICE}.")));
        }
        if let Some(route) = peer.route() {
            if is_hub && peer.is_hub() == Some(false) {
                let advice = "Have it started with `benben hub`, or use `benben hub remove`.";
                return Some(Finding::bad(
                    code,
                    format!("{who} is of no use: {NOT_A_HUB}."),
                    advice,
                ));
            }
            let how = if route.relayed {
                "through a hub".to_owned()
            } else {
                format!("directly, at {}", route.address)
            };
            return is_needed.then(|| Finding::good(code, format!("{who} is connected {how}.")));
        }
        let trouble = peer.dial_failure().unwrap_or(DialFailure::Silent);
        let message = format!("{who} cannot be reached: {trouble}.");
        if let Some(advice) = self.isolation_advice(peer)
            && (is_needed || peer.is_nearby())
        {
            return Some(Finding::bad("isolation", message, &format!("{advice}.")));
        }
        let advice = match trouble {
            _ if self.contacts.is_blocked(key) => {
                "You have blocked this key; `benben friends remove` takes that back"
            }
            DialFailure::Denied => "It is let in again after a while",
            DialFailure::Unresolved => "Check the name, and that this computer is online",
            DialFailure::Stranger | DialFailure::Foreign if is_hub => {
                "Ask its operator for the address that it prints now"
            }
            _ if is_hub => "Check that it is running, and that its port is open for UDP and TCP",
            DialFailure::Refused => "Ask them to start Benben. The game then goes on by itself",
            _ if self.own.reach().relayed.is_empty() => NO_HUB_ADVICE,
            _ => {
                "They are not at your hub, so they seem to be offline. It holds your moves for them"
            }
        };
        is_needed.then(|| Finding::bad(code, message, &format!("{advice}.")))
    }

    /// What to do if a peer seems to be on this local network, and yet nothing gets through to it.
    fn isolation_advice(self, peer: &Peer) -> Option<&'static str> {
        let reach = self.own.reach();
        let ours: Vec<_> = reach.listening.iter().filter_map(subnet).collect();
        // Many homes use the same numbers, and a hub would have got round the isolation.
        let looks_near = reach.relayed.is_empty()
            && peer.addresses().iter().filter_map(subnet).any(|theirs| ours.contains(&theirs));
        match peer.dial_failure().unwrap_or(DialFailure::Silent) {
            DialFailure::Silent if peer.is_nearby() => Some(ISOLATION_ADVICE),
            DialFailure::Silent if looks_near => Some(LIKELY_ISOLATION_ADVICE),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryArchive;
    use crate::fetches::Fetches;
    use crate::fixtures::{config, key, listing, route};
    use crate::outbox::Outbox;

    #[test]
    fn an_issuer_that_has_not_answered_is_not_said_to_have_refused() {
        let (mut peers, mut fetches) = (Peers::new(key(1), &config()), Fetches::default());
        peers.handle_connected(key(2), route());
        fetches.start(listing(2, 1).ticket.unwrap(), None, Millis::ZERO);
        let now = Millis::seconds(100);
        let failed = fetches.handle_time(key(1), &peers, &mut Outbox::default(), now);

        let own = &OwnAddresses::load(&mut MemoryArchive::default()).unwrap();
        let (peers, contacts) = (&peers, &Contacts::default());
        let doctor = Doctor { own, peers, contacts, has_discovery: false, is_hub: false, now };
        assert_eq!(doctor.explain(&failed[0]).remedy, Some(Remedy::Retry));
    }
}
