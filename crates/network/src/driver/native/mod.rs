//! The part of the driver that needs sockets of its own.

mod hubs;
mod mdns;
mod reach;
mod serving;

use benben_protocol::Identity;
use libp2p::Multiaddr;
use libp2p::identity::Keypair;

use self::serving::Guests;
use super::{Driver, guest, keys_of};
use crate::behaviour::{self, BehaviourEvent};
use crate::system::upnp::PortMapper;
use crate::system::{self, listen, transport};
use crate::traffic::Meters;
use crate::{Config, Event, Inlet, Network, NetworkError, Reach, Server};

pub(super) struct Platform {
    keys: Keypair,
    port_mapper: PortMapper,
    /// The addresses that the swarm has been given from `port_mapper`.
    mapped: Vec<Multiaddr>,
    inlet: Inlet,
    guests: Guests,
}

impl Platform {
    pub(super) fn inlet(&self) -> Inlet {
        self.inlet.clone()
    }

    pub(super) async fn changed(&mut self) {
        self.port_mapper.changed().await;
    }

    pub(super) async fn stop(&mut self) {
        self.port_mapper.stop().await;
    }
}

/// Starts listening, and spawns the network task on the current runtime.
pub async fn start(
    identity: &Identity,
    config: &Config,
    sink: impl Fn(Event) + Send + 'static,
) -> Result<(Network, Reach), NetworkError> {
    let mut driver = new_driver(identity, config, sink)?;
    let sockets = listen::listen(&mut driver.swarm, config)?;
    config.announce.iter().for_each(|address| driver.swarm.add_external_address(address.clone()));
    driver.await_addresses(sockets).await;
    driver.start_mdns();
    let reach = driver.reach.clone();
    Ok((driver.spawn(), reach))
}

/// Spawns a guest on the current runtime. It does as one in a browser does, but dials by TCP, so
/// that tests can be guests.
#[doc(hidden)]
pub fn start_guest(
    identity: &Identity,
    server: Option<Server>,
    sink: impl Fn(Event) + Send + 'static,
) -> Result<Network, NetworkError> {
    let mut driver = new_driver(identity, &guest::config(), sink)?;
    driver.swarm.behaviour_mut().system.dcutr = None.into();
    driver.become_guest(server);
    Ok(driver.spawn())
}

fn new_driver(
    identity: &Identity,
    config: &Config,
    sink: impl Fn(Event) + Send + 'static,
) -> Result<Driver, NetworkError> {
    let (keys, meters) = (keys_of(identity)?, Meters::default());
    let (inlet, arrivals) = Inlet::new();
    let system = system::Behaviour::new(keys.public().to_peer_id(), config);
    let swarm = behaviour::swarm(&keys, config, system, |circuits| {
        transport::new(&keys, &meters, circuits, arrivals)
    })?;
    let (port_mapper, guests) = (PortMapper::start(), Guests::new());
    let platform = Platform { keys, port_mapper, mapped: Vec::new(), inlet, guests };
    Ok(Driver::new(swarm, config, meters, platform, sink))
}

impl Network {
    /// The way in for guests.
    #[doc(hidden)]
    pub fn inlet(&self) -> Inlet {
        self.inlet.clone()
    }
}

impl Driver {
    pub(super) fn handle_on_platform(&mut self, event: BehaviourEvent) {
        use system::BehaviourEvent::{Dcutr, Kad, MdnsV4, MdnsV6, Relay};
        match event {
            BehaviourEvent::System(Kad(event)) => self.handle_dht(event),
            BehaviourEvent::System(MdnsV4(event) | MdnsV6(event)) => self.handle_mdns(event),
            BehaviourEvent::System(Relay(event)) => self.handle_relay(event),
            BehaviourEvent::System(Dcutr(event)) => tracing::debug!(?event, "hole punch"),
            _ => {}
        }
    }
}
