//! This daemon's own addresses, and what follows when they change.

use std::collections::{BTreeSet, HashSet};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use futures::StreamExt;
use libp2p::Multiaddr;
use tokio::time::timeout;

use crate::driver::Driver;
use crate::system::routes;
use crate::{Event, address, workarounds};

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

    pub(in crate::driver) fn review_reach(&mut self) {
        if self.guest.is_some() {
            return self.review_guest_reach();
        }
        let own = self.listeners.iter().map(|(_, own)| own.clone());
        let mut listening: Vec<_> =
            own.filter(|own| address::is_dialable(own) && !address::is_relayed(own)).collect();
        address::sort(&mut listening);
        put_main_first(&mut listening);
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

    /// The interfaces have changed from those that were there `before`.
    fn moved(&mut self, before: &[Multiaddr]) {
        let (behaviour, after) = (self.swarm.behaviour_mut(), &self.reach.listening);
        let [old, new] = [before, after].map(|own| own.iter());
        workarounds::replace_external(
            &mut behaviour.identify,
            old.clone().take(TOLD),
            new.clone().take(TOLD),
        );
        // A relay refuses everyone unless it has an address to give out.
        workarounds::replace_external(&mut behaviour.system.relay, old.take(1), new.take(1));
        for &lost in hosts(before).difference(&hosts(after)) {
            self.lose(lost);
        }
        self.refresh_ports();
        self.review_mdns();
        self.dialer.restart_all(Instant::now());
    }

    /// Ends what depended on an address that has gone. Its connections would only fall silent.
    fn lose(&mut self, lost: IpAddr) {
        let is_alike = |ip: IpAddr| ip.is_ipv4() == lost.is_ipv4();
        self.close_where(|_, open| open.source.is_none_or(|source| source == lost));
        let is_still_online = self.connections.all().any(|(_, open)| {
            open.source.is_some_and(is_alike) && address::is_public(&open.route.address)
        });
        if !is_still_online {
            self.drop_external(is_alike);
        }
    }

    pub(in crate::driver) fn refresh_ports(&self) {
        if self.config.discovery {
            self.platform.port_mapper.refresh(&self.reach.listening);
        }
    }

    /// The router has opened other ports, or none.
    pub(in crate::driver) fn platform_changed(&mut self) {
        let before =
            std::mem::replace(&mut self.platform.mapped, self.platform.port_mapper.mapped());
        for own in before.iter().filter(|own| !self.config.announce.contains(own)) {
            self.swarm.remove_external_address(own);
        }
        self.platform.mapped.iter().for_each(|own| self.swarm.add_external_address(own.clone()));
        self.review_reach();
    }

    /// Forgets addresses that hubs have seen outside a NAT, which libp2p would keep for ever.
    pub(super) fn drop_external(&mut self, is_stale: impl Fn(IpAddr) -> bool) {
        let is_given =
            |own| self.config.announce.contains(own) || self.platform.mapped.contains(own);
        let all = self.swarm.external_addresses();
        let learnt = all.filter(|own| !address::is_relayed(own) && !is_given(*own));
        let stale = learnt.filter(|own| address::ip(own).is_some_and(&is_stale)).cloned();
        for own in Vec::from_iter(stale) {
            self.swarm.remove_external_address(&own);
        }
    }
}

fn hosts(addresses: &[Multiaddr]) -> BTreeSet<IpAddr> {
    addresses.iter().filter_map(address::ip).filter(|ip| !ip.is_loopback()).collect()
}

/// Among several networks, the one with the default route is the likeliest to be the real LAN.
fn put_main_first(listening: &mut [Multiaddr]) {
    if hosts(listening).len() > 1
        && let Some(main) = routes::main_address()
    {
        listening.sort_by_key(|own| address::ip(own) != Some(main));
    }
}
