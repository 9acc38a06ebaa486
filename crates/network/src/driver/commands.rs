//! Carrying out commands.

use std::time::Duration;

use benben_protocol::PlayerKey;
use libp2p::{Multiaddr, PeerId};
use web_time::Instant;

use super::Driver;
use crate::requests::Priority;
use crate::{Command, address, workarounds};

/// How long a connection outlasts the need for it, so that a game's last entries get through.
const LINGER: Duration = Duration::from_secs(120);

impl Driver {
    pub(super) fn handle_command(&mut self, command: Command) {
        match command {
            Command::Subscribe(topic) => self.swarm.behaviour_mut().gossip.follow(topic),
            Command::Unsubscribe(topic) => self.swarm.behaviour_mut().gossip.unfollow(topic),
            Command::Publish(topic, bytes) => {
                self.swarm.behaviour_mut().gossip.publish(topic, &bytes)
            }
            Command::Judge(id, relay) => self.judge(&id, relay),
            Command::Request(id, key, bytes) => self.request(id, key, bytes, Priority::Foreground),
            Command::RequestInBackground(id, key, bytes) => {
                self.request(id, key, bytes, Priority::Background)
            }
            Command::Hurry(id, key) => self.with_peer(key, |driver, peer| driver.hurry(peer, id)),
            Command::Respond(responder, bytes) => self.respond(responder, bytes),
            Command::Want(key, addresses) => {
                self.with_peer(key, |driver, peer| driver.want(peer, addresses));
            }
            Command::WantHub(key, addresses) => self.with_peer(key, |driver, peer| {
                driver.want(peer, addresses);
                driver.add_hub(peer);
            }),
            Command::Unwant(key) => self.with_peer(key, Self::unwant),
            Command::Redial => self.dialer.restart_all(Instant::now()),
            Command::Ban(key, time) => self.with_peer(key, |driver, peer| driver.ban(peer, time)),
            Command::Unban(key) => self.with_peer(key, Self::unban),
            Command::AnnounceWebSocket(own) => {
                let identify = &mut self.swarm.behaviour_mut().identify;
                workarounds::replace_external(identify, [].iter(), [own].iter());
            }
        }
    }

    /// Acts on a key, unless it is this daemon's own or cannot be anybody's.
    fn with_peer(&mut self, key: PlayerKey, action: impl FnOnce(&mut Self, PeerId)) {
        let peer = self.connections.peer_of(key).or_else(|| address::peer_id(key));
        if let Some(peer) = peer.filter(|peer| peer != self.swarm.local_peer_id()) {
            action(self, peer);
        }
    }

    fn want(&mut self, peer: PeerId, addresses: Vec<Multiaddr>) {
        self.dialer.want(peer, Instant::now()).is_asked = true;
        self.partings.remove(&peer);
        self.learn(peer, addresses);
        // Strangers must not crowd out a player's opponents. A hub wants whoever asks it to.
        if !self.is_hub() {
            self.swarm.behaviour_mut().limits.bypass_peer_id(&peer);
        }
    }

    fn unwant(&mut self, peer: PeerId) {
        let Some(wanted) = self.dialer.get_mut(peer) else { return };
        wanted.is_asked = false;
        self.remove_hub(peer);
        self.dialer.release(peer);
        self.swarm.behaviour_mut().limits.remove_peer_id(&peer);
        self.part_from(peer);
    }

    /// Hangs up on a peer in a while, unless it is wanted by then.
    pub(super) fn part_from(&mut self, peer: PeerId) {
        self.partings.insert(peer, Instant::now() + LINGER);
    }

    /// A ban for good outlasts one for a time, whichever came first.
    pub(super) fn ban(&mut self, peer: PeerId, time: Option<Duration>) {
        let is_new = self.swarm.behaviour_mut().blocked.block_peer(peer);
        match time.and_then(|time| Instant::now().checked_add(time)) {
            Some(end) if is_new => drop(self.bans.insert(peer, end)),
            Some(_) => {}
            None => drop(self.bans.remove(&peer)),
        }
        self.close_where(|other, _| other == peer);
    }

    pub(super) fn unban(&mut self, peer: PeerId) {
        self.bans.remove(&peer);
        if self.swarm.behaviour_mut().blocked.unblock_peer(peer) {
            self.dialer.restart(peer, Instant::now());
        }
    }
}
