//! The network, in the node's terms. libp2p's handles stay here, behind tokens.

use std::collections::HashMap;

use benben_network::{Command, Event, GossipId, Network, RequestId, Responder};
use benben_node::{NetworkCommand, NetworkEvent, Priority, Token};

/// A running network.
pub struct Swarm {
    network: Network,
    tokens: u64,
    gossip: HashMap<Token, GossipId>,
    responders: HashMap<Token, Responder>,
}

impl Swarm {
    /// Takes over a network that has started.
    pub fn new(network: Network) -> Self {
        Self { network, tokens: 0, gossip: HashMap::new(), responders: HashMap::new() }
    }

    /// Gives it back, to be stopped.
    pub fn into_network(self) -> Network {
        self.network
    }

    /// What the node is to hear of an event, if anything.
    pub fn translate(&mut self, event: Event) -> Option<NetworkEvent> {
        self.tokens += 1;
        let token = Token(self.tokens);
        Some(match event {
            Event::Connected(peer, route) => NetworkEvent::Connected(peer, route),
            Event::Disconnected(peer) => NetworkEvent::Disconnected(peer),
            Event::Unreachable(peer, why) => NetworkEvent::Unreachable(peer, why),
            Event::IsHub(peer, is_hub) => NetworkEvent::IsHub(peer, is_hub),
            Event::Nearby(peer, is_nearby) => NetworkEvent::Nearby(peer, is_nearby),
            Event::Addresses(peer, addresses) => NetworkEvent::Addresses(peer, addresses),
            Event::Reach(reach) => NetworkEvent::OwnAddresses(reach),
            Event::Gossip(message, from, topic, bytes) => {
                self.gossip.insert(token, message);
                NetworkEvent::Gossip(token, from, topic, bytes)
            }
            Event::Request(responder, from, bytes) => {
                self.responders.insert(token, responder);
                NetworkEvent::Request(token, from, bytes)
            }
            Event::Response(RequestId(id), bytes) => {
                NetworkEvent::Response(benben_node::RequestId(id), bytes)
            }
            _ => return None,
        })
    }

    /// Carries out a command of the node.
    pub fn send(&mut self, command: NetworkCommand) {
        self.network.send(match command {
            NetworkCommand::Subscribe(topic) => Command::Subscribe(topic),
            NetworkCommand::Unsubscribe(topic) => Command::Unsubscribe(topic),
            NetworkCommand::Publish(topic, bytes) => Command::Publish(topic, bytes),
            NetworkCommand::Judge(token, relay) => {
                let Some(message) = self.gossip.remove(&token) else { return };
                Command::Judge(message, relay)
            }
            NetworkCommand::Request(id, peer, Priority::Urgent, bytes) => {
                Command::Request(RequestId(id.0), peer, bytes)
            }
            NetworkCommand::Request(id, peer, Priority::Background, bytes) => {
                Command::RequestInBackground(RequestId(id.0), peer, bytes)
            }
            NetworkCommand::Hurry(id, peer) => Command::Hurry(RequestId(id.0), peer),
            NetworkCommand::Respond(token, bytes) => {
                let Some(responder) = self.responders.remove(&token) else { return };
                Command::Respond(responder, bytes)
            }
            NetworkCommand::Want(peer, addresses) => Command::Want(peer, addresses),
            NetworkCommand::WantHub(peer, addresses) => Command::WantHub(peer, addresses),
            NetworkCommand::Unwant(peer) => Command::Unwant(peer),
            NetworkCommand::Redial => Command::Redial,
            NetworkCommand::Ban(peer, time) => Command::Ban(peer, time.map(Into::into)),
            NetworkCommand::Unban(peer) => Command::Unban(peer),
        });
    }
}
