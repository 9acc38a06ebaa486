//! Keys as peer ids, and what kind of place an address is.

use std::collections::BTreeSet;
use std::net::IpAddr;

pub use benben_protocol::address::{
    PER_PEER, for_ticket, from_blobs, ip, is_loopback, is_private, is_public, is_relayed, merge,
    parse_hub, peer_id, to_blobs, with_key,
};
pub(crate) use benben_protocol::address::{key_of, without_peer};
use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, PeerId};

/// The turn in which a gateway's addresses join the others.
const GATEWAY_TURN: usize = 1;

/// Whether an address is a daemon's own loopback, which means nothing to a peer elsewhere.
pub(crate) fn is_inward(address: &Multiaddr) -> bool {
    is_loopback(address) && !is_relayed(address)
}

/// Puts the most useful addresses first. The kinds take turns, so that a computer's many IPv6
/// addresses or container networks do not crowd out the rest.
pub(crate) fn sort(addresses: &mut [Multiaddr]) {
    let group = |address: &Multiaddr| (is_gateway(address), kind(address));
    let place = |address: &Multiaddr| (group(address), ip(address));
    let places = BTreeSet::from_iter(addresses.iter().map(place));
    addresses.sort_by_cached_key(|address| {
        let earlier = places.range((group(address), None)..place(address)).count();
        let turn = if is_gateway(address) { earlier + GATEWAY_TURN } else { earlier };
        (is_loopback(address), turn, group(address), address.to_vec())
    });
}

/// A computer is number 1 on the networks that it makes for its containers and virtual machines,
/// and seldom on a real one.
fn is_gateway(address: &Multiaddr) -> bool {
    let is_first = matches!(ip(address), Some(IpAddr::V4(ip)) if ip.octets()[3] == 1);
    is_first && is_private(address) && !is_relayed(address)
}

/// A private address is likelier to be a real LAN's in some ranges than in others.
fn kind(address: &Multiaddr) -> u8 {
    match (ip(address), is_public(address)) {
        _ if is_relayed(address) => 0,
        (None, _) | (Some(IpAddr::V4(_)), true) => 1,
        (Some(IpAddr::V6(_)), true) => 3,
        (Some(IpAddr::V4(ip)), false) => match ip.octets() {
            [192, 168, ..] => 2,
            [10, ..] => 4,
            [127, ..] => 6,
            _ => 5,
        },
        (Some(IpAddr::V6(_)), false) => 7,
    }
}

/// The hub that a relayed address goes through.
pub(crate) fn hub_of(address: &Multiaddr) -> Option<PeerId> {
    address.iter().zip(address.iter().skip(1)).find_map(|parts| match parts {
        (Protocol::P2p(hub), Protocol::P2pCircuit) => Some(hub),
        _ => None,
    })
}

/// Whether an address is a WebSocket, or goes through one. Only browsers dial those.
pub(crate) fn is_websocket(address: &Multiaddr) -> bool {
    address.iter().any(|part| matches!(part, Protocol::Ws(_) | Protocol::Wss(_)))
}

/// Whether a browser may dial an address on another's word: by TLS, and to no private number.
pub(crate) fn is_public_websocket(address: &Multiaddr) -> bool {
    matches!(address.iter().last(), Some(Protocol::Wss(_))) && !is_private(address)
}

/// The address of a WebSocket, from the parts of its URL.
#[doc(hidden)]
pub fn websocket(is_secure: bool, host: &str, port: Option<u16>, path: &str) -> Multiaddr {
    let host = match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => ip.into(),
        Err(_) => Protocol::Dns(host.into()),
    };
    let (usual_port, socket) =
        if is_secure { (443, Protocol::Wss(path.into())) } else { (80, Protocol::Ws(path.into())) };
    [host, Protocol::Tcp(port.unwrap_or(usual_port)), socket].into_iter().collect()
}

/// The URL of a WebSocket's address. One that could be read as any other URL has none.
#[doc(hidden)]
pub fn websocket_url(address: &Multiaddr) -> Option<String> {
    let is_plain = |text: &str, marks: &str| {
        text.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter))
    };
    let [host, Protocol::Tcp(port), socket] = &Vec::from_iter(address)[..] else { return None };
    let host = match host {
        Protocol::Ip4(ip) => ip.to_string(),
        Protocol::Ip6(ip) => format!("[{ip}]"),
        Protocol::Dns(name) if is_plain(name, "-._") => name.to_string(),
        _ => return None,
    };
    let (scheme, usual_port, path) = match socket {
        Protocol::Ws(path) => ("ws", 80, path),
        Protocol::Wss(path) => ("wss", 443, path),
        _ => return None,
    };
    let port = if *port == usual_port { String::new() } else { format!(":{port}") };
    let is_path = path.starts_with('/') && is_plain(path, "/-._~%+@:,=");
    is_path.then(|| format!("{scheme}://{host}{port}{path}"))
}

/// The way to others through a daemon at an address.
pub(crate) fn through(relay: PeerId, address: &Multiaddr) -> Multiaddr {
    address.clone().with(Protocol::P2p(relay)).with(Protocol::P2pCircuit)
}

/// A link-local IPv6 address is no use without the name of an interface.
pub(crate) fn is_dialable(address: &Multiaddr) -> bool {
    !matches!(ip(address), Some(IpAddr::V6(ip)) if ip.is_unicast_link_local())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_websocket_keeps_its_url() {
        for (address, url) in [
            (websocket(true, "example.org", None, "/go/p2p"), "wss://example.org/go/p2p"),
            (websocket(false, "192.168.1.2", Some(4748), "/p2p"), "ws://192.168.1.2:4748/p2p"),
            (websocket(true, "[2001:db8::1]", Some(80), "/p2p"), "wss://[2001:db8::1]:80/p2p"),
        ] {
            let stored: Multiaddr = address.to_string().parse().unwrap();
            assert_eq!(websocket_url(&stored).as_deref(), Some(url));
        }
    }

    #[test]
    fn no_part_of_an_address_can_stand_for_another_in_a_url() {
        for (host, path) in [("a.org/b", "/p2p"), ("a.org", "@b.org/p2p"), ("a.org", "/#\u{1b}")] {
            assert_eq!(websocket_url(&websocket(true, host, None, path)), None, "{host} {path}");
        }
    }

    #[test]
    fn a_browser_takes_only_secure_and_public_websockets_from_others() {
        assert!(is_public_websocket(&websocket(true, "example.org", None, "/p2p")));
        assert!(!is_public_websocket(&websocket(false, "example.org", None, "/p2p")));
        assert!(!is_public_websocket(&websocket(true, "10.0.0.1", None, "/p2p")));
    }

    #[test]
    fn each_kind_of_address_has_a_place_near_the_front() {
        let expected = [
            "/ip4/192.168.178.20",
            "/ip6/2001:db8::1",
            "/ip4/10.8.0.2",
            "/ip6/2001:db8::2",
            "/ip4/192.168.122.1",
            "/ip4/172.17.0.1",
            "/ip6/2001:db8::3",
            "/ip4/172.18.0.1",
            "/ip4/127.0.0.1",
        ]
        .map(|text| text.parse::<Multiaddr>().unwrap());
        let mut addresses = expected.clone();
        addresses.reverse();
        sort(&mut addresses);
        assert_eq!(addresses, expected);
    }
}
