//! Keys as peer ids, and what kind of place an address is.

use std::collections::BTreeSet;
use std::net::IpAddr;

pub use benben_protocol::address::{
    PER_PEER, for_ticket, from_blobs, ip, is_loopback, is_private, is_public, is_relayed, merge,
    parse_hub, peer_id, to_blobs, with_key,
};
pub(crate) use benben_protocol::address::{has_one_host, key_of, without_peer};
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

/// A link-local IPv6 address is no use without the name of an interface.
pub(crate) fn is_dialable(address: &Multiaddr) -> bool {
    !matches!(ip(address), Some(IpAddr::V6(ip)) if ip.is_unicast_link_local())
}

#[cfg(test)]
mod tests {
    use super::*;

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
