//! Keys as peer ids, and what kind of place an address is.

use std::collections::BTreeSet;
use std::net::IpAddr;

use benben_protocol::{Blob, PlayerKey};
use libp2p::identity::{PublicKey, ed25519};
use libp2p::multiaddr::Protocol;
use libp2p::{Multiaddr, PeerId};

/// The most addresses that are kept or dialled for one peer.
pub const PER_PEER: usize = 12;
const MAX_ADDRESS_BYTES: usize = 320;

/// The network's name for a key, unless the key is not a point of the curve.
pub fn peer_id(key: PlayerKey) -> Option<PeerId> {
    Some(PublicKey::from(ed25519::PublicKey::try_from_bytes(&key.0).ok()?).to_peer_id())
}

/// An ed25519 peer id holds its key, behind the four bytes that name the kind.
pub(crate) fn key_of(peer: PeerId) -> Option<PlayerKey> {
    let key = peer.as_ref().digest().strip_prefix(&[8, 1, 18, 32])?;
    Some(PlayerKey(key.try_into().ok()?))
}

/// Reads a hub's address, which ends in `/p2p/` and its peer id.
pub fn parse_hub(text: &str) -> Option<(PlayerKey, Multiaddr)> {
    let text: String = text.split_whitespace().collect();
    let mut address: Multiaddr =
        text.trim_matches(|c: char| c != '/' && !c.is_ascii_alphanumeric()).parse().ok()?;
    let Some(Protocol::P2p(peer)) = address.pop() else { return None };
    Some((key_of(peer)?, address))
        .filter(|(_, address)| !address.is_empty() && !is_relayed(address))
}

/// An address with a key's peer id at the end, as others must type it.
pub fn with_key(address: &Multiaddr, key: PlayerKey) -> Multiaddr {
    peer_id(key).map_or_else(|| address.clone(), |peer| address.clone().with(Protocol::P2p(peer)))
}

pub(crate) fn without_peer(mut address: Multiaddr) -> Multiaddr {
    if matches!(address.iter().last(), Some(Protocol::P2p(_))) {
        address.pop();
    }
    address
}

/// The addresses in a ticket or a directory that can be read.
pub fn from_blobs(blobs: &[Blob]) -> Vec<Multiaddr> {
    let small = blobs.iter().filter(|blob| blob.0.len() <= MAX_ADDRESS_BYTES);
    small.filter_map(|blob| blob.0.clone().try_into().ok()).take(PER_PEER).collect()
}

/// Addresses as a ticket or a directory holds them.
pub fn to_blobs(addresses: &[Multiaddr]) -> Vec<Blob> {
    addresses.iter().map(|address| Blob(address.to_vec())).collect()
}

/// Puts `fresh` addresses in front of those known, and says whether any was new.
pub fn merge(known: &mut Vec<Multiaddr>, fresh: impl IntoIterator<Item = Multiaddr>) -> bool {
    let mut merged = Vec::new();
    let is_sound =
        |address: &Multiaddr| address.len() <= MAX_ADDRESS_BYTES && has_one_host(address);
    for address in fresh.into_iter().filter(is_sound).map(without_peer).chain(known.iter().cloned())
    {
        if merged.len() < PER_PEER && !merged.contains(&address) {
            merged.push(address);
        }
    }
    let is_changed = merged.iter().any(|address| !known.contains(address));
    *known = merged;
    is_changed
}

/// The number that an address begins with, unless it begins with a name.
pub fn ip(address: &Multiaddr) -> Option<IpAddr> {
    match address.iter().next()? {
        Protocol::Ip4(ip) => Some(ip.into()),
        Protocol::Ip6(ip) => Some(IpAddr::from(ip).to_canonical()),
        _ => None,
    }
}

/// libp2p's TCP dials the last host in an address, and everything else looks at the first.
pub(crate) fn has_one_host(address: &Multiaddr) -> bool {
    use Protocol::{Dns, Dns4, Dns6, Dnsaddr, Ip4, Ip6};
    let is_host = |part| matches!(part, Ip4(_) | Ip6(_) | Dns(_) | Dns4(_) | Dns6(_) | Dnsaddr(_));
    !address.iter().skip(1).any(is_host)
}

