//! The daemons through which this one can be reached: its hubs, or a guest's server.

use libp2p::core::transport::ListenerId;
use libp2p::{Multiaddr, PeerId};
use web_time::Instant;

use super::Driver;
use crate::lane::Lane;
use crate::{Event, address};

impl Driver {
    pub(super) fn add_hub(&mut self, hub: PeerId) {
        if self.hubs.insert(hub) {
            self.dialer.restart_all(Instant::now());
            // A guest may have its reservation already, if the hub is its server.
            self.review_reach();
        }
        if let Some(known) = self.connections.best(hub).filter(|best| best.run.is_some()) {
            self.tell(hub, |key| Event::IsHub(key, known.is_hub));
        }
    }

    /// The reservation is left to end with the connection: libp2p panics if one is withdrawn while
    /// the hub's answer is on its way.
    pub(super) fn remove_hub(&mut self, hub: PeerId) {
        if self.hubs.remove(&hub) {
            self.dismiss_hub(hub);
            self.review_reach();
        }
    }

    /// Makes a connected hub or server a way in.
    pub(super) fn reserve(&mut self, relay: PeerId) {
        let Some(circuit) = self.circuit(relay) else { return };
        if self.guest.is_none() {
            self.enlist_hub(relay);
        }
        if !self.is_hub()
            && let Some(wanted) = self.dialer.get_mut(relay)
            && wanted.reservation.is_none()
        {
            wanted.reservation = self.swarm.listen_on(circuit).ok();
        }
    }

    /// The ways to this daemon through the hubs that have taken its reservation.
    pub(super) fn relayed(&self) -> Vec<Multiaddr> {
        let is_reserved = |hub: &_| {
            let reservation = self.dialer.get(*hub).and_then(|wanted| wanted.reservation);
            self.listeners.iter().any(|(id, _)| Some(*id) == reservation)
        };
        self.hubs.iter().copied().filter(is_reserved).filter_map(|hub| self.circuit(hub)).collect()
    }

    pub(super) fn reservation_ended(&mut self, listener: ListenerId) {
        let holder = self.dialer.all().find(|(_, wanted)| wanted.reservation == Some(listener));
        let Some(hub) = holder.map(|(hub, _)| hub) else { return };
        self.dialer.want(hub, Instant::now()).reservation = None;
        self.dialer.retry(hub, Instant::now());
    }

    /// The way through a hub or a server, while it is connected. It may list addresses that only it
    /// can use, so it is named as it was reached.
    pub(super) fn circuit(&self, relay: PeerId) -> Option<Multiaddr> {
        let (best, wanted) = (self.connections.best(relay)?, self.dialer.get(relay)?);
        let relays = wanted.is_server || (best.is_hub && self.hubs.contains(&relay));
        let way = match best {
            _ if !relays || best.lane() == Lane::Relay => return None,
            _ if best.is_outbound => &best.route.address,
            _ => wanted.addresses.iter().find(|way| !address::is_websocket(way))?,
        };
        Some(address::through(relay, way))
    }
}
