//! The task that owns the swarm.

mod commands;
mod dialling;
mod hubs;
mod messages;
mod neighbours;
mod peers;
mod reach;
mod router;

use std::collections::{BTreeSet, HashMap};
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::{Duration, Instant, SystemTime};

use benben_protocol::{Identity, PlayerKey};
use futures::{FutureExt, StreamExt};
use libp2p::core::transport::ListenerId;
use libp2p::identity::Keypair;
use libp2p::swarm::SwarmEvent;
use libp2p::{Multiaddr, PeerId, Swarm, identify, ping};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep_until, timeout};

use self::router::RouterSearch;
use crate::behaviour::{self, Behaviour, BehaviourEvent};
use crate::connections::{Connection, Connections};
use crate::dialer::Dialer;
use crate::gossip::Followed;
use crate::message::Backlog;
use crate::requests::Requests;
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
    followed: Followed,
    backlog: Backlog,
    /// When each ban that is not for good ends.
    bans: HashMap<PeerId, Instant>,
    /// When to hang up on each peer that is no longer wanted.
    partings: HashMap<PeerId, Instant>,
    /// The addresses of the sockets and of the reservations.
    listeners: Vec<(ListenerId, Multiaddr)>,
    reach: Reach,
    router: RouterSearch,
}

/// Starts listening, and spawns the network task on the current runtime.
pub async fn start(
    identity: &Identity,
    config: &Config,
    sink: impl Fn(Event) + Send + 'static,
) -> Result<(Network, Reach), NetworkError> {
    let keys =
        Keypair::ed25519_from_bytes(*identity.secret_bytes()).map_err(NetworkError::setup)?;
    let followed = Followed::default();
    let mut swarm = behaviour::swarm(&keys, config, followed.clone())?;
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
        followed,
        backlog: Backlog::default(),
        bans: HashMap::new(),
        partings: HashMap::new(),
        listeners: Vec::new(),
        reach: Reach::default(),
        router: RouterSearch::default(),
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
                () = &mut alarm => {}
            }
        }
        let _ = timeout(GOODBYE_WAIT, self.say_goodbye()).await;
    }

    fn handle_event(&mut self, event: SwarmEvent<BehaviourEvent>) {
        match event {
            SwarmEvent::Behaviour(event) => self.handle_behaviour(event),
            SwarmEvent::ConnectionEstablished { peer_id, connection_id, endpoint, .. } => {
                self.opened(peer_id, Connection::new(connection_id, endpoint, Instant::now()));
            }
            SwarmEvent::ConnectionClosed { peer_id, connection_id, endpoint, cause, .. } => {
                tracing::debug!(%peer_id, %connection_id, ?cause, "connection closed");
                self.closed(peer_id, connection_id, &endpoint);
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
            BehaviourEvent::Gossip(event) => self.handle_gossip(event),
            BehaviourEvent::Requests(event) => self.handle_request(event),
            BehaviourEvent::Identify(identify::Event::Received {
                peer_id,
                connection_id,
                info,
            }) => {
                self.identified(peer_id, connection_id, info);
            }
            BehaviourEvent::Ping(ping::Event { peer, connection, result: Ok(_) }) => {
                if let Some(connection) = self.connections.get_mut(peer, connection) {
                    connection.heard = Instant::now();
                }
            }
            BehaviourEvent::Kad(event) => self.handle_dht(event),
            BehaviourEvent::Mdns(event) => self.handle_mdns(event),
            BehaviourEvent::Dcutr(event) => tracing::debug!(?event, "hole punch"),
            BehaviourEvent::Upnp(event) => self.handle_upnp(&event),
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

    /// Closes connections properly, so that peers need not wait for silence to tell them.
    async fn say_goodbye(&mut self) {
        for peer in Vec::from_iter(self.swarm.connected_peers().copied()) {
            self.swarm.behaviour_mut().blocked.block_peer(peer);
        }
        while self.swarm.connected_peers().next().is_some() {
            self.swarm.select_next_some().await;
        }
    }
}
