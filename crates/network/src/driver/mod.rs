//! The task that owns the swarm.

mod commands;
mod dialling;
mod hubs;
mod messages;
mod neighbours;
mod peers;
mod reach;

use std::collections::{BTreeSet, HashMap};
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::{Duration, Instant, SystemTime};

use benben_protocol::{Identity, PlayerKey};
use futures::future::join;
use futures::{FutureExt, StreamExt};
use libp2p::core::transport::ListenerId;
use libp2p::identity::Keypair;
use libp2p::swarm::{StreamUpgradeError, SwarmEvent};
use libp2p::{Multiaddr, PeerId, Swarm, identify, ping};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep_until, timeout};

use crate::allowance::Allowances;
use crate::behaviour::{self, Behaviour, BehaviourEvent};
use crate::connections::{Connection, Connections};
use crate::dialer::Dialer;
use crate::liveness::Liveness;
use crate::requests::Requests;
use crate::traffic::Meters;
use crate::upnp::PortMapper;
use crate::{Command, Config, Event, NetworkError, Reach, address, listen};

/// How often silent connections and bans are looked at.
const TICK: Duration = Duration::from_secs(1);
const GOODBYE_WAIT: Duration = Duration::from_millis(500);

/// A handle on the network task, which ends when this is dropped.
#[derive(Debug)]
pub struct Network {
    commands: mpsc::UnboundedSender<Command>,
    task: JoinHandle<()>,
}

impl Network {
    /// Passes a command on. It never blocks.
    pub fn send(&self, command: Command) {
        // The task outlives its handle, except while the runtime shuts down.
        let _ = self.commands.send(command);
    }

    /// Ends the task, and returns once the peers have been told.
    pub async fn stop(self) {
        drop(self.commands);
        let _ = self.task.await;
    }
}

struct Driver {
    swarm: Swarm<Behaviour>,
    keys: Keypair,
    config: Config,
    sink: Box<dyn Fn(Event) + Send>,
    connections: Connections,
    dialer: Dialer,
    /// The wanted peers that are used as hubs.
    hubs: BTreeSet<PeerId>,
    requests: Requests,
    allowances: Allowances,
    meters: Meters,
    /// When each ban that is not for good ends.
    bans: HashMap<PeerId, Instant>,
    /// When to hang up on each peer that is no longer wanted.
    partings: HashMap<PeerId, Instant>,
    /// The addresses of the sockets and of the reservations.
    listeners: Vec<(ListenerId, Multiaddr)>,
    reach: Reach,
    port_mapper: PortMapper,
    /// The addresses that the swarm has been given from `port_mapper`.
    mapped: Vec<Multiaddr>,
}

/// Starts listening, and spawns the network task on the current runtime.
pub async fn start(
    identity: &Identity,
    config: &Config,
    sink: impl Fn(Event) + Send + 'static,
) -> Result<(Network, Reach), NetworkError> {
    let keys =
        Keypair::ed25519_from_bytes(*identity.secret_bytes()).map_err(NetworkError::setup)?;
    let meters = Meters::default();
    let mut swarm = behaviour::swarm(&keys, config, &meters)?;
    let sockets = listen::listen(&mut swarm, config)?;
    config.announce.iter().for_each(|address| swarm.add_external_address(address.clone()));
    let mut driver = Driver {
        swarm,
        keys,
        config: config.clone(),
        sink: Box::new(sink),
        connections: Connections::default(),
        dialer: Dialer::default(),
        hubs: BTreeSet::new(),
        requests: Requests::default(),
        allowances: Allowances::new(),
        meters,
        bans: HashMap::new(),
        partings: HashMap::new(),
        listeners: Vec::new(),
        reach: Reach::default(),
        port_mapper: PortMapper::start(),
        mapped: Vec::new(),
    };
    driver.await_addresses(sockets).await;
    driver.start_mdns();
    let (commands, receiver) = mpsc::unbounded_channel();
    let reach = driver.reach.clone();
    let task = tokio::spawn(async move {
        if AssertUnwindSafe(driver.run(receiver)).catch_unwind().await.is_err() {
            (driver.sink)(Event::Crashed);
        }
    });
    Ok((Network { commands, task }, reach))
}

