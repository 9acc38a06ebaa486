//! Where daemons are: keys as peer ids, kinds of address, and why one cannot be reached.

use std::net::IpAddr;

use ed25519_dalek::VerifyingKey;
pub use multiaddr::Multiaddr;
use multiaddr::{PeerId, Protocol};

use crate::{Blob, PlayerKey};

/// The most addresses that are kept or dialled for one peer.
pub const PER_PEER: usize = 12;
const MAX_ADDRESS_BYTES: usize = 320;
/// TCP and QUIC.
const TRANSPORTS: usize = 2;
/// What comes before the key in an ed25519 peer id: no hash, a length, and the kind of key.
const PEER_ID_PREFIX: [u8; 6] = [0, 36, 8, 1, 18, 32];

/// How a peer is connected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The far end.
    pub address: Multiaddr,
    /// Whether it goes through a hub.
    pub relayed: bool,
}

impl Route {
    /// A connection to this far end.
    pub fn new(address: Multiaddr) -> Self {
        Self { relayed: is_relayed(&address), address }
    }
}

/// Where this daemon can be reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// On its own interfaces: the most useful first, and loopback last.
    pub listening: Vec<Multiaddr>,
    /// From outside: announced, mapped by UPnP, or confirmed by a hub.
    pub external: Vec<Multiaddr>,
    /// Through hubs.
    pub relayed: Vec<Multiaddr>,
}

/// The first name of [`DialFailure`].
pub use self::DialFailure as Trouble;

/// Why a peer cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum DialFailure {
    #[error("it is blocked, or was dropped for sending bad messages")]
    Denied,
    #[error("another daemon answers at its last address")]
    Stranger,
    #[error("its computer answers, but no daemon listens there")]
    Refused,
    #[error("nothing answers at its addresses")]
    Silent,
    #[error("no address is known for it")]
    Nowhere,
    #[error("this computer could not look up the name in its address")]
    Unresolved,
    #[error("a program that is not Benben answers at its address")]
    Foreign,
}

/// The network's name for a key, unless the key is not a point of the curve.
pub fn peer_id(key: PlayerKey) -> Option<PeerId> {
    VerifyingKey::from_bytes(&key.0).ok()?;
    PeerId::from_bytes(&[PEER_ID_PREFIX.as_slice(), &key.0].concat()).ok()
}

/// The key that a peer id holds, if it is of the kind that daemons have.
pub fn key_of(peer: PeerId) -> Option<PlayerKey> {
    let key = peer.as_ref().digest().strip_prefix(&PEER_ID_PREFIX[2..])?;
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

/// An address without the peer id at its end.
pub fn without_peer(mut address: Multiaddr) -> Multiaddr {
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

/// Up to `most` direct ways to this daemon, best first.
///
/// The best host outside and the best inside come with every transport. Each other host then gets
/// one address before any gets a second, so that no network is left out for another's sake.
pub fn for_ticket(reach: &Reach, most: usize) -> Vec<Multiaddr> {
    let is_alone = reach.listening.iter().all(is_loopback);
    let inside = reach.listening.iter().filter(|own| is_alone || !is_loopback(own));
    let mut ranked = Vec::new();
    for side in [Vec::from_iter(&reach.external), Vec::from_iter(inside)] {
        let hosts = Vec::from_iter(side.iter().map(|own| own.iter().next()));
        for (place, (own, host)) in side.iter().zip(&hosts).enumerate() {
            let repeats = hosts[..place].iter().filter(|earlier| *earlier == host).count();
            let is_best = Some(host) == hosts.first() && repeats < TRANSPORTS;
            ranked.push((if is_best { 0 } else { 1 + repeats }, *own));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().take(most).map(|(_, own)| own.clone()).collect()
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

/// Whether an address names no second host. libp2p's TCP dials the last, and everything else looks
/// at the first.
pub fn has_one_host(address: &Multiaddr) -> bool {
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

/// Whether an address is a number that could be reached from anywhere. A name is not, since it may
/// stand for a private address.
pub fn is_public(address: &Multiaddr) -> bool {
    has_one_host(address)
        && ip(address).is_some_and(|ip| match ip {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Identity;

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

    fn both_transports(hosts: &[&str]) -> Vec<Multiaddr> {
        let ways = |host| [format!("/ip4/{host}/tcp/1"), format!("/ip4/{host}/udp/1/quic-v1")];
        hosts.iter().flat_map(ways).map(|text| text.parse().unwrap()).collect()
    }

    #[test]
    fn a_ticket_names_as_many_networks_as_it_can() {
        let external = both_transports(&["203.0.113.9"]);
        let listening = both_transports(&["10.0.0.2", "192.168.122.1", "172.17.0.1", "127.0.0.1"]);
        let expected = [&external[..], &listening[..3], &listening[4..5]].concat();
        let reach = Reach { listening, external, relayed: Vec::new() };
        assert_eq!(for_ticket(&reach, 6), expected);
        assert!(!for_ticket(&reach, PER_PEER).iter().any(is_loopback));
    }

    #[test]
    fn a_ticket_names_loopback_when_there_is_nothing_else() {
        let reach = Reach { listening: both_transports(&["127.0.0.1"]), ..Reach::default() };
        assert_eq!(for_ticket(&reach, 6), reach.listening);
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
