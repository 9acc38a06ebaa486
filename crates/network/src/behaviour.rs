//! The swarm: its transports and protocols, with libp2p's defaults changed to suit long games.

use std::num::NonZeroU32;
use std::time::Duration;

use libp2p::allow_block_list::{self, BlockedPeers};
use libp2p::connection_limits::{self, ConnectionLimits};
use libp2p::core::muxing::StreamMuxerBox;
use libp2p::core::transport::Boxed;
use libp2p::core::upgrade::Version;
use libp2p::gossipsub::{
    AllowAllSubscriptionFilter, MaxCountSubscriptionFilter, MessageAuthenticity, MessageId,
};
use libp2p::identity::Keypair;
use libp2p::kad::store::{MemoryStore, MemoryStoreConfig};
use libp2p::swarm::NetworkBehaviour;
use libp2p::swarm::behaviour::toggle::Toggle;
use libp2p::{PeerId, StreamProtocol, Swarm, Transport};
use libp2p::{
    autonat, dcutr, dns, gossipsub, identify, kad, mdns, noise, ping, quic, relay,
    request_response, swarm, tcp, upnp, yamux,
};

use crate::{Config, NetworkError, RelayLimits, codec};

/// The most topics that one peer may follow. A hub follows one for each game that it keeps.
const MAX_TOPICS: usize = 16_384;
/// Room for a hub to name all its topics in one message.
const MAX_GOSSIP_BYTES: usize = 2 * 1024 * 1024;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// Short enough to keep a NAT's mapping open, and to notice a dead connection soon.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// A connection is never closed for being idle: a player may think for days.
const FOR_EVER: Duration = Duration::from_secs(10 * 365 * 86_400);

#[derive(NetworkBehaviour)]
pub(crate) struct Behaviour {
    pub(crate) blocked: allow_block_list::Behaviour<BlockedPeers>,
    limits: connection_limits::Behaviour,
    pub(crate) gossip: gossipsub::Behaviour,
    pub(crate) requests: request_response::Behaviour<codec::Bytes>,
    identify: identify::Behaviour,
    ping: ping::Behaviour,
    pub(crate) kad: kad::Behaviour<MemoryStore>,
    pub(crate) autonat: autonat::Behaviour,
    relay_client: relay::client::Behaviour,
    relay: Toggle<relay::Behaviour>,
    dcutr: Toggle<dcutr::Behaviour>,
    mdns: Toggle<mdns::tokio::Behaviour>,
    upnp: Toggle<upnp::tokio::Behaviour>,
}

fn failed(cause: impl ToString) -> NetworkError {
    NetworkError::Setup(cause.to_string())
}

pub(crate) fn swarm(keys: &Keypair, config: &Config) -> Result<Swarm<Behaviour>, NetworkError> {
    let me = keys.public().to_peer_id();
    // A computer with no resolver can still play by address.
    let (plain, relay_client) = transport(keys)?;
    let (transport, relay_client) = match dns::tokio::Transport::system(plain) {
        Ok(resolving) => (resolving.boxed(), relay_client),
        Err(_) => transport(keys)?,
    };
    let is_hub = config.relay.is_some();
    let limits = ConnectionLimits::default()
        .with_max_pending_incoming(Some(config.max_connections))
        .with_max_established_incoming(Some(config.max_connections))
        .with_max_established_per_peer(Some(8));
    let requests = request_response::Config::default()
        .with_request_timeout(REQUEST_TIMEOUT)
        .with_max_concurrent_streams(256);
    // The number tells a restarted peer from one whose connection still works.
    let identify = identify::Config::new("/benben/1".to_owned(), keys.public())
        .with_agent_version(format!(
            "benben/{} {:x}",
            env!("CARGO_PKG_VERSION"),
            getrandom::u64().map_err(failed)?
        ))
        .with_cache_size(0)
        .with_push_listen_addr_updates(true);
    let mdns = mdns::Config {
        ttl: Duration::from_secs(90),
        query_interval: Duration::from_secs(30),
        enable_ipv6: false,
    };
    let behaviour = Behaviour {
        blocked: allow_block_list::Behaviour::default(),
        limits: connection_limits::Behaviour::new(limits),
        gossip: gossip()?,
        requests: request_response::Behaviour::new(
            [(StreamProtocol::new("/benben/request/1"), request_response::ProtocolSupport::Full)],
            requests,
        ),
        identify: identify::Behaviour::new(identify),
        ping: ping::Behaviour::new(
            ping::Config::new().with_interval(HEARTBEAT).with_timeout(HEARTBEAT),
        ),
        kad: kademlia(me, is_hub),
        autonat: autonat::Behaviour::new(
            me,
            autonat::Config { use_connected: false, boot_delay: HEARTBEAT, ..Default::default() },
        ),
        relay_client,
        relay: config.relay.map(|limits| relay(me, limits, config.max_connections as usize)).into(),
        // A hub never dials the addresses that players announce.
        dcutr: (!is_hub).then(|| dcutr::Behaviour::new(me)).into(),
        mdns: config.discovery.then(|| mdns::tokio::Behaviour::new(mdns, me).ok()).flatten().into(),
        upnp: config.discovery.then(upnp::tokio::Behaviour::default).into(),
    };
    let settings = swarm::Config::with_tokio_executor().with_idle_connection_timeout(FOR_EVER);
    Ok(Swarm::new(transport, behaviour, me, settings))
}

