//! This daemon's own addresses, and what follows when they change.

use std::collections::{BTreeSet, HashSet};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use futures::StreamExt;
use libp2p::Multiaddr;
use libp2p::swarm::behaviour::ExternalAddrConfirmed;
use libp2p::swarm::{ExternalAddrExpired, FromSwarm, NetworkBehaviour};
use tokio::time::timeout;

use super::Driver;
use crate::{Event, address};

/// The longest wait for a first address. With no interface, none ever comes.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// The wait for the other sockets. One for IPv6 may have no address.
const SOCKET_WAIT: Duration = Duration::from_millis(50);
/// A socket on every interface reports its addresses in a burst, which ends with such a pause.
const BURST_WAIT: Duration = Duration::from_millis(1);
/// How many of its interfaces' addresses a daemon tells its peers.
const TOLD: usize = 8;

impl Driver {
    /// Waits for the sockets to say where they listen.
    pub(super) async fn await_addresses(&mut self, sockets: usize) {
        let deadline = Instant::now() + FIRST_WAIT;
        while Instant::now() < deadline {
            let wait = match HashSet::<_>::from_iter(self.listeners.iter().map(|(id, _)| id)).len()
            {
                0 => FIRST_WAIT,
                heard if heard < sockets => SOCKET_WAIT,
                _ => BURST_WAIT,
            };
            let Ok(event) = timeout(wait, self.swarm.select_next_some()).await else { break };
            self.handle_event(event);
        }
        self.review_reach();
    }

    pub(super) fn review_reach(&mut self) {
        let own = self.listeners.iter().map(|(_, own)| own.clone());
        let mut listening: Vec<_> =
            own.filter(|own| address::is_dialable(own) && !address::is_relayed(own)).collect();
        address::sort(&mut listening);
        let before = std::mem::replace(&mut self.reach.listening, listening);
        let has_moved = before != self.reach.listening;
        if has_moved {
            self.moved(&before);
        }
        let (external, relayed) = (self.external(), self.relayed());
        if !has_moved && external == self.reach.external && relayed == self.reach.relayed {
            return;
        }
        (self.reach.external, self.reach.relayed) = (external, relayed);
        let peers = Vec::from_iter(self.swarm.connected_peers().copied());
        self.swarm.behaviour_mut().identify.push(peers);
        if !self.reach.relayed.is_empty() {
            self.publish_addresses();
        }
        (self.sink)(Event::Reach(self.reach.clone()));
    }

    fn external(&self) -> Vec<Multiaddr> {
        let all = self.swarm.external_addresses().cloned().map(address::without_peer);
        let mut external: Vec<_> = all
            .filter(|own| !address::is_relayed(own) && !self.reach.listening.contains(own))
            .collect();
        address::sort(&mut external);
        external.dedup();
        external
    }

    fn relayed(&self) -> Vec<Multiaddr> {
        let is_reserved = |hub: &_| {
            let reservation = self.dialer.get(*hub).and_then(|wanted| wanted.reservation);
            self.listeners.iter().any(|(id, _)| Some(*id) == reservation)
        };
        self.hubs.iter().copied().filter(is_reserved).filter_map(|hub| self.circuit(hub)).collect()
    }

    /// The interfaces have changed from those that were there `before`.
    fn moved(&mut self, before: &[Multiaddr]) {
        let (behaviour, after) = (self.swarm.behaviour_mut(), &self.reach.listening);
        retell(&mut behaviour.identify, before, after, TOLD);
        // A relay refuses everyone unless it has an address to give out.
        retell(&mut behaviour.relay, before, after, 1);
        let [before, after] = [before, after].map(|own| {
            BTreeSet::from_iter(own.iter().filter_map(address::ip).filter(|ip| !ip.is_loopback()))
        });
        // Which connections used a lost address is not known, and those would only fall silent.
        for lost in before.difference(&after) {
            let is_alike = |ip: IpAddr| ip.is_ipv4() == lost.is_ipv4() && !ip.is_loopback();
            self.close_where(|_, open| address::ip(&open.route.address).is_none_or(is_alike));
            self.drop_external(is_alike);
        }
        if after.difference(&before).any(|ip| matches!(ip, IpAddr::V4(ip) if ip.is_private())) {
            self.start_upnp();
        }
        self.dialer.restart_all(Instant::now());
    }

    /// Forgets learnt addresses on the outside of a NAT. libp2p would keep them for ever.
    pub(super) fn drop_external(&mut self, is_stale: impl Fn(IpAddr) -> bool) {
        let learnt = self
            .swarm
            .external_addresses()
            .filter(|own| !address::is_relayed(own) && !self.config.announce.contains(own));
        let stale = learnt.filter(|own| address::ip(own).is_some_and(&is_stale)).cloned();
        for own in Vec::from_iter(stale) {
            self.swarm.remove_external_address(&own);
        }
    }
}

/// Has a behaviour take the first `count` of `after` for external addresses, in place of `before`.
fn retell(
    behaviour: &mut impl NetworkBehaviour,
    before: &[Multiaddr],
    after: &[Multiaddr],
    count: usize,
) {
    for addr in before.iter().take(count) {
        behaviour.on_swarm_event(FromSwarm::ExternalAddrExpired(ExternalAddrExpired { addr }));
    }
    for addr in after.iter().take(count) {
        behaviour.on_swarm_event(FromSwarm::ExternalAddrConfirmed(ExternalAddrConfirmed { addr }));
    }
}
