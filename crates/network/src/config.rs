//! How a daemon takes part in the network.

use std::time::Duration;

use benben_protocol::PlayerKey;
use libp2p::Multiaddr;

/// How a daemon takes part in the network.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Where to listen. If it is empty, that is every interface, by QUIC and TCP.
    pub listen: Vec<Multiaddr>,
    /// Where the daemon listened last time. Port 0 takes the same port again if it is free.
    pub previous: Vec<Multiaddr>,
    /// Public addresses that the daemon cannot see for itself, such as a forwarded port.
    pub announce: Vec<Multiaddr>,
    /// Whether to use mDNS and UPnP.
    pub discovery: bool,
    /// How many connections strangers may open.
    pub max_connections: u32,
    /// Set if the daemon is a hub.
    pub relay: Option<RelayLimits>,
}

/// How long a hub carries one circuit. Players then open another.
#[derive(Clone, Copy, Debug)]
pub struct RelayLimits {
    /// The longest time.
    pub duration: Duration,
    /// The most bytes.
    pub bytes: u64,
}

/// The daemon that has served a guest's page.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Server {
    pub key: PlayerKey,
    /// Where it takes guests.
    pub address: Multiaddr,
}