type Connections = Boxed<(PeerId, StreamMuxerBox)>;

fn transport(keys: &Keypair) -> Result<(Connections, relay::client::Behaviour), NetworkError> {
    let (circuits, relay_client) = relay::client::new(keys.public().to_peer_id());
    let streams = circuits
        .or_transport(tcp::tokio::Transport::new(tcp::Config::default()))
        .upgrade(Version::V1Lazy)
        .authenticate(noise::Config::new(keys).map_err(failed)?)
        .multiplex(yamux::Config::default())
        .timeout(HEARTBEAT)
        .map(|(peer, muxer), _| (peer, StreamMuxerBox::new(muxer)));
    let quic = quic::tokio::Transport::new(quic::Config::new(keys))
        .map(|(peer, muxer), _| (peer, StreamMuxerBox::new(muxer)));
    Ok((streams.or_transport(quic).map(|either, _| either.into_inner()).boxed(), relay_client))
}

/// Entries carry their own signatures, so gossipsub adds none. Its duplicate cache fills before
/// validation, so a message's id covers its topic and all its bytes.
fn gossip() -> Result<gossipsub::Behaviour, NetworkError> {
    let id = |message: &gossipsub::Message| {
        let hash = blake3::Hasher::new()
            .update(message.topic.as_str().as_bytes())
            .update(&message.data)
            .finalize();
        MessageId::new(hash.as_bytes())
    };
    let config = gossipsub::ConfigBuilder::default()
        .protocol_id("/benben/gossip/1", gossipsub::Version::V1_1)
        .validation_mode(gossipsub::ValidationMode::Anonymous)
        .validate_messages()
        .message_id_fn(id)
        .max_transmit_size(MAX_GOSSIP_BYTES)
        .max_control_message_size(MAX_GOSSIP_BYTES)
        .build()
        .map_err(failed)?;
    let filter = MaxCountSubscriptionFilter {
        filter: AllowAllSubscriptionFilter {},
        max_subscribed_topics: MAX_TOPICS,
        max_subscriptions_per_request: MAX_TOPICS,
    };
    gossipsub::Behaviour::new_with_subscription_filter(
        MessageAuthenticity::Anonymous,
        config,
        filter,
    )
    .map_err(failed)
}

/// Only hubs are in routing tables, so no query ever dials a player.
fn kademlia(me: PeerId, is_hub: bool) -> kad::Behaviour<MemoryStore> {
    let mut config = kad::Config::new(StreamProtocol::new("/benben/kad/1"));
    config
        .set_kbucket_inserts(kad::BucketInserts::Manual)
        .set_record_filtering(kad::StoreInserts::FilterBoth)
        .set_query_timeout(REQUEST_TIMEOUT)
        .set_caching(kad::Caching::Disabled)
        .set_periodic_bootstrap_interval(None)
        .set_replication_interval(None);
    let store = MemoryStoreConfig {
        max_records: MAX_TOPICS,
        max_value_bytes: 4096,
        max_provided_keys: 0,
        ..Default::default()
    };
    let mut kad = kad::Behaviour::with_config(me, MemoryStore::with_config(me, store), config);
    kad.set_mode(Some(if is_hub { kad::Mode::Server } else { kad::Mode::Client }));
    kad
}

/// The default rates would shut out a household behind one NAT after a few restarts.
fn relay(me: PeerId, limits: RelayLimits, connections: usize) -> relay::Behaviour {
    let (burst, refill) = (NonZeroU32::MIN.saturating_add(999), Duration::from_millis(100));
    let config = relay::Config {
        max_reservations: connections,
        max_reservations_per_peer: 8,
        reservation_rate_limiters: Vec::new(),
        max_circuits: 4 * connections,
        max_circuits_per_peer: 64,
        max_circuit_duration: limits.duration,
        max_circuit_bytes: limits.bytes,
        circuit_src_rate_limiters: Vec::new(),
        ..Default::default()
    };
    let mut relay = relay::Behaviour::new(
        me,
        config.reservation_rate_per_ip(burst, refill).circuit_src_per_ip(burst, refill),
    );
    relay.set_status(Some(relay::Status::Enable));
    relay
}
