//! The swarm and its protocols, with libp2p's defaults changed to suit long games.

use std::num::NonZeroU8;

use libp2p::allow_block_list::{self, BlockedPeers};
use libp2p::connection_limits::{self, ConnectionLimits};
use libp2p::identity::Keypair;
use libp2p::swarm::NetworkBehaviour;
use libp2p::{StreamProtocol, Swarm, identify, ping, relay};

use crate::gossip::Gossip;
use crate::liveness::{PING_INTERVAL, SILENCE};
use crate::transport::Connector;
use crate::{Config, NetworkError, introductions, requests, system};

/// How a daemon's protocol version begins. Other libp2p programs answer mDNS too.
pub(crate) const FAMILY: &str = "/benben/";
/// The DHT, which only hubs serve. A daemon with guests relays too, so relaying does not mark one.
pub(crate) const DHT_PROTOCOL: StreamProtocol = StreamProtocol::new("/benben/kad/1");
pub(crate) const CONNECTIONS_PER_PEER: u32 = 8;
/// A dead address takes a whole timeout to fail, so none may wait behind another.
const ADDRESSES_AT_ONCE: NonZeroU8 = NonZeroU8::MIN.saturating_add(23);

/// Those that can refuse a connection come first, before the others have made a note of it.
#[derive(NetworkBehaviour)]
pub(crate) struct Behaviour {
    pub(crate) blocked: allow_block_list::Behaviour<BlockedPeers>,
    pub(crate) limits: connection_limits::Behaviour,
    /// Kept apart, since a wanted peer is let off all of `limits`.
    peer_limit: connection_limits::Behaviour,
    pub(crate) system: system::Behaviour,
    pub(crate) gossip: Gossip,
    pub(crate) requests: requests::Behaviour,
    pub(crate) introductions: requests::Behaviour,
    pub(crate) identify: identify::Behaviour,
    ping: ping::Behaviour,
    relay_client: relay::client::Behaviour,
}

/// `transport` is given the circuits, and adds what this system can dial.
pub(crate) fn swarm(
    keys: &Keypair,
    config: &Config,
    system: system::Behaviour,
    transport: impl FnOnce(relay::client::Transport) -> Result<Connector, NetworkError>,
) -> Result<Swarm<Behaviour>, NetworkError> {
    let me = keys.public().to_peer_id();
    let (circuits, relay_client) = relay::client::new(me);
    let limits = ConnectionLimits::default()
        .with_max_pending_incoming(Some(config.max_connections))
        .with_max_established_incoming(Some(config.max_connections));
    let peer_limit =
        ConnectionLimits::default().with_max_established_per_peer(Some(CONNECTIONS_PER_PEER));
    let ping = ping::Config::new().with_interval(PING_INTERVAL).with_timeout(SILENCE);
    let behaviour = Behaviour {
        blocked: allow_block_list::Behaviour::default(),
        limits: connection_limits::Behaviour::new(limits),
        peer_limit: connection_limits::Behaviour::new(peer_limit),
        system,
        gossip: Gossip::new(config.relay.is_some())?,
        requests: requests::behaviour(),
        introductions: introductions::behaviour(),
        identify: identify(keys)?,
        ping: ping::Behaviour::new(ping),
        relay_client,
    };
    let settings = system::swarm_config().with_dial_concurrency_factor(ADDRESSES_AT_ONCE);
    Ok(Swarm::new(transport(circuits)?, behaviour, me, settings))
}

/// The random number tells a restarted peer from one whose connection still works. Addresses are
/// given to it one by one, since all those of a large computer overflow its 4 KiB message.
fn identify(keys: &Keypair) -> Result<identify::Behaviour, NetworkError> {
    let run = getrandom::u64().map_err(NetworkError::setup)?;
    let config = identify::Config::new(format!("{FAMILY}1"), keys.public())
        .with_agent_version(format!("benben/{} {run:x}", env!("CARGO_PKG_VERSION")))
        .with_cache_size(0)
        .with_hide_listen_addrs(true);
    Ok(identify::Behaviour::new(config))
}
