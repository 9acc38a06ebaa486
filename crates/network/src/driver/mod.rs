//! The task that owns the swarm.

mod commands;
mod dialling;
mod guest;
mod hubs;
mod messages;
mod neighbours;
mod peers;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
mod platform;

use std::collections::{BTreeSet, HashMap};
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::Duration;

use benben_protocol::{Identity, PlayerKey};
use futures::future::join;
use futures::{FutureExt, StreamExt};
use libp2p::core::transport::ListenerId;
use libp2p::identity::Keypair;
use libp2p::swarm::{StreamUpgradeError, SwarmEvent};
use libp2p::{Multiaddr, PeerId, Swarm, identify, ping};
#[cfg(not(target_family = "wasm"))]
pub use platform::start;
pub use platform::start_guest;
use tokio::sync::{mpsc, oneshot};
use web_time::{Instant, SystemTime};

use self::guest::Guest;
use self::platform::Platform;
use crate::allowance::Allowances;
use crate::behaviour::{Behaviour, BehaviourEvent};
use crate::connections::{Connection, Connections};
use crate::dialer::Dialer;
use crate::liveness::Liveness;
use crate::requests::Requests;
use crate::system::{sleep, spawn};
use crate::time::timeout;
use crate::traffic::Meters;
use crate::{Command, Config, Event, NetworkError, Reach, address};

/// How often silent connections and bans are looked at.
const TICK: Duration = Duration::from_secs(1);
const GOODBYE_WAIT: Duration = Duration::from_millis(500);

/// A handle on the network task, which ends when this is dropped.
#[derive(Debug)]
pub struct Network {
    commands: mpsc::UnboundedSender<Command>,
    ended: oneshot::Receiver<()>,
    #[cfg(not(target_family = "wasm"))]
    inlet: crate::Inlet,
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
        let _ = self.ended.await;
    }
}

struct Driver {
    swarm: Swarm<Behaviour>,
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
    /// Set if this is no daemon, but a guest of one.
    guest: Option<Guest>,
    platform: Platform,
}

fn keys_of(identity: &Identity) -> Result<Keypair, NetworkError> {
    Keypair::ed25519_from_bytes(*identity.secret_bytes()).map_err(NetworkError::setup)
}

impl Driver {
    fn new(
        swarm: Swarm<Behaviour>,
        config: &Config,
        meters: Meters,
        platform: Platform,
        sink: impl Fn(Event) + Send + 'static,
    ) -> Self {
        Self {
            swarm,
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
            guest: None,
            platform,
        }
    }

    fn spawn(mut self) -> Network {
        let (commands, receiver) = mpsc::unbounded_channel();
        let (end, ended) = oneshot::channel();
        let network = Network {
            commands,
            ended,
            #[cfg(not(target_family = "wasm"))]
            inlet: self.platform.inlet(),
        };
        spawn(async move {
            if AssertUnwindSafe(self.run(receiver)).catch_unwind().await.is_err() {
                (self.sink)(Event::Crashed);
            }
            // Whoever waits for the end may want the ports.
            drop(self);
            let _ = end.send(());
        });
        network
    }

    async fn run(&mut self, mut commands: mpsc::UnboundedReceiver<Command>) {
        let (mut tick, mut last_tick) = (Instant::now() + TICK, SystemTime::now());
        let (mut alarm, mut set_for) = (pin!(sleep(TICK)), None);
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
            let due = self.dialer.next_due().map_or(tick, |due| due.min(tick));
            if set_for.replace(due) != Some(due) {
                alarm.set(sleep(due.saturating_duration_since(now)));
            }
            tokio::select! {
                biased;
                command = commands.recv() => match command {
                    Some(command) => self.handle_command(command),
                    None => break,
                },
                event = self.swarm.select_next_some() => self.handle_event(event),
                () = self.platform.changed() => self.platform_changed(),
                () = &mut alarm => set_for = None,
            }
        }
        let goodbyes = join(say_goodbye(&mut self.swarm), self.platform.stop());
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
            BehaviourEvent::Introductions(event) => self.handle_introduction(event),
            event => self.handle_on_platform(event),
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
