//! The task that owns the swarm.

mod commands;
mod events;
mod reaching;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use benben_protocol::Identity;
use futures::StreamExt;
use libp2p::identity::Keypair;
use libp2p::request_response::OutboundRequestId;
use libp2p::{PeerId, Swarm};
use tokio::sync::mpsc;

use crate::behaviour::{self, Behaviour};
use crate::connections::Connections;
use crate::dialer::Dialer;
use crate::{Command, Config, Event, NetworkError, Reach, RequestId, listen};

/// The longest wait for the sockets to report their addresses. With no interface, none ever does.
const ADDRESS_WAIT: Duration = Duration::from_millis(500);

/// A handle on the network task, which ends when this is dropped.
#[derive(Debug)]
pub struct Network(mpsc::UnboundedSender<Command>);

impl Network {
    /// Passes a command on. It never blocks.
    pub fn send(&self, command: Command) {
        // The task outlives its handle, except while the runtime shuts down.
        let _ = self.0.send(command);
    }
}

struct Driver {
    swarm: Swarm<Behaviour>,
    keys: Keypair,
    is_hub: bool,
    sink: Box<dyn Fn(Event) + Send>,
    connections: Connections,
    dialer: Dialer,
    requests: HashMap<OutboundRequestId, RequestId>,
    /// When each ban that is not for good ends.
    bans: HashMap<PeerId, Instant>,
    /// Messages and requests that the daemon has been given and has not dealt with.
    backlog: usize,
    reach: Reach,
}

/// Starts listening, and spawns the network task on the current runtime.
pub async fn start(
    identity: &Identity,
    config: &Config,
    sink: impl Fn(Event) + Send + 'static,
) -> Result<(Network, Reach), NetworkError> {
    let keys = Keypair::ed25519_from_bytes(*identity.secret_bytes())
        .map_err(|error| NetworkError::Setup(error.to_string()))?;
    let mut swarm = behaviour::swarm(&keys, config)?;
    let sockets = listen::listen(&mut swarm, config)?;
    config.announce.iter().for_each(|address| swarm.add_external_address(address.clone()));
    let mut driver = Driver {
        swarm,
        keys,
        is_hub: config.relay.is_some(),
        sink: Box::new(sink),
        connections: Connections::default(),
        dialer: Dialer::default(),
        requests: HashMap::new(),
        bans: HashMap::new(),
        backlog: 0,
        reach: Reach::default(),
    };
    // One socket on every interface reports its addresses in a burst, so a pause ends the wait.
    loop {
        let wait = if driver.reach.listening.len() < sockets {
            ADDRESS_WAIT
        } else {
            Duration::from_millis(2)
        };
        let Ok(event) = tokio::time::timeout(wait, driver.swarm.select_next_some()).await else {
            break;
        };
        driver.handle_event(event);
        if !driver.connections.is_empty() {
            break;
        }
    }
    let (sender, receiver) = mpsc::unbounded_channel();
    let reach = driver.reach.clone();
    tokio::spawn(driver.run(receiver));
    Ok((Network(sender), reach))
}

impl Driver {
    async fn run(mut self, mut commands: mpsc::UnboundedReceiver<Command>) {
        loop {
            let due = self.dialer.next_due().into_iter().chain(self.bans.values().copied()).min();
            let alarm = tokio::time::sleep_until(due.unwrap_or_else(Instant::now).into());
            tokio::select! {
                biased;
                command = commands.recv() => match command {
                    Some(command) => self.handle_command(command),
                    None => break,
                },
                () = alarm, if due.is_some() => self.handle_time(),
                event = self.swarm.select_next_some() => self.handle_event(event),
            }
        }
        self.say_goodbye().await;
    }

    fn handle_time(&mut self) {
        let now = Instant::now();
        for (peer, _) in self.bans.extract_if(|_, end| *end <= now) {
            self.swarm.behaviour_mut().blocked.unblock_peer(peer);
        }
        for peer in self.dialer.take_due(now) {
            self.reach_out(peer);
        }
    }

    /// Closes connections properly, so that peers need not wait for a timeout to notice.
    async fn say_goodbye(&mut self) {
        for peer in self.swarm.connected_peers().copied().collect::<Vec<_>>() {
            let _ = self.swarm.disconnect_peer_id(peer);
        }
        while !self.connections.is_empty() {
            let event = self.swarm.select_next_some().await;
            self.handle_event(event);
        }
    }
}
