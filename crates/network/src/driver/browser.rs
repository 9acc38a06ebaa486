//! The driver in a browser, which is always a guest.

use benben_protocol::Identity;
use libp2p::{Multiaddr, PeerId, Transport};
use send_wrapper::SendWrapper;
use web_time::Instant;

use super::{Driver, guest, keys_of};
use crate::behaviour::{self, BehaviourEvent};
use crate::introductions::Note;
use crate::system::{self, WebSockets};
use crate::traffic::Meters;
use crate::{Event, Network, NetworkError, Server, transport};

/// Spawns the network task of a guest. With no server it can reach only hubs that take browsers.
#[doc(hidden)]
pub fn start_guest(
    identity: &Identity,
    server: Option<Server>,
    sink: impl Fn(Event) + 'static,
) -> Result<Network, NetworkError> {
    let (keys, config, meters) = (keys_of(identity)?, guest::config(), Meters::default());
    let swarm = behaviour::swarm(&keys, &config, system::Behaviour, |circuits| {
        transport::secure(circuits.or_transport(WebSockets), &keys, &meters)
    })?;
    let sink = SendWrapper::new(sink);
    let mut driver = Driver::new(swarm, &config, meters, Platform, move |event| (*sink)(event));
    driver.become_guest(server);
    Ok(driver.spawn())
}

pub(super) struct Platform;

impl Platform {
    pub(super) async fn changed(&mut self) {
        std::future::pending().await
    }

    pub(super) async fn stop(&mut self) {}
}

/// A browser has no ports to map, no part in the DHT and no guests.
impl Driver {
    pub(super) fn review_reach(&mut self) {
        self.review_guest_reach();
    }

    pub(super) fn handle_on_platform(&mut self, _: BehaviourEvent) {}
    pub(super) fn platform_changed(&mut self) {}
    pub(super) fn refresh_ports(&self) {}

    pub(super) fn hub_identified(&mut self, _: &Multiaddr) {}
    pub(super) fn enlist_hub(&mut self, _: PeerId) {}
    pub(super) fn dismiss_hub(&mut self, _: PeerId) {}
    pub(super) fn look_up(&mut self, _: PeerId, _: Instant) {}

    pub(super) fn guest_arrived(&mut self, _: PeerId) {}
    pub(super) fn guest_left(&mut self, _: PeerId) {}
    pub(super) fn send_roster(&mut self, _: PeerId) {}
    pub(super) fn serve_note(&mut self, _: PeerId, _: Note) {}
}