/// Whether an address goes through a hub.
pub fn is_relayed(address: &Multiaddr) -> bool {
    address.iter().any(|part| part == Protocol::P2pCircuit)
}

/// Whether an address works only on this computer.
pub fn is_loopback(address: &Multiaddr) -> bool {
    ip(address).is_some_and(|ip| ip.is_loopback())
}

/// Whether an address is a daemon's own loopback, which means nothing to a peer elsewhere.
pub(crate) fn is_inward(address: &Multiaddr) -> bool {
    is_loopback(address) && !is_relayed(address)
}

/// Whether an address is a number that could be reached from anywhere. A name is not, since it may
/// stand for a private address.
pub fn is_public(address: &Multiaddr) -> bool {
    ip(address).filter(|_| has_one_host(address)).is_some_and(|ip| match ip {
        IpAddr::V4(ip) => {
            let is_reserved = matches!(
                ip.octets(),
                [0 | 224.., ..] | [100, 64..=127, ..] | [198, 18 | 19, ..] | [192, 0, 0, _]
            );
            !(is_reserved || ip.is_private() || ip.is_loopback() || ip.is_link_local())
        }
        IpAddr::V6(ip) => ip.segments()[0] >> 13 == 1,
    })
}

/// Whether an address is a number that works only on some local network.
pub fn is_private(address: &Multiaddr) -> bool {
    ip(address).is_some() && !is_public(address)
}

/// Puts the most useful addresses first. The kinds take turns, so that a computer's many IPv6
/// addresses or container networks do not crowd out the rest.
pub(crate) fn sort(addresses: &mut [Multiaddr]) {
    let place = |address: &Multiaddr| (kind(address), ip(address));
    let places = BTreeSet::from_iter(addresses.iter().map(place));
    addresses.sort_by_cached_key(|address| {
        let turn = places.range((kind(address), None)..place(address)).count();
        (is_loopback(address), turn, kind(address), address.to_vec())
    });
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
    use benben_protocol::Identity;

    use super::*;

    #[test]
    fn only_routable_numbers_are_public() {
        for (address, expected) in [
            ("/ip4/203.0.113.9", true),
            ("/ip6/2001:db8::1", true),
            ("/ip4/192.168.1.2", false),
            ("/ip4/100.64.0.1", false),
            ("/ip4/169.254.1.1", false),
            ("/ip6/::ffff:10.0.0.1", false),
            ("/ip6/fd00::1", false),
            ("/dns4/localhost", false),
            ("/ip4/203.0.113.9/ip4/10.0.0.1/tcp/22", false),
        ] {
            assert_eq!(is_public(&address.parse().unwrap()), expected, "{address}");
        }
    }

    #[test]
    fn an_address_with_a_second_host_is_never_kept() {
        let texts = ["/ip4/203.0.113.9/dns4/localhost/tcp/1", "/ip4/203.0.113.9/tcp/1"];
        let [double, single] = texts.map(|text| text.parse::<Multiaddr>().unwrap());
        let mut known = Vec::new();
        merge(&mut known, [double, single.clone()]);
        assert_eq!(known, [single]);
    }

    #[test]
    fn each_kind_of_address_has_a_place_near_the_front() {
        let expected = [
            "/ip4/192.168.1.2",
            "/ip6/2001:db8::1",
            "/ip4/172.17.0.1",
            "/ip6/2001:db8::2",
            "/ip4/172.18.0.1",
            "/ip6/2001:db8::3",
            "/ip4/127.0.0.1",
        ]
        .map(|text| text.parse::<Multiaddr>().unwrap());
        let mut addresses = expected.clone();
        addresses.reverse();
        sort(&mut addresses);
        assert_eq!(addresses, expected);
    }

    #[test]
    fn a_hub_address_names_its_key() {
        let key = Identity::from_secret(&[1; 32]).key();
        let address: Multiaddr = "/ip4/127.0.0.1/tcp/4001".parse().unwrap();
        assert_eq!(
            parse_hub(&format!(" \"{}\"\r\n", with_key(&address, key))),
            Some((key, address.clone()))
        );
        assert_eq!(parse_hub(&address.to_string()), None);
    }
}
