//! The swarm and its protocols, with libp2p's defaults changed to suit long games.

use std::num::{NonZeroU8, NonZeroU32};
use std::time::Duration;

use libp2p::allow_block_list::{self, BlockedPeers};
use libp2p::connection_limits::{self, ConnectionLimits};
use libp2p::identity::Keypair;
use libp2p::kad::store::MemoryStore;
use libp2p::swarm::NetworkBehaviour;
use libp2p::swarm::behaviour::toggle::Toggle;
use libp2p::{PeerId, Swarm, autonat, dcutr, identify, kad, mdns, ping, relay, swarm};

use crate::gate::Gate;
use crate::gossip::Gossip;
use crate::liveness::{PING_INTERVAL, SILENCE};
use crate::traffic::Meters;
use crate::{Config, NetworkError, RelayLimits, directory, requests, transport};

/// How a daemon's protocol version begins. Other libp2p programs answer mDNS too.
pub(crate) const FAMILY: &str = "/benben/";
/// A connection is never closed for being idle: a player may think for days.
const FOR_EVER: Duration = Duration::from_secs(10 * 365 * 86_400);
const CONNECTIONS_PER_PEER: u32 = 8;
/// A dead address takes a whole timeout to fail, so none may wait behind another.
const ADDRESSES_AT_ONCE: NonZeroU8 = NonZeroU8::MIN.saturating_add(23);

/// Those that can refuse a connection come first, before the others have made a note of it.
#[derive(NetworkBehaviour)]
pub(crate) struct Behaviour {
    pub(crate) blocked: allow_block_list::Behaviour<BlockedPeers>,
    pub(crate) limits: connection_limits::Behaviour,
    /// Kept apart, since a wanted peer is let off all of `limits`.
    peer_limit: connection_limits::Behaviour,
    gate: Toggle<Gate>,
    pub(crate) gossip: Gossip,
    pub(crate) requests: requests::Behaviour,
    pub(crate) identify: identify::Behaviour,
    ping: ping::Behaviour,
    pub(crate) kad: kad::Behaviour<MemoryStore>,
    pub(crate) autonat: autonat::Behaviour,
    relay_client: relay::client::Behaviour,
    pub(crate) relay: Toggle<relay::Behaviour>,
    pub(crate) dcutr: Toggle<dcutr::Behaviour>,
    pub(crate) mdns_v4: Toggle<mdns::tokio::Behaviour>,
    pub(crate) mdns_v6: Toggle<mdns::tokio::Behaviour>,
}

pub(crate) fn swarm(
    keys: &Keypair,
    config: &Config,
    meters: &Meters,
) -> Result<Swarm<Behaviour>, NetworkError> {
    let me = keys.public().to_peer_id();
    let (transport, relay_client) = transport::new(keys, meters)?;
    let is_hub = config.relay.is_some();
    let limits = ConnectionLimits::default()
        .with_max_pending_incoming(Some(config.max_connections))
        .with_max_established_incoming(Some(config.max_connections));
    let peer_limit =
        ConnectionLimits::default().with_max_established_per_peer(Some(CONNECTIONS_PER_PEER));
    let ping = ping::Config::new().with_interval(PING_INTERVAL).with_timeout(SILENCE);
    // A probe picks a hub at random, and one on the LAN cannot answer, so the next follows soon.
    // libp2p still asks each hub only once in 90 seconds.
    let autonat = autonat::Config {
        use_connected: false,
        boot_delay: PING_INTERVAL,
        retry_interval: PING_INTERVAL,
        ..Default::default()
    };
    let behaviour = Behaviour {
        blocked: allow_block_list::Behaviour::default(),
        limits: connection_limits::Behaviour::new(limits),
        peer_limit: connection_limits::Behaviour::new(peer_limit),
        gate: is_hub.then_some(Gate).into(),
        gossip: Gossip::new(is_hub)?,
        requests: requests::behaviour(),
        identify: identify(keys)?,
        ping: ping::Behaviour::new(ping),
        kad: directory::behaviour(me, is_hub),
        autonat: autonat::Behaviour::new(me, autonat),
        relay_client,
        relay: config.relay.map(|limits| relay(me, limits, config.max_connections as usize)).into(),
        // Hole punching dials whatever the other side names, which a hub must not.
        dcutr: (!is_hub).then(|| dcutr::Behaviour::new(me)).into(),
        // These start once there are addresses for them to announce.
        mdns_v4: None.into(),
        mdns_v6: None.into(),
    };
    let settings = swarm::Config::with_tokio_executor()
        .with_idle_connection_timeout(FOR_EVER)
        .with_dial_concurrency_factor(ADDRESSES_AT_ONCE);
    Ok(Swarm::new(transport, behaviour, me, settings))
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

/// The default rates would shut out a household behind one NAT after a few restarts.
fn relay(me: PeerId, limits: RelayLimits, connections: usize) -> relay::Behaviour {
    let (burst, refill) = (NonZeroU32::MIN.saturating_add(1999), Duration::from_millis(20));
    let config = relay::Config {
        // A renewal is refused when the hub is exactly full, so there is room to spare.
        max_reservations: 2 * connections,
        max_reservations_per_peer: CONNECTIONS_PER_PEER as usize,
        // It ends with the connection. A client judges any expiry by its own wall clock, and libp2p
        // panics if one falls during a renewal.
        reservation_duration: FOR_EVER,
        reservation_rate_limiters: Vec::new(),
        max_circuits: 8 * connections,
        max_circuits_per_peer: 128,
        // libp2p panics on a duration that does not fit its wire format.
        max_circuit_duration: limits.duration.min(FOR_EVER),
        max_circuit_bytes: limits.bytes,
        circuit_src_rate_limiters: Vec::new(),
    };
    let config = config.reservation_rate_per_ip(burst, refill).circuit_src_per_ip(burst, refill);
    let mut relay = relay::Behaviour::new(me, config);
    relay.set_status(Some(relay::Status::Enable));
    relay
}