impl Driver {
    async fn run(&mut self, mut commands: mpsc::UnboundedReceiver<Command>) {
        let (mut tick, mut last_tick) = (Instant::now() + TICK, SystemTime::now());
        let mut alarm = pin!(sleep_until(tick.into()));
        loop {
            let now = Instant::now();
            if tick <= now {
                // The steady clock stands still while the computer sleeps, and the wall clock does not.
                self.handle_tick(now, last_tick.elapsed().unwrap_or_default());
                (tick, last_tick) = (now + TICK, SystemTime::now());
            }
            while let Some(peer) = self.dialer.pop_due(now) {
                self.reach_out(peer, now);
            }
            let due = self.dialer.next_due().map_or(tick, |due| due.min(tick)).into();
            if alarm.deadline() != due {
                alarm.as_mut().reset(due);
            }
            tokio::select! {
                biased;
                command = commands.recv() => match command {
                    Some(command) => self.handle_command(command),
                    None => break,
                },
                event = self.swarm.select_next_some() => self.handle_event(event),
                () = self.port_mapper.changed() => self.review_mapped(),
                () = &mut alarm => {}
            }
        }
        let goodbyes = join(say_goodbye(&mut self.swarm), self.port_mapper.stop());
        let _ = timeout(GOODBYE_WAIT, goodbyes).await;
    }

    fn handle_event(&mut self, event: SwarmEvent<BehaviourEvent>) {
        match event {
            SwarmEvent::Behaviour(event) => self.handle_behaviour(event),
            SwarmEvent::ConnectionEstablished {
                peer_id,
                connection_id,
                endpoint,
                established_in,
                ..
            } => {
                let now = Instant::now();
                let liveness = Liveness::new(self.meters.at(&endpoint), established_in, now);
                self.opened(peer_id, Connection::new(connection_id, endpoint, liveness, now));
            }
            SwarmEvent::ConnectionClosed { peer_id, connection_id, cause, .. } => {
                tracing::debug!(%peer_id, %connection_id, ?cause, "connection closed");
                self.forget(peer_id, connection_id);
            }
            SwarmEvent::OutgoingConnectionError { peer_id: Some(peer), connection_id, error } => {
                self.dial_failed(peer, connection_id, &error);
            }
            SwarmEvent::NewListenAddr { listener_id, address } => {
                // Each renewal of a reservation names its addresses again.
                self.listeners.retain(|(id, own)| (id, own) != (&listener_id, &address));
                self.listeners.push((listener_id, address));
                self.review_reach();
            }
            SwarmEvent::ExpiredListenAddr { address, .. } => {
                self.listeners.retain(|(_, own)| *own != address);
                self.review_reach();
            }
            SwarmEvent::ListenerClosed { listener_id, .. } => {
                self.listeners.retain(|(id, _)| *id != listener_id);
                self.reservation_ended(listener_id);
                self.review_reach();
            }
            SwarmEvent::ExternalAddrConfirmed { .. } | SwarmEvent::ExternalAddrExpired { .. } => {
                self.review_reach();
            }
            _ => {}
        }
    }

    fn handle_behaviour(&mut self, event: BehaviourEvent) {
        match event {
            BehaviourEvent::Gossip(message) => self.handle_gossip(message),
            BehaviourEvent::Requests(event) => self.handle_request(event),
            BehaviourEvent::Identify(identify::Event::Received {
                peer_id,
                connection_id,
                info,
            }) => {
                self.identified(peer_id, connection_id, info);
            }
            BehaviourEvent::Identify(identify::Event::Error { peer_id, connection_id, error }) => {
                tracing::debug!(%peer_id, %error, "no identification");
                self.not_identified(
                    peer_id,
                    connection_id,
                    matches!(error, StreamUpgradeError::NegotiationFailed),
                );
            }
            BehaviourEvent::Ping(ping::Event { peer, connection, result: Ok(round_trip) }) => {
                if let Some(connection) = self.connections.get_mut(peer, connection) {
                    connection.liveness.handle_pong(round_trip, Instant::now());
                }
            }
            BehaviourEvent::Kad(event) => self.handle_dht(event),
            BehaviourEvent::MdnsV4(event) | BehaviourEvent::MdnsV6(event) => {
                self.handle_mdns(event)
            }
            BehaviourEvent::Dcutr(event) => tracing::debug!(?event, "hole punch"),
            _ => {}
        }
    }

    fn is_hub(&self) -> bool {
        self.config.relay.is_some()
    }

    fn tell(&self, peer: PeerId, event: impl FnOnce(PlayerKey) -> Event) {
        if let Some(key) = address::key_of(peer) {
            (self.sink)(event(key));
        }
    }
}

/// Closes connections properly, so that peers need not wait for silence to tell them.
async fn say_goodbye(swarm: &mut Swarm<Behaviour>) {
    for peer in Vec::from_iter(swarm.connected_peers().copied()) {
        swarm.behaviour_mut().blocked.block_peer(peer);
    }
    while swarm.connected_peers().next().is_some() {
        swarm.select_next_some().await;
    }
}
