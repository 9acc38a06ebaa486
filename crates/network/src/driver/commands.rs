//! Carrying out commands.

use std::time::{Duration, Instant};

use benben_protocol::table::Relay;
use benben_protocol::{PlayerKey, Topic};
use libp2p::gossipsub::{IdentTopic, MessageAcceptance};
use libp2p::{Multiaddr, PeerId};

use super::Driver;
use crate::address::peer_id;
use crate::{Command, Event, GossipId, Responder};

fn topic(topic: Topic) -> IdentTopic {
    IdentTopic::new(topic.to_string())
}

impl Driver {
    /// Gossip promises nothing, and a peer that has gone needs no answer, so those errors are dropped.
    pub(super) fn handle_command(&mut self, command: Command) {
        let behaviour = self.swarm.behaviour_mut();
        match command {
            Command::Subscribe(name) => drop(behaviour.gossip.subscribe(&topic(name))),
            Command::Unsubscribe(name) => drop(behaviour.gossip.unsubscribe(&topic(name))),
            Command::Publish(name, bytes) => drop(behaviour.gossip.publish(topic(name), bytes)),
            Command::Judge(GossipId(id, from), relay) => {
                let acceptance = match relay {
                    Relay::Forward => MessageAcceptance::Accept,
                    Relay::Ignore => MessageAcceptance::Ignore,
                    Relay::Reject => MessageAcceptance::Reject,
                };
                behaviour.gossip.report_message_validation_result(&id, &from, acceptance);
                self.backlog = self.backlog.saturating_sub(1);
            }
            Command::Request(id, key, bytes) => match self.connections.peer_of(key) {
                Some(peer) => {
                    drop(self.requests.insert(behaviour.requests.send_request(&peer, bytes), id))
                }
                None => (self.sink)(Event::Response(id, None)),
            },
            Command::Respond(Responder(channel, peer), bytes) => {
                self.connections.charge(peer, bytes.len());
                drop(behaviour.requests.send_response(channel, bytes));
                self.backlog = self.backlog.saturating_sub(1);
            }
            Command::Want(key, addresses) => self.want(key, addresses, false),
            Command::WantHub(key, addresses) => self.want(key, addresses, true),
            Command::Unwant(key) => {
                let wanted = peer_id(key).and_then(|peer| self.dialer.0.remove(&peer));
                wanted
                    .and_then(|wanted| wanted.listener)
                    .map(|listener| self.swarm.remove_listener(listener));
            }
            Command::Redial => self.dialer.retry_all(),
            Command::Ban(key, time) => {
                peer_id(key).into_iter().for_each(|peer| self.ban(peer, time))
            }
            Command::Unban(key) => {
                drop(peer_id(key).map(|peer| behaviour.blocked.unblock_peer(peer)))
            }
        }
    }

    pub(super) fn ban(&mut self, peer: PeerId, time: Option<Duration>) {
        let is_new = self.swarm.behaviour_mut().blocked.block_peer(peer);
        match time {
            Some(time) if is_new => drop(self.bans.insert(peer, Instant::now() + time)),
            Some(_) => {}
            None => drop(self.bans.remove(&peer)),
        }
    }

    fn want(&mut self, key: PlayerKey, addresses: Vec<Multiaddr>, is_hub: bool) {
        if let Some(peer) = peer_id(key).filter(|peer| peer != self.swarm.local_peer_id()) {
            self.dialer.want(peer, addresses, is_hub);
        }
    }
}
