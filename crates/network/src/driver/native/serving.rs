//! What a player's daemon does for its guests, which can dial nobody else.
//!
//! It tells them of each other, and relays circuits to them. When one seeks a daemon, it connects
//! to that daemon and asks it to call the guest. Each circuit is encrypted from end to end. A hub
//! does none of this: its guests are strangers to each other, and use it as any player does.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::time::Instant;

use benben_protocol::address::has_one_host;
use libp2p::swarm::dial_opts::DialOpts;
use libp2p::{Multiaddr, PeerId, relay};

use crate::address;
use crate::driver::Driver;
use crate::introductions::Note;
use crate::throttle::{Rate, Throttle};

/// How often daemons are dialled on the word of any guest, and guests on that of any server.
const DIALS: Rate = Rate { burst: 128.0, per_second: 8.0 };
/// How often daemons are asked to call. Guests must not make their server seem to flood.
const NOTES: Rate = Rate { burst: 256.0, per_second: 32.0 };
/// The most daemons that are kept connected for guests' sake.
const MAX_SOUGHT: usize = 128;

pub(super) struct Guests {
    connected: BTreeSet<PeerId>,
    /// Those of them to whom a circuit can be opened.
    roster: BTreeSet<PeerId>,
    serial: u64,
    sought: BTreeSet<PeerId>,
    seeks: Throttle,
    notes: Throttle,
    calls: Throttle,
}

impl Guests {
    pub(super) fn new() -> Self {
        Self {
            connected: BTreeSet::new(),
            roster: BTreeSet::new(),
            serial: 0,
            sought: BTreeSet::new(),
            seeks: Throttle::new(DIALS, Instant::now()),
            notes: Throttle::new(NOTES, Instant::now()),
            calls: Throttle::new(DIALS, Instant::now()),
        }
    }
}

impl Driver {
    /// A peer has come in by a WebSocket.
    pub(in crate::driver) fn guest_arrived(&mut self, guest: PeerId) {
        if !self.is_hub() {
            self.platform.guests.connected.insert(guest);
            self.swarm.behaviour_mut().system.relay.set_status(Some(relay::Status::Enable));
            self.meet_neighbour(guest);
        }
    }

    /// A peer has gone, which may have been a guest.
    pub(in crate::driver) fn guest_left(&mut self, peer: PeerId) {
        if !self.platform.guests.connected.remove(&peer) {
            return;
        }
        self.forget_neighbour(peer);
        if self.platform.guests.roster.remove(&peer) {
            self.roster_changed();
        }
        if self.platform.guests.connected.is_empty() {
            self.swarm.behaviour_mut().system.relay.set_status(Some(relay::Status::Disable));
            for daemon in std::mem::take(&mut self.platform.guests.sought) {
                self.part_from(daemon);
            }
        }
    }

    pub(super) fn handle_relay(&mut self, event: relay::Event) {
        if let relay::Event::ReservationReqAccepted { src_peer_id: guest, renewed } = event
            && self.platform.guests.connected.contains(&guest)
        {
            if self.platform.guests.roster.insert(guest) {
                self.roster_changed();
            } else if !renewed {
                self.send_roster(guest);
            }
        }
    }

    fn roster_changed(&mut self) {
        self.platform.guests.serial += 1;
        for guest in self.platform.guests.roster.clone() {
            self.send_roster(guest);
        }
    }

    pub(in crate::driver) fn send_roster(&mut self, to: PeerId) {
        let Guests { roster, serial, .. } = &self.platform.guests;
        if roster.contains(&to) {
            let note = Note::Roster { serial: *serial, guests: roster.iter().copied().collect() };
            self.send_note(to, &note);
        }
    }

    pub(in crate::driver) fn serve_note(&mut self, from: PeerId, note: Note) {
        let Some(route) = self.connections.best(from).map(|best| best.route.clone()) else {
            return;
        };
        match note {
            Note::Seek(daemon, mut addresses) if self.platform.guests.connected.contains(&from) => {
                addresses.retain(|way| may_seek_at(way, &route.address));
                self.seek(from, daemon, addresses);
            }
            Note::Call(guest) if !route.relayed && !self.is_hub() => {
                self.call(guest, address::through(from, &route.address));
            }
            _ => {}
        }
    }

    /// A guest asks again for as long as it is not connected, so nothing waits here for a dial.
    fn seek(&mut self, guest: PeerId, daemon: PeerId, addresses: Vec<Multiaddr>) {
        let guests = &mut self.platform.guests;
        if guests.connected.contains(&daemon) {
            return;
        }
        if self.connections.best(daemon).is_some() {
            if guests.notes.take_one(Instant::now()) {
                self.send_note(daemon, &Note::Call(guest));
            }
            return;
        }
        if guests.sought.len() >= MAX_SOUGHT {
            guests.sought.retain(|&sought| self.connections.best(sought).is_some());
        }
        if !addresses.is_empty()
            && guests.sought.len() < MAX_SOUGHT
            && guests.seeks.take_one(Instant::now())
        {
            guests.sought.insert(daemon);
            self.dial_once(daemon, addresses);
        }
    }

    fn call(&mut self, guest: PeerId, circuit: Multiaddr) {
        let has_room = self.connections.all().count() < self.config.max_connections as usize;
        if has_room && self.platform.guests.calls.take_one(Instant::now()) {
            self.dial_once(guest, vec![circuit]);
        }
    }

    /// Does nothing if the peer is connected, or is being dialled.
    fn dial_once(&mut self, peer: PeerId, addresses: Vec<Multiaddr>) {
        let options = DialOpts::peer_id(peer).addresses(addresses).allocate_new_port();
        if let Err(error) = self.swarm.dial(options.build()) {
            tracing::debug!(%peer, %error, "not dialling for a guest");
        }
    }
}

/// A guest must not lead its server to what only the server's computer can reach. A name could
/// stand for anything.
fn may_seek_at(way: &Multiaddr, guest: &Multiaddr) -> bool {
    let is_open = address::ip(way).is_some_and(|ip| match ip {
        _ if ip.is_loopback() => address::is_loopback(guest),
        IpAddr::V4(ip) => !ip.is_link_local() && !ip.is_unspecified(),
        IpAddr::V6(ip) => !ip.is_unicast_link_local() && !ip.is_unspecified(),
    });
    is_open && has_one_host(way) && !address::is_relayed(way)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guest_cannot_name_what_only_its_server_can_reach() {
        let guest = "/ip4/192.168.1.9/tcp/5000/ws".parse().unwrap();
        for (way, expected) in [
            ("/ip4/192.168.1.2/tcp/1", true),
            ("/ip4/203.0.113.9/udp/1/quic-v1", true),
            ("/ip4/127.0.0.1/tcp/1", false),
            ("/ip4/0.0.0.0/tcp/1", false),
            ("/ip6/::ffff:127.0.0.1/tcp/1", false),
            ("/ip4/169.254.1.1/tcp/1", false),
            ("/dns4/localhost/tcp/1", false),
            ("/ip4/192.168.1.2/ip4/127.0.0.1/tcp/1", false),
        ] {
            assert_eq!(may_seek_at(&way.parse().unwrap(), &guest), expected, "{way}");
        }
    }
}
