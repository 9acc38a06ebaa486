//! Swarms made of libp2p's own parts.

use std::path::Path;
use std::time::Duration;

use futures::StreamExt;
use libp2p::allow_block_list::{self, BlockedPeers};
use libp2p::gossipsub::{self, IdentTopic, MessageAuthenticity, MessageId, ValidationMode};
use libp2p::identity::Keypair;
use libp2p::kad::store::MemoryStore;
use libp2p::swarm::{self, NetworkBehaviour, SwarmEvent};
use libp2p::{
    Multiaddr, Swarm, SwarmBuilder, autonat, connection_limits, dcutr, identify, kad, noise, ping,
    relay, tcp, yamux,
};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};

use super::SOCKET;
use crate::Result;
use crate::idle::GAMES;

pub(super) const TCP: &str = "/ip4/127.0.0.1/tcp/0";
const QUIC: &str = "/ip4/127.0.0.1/udp/0/quic-v1";
// These are as in the daemon.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const HEARTBEAT: Duration = Duration::from_secs(10);

/// What a player's daemon runs with discovery off. AutoNAT brings request-response with it.
#[derive(NetworkBehaviour)]
struct Everything {
    blocked: allow_block_list::Behaviour<BlockedPeers>,
    limits: connection_limits::Behaviour,
    gossip: gossipsub::Behaviour,
    identify: identify::Behaviour,
    ping: ping::Behaviour,
    kad: kad::Behaviour<MemoryStore>,
    autonat: autonat::Behaviour,
    relay_client: relay::client::Behaviour,
    dcutr: dcutr::Behaviour,
}

impl Everything {
    fn new(keys: &Keypair, relay_client: relay::client::Behaviour) -> Result<Self> {
        let me = keys.public().to_peer_id();
        let autonat = autonat::Config { use_connected: false, ..Default::default() };
        Ok(Self {
            blocked: allow_block_list::Behaviour::default(),
            limits: connection_limits::Behaviour::new(Default::default()),
            gossip: gossip(GAMES)?,
            identify: identify::Behaviour::new(identify::Config::new("/".into(), keys.public())),
            ping: ping::Behaviour::new(ping::Config::new().with_interval(PING_INTERVAL)),
            kad: kad::Behaviour::new(me, MemoryStore::new(me)),
            autonat: autonat::Behaviour::new(me, autonat),
            relay_client,
            dcutr: dcutr::Behaviour::new(me),
        })
    }
}

pub(super) async fn idle(dir: &Path, peer: Option<Multiaddr>) -> Result<()> {
    let mut swarm = SwarmBuilder::with_new_identity()
        .with_tokio()
        .with_tcp(tcp::Config::default(), noise::Config::new, yamux::Config::default)?
        .with_quic()
        .with_relay_client(noise::Config::new, yamux::Config::default)?
        .with_behaviour(Everything::new)?
        .with_swarm_config(never_idle)
        .build();
    swarm.listen_on(TCP.parse()?)?;
    swarm.listen_on(QUIC.parse()?)?;
    let is_ready = |event: &EverythingEvent| matches!(event, EverythingEvent::Gossip(_));
    let mut client = meet(&mut swarm, dir, peer, is_ready).await?;
    loop {
        tokio::select! {
            _ = client.read_u8() => return Ok(()),
            _ = swarm.select_next_some() => {}
        }
    }
}

/// Unsigned gossip on the topics 0, 1 and so on. A message is known by how it begins.
pub(super) fn gossip(topics: usize) -> Result<gossipsub::Behaviour> {
    let config = gossipsub::ConfigBuilder::default()
        .validation_mode(ValidationMode::Anonymous)
        .message_id_fn(|message| MessageId::new(message.data.get(..32).unwrap_or_default()))
        .heartbeat_interval(HEARTBEAT)
        .build()?;
    let mut gossip = gossipsub::Behaviour::new(MessageAuthenticity::Anonymous, config)?;
    for topic in 0..topics {
        gossip.subscribe(&IdentTopic::new(topic.to_string()))?;
    }
    Ok(gossip)
}

pub(super) fn never_idle(config: swarm::Config) -> swarm::Config {
    config.with_idle_connection_timeout(Duration::from_secs(86_400))
}

/// Prints the node's TCP address, waits for its peer, and then greets its one client.
pub(super) async fn meet<B: NetworkBehaviour>(
    swarm: &mut Swarm<B>,
    dir: &Path,
    peer: Option<Multiaddr>,
    is_ready: impl Fn(&B::ToSwarm) -> bool,
) -> Result<UnixStream> {
    let socket = UnixListener::bind(dir.join(SOCKET))?;
    let address = loop {
        if let SwarmEvent::NewListenAddr { address, .. } = swarm.select_next_some().await
            && address.protocol_stack().any(|protocol| protocol == "tcp")
        {
            break address;
        }
    };
    println!("{address}");
    if let Some(peer) = peer {
        swarm.dial(peer)?;
    }
    let is_met = |event| matches!(event, SwarmEvent::Behaviour(event) if is_ready(&event));
    while !is_met(swarm.select_next_some().await) {}
    let (mut client, _) = socket.accept().await?;
    client.write_all(b"ready\n").await?;
    Ok(client)
}
